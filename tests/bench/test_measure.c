/* The parts of bench and profile that their commands' tests cannot reach quickly, or everywhere. */
#include "input/input.h"
#include "profile/samples.h"
#include "output/table.h"
#include "os/counters.h"
#include "testing.h"
#include <pthread.h>
#include <time.h>

static void figures_have_three_digits(void **state) {
    (void)state;
    assert_string_equal(figure_of(0.085).text, "0.0850");
    assert_string_equal(figure_of(9.996).text, "10.0");
    assert_string_equal(figure_of(99.96).text, "100");
    assert_string_equal(figure_of(1234567).text, "1,230,000");
    assert_string_equal(figure_of_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(figure_of_bytes(3 << 19).text, "1.50 MiB");
}

static void assert_table(table_style style, const char *expected) {
    table grid = {0};
    table_text_column(&grid, "name");
    table_number_column(&grid, "empty");
    table_number_column(&grid, "n");
    const char *const cells[] = {"a|<b>", "", "1", "é", "", "200", "c", "", ""};
    for (size_t i = 0; i < GM_COUNT(cells); i++) table_cell(&grid, "%s", cells[i]);
    gm_buffer out = {0};
    table_finish(&grid, style, &out);
    assert_string_equal(out.data, expected);
    gm_buffer_free(&out);
}

static void tables_align_and_keep_text_as_text(void **state) {
    (void)state;
    assert_table(TABLE_TEXT, "name     n\na|<b>    1\né      200\nc\n");
    assert_table(TABLE_MARKDOWN,
                 "| name | n |\n|---|--:|\n| a\\|\\<b\\> | 1 |\n| é | 200 |\n| c |  |\n");
}

static void the_full_suite_has_every_workload_and_both_sweeps(void **state) {
    (void)state;
    enum { THREADS = 2 };
    inputs all = {.threads = THREADS};
    gm_error error;
    assert_int_equal(inputs_add_suite(&all, "full", 1, &error), GM_OK);
    assert_null(gm_workload_name(all.count));
    for (size_t i = 0; i < all.count; i++) {
        assert_string_equal(all.list[i].name, gm_workload_name(i));
        assert_int_equal(all.list[i].count % THREADS, 0);
        assert_true(all.list[i].count >= 2 * THREADS && all.list[i].cells >= 8000000);
    }
    assert_int_equal(inputs_add_suite(&all, "sizes", 1, &error), GM_OK);
    assert_int_equal(inputs_add_suite(&all, "threads", 1, &error), GM_OK);
    for (const gm_problem *const *problem = gm_problems; *problem; problem++) {
        uint64_t sides = 0, thread_sweeps = 0;
        for (const input *one = all.list; one < all.list + all.count; one++) {
            if (one->problem == *problem && one->group == GROUP_SIZE_SWEEP) sides += one->rows;
            thread_sweeps += one->problem == *problem && one->group == GROUP_THREAD_SWEEP;
        }
        assert_int_equal(sides, 2 * 16384 - 16); /* every power of two */
        assert_true(thread_sweeps >= 2);
    }
    inputs_free(&all);
}

static void stacks_fold_outermost_first(void **state) {
    (void)state;
    const char *script =
        "0 \n\t 1a2b join (/opt/my tools/gridmill)\n\t 3c4d main (/bin/gridmill)\n\n"
        "0 \n\t 1a2c join (/bin/gridmill)\n\t 3c4d main (/bin/gridmill)\n\n"
        "0 \n\t 1a2c join (/bin/gridmill)\n\t ffff [unknown] ([unknown])\n\n"
        "0 \n\t 9 [unknown] (/usr/lib/libgomp.so.1)";
    gm_buffer hottest = {0}, folded = {0};
    assert_int_equal(samples_summarise(script, "tools/gridmill", &hottest, &folded), 1);
    assert_string_equal(folded.data, "join 1\n");
    hottest.size = folded.size = 0;
    assert_int_equal(samples_summarise(script, NULL, &hottest, &folded), 4);
    assert_string_equal(folded.data, "main;join 2\n[libgomp.so.1] 1\n[unknown];join 1\n");
    assert_string_equal(hottest.data, "share  samples  function\n"
                                      "75.0%        3  join\n"
                                      "25.0%        1  [libgomp.so.1]\n");
    gm_buffer_free(&hottest);
    gm_buffer_free(&folded);
}

enum { BURN_NS = 50000000 };

static void *burn(void *unused) {
    struct timespec used = {0};
    while (!used.tv_sec && used.tv_nsec < BURN_NS) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return unused;
}

/* The kernel's own clock stands in for the hardware's counters, which many machines lack. */
static void counters_include_later_threads(void **state) {
    (void)state;
    counter meter = counter_open(TASK_CLOCK);
    if (meter.failure) skip();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, burn, NULL), 0);
    pthread_join(thread, NULL);
    assert_true(counter_read(&meter) > BURN_NS / 2.0);
    counter_close(&meter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_have_three_digits),
        cmocka_unit_test(tables_align_and_keep_text_as_text),
        cmocka_unit_test(the_full_suite_has_every_workload_and_both_sweeps),
        cmocka_unit_test(stacks_fold_outermost_first),
        cmocka_unit_test(counters_include_later_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
