/* Samples of a file whose instances are sorted by size. */
#include "check/checker.h"
#include "measure/timer.h"
#include "testing.h"

enum { SMALL = 30, LARGE = 10, SMALL_SIDE = 4, LARGE_SIDE = 40 };

static input *sorted_file(void) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < SMALL + LARGE; i++) {
        const size_t side = i < SMALL ? SMALL_SIDE : LARGE_SIDE;
        g_autofree char *row = g_strnfill(side, 'A');
        g_string_append_printf(text, "forklift %zu %zu 1\n", side, side);
        for (size_t y = 0; y < side; y++) g_string_append_printf(text, "%s\n", row);
        g_string_append(text, "A\n");
    }
    gm_error error;
    held_file *file = held_file_new(text->str, text->len, &error);
    assert_non_null(file);
    input *in = input_of_file(file, "sorted", &gm_forklift, &error);
    assert_non_null(in);
    assert_true(checker_answer_input(in, &error));
    return in;
}

static void a_sample_is_a_part_with_the_mean_size_of_the_whole(void **state) {
    (void)state;
    g_autoptr(input) whole = sorted_file();
    const uint64_t mean = whole->cells / whole->count;
    for (uint64_t count = 1; count <= 8; count++)
        for (uint64_t draw = 0; draw < 8; draw++) {
            g_autoptr(input) sample = input_sample(whole, count, draw, &(gm_error){0});
            assert_non_null(sample);
            assert_in_range(sample->count, count, whole->count - 1);
            assert_in_range(sample->cells / sample->count, mean * 9 / 10, mean * 11 / 10);
        }
}

/* The costs are of all the instances, where those of the sample were 100 and 50. */
static bool is_fair(double wall, double cpu, bool never_waits) {
    g_autofree row_timer *timer = g_new0(row_timer, 1);
    timer->row =
        (result_row){.repetitions = 1, .wall = {100}, .cpu = {50}, .never_waits = never_waits};
    timer->whole_wall = wall;
    timer->whole_cpu = cpu;
    return samples_were_fair(&(measurement){.timers = timer, .end = timer + 1});
}

static void a_sample_is_held_against_the_whole_by_one_clock(void **state) {
    (void)state;
    assert_true(is_fair(100, 50, false));
    assert_false(is_fair(200, 100, false));
    assert_true(is_fair(200, 50, true));
    assert_false(is_fair(100, 100, true));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_is_a_part_with_the_mean_size_of_the_whole),
        cmocka_unit_test(a_sample_is_held_against_the_whole_by_one_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
