/* Every forklift kernel against the reference. */
#include "fixtures.h"
#include "forklift/forklift.h"
#include "random.h"
#include "testing.h"
#include <string.h>

static const size_t sides[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 50, 63, 64, 65, 81};
static const unsigned alphabets[] = {1, 2, 3, 4, 6, 12, 25};

#define ANY(array, random) (array)[gm_random_below(random, GM_COUNT(array))]

enum { MOST_REQUESTS = 48 };

static void every_prefix_of_every_family(void **state) {
    (void)state;
    gm_runner *runner = gm_runner_create(1);
    gm_arena arena = {0};
    gm_random random = gm_random_seed(1);
    const char *family;
    for (size_t f = 0; (family = gm_family_name(&gm_forklift, f)); f++)
        for (uint64_t trial = 0; trial < 30; trial++) {
            const size_t rows = ANY(sides, &random), cols = ANY(sides, &random);
            const unsigned letters = ANY(alphabets, &random);
            const size_t count = 26 + gm_random_below(&random, MOST_REQUESTS - 26);
            gm_workload workload =
                workload_of("forklift --family %s --size %zux%zu --letters %u --requests %zu",
                            family, rows, cols, letters + 1, count);
            gm_instance prefixes[MOST_REQUESTS], whole = instance_of(&workload, trial, &arena);
            /* One more crane anywhere, which may repeat another. */
            uint8_t requests[MOST_REQUESTS];
            whole.requests = memcpy(requests, whole.requests, count);
            requests[gm_random_below(&random, count)] |= GM_CRANE;

            uint64_t left[MOST_REQUESTS];
            assert_int_equal(gm_forklift_trace(&whole, left, NULL, NULL), GM_OK);
            for (size_t n = 0; n <= count; n++) {
                prefixes[n] = whole;
                prefixes[n].request_count = n;
                expect_reference(&prefixes[n], 1, &arena);
                if (n) assert_int_equal(left[n - 1], prefixes[n].expected.words[1]);
            }
            assert_kernels_agree(runner, prefixes, count + 1, 0, family);
            gm_arena_reset(&arena);
        }
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
}

/* One grid is solved in registers. More share lanes or bytes, and fill a team and part of another.
 */
static void every_height_and_width_of_a_small_grid(void **state) {
    (void)state;
    for (size_t side = 1; side <= 66; side++) {
        assert_workload_agrees(1, 0, "forklift --size %zux%zu", side, 64 - side / 2);
        assert_workload_agrees(1, 0, "forklift-peel --size %zux%zu", 64 - side / 2, side);
        assert_workload_agrees(5, 0, "forklift --size %zux%zu", side, 17 + side / 2);
        assert_workload_agrees(5, 0, "forklift-peel --size %zux%zu", 32 - side / 4, side);
        assert_workload_agrees(20, 0, "forklift --size %zux%zu", 3 + side % 14, side);
    }
    assert_workload_agrees(150, 0, "forklift --size 5x6");
    assert_workload_agrees(2, 0, "forklift-peel --size 64x64 --requests 300 --cranes 1");
    assert_workload_agrees(2, 0, "forklift-walled --size 40x40 --requests 400 --cranes 3");
    for (size_t requests = 255; requests <= 257; requests++) {
        assert_workload_agrees(5, 0, "forklift-blobs --size 60x30 --requests %zu", requests);
        assert_workload_agrees(40, 0, "forklift-walled --size 9x12 --requests %zu", requests);
    }
}

/* Teams of every shape, whose members differ in family, requests, cranes and the pitch of rows. */
static void a_batch_of_any_small_grids(void **state) {
    (void)state;
    enum { COUNT = 1500 };
    static gm_instance batch[COUNT];
    gm_runner *runner = gm_runner_create(1);
    gm_arena arena = {0};
    gm_random random = gm_random_seed(3);
    for (size_t i = 0; i < COUNT; i++) {
        const size_t most = i < COUNT / 2 ? 24 : 64, letters = 1 + ANY(alphabets, &random);
        const size_t rows = 1 + gm_random_below(&random, most);
        const size_t cols = 1 + gm_random_below(&random, most);
        const char *family = gm_family_name(&gm_forklift, gm_random_below(&random, 10));
        const size_t count = gm_random_below(&random, 3 * letters + 8);
        const gm_workload workload =
            workload_of("forklift-peel --family %s --size %zux%zu --letters %zu --requests %zu",
                        family, rows, cols, letters, count);
        batch[i] = instance_of(&workload, i, &arena);
        batch[i].cols -= gm_random_below(&random, gm_min(cols, 3));
        for (size_t cranes = gm_random_below(&random, letters); count && cranes; cranes--)
            ((uint8_t *)batch[i].requests)[gm_random_below(&random, count)] |= GM_CRANE;
    }
    expect_reference(batch, COUNT, &arena);
    assert_kernels_agree(runner, batch, COUNT, 0, "a mixed batch");
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
}

