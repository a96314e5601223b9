/* Names, flags and the defaults that follow them. */
#include "making.h"

static void bad_flags_are_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"lihgt", "forklift-spiral, forklift-walled"},
        {"light --family crane-first", "it has uniform, blobs,"},
        {"light --letters 3", "--letters does not apply to light"},
        {"forklift --mix 1:1:1", "--mix does not apply to forklift"},
        {"light --colour red", "--colour does not apply"},
        {"light --size 5", "ROWSxCOLS"},
        {"light --size 5x", "ROWSxCOLS"},
        {"light --size 5x5x5", "ROWSxCOLS"},
        {"light --size -1x5", "ROWSxCOLS"},
        {"light --size 0x5", "row"},
        {"light --size 0..3x5", "row"},
        {"light --size 1..5", "2..50x2..50"},
        {"light --size 1..x5", "ROWSxCOLS"},
        {"light --size 1...5x5", "ROWSxCOLS"},
        {"light --size 5x9..8", "backwards"},
        {"light --size 1..250000001x1", "250"},
        {"forklift-few --size 2..900x900 --letters 9 --cranes 6", "only 5 requests"},
        {"light --size 250000001x1", "250"},
        {"light --size 200000000x200000000", "cells"},
        {"light --mix 0:0:0", "not all 0"},
        {"light --mix 1:1", "S:L:R"},
        {"light --mix 0.5:1:1", "whole numbers"},
        {"light --mix 1000001:1:1", "up to 1000000"},
        {"light --seed 18446744073709551616", "--seed takes a whole number"},
        {"light --seed ", "not ''"},
        {"light --count 0", "from 1 to"},
        {"light --first 1e3", "not '1e3'"},
        {"forklift --letters 0", "from 1 to 26"},
        {"forklift --letters 27", "from 1 to 26"},
        {"forklift --requests 4000000001", "to 4000000000"},
        {"forklift --letters 4 --cranes 5", "only 4 letters"},
        {"forklift --requests 2 --cranes 3", "only 2 requests"},
        {"forklift-walled --cranes 26", "only 25 letters"},
    };
    for (size_t i = 0; i < GM_COUNT(cases); i++) {
        gm_workload workload;
        gm_error error;
        assert_int_equal(try_workload(&workload, cases[i][0], &error), GM_BAD_INPUT);
        if (!strstr(error.cause, cases[i][1])) fail_msg("%s: %s", cases[i][0], error.cause);
    }
}

static void defaults_follow_the_other_flags(void **state) {
    (void)state;
    static const struct {
        const char *words;
        size_t requests, cranes;
    } cases[] = {
        {"forklift", 100, 10},
        {"forklift-peel", 3400, 0},
        {"forklift-few", 640, 0},
        {"forklift-holes", 600, 13},
        {"forklift-large", 13500, 0},
        {"forklift-blobs", 5200, 0},
        {"forklift-spiral", 20, 1},
        {"forklift-walled", 200000, 0},
        {"forklift --size 50x50", 100, 10},
        {"forklift --requests 7 --size 900x900", 7, 1},
        {"forklift --requests 50", 50, 5},
        {"forklift --requests 500", 500, 10},
        {"forklift --requests 0", 0, 0},
        {"forklift --letters 13", 100, 5},
        {"forklift --letters 2", 100, 0},
        {"forklift --family rooms", 20, 1},
        {"forklift-spiral --requests 0", 0, 0},
    };
    for (size_t i = 0; i < GM_COUNT(cases); i++) {
        gm_workload workload = workload_of("%s", cases[i].words);
        if (workload.requests != cases[i].requests || workload.cranes != cases[i].cranes)
            fail_msg("%s: %zu, %u", cases[i].words, workload.requests, workload.cranes);
    }
}

