/* Sessions of the fixtures in tests/solutions/repeated, which know only these three grids. */
#include "check/checker.h"
#include "os/tasks.h"
#include "testing.h"
#include <signal.h>
#include <string.h>

static const char grids[] = "light 2 2\nSL\nLR\nlight 1 1\nL\nlight 1 1\nR\n";
enum { COUNT = 3, MIB = 1 << 20 };

typedef struct fixture {
    input_list list;
    solver *solver;
    session *session;
    timing result;
} fixture;

static void open_fixture(fixture *self, const char *name, session_plan plan) {
    gm_error error;
    *self = (fixture){.list = input_list_new(1)};
    g_autoptr(held_file) file = held_file_new(grids, strlen(grids), &error);
    assert_true(inputs_add_file(&self->list, file->path, &error));
    assert_true(checker_answer_input(self->list.inputs->pdata[0], &error));
    g_auto(outcome) loading = {0};
    self->solver = solver_open(keep(TESTS_DIR "/solutions/repeated/%s", name),
                               (solver_options){.limits = DEFAULT_LIMITS}, &loading, &error);
    assert_non_null(self->solver);
    assert_int_equal(loading.verdict, VERDICT_RIGHT);
    plan.input = self->list.inputs->pdata[0];
    self->session = session_open(self->solver, plan);
}

/* Makes so many passes or more, unless a verdict comes first. */
static void make_passes(fixture *self, uint64_t passes, double seconds) {
    gm_error error;
    for (uint64_t made = 0; made < passes && !self->result.outcome.verdict;
         made += self->result.passes)
        assert_true(session_time(self->session, seconds, &self->result, &error));
}

static void close_fixture(fixture *self) {
    timing_clear(&self->result);
    session_close(self->session);
    solver_close(self->solver);
    input_list_clear(&self->list);
}

static void arguments_are_new_and_answers_may_share_memory(void **state) {
    (void)state;
    static const char *const names[] = {"reuses.c", "arena.c", "reuses.cpp", "reuses.py"};
    for (size_t i = 0; i < GM_COUNT(names); i++) {
        fixture tried;
        open_fixture(&tried, names[i], (session_plan){.limits = DEFAULT_LIMITS});
        make_passes(&tried, 1000, 0.005);
        assert_int_equal(tried.result.outcome.verdict, VERDICT_RIGHT);
        assert_int_equal(kill((pid_t)tried.result.process, 0), 0);
        close_fixture(&tried);
    }
}

static void a_fault_in_a_late_pass_has_its_position(void **state) {
    (void)state;
    enum { FAULTY_CALL = 1000 };
    fixture tried;
    open_fixture(&tried, "tires.c", (session_plan){.limits = DEFAULT_LIMITS});
    make_passes(&tried, FAULTY_CALL, 0.005);
    assert_int_equal(tried.result.outcome.verdict, VERDICT_WRONG_ANSWER);
    assert_string_equal(tried.result.outcome.actual, "[17]");
    assert_int_equal(tried.result.position, (FAULTY_CALL - 1) % COUNT);
    close_fixture(&tried);

    open_fixture(&tried, "tires.py", (session_plan){.limits = DEFAULT_LIMITS});
    make_passes(&tried, FAULTY_CALL, 0.005);
    assert_string_equal(tried.result.outcome.exception_type, "IndexError");
    assert_int_equal(tried.result.position, (FAULTY_CALL - 1) % COUNT);
    close_fixture(&tried);
}

/* The generator sleeps for 20 ms, which takes time but no processor. */
static void deferred_work_is_inside_the_time(void **state) {
    (void)state;
    for (int is_fresh = 0; is_fresh < 2; is_fresh++) {
        fixture tried;
        open_fixture(&tried, "defers.py",
                     (session_plan){.limits = DEFAULT_LIMITS, .fresh = is_fresh, .each = true});
        make_passes(&tried, 1, 0);
        for (size_t i = 0; i < COUNT; i++) assert_true(tried.result.each_ns[i] >= 20e6);
        assert_true(tried.result.outcome.cpu_ns < tried.result.outcome.ns - COUNT * 15e6);
        close_fixture(&tried);
    }
}

static const char *process_of_pass(session *timed) {
    g_auto(timing) got = {0};
    gm_error error;
    assert_true(session_time(timed, 0, &got, &error));
    assert_non_null(got.outcome.printed);
    return keep("%s", got.outcome.printed);
}

static void each_fresh_session_keeps_a_process_of_its_own(void **state) {
    (void)state;
    session_plan plan = {.limits = DEFAULT_LIMITS, .fresh = true};
    fixture tried;
    open_fixture(&tried, "names-parent.py", plan);
    const char *first = process_of_pass(tried.session);
    plan.input = tried.list.inputs->pdata[0];
    for (plan.limits.cores = 0; plan.limits.cores < 2; plan.limits.cores++) {
        g_autoptr(session) other = session_open(tried.solver, plan);
        assert_string_not_equal(process_of_pass(other), first);
        assert_string_equal(process_of_pass(tried.session), first);
    }
    close_fixture(&tried);
}

static void a_leak_is_neither_a_fault_nor_unbounded(void **state) {
    (void)state;
    session_plan plan = {.limits = DEFAULT_LIMITS};
    plan.limits.memory_mib = 100;
    fixture tried;
    open_fixture(&tried, "leaks.c", plan);
    for (int pass = 0; pass < 12; pass++) { /* which leak 288 MiB */
        make_passes(&tried, 1, 0);
        assert_int_equal(tried.result.outcome.verdict, VERDICT_RIGHT);
        assert_in_range(task_peak((pid_t)tried.result.process), 1, 100 * MIB);
    }
    close_fixture(&tried);
}

int main(void) {
    program_start();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_are_new_and_answers_may_share_memory),
        cmocka_unit_test(a_fault_in_a_late_pass_has_its_position),
        cmocka_unit_test(deferred_work_is_inside_the_time),
        cmocka_unit_test(each_fresh_session_keeps_a_process_of_its_own),
        cmocka_unit_test(a_leak_is_neither_a_fault_nor_unbounded),
    };
    return program_finish(cmocka_run_group_tests(tests, NULL, NULL));
}
