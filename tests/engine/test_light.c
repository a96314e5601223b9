/* Every light kernel against the reference. */
#include "fixtures.h"
#include "light/light.h"
#include "testing.h"
#include <math.h>
#include <string.h>

static const char *const mixes[] = {"1:1:1", "0:1:1", "38:1:1", "1:0:0", "0:1:0", "1:8:3"};
static const size_t sides[] = {1, 2, 3, 4, 5, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 97};

static void check_sizes(unsigned threads, size_t band_rows) {
    gm_runner *runner = gm_runner_create(threads);
    gm_arena arena = {0};
    static gm_instance batch[GM_COUNT(sides) * GM_COUNT(sides)];
    for (size_t m = 0; m < GM_COUNT(mixes); m++) {
        /* Each mix has its own order, so that unlike sizes come to share a vector. */
        for (size_t i = 0; i < GM_COUNT(batch); i++) {
            size_t size = i * (2 * m + 1) % GM_COUNT(batch);
            gm_workload workload =
                workload_of("light --size %zux%zu --mix %s", sides[size / GM_COUNT(sides)],
                            sides[size % GM_COUNT(sides)], mixes[m]);
            batch[i] = instance_of(&workload, i, &arena);
        }
        expect_reference(batch, GM_COUNT(batch), &arena);
        assert_kernels_agree(runner, batch, GM_COUNT(batch), band_rows, mixes[m]);
        gm_arena_reset(&arena);
    }
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
}

static void sizes_around_word_and_tile_edges(void **state) {
    (void)state;
    check_sizes(1, 0);
}

static void bands_of_any_height_stitch_together(void **state) {
    (void)state;
    check_sizes(1, 1);
    check_sizes(2, 7);
    check_sizes(3, 32);
}

/* Every shape from `least` to `most` cells a side, in one batch. */
static void check_every_shape(size_t least, size_t most, const char *mix) {
    const size_t sides_count = most - least + 1, count = sides_count * sides_count;
    gm_runner *runner = gm_runner_create(1);
    gm_arena arena = {0};
    gm_instance *batch = gm_arena_take(&arena, count * sizeof *batch);
    for (size_t i = 0; i < count; i++) {
        const gm_workload workload = workload_of(
            "light --size %zux%zu --mix %s", least + i / sides_count, least + i % sides_count, mix);
        batch[i] = instance_of(&workload, i, &arena);
    }
    expect_reference(batch, count, &arena);
    assert_kernels_agree(runner, batch, count, 0, mix);
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
}

static void small_grids_of_every_shape(void **state) {
    (void)state;
    check_every_shape(1, 33, "1:1:1");
    check_every_shape(1, 17, "1:0:0");
    check_every_shape(1, 17, "0:1:0");
    assert_workload_agrees(300, 0, "light --size 4x4 --mix 0:1:1"); /* whole batches */
}

/* The last tiles have few rows, few columns or both, and so are merged in part or transposed. */
static void edge_tiles_of_every_shape(void **state) {
    (void)state;
    check_every_shape(64, 82, "1:1:1");
    for (size_t rows = 84; rows < 128; rows += 3)
        assert_workload_agrees(1, 0, "light --size %zux%zu", rows, 200 - rows);
}

static void thin_grids_of_every_thickness(void **state) {
    (void)state;
    static const size_t lengths[] = {40, 257, 512, 1025, 2048, 4200}; /* around whole chunks */
    for (size_t thickness = 1; thickness <= GM_LIGHT_THIN; thickness++)
        for (size_t i = thickness % 2; i < GM_COUNT(lengths); i += 2) {
            const char *mix = mixes[(thickness / 2 + i) % GM_COUNT(mixes)];
            assert_workload_agrees(1, 0, "light --size %zux%zu --mix %s", thickness, lengths[i],
                                   mix);
            assert_workload_agrees(1, 0, "light --size %zux%zu", lengths[i], thickness);
            assert_workload_agrees(1, 1100, "light --size %zux%zu --mix %s", lengths[i], thickness,
                                   mix);
        }
}

/* Runs of S that are empty, that cross words and the line's end, and that are the whole line. */
static void lines_with_runs_of_any_length(void **state) {
    (void)state;
    static const size_t lengths[] = {1, 2, 3, 63, 64, 65, 128, 129, 300};
    static const char *const line_mixes[] = {"0:1:1", "1:1:1", "8:1:1", "200:1:1"};
    for (size_t i = 0; i < GM_COUNT(lengths); i++)
        for (size_t m = 0; m < GM_COUNT(line_mixes); m++) {
            assert_workload_agrees(20, 0, "light --size 1x%zu --mix %s", lengths[i], line_mixes[m]);
            assert_workload_agrees(20, 0, "light --size %zux1 --mix %s", lengths[i], line_mixes[m]);
        }
}

