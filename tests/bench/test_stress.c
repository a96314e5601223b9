/* Faults planted in kernels that exist only here must be found and shrunk. */
#include "check/invariants.h"
#include "check/smaller.h"
#include "fixtures.h"
#include "forklift/forklift.h"
#include "search/stress.h"
#include "testing.h"
#include <string.h>

static gm_status solve_rightly(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    return gm_problem_find(instance->problem->name)->kernels[1].solve(worker, instance, out);
}

static gm_status solve_with_cell(gm_worker *worker, const gm_instance *instance, size_t cell,
                                 char letter, gm_buffer *out) {
    sample changed = {0};
    assert_true(sample_copy(&changed, instance));
    changed.cells.data[cell] = letter;
    gm_status status = solve_rightly(worker, &changed.instance, out);
    sample_free(&changed);
    return status;
}

/* Ignores a turn in the first cell past a 16-wide tile. */
static gm_status tile_edge(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    return instance->cols > 16 ? solve_with_cell(worker, instance, 16, 'S', out)
                               : solve_rightly(worker, instance, out);
}

static gm_status overflow(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    size_t first_length = out->size / sizeof(uint64_t) + 1;
    gm_status status = solve_rightly(worker, instance, out);
    uint64_t *words = (uint64_t *)out->data;
    for (size_t i = first_length; i < out->size / sizeof *words; i += 2) words[i] &= UINT16_MAX;
    return status;
}

/* Takes any empty cell for the outside. */
static gm_status sealed_hole(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    size_t rows = instance->rows, cols = instance->cols, cells = rows * cols;
    size_t *gone = gm_arena_take(&worker->scratch, cells * sizeof *gone); /* at which request */
    uint64_t words[] = {gm_forklift.tag, cells};
    memset(gone, 0xFF, cells * sizeof *gone);
    for (size_t r = 0; r < instance->request_count; r++)
        for (size_t at = 0; at < cells; at++) {
            size_t y = at / cols, x = at % cols;
            if (gone[at] < r || cell_at(instance, y, x) != 'A' + instance->requests[r] % GM_CRANE)
                continue;
            if (instance->requests[r] & GM_CRANE || !y || !x || y == rows - 1 || x == cols - 1 ||
                gone[at - 1] < r || gone[at + 1] < r || gone[at - cols] < r || gone[at + cols] < r)
                gone[at] = r, words[1]--;
        }
    return gm_buffer_append(out, words, sizeof words) ? GM_OK : GM_NO_MEMORY;
}

/* As if parts of 16 columns overlapped by one too few: it loses a step of any path that has moved
 * right at each of the last 12 requests. */
static gm_status short_overlap(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    enum { PART = 16, RUN = 12 };
    const size_t cells = instance->rows * instance->cols;
    uint32_t *gone = gm_arena_take(&worker->scratch, cells * sizeof *gone);
    assert_int_equal(gm_forklift_trace(instance, NULL, gone, NULL), GM_OK);
    for (size_t at = 1, run = 0; at < cells; at++) {
        run = gone[at - 1] && gone[at] == gone[at - 1] + 1 ? run + 1 : 0;
        if (run >= RUN && at % instance->cols % PART == 0)
            return solve_with_cell(worker, instance, at, 'Z', out);
    }
    return solve_rightly(worker, instance, out);
}

/* Gives the second grid of a pair the first one's answer. */
static size_t mixed_pair(gm_worker *worker, const gm_instance *instances, size_t count,
                         gm_buffer *out, size_t *ends) {
    for (size_t i = 0; i < 2 && count >= 2; i++) {
        assert_int_equal(solve_rightly(worker, instances, out), GM_OK);
        ends[i] = out->size;
    }
    return count >= 2 ? 2 : 0;
}

/* Reduces the top rows, whichever were asked for. */
static gm_status wrong_band(gm_worker *worker, const gm_instance *instance, gm_span span,
                            gm_buffer *band) {
    if (instance->grid.cells) span.first = 0;
    return gm_light.kernels[1].reduce(worker, instance, span, band);
}