/* Blocks of each width, bands that fill a word or leave much of it, and grids that are turned. */
static void every_shape_of_a_board_in_memory(void **state) {
    (void)state;
    static const size_t narrow[] = {3, 4, 7, 8, 15, 17, 33, 64, 65, 85, 126, 127, 129, 252, 253};
    for (size_t i = 0; i < GM_COUNT(narrow); i++) {
        const size_t side = narrow[i], other = gm_max(side + i, 4000 / side + 3);
        assert_workload_agrees(1, 0, "forklift --size %zux%zu --requests 60", side, other);
        assert_workload_agrees(1, 0, "forklift-few --size %zux%zu --requests 20", other, side);
    }
    assert_workload_agrees(1, 0, "forklift --size 500x503 --requests 26");
    assert_workload_agrees(1, 0, "forklift --size 501x501 --requests 3"); /* is refused */
    assert_workload_agrees(1, 0, "forklift-peel --size 70x70 --requests 900 --cranes 1");
}

/* Long runs of one letter are futile in turn, until another letter or a crane frees it again. */
static void a_futile_letter_comes_back(void **state) {
    (void)state;
    enum { COUNT = 6000 };
    static uint8_t requests[COUNT];
    gm_runner *runner = gm_runner_create(1);
    gm_arena arena = {0};
    gm_random random = gm_random_seed(2);
    for (uint64_t trial = 0; trial < 12; trial++, gm_arena_reset(&arena)) {
        const gm_workload workload =
            workload_of("forklift --size 30x%d --letters 6", trial % 2 ? 40 : 70);
        gm_instance instance = instance_of(&workload, trial, &arena);
        for (size_t r = 0, run; r < COUNT; r += run) {
            run = gm_min(1 + gm_random_below(&random, 500), COUNT - r);
            memset(requests + r, (int)gm_random_below(&random, 4), run);
        }
        for (size_t crane = 0; crane < trial % 3 * 20; crane++)
            requests[COUNT / 2 + gm_random_below(&random, COUNT / 2)] = GM_CRANE | 4;
        instance.requests = requests;
        instance.request_count = COUNT;
        expect_reference(&instance, 1, &arena);
        assert_kernels_agree(runner, &instance, 1, 0, "long runs");
    }
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
}

static void auto_suits_the_front_and_the_cpu(void **state) {
    (void)state;
    /* Only choices by a wide margin, so that a refit on another machine keeps them. */
    enum { SSE = GM_CPU_VECTORS, AVX2 = SSE | GM_CPU_AVX2, AVX512 = AVX2 | GM_CPU_AVX512 };
    static const struct {
        const char *workload;
        unsigned features;
        const char *kernel;
    } choices[] = {
        {"forklift-walled --size 50x50", SSE, "chequerboard"},
        {"forklift --size 100x100", AVX2, "chequerboard"},
        {"forklift --size 10x999", AVX512 | GM_CPU_VBMI, "chequerboard"},
        {"forklift-peel", SSE, "strips"},
        {"forklift-peel --size 4096x4096", AVX2, "strips"},
        {"forklift-few", AVX2, "strips"},
        {"forklift-holes", AVX512, "strips"},
        {"forklift-blobs", SSE, "tiles"},
        {"forklift-blobs", AVX2, "tiles"},
        {"forklift-spiral --size 300x300", AVX2, "tiles"},
        {"forklift", 0, "chequerboard"},
        {"forklift-spiral --size 90x90", SSE, "tiles"},
        {"forklift-spiral --size 1000x10", SSE, "tiles"},
        {"forklift --family rooms --size 10x1000", AVX2, "chequerboard"},
        {"forklift --family solid-top --size 90x90", AVX2, "chequerboard"},
        {"forklift --family corridors --size 1024x1024", AVX2, "tiles"},
    };
    gm_arena arena = {0};
    for (size_t i = 0; i < GM_COUNT(choices); i++, gm_arena_reset(&arena)) {
        const gm_workload workload = workload_of("%s", choices[i].workload);
        const gm_instance instance = instance_of(&workload, 0, &arena);
        assert_string_equal(gm_forklift.choose(&instance, choices[i].features)->name,
                            choices[i].kernel);
    }
    gm_arena_free(&arena);
}