static void thin_grids_can_be_streamed(void **state) {
    (void)state;
    static const char *const sizes[] = {"7x3000", "12000x7", "3x3"};
    gm_runner *runner = gm_runner_create(1);
    gm_arena arena = {0};
    for (size_t i = 0; i < GM_COUNT(sizes); i++) {
        const gm_workload workload = workload_of("light --size %s", sizes[i]);
        const gm_instance whole = instance_of(&workload, 0, &arena);
        gm_instance streamed;
        assert_int_equal(gm_generate_streamed(&workload, 0, &arena, &streamed), GM_OK);
        streamed.expected = reference_answer(&whole, &arena);
        assert_kernels_agree(runner, &streamed, 1, 0, sizes[i]);
    }
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
}

/* Its length is the only one that does not fit a byte, among grids up to 8x8. */
static void one_cycle_through_all_of_8x8(void **state) {
    (void)state;
    enum { COUNT = 1000 };
    const gm_workload workload = workload_of("light --size 8x8");
    gm_runner *runner = gm_runner_create(1);
    gm_arena arena = {0};
    static gm_instance batch[COUNT];
    for (size_t i = 0; i < COUNT; i++) batch[i] = instance_of(&workload, i, &arena);
    expect_reference(batch, COUNT, &arena);
    size_t longest = 0;
    for (size_t i = 0; i < COUNT; i++) longest = gm_max(longest, batch[i].expected.words[1]);
    assert_int_equal(longest, 256);
    assert_kernels_agree(runner, batch, COUNT, 0, "8x8");
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
}

static void long_cycles_and_thin_grids(void **state) {
    (void)state;
    assert_workload_agrees(2, 0, "light-contest");
    assert_workload_agrees(1, 100, "light-contest --mix 0:1:1 --family solid-top");
    assert_workload_agrees(1, 0, "light --size 3x70000 --mix 1:0:0");
    assert_workload_agrees(1, 0, "light --size 70000x2 --mix 200:1:1");
    assert_workload_agrees(3, 0, "light --size 1x5000");
    assert_workload_agrees(1, 999, "light --size 5000x40 --mix 1:0:0"); /* many equal long cycles */
}

/* Stripes of turns and of S make `mixed` change kernels again and again, at any offset. */
static void stripes_of_unlike_rows(void **state) {
    (void)state;
    enum { ROWS = 333, COLS = 2050 };
    gm_runner *runner = gm_runner_create(2);
    gm_arena arena = {0};
    const gm_workload workload = workload_of("light --size %dx%d", ROWS, COLS);
    for (size_t stripe = 32; stripe < 100; stripe += 37) {
        gm_instance instance = instance_of(&workload, stripe, &arena);
        for (size_t y = 0; y < ROWS; y++)
            if (y / stripe % 2 == stripe % 2)
                memset((char *)instance.grid.cells + y * COLS, 'S', COLS - 9);
        expect_reference(&instance, 1, &arena);
        assert_kernels_agree(runner, &instance, 1, 0, "stripes");
        assert_kernels_agree(runner, &instance, 1, 150, "stripes in bands");
    }
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
}

/* A passage that weighs over 255 needs the second byte of a weight. */
static void heavy_passages_carry(void **state) {
    (void)state;
    assert_workload_agrees(400, 0, "light --size 32x32");
    assert_workload_agrees(200, 0, "light --size 64x64 --family periodic");
}

/* A rectangle that is repeated all over a grid, and one beam in it. */
typedef struct motif {
    int rows, cols;
    bool is_cycle; /* the beam starts in the middle and must come back; otherwise it passes */
    size_t goal;   /* for its length */
    char cells[32][16];
} motif;

static size_t beam_length(const motif *m) {
    const int first_y = m->rows / 2, first_x = m->is_cycle ? m->cols / 2 : 0;
    int y = first_y, x = first_x, south = 0, east = 1;
    for (size_t length = 1;; length++) {
        if (m->cells[y][x] != 'S') {
            const int sign = m->cells[y][x] == 'R' ? 1 : -1, was_south = south;
            south = sign * east;
            east = -sign * was_south;
        }
        y += south;
        x += east;
        if (y < 0 || y >= m->rows || x < 0 || x >= m->cols) return m->is_cycle ? 0 : length;
        if (y == first_y && x == first_x && east == 1) return length;
    }
}

