#include "os/files.h"
#include "os/process.h"
#include "os/tasks.h"
#include "solver/user/watch.h"
#include "testing.h"
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define SHELL(script) .argv = PROCESS_WORDS("sh", "-c", script)

static void moves_more_than_a_pipe_holds_both_ways(void **state) {
    (void)state;
    g_autoptr(GString) in = g_string_new(NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    gm_error error;
    for (int i = 0; i < 200000; i++) g_string_append_printf(in, "%d\n", i);
    process_options options = {SHELL("tee /dev/stderr"), .input = in->str};
    assert_true(process_run(&options, out, &error));
    assert_string_equal(out->str, in->str);
    options.argv = PROCESS_WORDS("true"); /* which reads none of it */
    assert_true(process_run(&options, NULL, &error));
}

static void a_failure_quotes_the_last_words(void **state) {
    (void)state;
    gm_error error;
    process_options options = {SHELL("echo $WORD in $(pwd) >&2; exit 5"), .folder = "/",
                               .environment = (char *[]){"WORD=lost", NULL}};
    assert_false(process_run(&options, NULL, &error));
    assert_string_equal(error.cause, "sh exited with status 5: lost in /");
    options = (process_options){.argv = PROCESS_WORDS("yes"), .max_output = 1000};
    assert_false(process_run(&options, NULL, &error));
    assert_string_equal(error.cause, "yes wrote too much");
    options.argv = PROCESS_WORDS("/absent");
    assert_false(process_run(&options, NULL, &error));
    assert_string_equal(error.cause, "cannot run /absent: it is not installed");
    assert_false(process_can_start("/absent"));
    assert_true(process_can_start("sh"));
}

static void closing_ends_descendants_that_ignore_signals(void **state) {
    (void)state;
    gm_error error;
    char *line;
    const process_options options = {SHELL("trap '' TERM; setsid sleep 999 & echo $!; wait")};
    process *child = process_start(&options, &error);
    assert_non_null(child);
    assert_int_equal(process_read_line(child, 0, &line), PROCESS_LINE);
    const pid_t grandchild = (pid_t)strtol(line, NULL, 10);
    assert_int_equal(process_read_line(child, 0.05, &line), PROCESS_LATE);
    assert_int_equal(kill(grandchild, 0), 0);
    process_close(child);
    assert_true(kill(grandchild, 0) != 0 && errno == ESRCH);
}

/* Linux would count our own peak towards that of a child that we started directly. */
static void a_command_is_measured_by_itself(void **state) {
    (void)state;
    enum { OURS = 64 << 20 };
    g_autofree char *held = g_strnfill(OURS, 'x');
    gm_error error;
    const process_options options = {.input = "20000\n"};
    const char *const counting =
        "read n; while [ $n -gt 0 ]; do n=$((n - 1)); done; echo $n; exit 7";
    g_autoptr(process) child = process_start_command(counting, options, &error);
    assert_non_null(child);
    assert_int_equal(process_wait(child, 0), PROCESS_ENDED);
    assert_string_equal(child->out->str, "0\n");
    assert_int_equal(child->exit_code, 7);
    assert_true(child->cpu_ns > 1e6);
    assert_in_range(child->peak_bytes, 1, strlen(held) / 4);
}

static void await_state(const process *child, bool is_runnable) {
    while (process_measure(child).is_runnable != is_runnable) g_usleep(1000);
}

/* The shell sleeps throughout, so only its descendant tells the two apart. */
static void a_descendant_that_wants_a_core_is_seen(void **state) {
    (void)state;
    gm_error error;
    char *line;
    const process_options options = {SHELL("read go; (echo spins; while :; do :; done) & wait")};
    g_autoptr(process) child = process_start(&options, &error);
    await_state(child, false);
    process_send(child, "\n", 1);
    assert_int_equal(process_read_line(child, 0, &line), PROCESS_LINE);
    while (task_is_runnable(child->pid)) g_usleep(1000);
    assert_true(process_measure(child).is_runnable);
}

/* The seconds after which a process that gets this share of a core breaks a limit of 1 s. */
static double seconds_until_late(double share, bool is_runnable) {
    const double look = 0.05, tick = 0.01;
    time_spent spent = {0};
    while (!time_spent_is_over(&spent, 1, 1)) {
        const double cpu = tick * floor(share * spent.all / tick);
        time_spent_add(&spent, (process_usage){.cpu_seconds = cpu, .is_runnable = is_runnable},
                       look);
    }
    return spent.all;
}

static void waiting_for_a_core_counts_against_no_limit(void **state) {
    (void)state;
    assert_float_equal(seconds_until_late(1, true), 1, 0.2);
    assert_float_equal(seconds_until_late(0.02, true), 50, 1);
    assert_float_equal(seconds_until_late(0.001, true), 1000, 20); /* a tick in ten seconds */
    assert_float_equal(seconds_until_late(0.02, false), 20, 0.2);  /* it naps */
    assert_float_equal(seconds_until_late(0, false), 2, 0.2);
}

static void a_folder_goes_though_nobody_may_read_it(void **state) {
    (void)state;
    gm_error error;
    g_autofree char *folder = folder_make_temporary(&error);
    const process_options options = {SHELL("mkdir -p a/b && touch a/b/c && chmod 0 a/b a"),
                                     .folder = folder};
    assert_true(process_run(&options, NULL, &error));
    folder_remove(folder);
    assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_more_than_a_pipe_holds_both_ways),
        cmocka_unit_test(a_failure_quotes_the_last_words),
        cmocka_unit_test(closing_ends_descendants_that_ignore_signals),
        cmocka_unit_test(a_command_is_measured_by_itself),
        cmocka_unit_test(a_descendant_that_wants_a_core_is_seen),
        cmocka_unit_test(waiting_for_a_core_counts_against_no_limit),
        cmocka_unit_test(a_folder_goes_though_nobody_may_read_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