static void descriptions_hold_what_differs(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"light --size 500x500 --seed 1 --family uniform", "light-contest"},
        {"light-large --seed 18446744073709551615 --mix 0:2:1 --size 3X4",
         "light-large --size 3x4 --mix 0:2:1 --seed 18446744073709551615"},
        {"light-mixed --size 1..500x1..500", "light-mixed"},
        {"light-mixed --size 500x7..7", "light-mixed --size 500x7"},
        {"forklift --size 2..50x50", "forklift-contest --size 2..50x50"},
        {"forklift-mixed --requests 100", "forklift-mixed --requests 100"},
        {"forklift-mixed --cranes 10", "forklift-mixed --cranes 10"},
        {"forklift --count 1 --first 9", "forklift-contest --first 9 --count 1"},
        {"forklift --size 9x9 --letters 5", "forklift-contest --size 9x9 --letters 5"},
        {"forklift --size 9x9 --requests 100", "forklift-contest --size 9x9 --requests 100"},
        {"forklift --family spiral --cranes 10", "forklift-contest --family spiral --cranes 10"},
    };
    for (size_t i = 0; i < GM_COUNT(cases); i++) {
        gm_buffer words = {0};
        gm_workload workload = workload_of("%s", cases[i][0]);
        gm_workload_describe(&workload, &words);
        assert_string_equal(words.data, cases[i][1]);
        gm_buffer_free(&words);
    }
}

static void each_side_is_drawn_uniformly_and_apart(void **state) {
    (void)state;
    enum { EACH = 1000 };
    const gm_workload workload = workload_of("light --size 3..6x10..12");
    unsigned seen[4][3] = {{0}};
    for (uint64_t i = 0; i < 12 * EACH; i++) {
        const gm_size size = gm_workload_size(&workload, i);
        assert_in_range(size.rows, 3, 6);
        assert_in_range(size.cols, 10, 12);
        seen[size.rows - 3][size.cols - 10]++;
    }
    for (size_t i = 0; i < 12; i++) assert_in_range(seen[i / 3][i % 3], EACH - 120, EACH + 120);
}

static void a_mixed_instance_is_the_one_of_its_size(void **state) {
    (void)state;
    static const char *const flags[] = {"", " --requests 7", " --cranes 3", " --family rooms"};
    gm_arena arena = {0};
    for (size_t i = 0; i < 200; i++) {
        const char *more = flags[i % GM_COUNT(flags)];
        const gm_workload mixed = workload_of("forklift-mixed --first %zu%s", i, more);
        const gm_size size = gm_workload_size(&mixed, i);
        const gm_workload fixed =
            workload_of("forklift --size %zux%zu --first %zu%s", size.rows, size.cols, i, more);
        const gm_instance made = instance_of(mixed, &arena), expected = instance_of(fixed, &arena);
        assert_in_range(size.requests, 1, 100);
        assert_int_equal(size.requests, expected.request_count);
        assert_int_equal(made.request_count, expected.request_count);
        assert_int_equal(made.rows, size.rows);
        assert_int_equal(made.cols, size.cols);
        assert_memory_equal(made.grid.cells, expected.grid.cells, size.rows * size.cols);
        assert_memory_equal(made.requests, expected.requests, size.requests);
    }
    gm_arena_free(&arena);
}

/* The mean over enough instances for about `cells` cells. */
static size_t percent_left(gm_workload workload, size_t cells) {
    gm_buffer out = {0};
    size_t size = workload.rows * workload.cols, count = gm_ceil_div(cells, size), left = 0;
    for (; workload.first < count; workload.first++) left += answer_of(workload, &out).words[1];
    gm_buffer_free(&out);
    return (100 * left + size * count / 2) / (size * count);
}

static void the_share_left_holds_at_any_size(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t percent;
    } shares[] = {{"contest", 25}, {"peel", 23},  {"few", 24},   {"holes", 20},
                  {"large", 23},   {"blobs", 26}, {"spiral", 34}};
    static const char *const sizes[] = {"8x8", "20x300", "100x100", "400x300"};
    for (size_t i = 0; i < GM_COUNT(shares); i++) {
        const char *name = shares[i].name;
        size_t percent = shares[i].percent;
        assert_in_range(percent_left(workload_of("forklift-%s", name), 2000000), percent - 2,
                        percent + 2);
        for (size_t s = 0; s < GM_COUNT(sizes); s++)
            assert_in_range(
                percent_left(workload_of("forklift-%s --size %s", name, sizes[s]), 200000),
                percent - 9, percent + 9);
        if (strcmp(name, "spiral") != 0) /* one row has no room for a corridor */
            assert_in_range(percent_left(workload_of("forklift-%s --size 1x200", name), 200000),
                            percent - 2, percent + 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_flags_are_explained),
        cmocka_unit_test(defaults_follow_the_other_flags),
        cmocka_unit_test(descriptions_hold_what_differs),
        cmocka_unit_test(each_side_is_drawn_uniformly_and_apart),
        cmocka_unit_test(a_mixed_instance_is_the_one_of_its_size),
        cmocka_unit_test(the_share_left_holds_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
