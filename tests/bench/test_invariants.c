/* What any right answer must obey, tried on the verifiers and on the kernels that `auto` picks. */
#include "check/cases.h"
#include "fixtures.h"
#include "testing.h"
#include <math.h>

typedef void answerer(const gm_instance *instance, GArray *words);

static void ask_verifier(const gm_instance *instance, GArray *words) {
    assert_true(checks_of(instance->problem)->verify(instance, words, &(gm_error){0}));
}

static void ask_auto(const gm_instance *instance, GArray *words) {
    gm_worker worker = {0};
    g_auto(gm_buffer) out = {0};
    gm_answer answer;
    const gm_kernel *kernel = gm_kernel_for(instance, "auto", &(gm_error){0});
    assert_int_equal(gm_solve_one(&worker, kernel, instance, &out, &answer), GM_OK);
    g_array_append_vals(words, answer.words, (unsigned)answer.count);
    gm_worker_free(&worker);
}

/* A faulty one, to show that the checks can fail: it takes the first cell for an S. */
static void ask_blindly(const gm_instance *instance, GArray *words) {
    g_auto(owned_instance) changed = {0};
    instance_copy(&changed, instance);
    changed.cells[0] = 'S';
    ask_verifier(&changed.instance, words);
}

static answerer *const answerers[] = {ask_verifier, ask_auto};

/* It lasts as long as `arena`. */
static gm_answer answer_of(answerer *ask, const gm_instance *instance, gm_arena *arena) {
    GArray *words = g_array_new(false, false, sizeof(uint64_t));
    ask(instance, words);
    const gm_answer answer = {.words = (const uint64_t *)(void *)words->data, .count = words->len};
    assert_true(gm_arena_defer(arena, g_free, g_array_free(words, false)));
    assert_true(instance->problem->is_possible(answer, instance->rows * instance->cols));
    return answer;
}

/* ---- Changes with a known effect ---- */

typedef struct change {
    const char *name;
    const gm_problem *problem;
    bool transpose, flip, shift;
    bool swap_turns, rename;
    bool crane; /* may lower the answer */
} change;

static const change changes[] = {
    {"shifting the torus", &gm_light, .shift = true},
    {"rotating the grid", &gm_light, .transpose = true, .flip = true},
    {"mirroring the grid", &gm_light, .flip = true, .swap_turns = true},
    {"transposing the grid", &gm_forklift, .transpose = true},
    {"flipping the grid", &gm_forklift, .flip = true},
    {"renaming the letters", &gm_forklift, .rename = true},
    {"sending a crane for the middle request", &gm_forklift, .crane = true},
};

static char change_letter(const change *how, char cell) {
    if (how->swap_turns && cell != 'S') return (char)('L' + 'R' - cell);
    if (how->rename) return (char)('A' + 'Z' - cell);
    return cell;
}

static void apply(const change *how, const gm_instance *from, owned_instance *to) {
    instance_copy(to, from);
    const size_t rows = how->transpose ? from->cols : from->rows;
    const size_t cols = how->transpose ? from->rows : from->cols;
    to->instance.rows = rows;
    to->instance.cols = cols;
    to->instance.grid.stride = cols;
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++) {
            const size_t y = how->shift ? (row + 5) % rows : row;
            size_t x = how->shift ? (col + 3) % cols : col;
            if (how->flip) x = cols - 1 - x;
            const char cell = cell_at(from, how->transpose ? x : y, how->transpose ? y : x);
            to->cells[row * cols + col] = change_letter(how, cell);
        }
    for (size_t i = 0; i < from->request_count; i++) {
        const char letter = change_letter(how, (char)('A' + (from->requests[i] & GM_LETTER_MASK)));
        to->requests[i] = (uint8_t)((letter - 'A') | (from->requests[i] & GM_CRANE));
    }
    if (how->crane) to->requests[from->request_count / 2] |= GM_CRANE;
}