/* Stresses a copy of the problem whose table has gained a row, and checks what is found. */
static void assert_found(const gm_problem *real, gm_kernel planted, uint64_t first,
                         const char *detail, size_t max_cells, size_t max_requests) {
    planted.name = "planted";
    const gm_kernel kernels[] = {real->kernels[0], real->kernels[1], planted, {0}};
    gm_problem problem = *real;
    problem.kernels = kernels;
    /* Shrinking a grid that must stay large is slow to come to rest, so it gets little time. */
    stress_plan plan = {.problems = {&problem},
                        .contest = true,
                        .seed = 1,
                        .first = first,
                        .cases = 2000,
                        .shrink_seconds = max_cells > 25 ? 4 : 300};
    stress_result result = {0};
    gm_error error;
    const solver_options options = {.limits = SOLVER_DEFAULT_LIMITS};
    assert_int_equal(
        solver_open(&plan.solver, "kernel:all", &options, &result.fault.result, &error), GM_OK);
    assert_int_equal(stress_run(&plan, &result, &error), GM_OK);
    assert_true(result.failed);
    const finding *fault = &result.fault;
    assert_int_equal(fault->result.verdict, VERDICT_WRONG_ANSWER);
    assert_non_null(strstr(fault->result.detail.data, detail));
    assert_in_range(fault->input.cells.size, 1, max_cells);
    assert_in_range(fault->input.requests.size, 0, max_requests);
    assert_int_equal(fault->failures, fault->repeats);
    finding_free(&result.fault);
    solver_close(plan.solver);
}

static void finds_a_tile_edge(void **state) {
    (void)state;
    assert_found(&gm_light, (gm_kernel){.solve = tile_edge}, CASES_SMALL + CASES_EXTREME,
                 "kernel planted", 17, 0);
}

static void finds_a_missed_sealed_hole(void **state) {
    (void)state;
    assert_found(&gm_forklift, (gm_kernel){.solve = sealed_hole}, 0, "kernel planted", 12, 2);
}

static void corridors_find_a_short_overlap(void **state) {
    (void)state;
    gm_worker worker = {0};
    gm_buffer out = {0};
    sample made = {0};
    size_t found = 0;
    for (uint64_t number = 0; number < 500; number++) {
        gm_workload origin;
        gm_answer answer;
        assert_int_equal(case_make(&made, &origin, &gm_forklift, bounds_of(&gm_forklift, false), 1,
                                   number, &(gm_error){0}),
                         GM_OK);
        assert_int_equal(gm_solve_one(&worker, &(gm_kernel){.solve = short_overlap}, &made.instance,
                                      &out, &answer),
                         GM_OK);
        const uint64_t left = answer.words[1];
        assert_int_equal(gm_solve_one(&worker, gm_forklift.kernels, &made.instance, &out, &answer),
                         GM_OK);
        found += left != answer.words[1];
    }
    assert_true(found);
    sample_free(&made);
    gm_buffer_free(&out);
    gm_worker_free(&worker);
}

static void finds_a_16_bit_overflow(void **state) {
    (void)state;
    assert_found(&gm_light, (gm_kernel){.solve = overflow}, CASES_SMALL, "kernel planted",
                 500 * 500 / 2, 0);
}

static void finds_faults_that_need_a_batch_or_bands(void **state) {
    (void)state;
    assert_found(&gm_light, (gm_kernel){.solve = solve_rightly, .solve_several = mixed_pair}, 0,
                 "of a batch of this input and variants; the answers below are that variant's", 1,
                 0);
    assert_found(&gm_light, (gm_kernel){.solve = gm_light.kernels[1].solve, .reduce = wrong_band},
                 0, "in bands", 4, 0);
}

/* ---- The checks that need no reference ---- */

static gm_status blind_corner(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    return solve_with_cell(worker, instance, 0, 'S', out);
}

