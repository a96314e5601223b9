#include "input/input.h"
#include "testing.h"

static void the_full_suite_has_every_workload_and_both_sweeps(void **state) {
    (void)state;
    enum { THREADS = 2 };
    g_auto(input_list) list = input_list_new(THREADS);
    gm_error error;
    assert_true(inputs_add_suite(&list, "full", "1", &error));
    for (size_t i = 0; gm_workload_name(i); i++) {
        const input *in = g_ptr_array_index(list.inputs, i);
        assert_string_equal(in->name, gm_workload_name(i));
        assert_int_equal(in->count % THREADS, 0);
        assert_true(in->count >= 2 * THREADS && in->cells >= 7000000);
    }
    for (const gm_problem *const *problem = gm_problems; *problem; problem++) {
        uint64_t sides = 0, thread_sweeps = 0;
        for (size_t i = 0; i < list.inputs->len; i++) {
            const input *in = g_ptr_array_index(list.inputs, i);
            if (in->problem != *problem) continue;
            if (in->group == GROUP_SIZE_SWEEP) sides += in->rows;
            if (in->group == GROUP_THREAD_SWEEP) thread_sweeps++;
        }
        assert_int_equal(sides, 2 * 16384 - 16); /* every power of two */
        assert_true(thread_sweeps >= 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_full_suite_has_every_workload_and_both_sweeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