/* Changes random cells, and undoes what shortens the beam, until the beam is longer. */
static void lengthen(motif *m, uint64_t *random) {
    const size_t before = beam_length(m);
    for (size_t length = before; length <= before;) {
        motif changed = *m;
        for (int i = 0; i < 2; i++) {
            *random = *random * 6364136223846793005 + 1442695040888963407;
            changed.cells[(*random >> 32) % m->rows][(*random >> 44) % m->cols] =
                "SLR"[(*random >> 56) % 3];
        }
        length = beam_length(&changed);
        if (length >= before) *m = changed;
    }
}

static gm_instance repeat(const motif *m, size_t rows, size_t cols, gm_arena *arena) {
    char *cells = gm_arena_take(arena, rows * cols);
    for (size_t i = 0; i < rows * cols; i++)
        cells[i] = m->cells[i / cols % m->rows][i % cols % m->cols];
    return (gm_instance){.problem = &gm_light, .rows = rows, .cols = cols, .grid = {cells, cols}};
}

/* Random cells almost never fill a byte of weight in so few cells. These beams grow until they do,
 * and then the merges that saturate must start again. */
static void long_beams_in_small_rectangles(void **state) {
    (void)state;
    motif motifs[] = {{.rows = 8, .cols = 8, .goal = 150},
                      {.rows = 16, .cols = 16, .goal = 560},
                      {.rows = 16, .cols = 16, .goal = 560, .is_cycle = true},
                      {.rows = 32, .cols = 16, .goal = 600},
                      {.rows = 32, .cols = 16, .goal = 600, .is_cycle = true}};
    static const size_t shapes[][2] = {{16, 16}, {32, 32}, {8, 40}, {16, 40}, {32, 48}, {70, 66}};
    gm_runner *runner = gm_runner_create(1);
    gm_arena arena = {0};
    uint64_t random = 1;
    for (motif *m = motifs; m < motifs + GM_COUNT(motifs); m++) {
        memset(m->cells, 'R', sizeof m->cells);
        while (beam_length(m) < m->goal) {
            lengthen(m, &random);
            if (beam_length(m) < m->goal * 3 / 4) continue;
            gm_instance batch[GM_COUNT(shapes)];
            for (size_t i = 0; i < GM_COUNT(shapes); i++)
                batch[i] = repeat(m, shapes[i][0], shapes[i][1], &arena);
            expect_reference(batch, GM_COUNT(batch), &arena);
            assert_kernels_agree(runner, batch, GM_COUNT(batch), 0, "long beams");
            gm_arena_reset(&arena);
        }
    }
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
}

/* A line of R beside a line of L makes a beam zigzag along the seam between them, which then needs
 * all its rounds of doubling. */
static void beams_that_cross_a_seam_many_times(void **state) {
    (void)state;
    enum { SIDE = 128 };
    gm_runner *runner = gm_runner_create(1);
    gm_arena arena = {0};
    for (size_t side = 16; side <= SIDE; side *= 2) {
        const gm_workload workload = workload_of("light --size %zux%zu", side, side);
        gm_instance batch[2 * 5];
        for (size_t i = 0; i < GM_COUNT(batch); i++) {
            batch[i] = instance_of(&workload, i, &arena);
            const size_t seam = gm_min((size_t)4 << i / 2, side / 2);
            const size_t along = i % 2 ? side : 1, over = i % 2 ? 1 : side;
            char *cells = (char *)batch[i].grid.cells + (seam - 1) * over;
            for (size_t slot = 0; slot < side; slot++) {
                cells[slot * along] = 'R';
                cells[slot * along + over] = 'L';
            }
        }
        expect_reference(batch, GM_COUNT(batch), &arena);
        assert_kernels_agree(runner, batch, GM_COUNT(batch), 0, "zigzags");
    }
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
}

/* A row of tiles has more seams than are counted at once, and each holds all the cycles it can. */
static void the_lists_of_cycles_fill_up(void **state) {
    (void)state;
    assert_workload_agrees(1, 0, "light --size 66x12000 --mix 0:1:0");
}

