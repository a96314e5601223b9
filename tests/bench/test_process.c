#include "os/process.h"
#include "testing.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define SHELL(script) .argv = PROCESS_WORDS("sh", "-c", script)

static void moves_more_than_a_pipe_holds_both_ways(void **state) {
    (void)state;
    gm_buffer in = {0}, out = {0};
    gm_error error;
    for (int i = 0; i < 200000; i++) gm_buffer_printf(&in, "%d\n", i);
    process_options options = {SHELL("tee /dev/stderr"), .input = in.data};
    assert_int_equal(process_run(&options, &out, &error), GM_OK);
    assert_string_equal(out.data, in.data);
    options.argv = PROCESS_WORDS("true"); /* which reads none of it */
    assert_int_equal(process_run(&options, NULL, &error), GM_OK);
    gm_buffer_free(&in);
    gm_buffer_free(&out);
}

static void a_failure_quotes_the_last_words(void **state) {
    (void)state;
    gm_error error;
    process_options options = {SHELL("echo $WORD in $(pwd) >&2; exit 5"), .folder = "/",
                               .environment = PROCESS_WORDS("WORD=lost")};
    assert_int_equal(process_run(&options, NULL, &error), GM_IO_ERROR);
    assert_string_equal(error.cause, "sh exited with status 5: lost in /");
    options = (process_options){.argv = PROCESS_WORDS("yes"), .max_output = 1000};
    assert_int_equal(process_run(&options, NULL, &error), GM_IO_ERROR);
    assert_string_equal(error.cause, "yes wrote too much");
    options.argv = PROCESS_WORDS("/absent");
    assert_int_equal(process_run(&options, NULL, &error), GM_IO_ERROR);
    assert_false(process_can_start("/absent"));
    assert_true(process_can_start("sh"));
}

static void closing_ends_descendants_that_ignore_signals(void **state) {
    (void)state;
    process child;
    gm_error error;
    char *line;
    process_options options = {
        SHELL("trap '' TERM; read time; setsid sleep $time & echo $!; wait")};
    assert_int_equal(process_start(&child, &options, &error), GM_OK);
    assert_int_equal(process_ask(&child, "999", &line, &error), GM_OK);
    pid_t grandchild = (pid_t)strtol(line, NULL, 10);
    assert_int_equal(process_read_line(&child, 0.05, &line), PROCESS_LATE);
    assert_int_equal(kill(grandchild, 0), 0);
    process_close(&child);
    assert_true(kill(grandchild, 0) != 0 && errno == ESRCH);
}

/* Linux would count our own peak towards that of a child that we started directly. */
static void a_command_is_measured_by_itself(void **state) {
    (void)state;
    enum { OURS = 64 << 20 };
    gm_buffer held = {0};
    assert_true(gm_buffer_reserve(&held, OURS));
    memset(held.data, 1, OURS);
    process child;
    gm_error error;
    const process_options options = {.input = "20000\n"};
    const char *const counting =
        "read n; while [ $n -gt 0 ]; do n=$((n - 1)); done; echo $n; exit 7";
    assert_int_equal(process_start_command(&child, counting, options, &error), GM_OK);
    assert_int_equal(process_wait(&child, 0), PROCESS_ENDED);
    assert_string_equal(child.out.data, "0\n");
    assert_int_equal(child.exit_code, 7);
    assert_true(child.cpu_ns > 1e6);
    assert_in_range(child.peak_bytes, 1, OURS / 4);
    process_close(&child);
    gm_buffer_free(&held);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_more_than_a_pipe_holds_both_ways),
        cmocka_unit_test(a_failure_quotes_the_last_words),
        cmocka_unit_test(closing_ends_descendants_that_ignore_signals),
        cmocka_unit_test(a_command_is_measured_by_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