/* The name of the first change that has another effect than it should, or "". */
static const char *broken_change(answerer *ask, const char *words) {
    g_auto(gm_arena) arena = {0};
    g_auto(owned_instance) changed = {0};
    const gm_workload workload = workload_of("%s", words);
    const gm_instance instance = instance_of(&workload, 0, &arena);
    const gm_answer answer = answer_of(ask, &instance, &arena);
    for (const change *how = changes; how < changes + GM_COUNT(changes); how++) {
        if (how->problem != instance.problem) continue;
        apply(how, &instance, &changed);
        const gm_answer other = answer_of(ask, &changed.instance, &arena);
        const bool is_lowered = how->crane && other.words[1] < answer.words[1];
        if (!is_lowered && !gm_answers_equal(answer, other)) return how->name;
    }
    return "";
}

static void symmetries_keep_the_answer(void **state) {
    (void)state;
    static const char *const workloads[] = {"light --size 300x402 --mix 0:1:1",
                                            "light --size 777x1030",
                                            "light --size 1100x300 --family solid-top",
                                            "light --size 5x9000 --mix 38:1:1",
                                            "forklift --size 40x70",
                                            "forklift-holes --size 500x700",
                                            "forklift-few --size 200x2500",
                                            "forklift-blobs --size 300x200",
                                            "forklift-spiral --size 301x400"};
    for (size_t i = 0; i < GM_COUNT(answerers); i++)
        for (size_t k = 0; k < GM_COUNT(workloads); k++)
            assert_string_equal(broken_change(answerers[i], workloads[k]), "");
}

static void symmetries_show_a_fault(void **state) {
    (void)state;
    assert_string_equal(broken_change(ask_blindly, "light --size 9x9 --mix 0:1:1"),
                        "shifting the torus");
    assert_string_not_equal(
        broken_change(ask_blindly, "forklift --letters 2 --requests 1 --cranes 0 --seed 2"), "");
}

/* ---- The laws of large random tori ---- */

enum { SIDE = 1024, SIGMAS = 8 }; /* chance strays so far less than once in 10^14 grids */

static const double cells = (double)SIDE * SIDE;

/* Of that length, or with 0 of any. */
static double count_cycles(answerer *ask, const char *mix, uint64_t length) {
    g_auto(gm_arena) arena = {0};
    const gm_workload workload = workload_of("light --size %dx%d --mix %s", SIDE, SIDE, mix);
    const gm_instance instance = instance_of(&workload, 0, &arena);
    const gm_answer answer = answer_of(ask, &instance, &arena);
    uint64_t count = 0;
    for (size_t i = 1; i < answer.count; i += 2)
        if (length == 0 || answer.words[i] == length) count += answer.words[i + 1];
    return (double)count;
}

/* A cycle of 4 circles a square of like turns. Squares overlap 9 ways, hence the variance. */
static void cycles_of_four_follow_the_shares_of_the_turns(void **state) {
    (void)state;
    const double likely = cells * (pow(2.0 / 6, 4) + pow(3.0 / 6, 4));
    for (size_t i = 0; i < GM_COUNT(answerers); i++) {
        const double found = count_cycles(answerers[i], "1:2:3", 4);
        assert_true(fabs(found - likely) < SIGMAS * sqrt(9 * likely));
    }
}

/* With turns alone and even sides, cycles are the hulls of critical bond percolation. */
static void turns_alone_give_the_density_of_percolation(void **state) {
    (void)state;
    for (size_t i = 0; i < GM_COUNT(answerers); i++) {
        const double density = count_cycles(answerers[i], "0:1:1", 0) / cells;
        assert_true(fabs(density - (3 * sqrt(3) - 5)) < SIGMAS * 0.47 / sqrt(cells));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symmetries_keep_the_answer),
        cmocka_unit_test(symmetries_show_a_fault),
        cmocka_unit_test(cycles_of_four_follow_the_shares_of_the_turns),
        cmocka_unit_test(turns_alone_give_the_density_of_percolation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
