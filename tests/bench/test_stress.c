/* Faults planted in kernels that exist only here must be found and shrunk. */
#include "forklift/forklift.h"
#include "search/stress.h"
#include "solver/engine/engine.h"
#include "testing.h"
#include <string.h>

static gm_status solve_rightly(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    return gm_problem_find(instance->problem->name)->kernels[1].solve(worker, instance, out);
}

static gm_status solve_with_cell(gm_worker *worker, const gm_instance *instance, size_t cell,
                                 char letter, gm_buffer *out) {
    g_auto(owned_instance) changed = {0};
    instance_copy(&changed, instance);
    changed.cells[cell] = letter;
    return solve_rightly(worker, &changed.instance, out);
}

/* Ignores a turn in the first cell past a 16-wide tile. */
static gm_status tile_edge(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    if (instance->cols <= 16) return solve_rightly(worker, instance, out);
    return solve_with_cell(worker, instance, 16, 'S', out);
}

static gm_status overflow(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    const size_t first_length = out->size / sizeof(uint64_t) + 1;
    const gm_status status = solve_rightly(worker, instance, out);
    uint64_t *words = (uint64_t *)out->data;
    for (size_t i = first_length; i < out->size / sizeof *words; i += 2) words[i] &= UINT16_MAX;
    return status;
}

/* Takes any empty cell for the outside. */
static gm_status sealed_hole(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    const size_t rows = instance->rows, cols = instance->cols, cells = rows * cols;
    size_t *gone = gm_arena_take(&worker->scratch, cells * sizeof *gone); /* at which request */
    size_t left = cells;
    memset(gone, 0xFF, cells * sizeof *gone);
    for (size_t r = 0; r < instance->request_count; r++)
        for (size_t at = 0; at < cells; at++) {
            const size_t y = at / cols, x = at % cols;
            if (gone[at] < r || cell_at(instance, y, x) != 'A' + instance->requests[r] % GM_CRANE)
                continue;
            const bool on_border = !y || !x || y == rows - 1 || x == cols - 1;
            const bool is_exposed = on_border || gone[at - 1] < r || gone[at + 1] < r ||
                                    gone[at - cols] < r || gone[at + cols] < r;
            if (!is_exposed && !(instance->requests[r] & GM_CRANE)) continue;
            gone[at] = r;
            left--;
        }
    return gm_forklift_answer(out, left);
}

/* As if parts of 16 columns overlapped by one too few: it loses a step of any path that has moved
 * right at each of the last 12 requests. */
static gm_status short_overlap(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    enum { PART = 16, RUN = 12 };
    const size_t cells = instance->rows * instance->cols;
    uint32_t *gone = gm_arena_take(&worker->scratch, cells * sizeof *gone);
    if (gm_forklift_trace(instance, NULL, gone, NULL) != GM_OK) return GM_NO_MEMORY;
    for (size_t at = 1, run = 0; at < cells; at++) {
        run = gone[at - 1] && gone[at] == gone[at - 1] + 1 ? run + 1 : 0;
        if (run >= RUN && at % instance->cols % PART == 0)
            return solve_with_cell(worker, instance, at, 'Z', out);
    }
    return solve_rightly(worker, instance, out);
}

/* Gives the second grid of a pair the first one's answer, if it has another size. */
static size_t mixed_pair(gm_worker *worker, const gm_instance *instances, size_t count,
                         gm_buffer *out, size_t *ends) {
    if (count < 2 || instances[0].cols == instances[1].cols) return 0;
    for (size_t i = 0; i < 2; i++) {
        if (solve_rightly(worker, instances, out) != GM_OK) return 0;
        ends[i] = out->size;
    }
    return 2;
}

/* Reduces the top rows, whichever were asked for. */
static gm_status wrong_band(gm_worker *worker, const gm_instance *instance, gm_span span,
                            gm_buffer *band) {
    if (instance->grid.cells) span.first = 0;
    return gm_light.kernels[1].reduce(worker, instance, span, band);
}

static gm_status wrong_in_a_team(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    if (!worker->team) return solve_rightly(worker, instance, out);
    return solve_with_cell(worker, instance, 0, 'S', out);
}

typedef struct expectation {
    case_scope scope;
    uint64_t first;
    const char *detail;
    size_t max_cells, max_requests; /* after shrinking; none is asked for if the first is 0 */
} expectation;

