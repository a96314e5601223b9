#include "system/process.h"
#include "testing.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_more_than_a_pipe_holds_both_ways),
        cmocka_unit_test(a_failure_quotes_the_last_words),
        cmocka_unit_test(closing_ends_descendants_that_ignore_signals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