/* Only cases that are clear on any CPU, so that refitting the costs does not change them. */
static void auto_suits_the_cells_and_the_cpu(void **state) {
    (void)state;
    static const struct {
        const char *flags;
        int kernel;
    } choices[] = {{"--size 3x3", GM_LIGHT_TILES},
                   {"--size 500x500", GM_LIGHT_TILES},
                   {"--size 2x500", GM_LIGHT_TILES},
                   {"--size 500x2", GM_LIGHT_TILES},
                   {"--size 500x500 --mix 1:0:0", GM_LIGHT_SWEEP},
                   {"--size 65x65 --mix 1:0:0", GM_LIGHT_SWEEP},
                   {"--size 600x600 --family solid-top", GM_LIGHT_MIXED}};
    gm_arena arena = {0};
    for (size_t i = 0; i < GM_COUNT(choices); i++) {
        const gm_workload workload = workload_of("light %s", choices[i].flags);
        const gm_instance instance = instance_of(&workload, 0, &arena);
        assert_int_equal(gm_light_choose(&instance, 0), GM_LIGHT_SWEEP);
        for (unsigned features = 1; features < 2 * GM_CPU_VBMI; features = 2 * features + 1)
            assert_int_equal(gm_light_choose(&instance, features), choices[i].kernel);
    }
    gm_arena_free(&arena);
}

static uint64_t count_cycles(gm_answer answer, uint64_t *total_length) {
    uint64_t cycles = 0;
    for (size_t i = 1; i < answer.count; i += 2) {
        cycles += answer.words[i + 1];
        *total_length += answer.words[i] * answer.words[i + 1];
    }
    return cycles;
}

static gm_status keep_answer(void *context, const gm_result *result, size_t count) {
    (void)count;
    return gm_buffer_append(context, result->answer.words, result->answer.count * sizeof(uint64_t))
               ? GM_OK
               : GM_NO_MEMORY;
}

/* Past the reference's reach: streamed from the generator, and split among threads. */
static void a_streamed_grid_obeys_the_laws(void **state) {
    (void)state;
    const gm_workload workload = workload_of("light-turns --size 2048x2048");
    uint64_t digests[2];
    for (unsigned i = 0; i < 2; i++) {
        gm_runner *runner = gm_runner_create(1 + 2 * i);
        gm_workload_feed feed = gm_feed_workload(&workload);
        gm_buffer words = {0};
        gm_totals totals;
        assert_int_equal(gm_runner_run(runner, &feed.feed,
                                       &(gm_run){.sink = keep_answer, .context = &words}, &totals),
                         GM_OK);
        uint64_t length = 0, cycles = count_cycles(gm_answer_in(&words, 0, words.size), &length);
        assert_int_equal(length, 4 * totals.cells);
        assert_true(fabs((double)cycles / (double)totals.cells - (3 * sqrt(3) - 5)) < 4 * 0.00023);
        digests[i] = totals.digest;
        gm_buffer_free(&words);
        gm_runner_destroy(runner);
    }
    assert_int_equal(digests[0], digests[1]);
}

/* Two bands of one column, each passed straight through in 3 * 2^31 cells. */
static void stitched_lengths_pass_32_bits(void **state) {
    (void)state;
    const uint64_t length = UINT64_C(3) << 31, words[] = {1, 0, length, 1, length, gm_light.tag};
    const uint64_t expected[] = {gm_light.tag, 2 * length, 2};
    gm_worker worker = {0};
    gm_buffer half = {0}, whole = {0}, out = {0};
    assert_true(gm_buffer_append(&half, words, sizeof words));
    for (int i = 0; i < 2; i++)
        assert_int_equal(gm_light.banding->stitch(&worker, &whole, &half), GM_OK);
    assert_int_equal(gm_light.banding->close(&worker, &whole, &out), GM_OK);
    assert_true(gm_answers_equal(gm_answer_in(&out, 0, out.size),
                                 (gm_answer){expected, GM_COUNT(expected)}));
    gm_buffer_free(&half);
    gm_buffer_free(&whole);
    gm_buffer_free(&out);
    gm_worker_free(&worker);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_around_word_and_tile_edges),
        cmocka_unit_test(bands_of_any_height_stitch_together),
        cmocka_unit_test(small_grids_of_every_shape),
        cmocka_unit_test(edge_tiles_of_every_shape),
        cmocka_unit_test(thin_grids_of_every_thickness),
        cmocka_unit_test(lines_with_runs_of_any_length),
        cmocka_unit_test(thin_grids_can_be_streamed),
        cmocka_unit_test(one_cycle_through_all_of_8x8),
        cmocka_unit_test(long_cycles_and_thin_grids),
        cmocka_unit_test(stripes_of_unlike_rows),
        cmocka_unit_test(heavy_passages_carry),
        cmocka_unit_test(long_beams_in_small_rectangles),
        cmocka_unit_test(beams_that_cross_a_seam_many_times),
        cmocka_unit_test(the_lists_of_cycles_fill_up),
        cmocka_unit_test(auto_suits_the_cells_and_the_cpu),
        cmocka_unit_test(a_streamed_grid_obeys_the_laws),
        cmocka_unit_test(stitched_lengths_pass_32_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