static void fronts_that_cross_many_tiles(void **state) {
    (void)state;
    assert_workload_agrees(1, 0, "forklift-peel --size 150x210");
    assert_workload_agrees(1, 0, "forklift-few --size 260x200");
    assert_workload_agrees(2, 0, "forklift-holes --size 300x300");
    assert_workload_agrees(1, 0, "forklift-blobs --size 160x160 --cranes 6");
    /* The chequerboard gives this one up, since its flood is too long. */
    assert_workload_agrees(1, 0, "forklift-spiral --size 400x333");
    assert_workload_agrees(1, 0, "forklift-walled --size 100x100");
    assert_workload_agrees(1, 0,
                           "forklift --size 400x400 --cranes 17 --requests 40"); /* percolates */
    assert_workload_agrees(1, 0, "forklift --size 3x3000");
    assert_workload_agrees(1, 0, "forklift --size 3000x3");
}

/* One cell a request leaves down a shaft, while every tile on the border holds the same letter
 * behind a wall. That exhausts the budgets of `tiles` and `chequerboard`. */
static void a_slow_trickle_is_still_right(void **state) {
    (void)state;
    enum { ROWS = 9000, COLS = 7, DEPTH = 8900 };
    static char cells[ROWS][COLS];
    static const uint8_t requests[DEPTH]; /* all A */
    memset(cells, 'Z', sizeof cells);
    for (size_t y = 1; y < ROWS - 1; y++) cells[y][2] = cells[y][4] = 'A';
    cells[0][2] = 'A';
    const uint64_t expected[] = {gm_forklift.tag, ROWS * COLS - DEPTH};
    const gm_instance instance = {.problem = &gm_forklift,
                                  .rows = ROWS,
                                  .cols = COLS,
                                  .grid = {(const char *)cells, COLS},
                                  .requests = requests,
                                  .request_count = DEPTH,
                                  .expected = {expected, 2}};
    gm_runner *runner = gm_runner_create(1);
    assert_kernels_agree(runner, &instance, 1, 0, "a trickle");
    gm_runner_destroy(runner);
}

static void a_trace_tells_when_each_left_and_what_is_sealed(void **state) {
    (void)state;
    const uint8_t requests[] = {GM_CRANE | ('B' - 'A'), 0};
    const gm_instance instance = {.problem = &gm_forklift,
                                  .rows = 3,
                                  .cols = 4,
                                  .grid = {"AZZZZBAZZZZB", 4},
                                  .requests = requests,
                                  .request_count = 2};
    uint64_t left[2];
    uint32_t removed[12];
    bool sealed[12];
    assert_int_equal(gm_forklift_trace(&instance, left, removed, sealed), GM_OK);
    assert_memory_equal(left, ((uint64_t[]){10, 9}), sizeof left);
    assert_memory_equal(removed, ((uint32_t[12]){[0] = 2, [5] = 1, [11] = 1}), sizeof removed);
    assert_memory_equal(sealed, ((bool[12]){[5] = true}), sizeof sealed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_prefix_of_every_family),
        cmocka_unit_test(every_height_and_width_of_a_small_grid),
        cmocka_unit_test(a_batch_of_any_small_grids),
        cmocka_unit_test(every_shape_of_a_board_in_memory),
        cmocka_unit_test(a_futile_letter_comes_back),
        cmocka_unit_test(auto_suits_the_front_and_the_cpu),
        cmocka_unit_test(fronts_that_cross_many_tiles),
        cmocka_unit_test(a_slow_trickle_is_still_right),
        cmocka_unit_test(a_trace_tells_when_each_left_and_what_is_sealed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