/* Stresses a copy of the problem whose table has gained a row, and checks what is found. */
static void assert_found(const gm_problem *real, gm_kernel planted, expectation wanted) {
    planted.name = "planted";
    const gm_kernel kernels[] = {real->kernels[0], planted, {0}};
    gm_problem problem = *real;
    problem.kernels = kernels;
    g_autoptr(solver) all = engine_open_own("all");
    const stress_plan plan = {
        .tried = {.solver = all, .limits = DEFAULT_LIMITS, .scope = wanted.scope},
        .problems = {&problem},
        .problem_count = 1,
        .seed = 1,
        .first = wanted.first,
        .cases = 500,
        .shrink_seconds = wanted.max_cells ? 300 : 0};
    g_auto(stress_result) result = {0};
    assert_true(stress_run(&plan, &result, &(gm_error){0}));
    const finding *fault = &result.fault;
    assert_int_equal(fault->result.verdict, VERDICT_WRONG_ANSWER);
    assert_non_null(strstr(fault->result.detail, wanted.detail));
    if (!wanted.max_cells) return;
    assert_in_range(fault->input.instance.rows * fault->input.instance.cols, 1, wanted.max_cells);
    assert_in_range(fault->input.instance.request_count, 0, wanted.max_requests);
    assert_int_equal(fault->failures, fault->repeats);
}

static void finds_a_tile_edge(void **state) {
    (void)state;
    assert_found(&gm_light, (gm_kernel){.solve = tile_edge},
                 (expectation){.first = 700, .detail = "kernel planted", .max_cells = 17});
}

static void finds_a_missed_sealed_hole(void **state) {
    (void)state;
    assert_found(&gm_forklift, (gm_kernel){.solve = sealed_hole},
                 (expectation){.detail = "kernel planted", .max_cells = 12, .max_requests = 2});
}

static void corridors_find_a_short_overlap(void **state) {
    (void)state;
    assert_found(&gm_forklift, (gm_kernel){.solve = short_overlap},
                 (expectation){.scope = SCOPE_BEYOND, .first = 1, .detail = "kernel planted"});
}

static void finds_a_16_bit_overflow(void **state) {
    (void)state;
    assert_found(&gm_light, (gm_kernel){.solve = overflow},
                 (expectation){.first = SMALL_CASES, .detail = "kernel planted"});
}

static void finds_faults_that_need_a_mixed_batch_bands_or_threads(void **state) {
    (void)state;
    assert_found(&gm_light, (gm_kernel){.solve = solve_rightly, .solve_several = mixed_pair},
                 (expectation){.detail = "of a batch of this input and variants", .max_cells = 4});
    assert_found(&gm_light, (gm_kernel){.solve = gm_light.kernels[1].solve, .reduce = wrong_band},
                 (expectation){.detail = "in bands", .max_cells = 4});
    assert_found(&gm_light, (gm_kernel){.solve = wrong_in_a_team},
                 (expectation){.detail = "on 2 threads"});
}

/* ---- Cases ---- */

static void cases_keep_the_contest_limits_and_reach_them(void **state) {
    (void)state;
    for (const gm_problem *const *problem = gm_problems; *problem; problem++) {
        const size_limits limits = limits_of_scope(*problem, SCOPE_CONTEST);
        bool reached[AXES] = {0};
        g_auto(owned_instance) made = {0};
        for (uint64_t number = 0; number < 5000; number++) {
            case_make(&made, *problem, SCOPE_CONTEST, 1, number);
            const bool is_extreme = extreme_case_at(*problem, SCOPE_CONTEST, number);
            for (axis along = 0; along < AXES; along++) {
                const size_t size = axis_size(&made.instance, along);
                assert_in_range(size, limits.min[along], limits.max[along]);
                if (is_extreme && size == limits.max[along]) reached[along] = true;
            }
        }
        assert_true(reached[AXIS_REQUESTS] && reached[AXIS_ROWS] && reached[AXIS_COLS]);
    }
}

/* If the engine's thresholds rise, the table must follow. */
static void extreme_cases_are_in_order_and_pass_the_engine_s_thresholds(void **state) {
    (void)state;
    for (const gm_problem *const *each = gm_problems; *each; each++) {
        const gm_problem *problem = *each;
        bool streams = false, exceeds_one_call = !problem->banding;
        case_scope scope = SCOPE_CONTEST;
        for (const extreme_case *row = checks_of(problem)->extreme_cases; row->workload; row++) {
            const gm_workload made = workload_from(row->workload, 1);
            assert_ptr_equal(made.problem, problem);
            assert_true(row->scope >= scope);
            scope = row->scope;
            assert_int_equal(row->answer != NULL, scope == SCOPE_GIANTS);
            if (!row->answer && gm_worth_streaming(problem, made.rows, made.cols)) streams = true;
            if (!row->answer && gm_worth_windows(problem, made.rows, made.cols)) streams = true;
            if (problem->banding && made.rows * made.cols > problem->banding->max_cells)
                exceeds_one_call = true;
        }
        assert_true(streams);
        assert_true(exceeds_one_call);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_tile_edge),
        cmocka_unit_test(finds_a_missed_sealed_hole),
        cmocka_unit_test(corridors_find_a_short_overlap),
        cmocka_unit_test(finds_a_16_bit_overflow),
        cmocka_unit_test(finds_faults_that_need_a_mixed_batch_bands_or_threads),
        cmocka_unit_test(cases_keep_the_contest_limits_and_reach_them),
        cmocka_unit_test(extreme_cases_are_in_order_and_pass_the_engine_s_thresholds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