/* `complaint` is NULL if every check should hold. `claimed` changes the workload that we name. */
static void assert_invariants(gm_solve_fn *solve, const char *words, const char *claimed,
                              const char *complaint) {
    gm_workload workload = workload_of("%s", words), origin = workload_of("%s%s", words, claimed);
    gm_arena arena = {0};
    gm_worker worker = {0};
    gm_buffer out = {0};
    outcome result = {0};
    gm_answer answer;
    const gm_instance instance = instance_of(&workload, 0, &arena);
    const gm_kernel kernel = {.solve = solve};
    assert_int_equal(gm_solve_one(&worker, &kernel, &instance, &out, &answer), GM_OK);
    assert_int_equal(invariants_check(&worker, &kernel, &instance, answer, &origin, &result),
                     GM_OK);
    assert_int_equal(result.verdict, complaint ? VERDICT_WRONG_ANSWER : VERDICT_RIGHT);
    if (complaint) assert_non_null(strstr(result.detail.data, complaint));
    outcome_free(&result);
    gm_buffer_free(&out);
    gm_worker_free(&worker);
    gm_arena_free(&arena);
}

static void invariants_pass_the_right_and_fail_the_wrong(void **state) {
    (void)state;
    assert_invariants(solve_rightly, "light --size 300x402 --mix 0:1:1", "", NULL);
    assert_invariants(solve_rightly, "forklift --size 40x70", "", NULL);
    assert_invariants(overflow, "light", "", "no grid of this size");
    assert_invariants(solve_rightly, "light", " --mix 2:1:1", "cycles have length 4");
    assert_invariants(blind_corner, "light --size 9x9 --mix 0:1:1", "", "shifting the torus");
    assert_invariants(blind_corner, "forklift --letters 2 --requests 1 --cranes 0 --seed 2", "",
                      "changes the answer");
}

/* ---- Cases ---- */

static void cases_keep_the_contest_limits_and_reach_them(void **state) {
    (void)state;
    for (const gm_problem *const *problem = gm_problems; *problem; problem++) {
        const bounds limits = bounds_of(*problem, true);
        bool reached[AXES] = {0};
        sample made = {0};
        for (uint64_t number = 0; number < 5000; number++) {
            gm_workload origin;
            gm_error error;
            assert_int_equal(case_make(&made, &origin, *problem, limits, 1, number, &error), GM_OK);
            for (axis along = 0; along < AXES; along++) {
                size_t size = axis_size(&made.instance, along);
                assert_in_range(size, limits.min[along], limits.max[along]);
                reached[along] |= size == limits.max[along] && number < CASES_SMALL + CASES_EXTREME;
            }
        }
        assert_true(reached[AXIS_REQUESTS] && reached[AXIS_ROWS] && reached[AXIS_COLS]);
        sample_free(&made);
    }
}

static void a_smaller_instance_keeps_a_side_that_is_cut_and_shared(void **state) {
    (void)state;
    inputs large = {0}, small = {0};
    gm_error error;
    assert_int_equal(inputs_add_workload(&large, workload_of("forklift-peel --size 9000x9000"),
                                         (input){0}, &error),
                     GM_OK);
    assert_int_equal(inputs_add_smaller(&small, large.list, &error), GM_OK);
    assert_in_range(small.list->cols, 4096, 9000);
    assert_int_equal(small.list->easy_count, 1);
    inputs_free(&large);
    inputs_free(&small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_tile_edge),
        cmocka_unit_test(finds_a_missed_sealed_hole),
        cmocka_unit_test(corridors_find_a_short_overlap),
        cmocka_unit_test(finds_a_16_bit_overflow),
        cmocka_unit_test(finds_faults_that_need_a_batch_or_bands),
        cmocka_unit_test(invariants_pass_the_right_and_fail_the_wrong),
        cmocka_unit_test(cases_keep_the_contest_limits_and_reach_them),
        cmocka_unit_test(a_smaller_instance_keeps_a_side_that_is_cut_and_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
