/* What is particular to the strips: superposition, seams, corners, threads, windows, hand-overs. */
#include "fixtures.h"
#include "forklift/forklift.h"
#include "random.h"
#include "testing.h"
#include <string.h>

static size_t between(gm_random *random, size_t least, size_t most) {
    return least + gm_random_below(random, most - least + 1);
}

/* ---- Superposition, in a model that shares nothing with the kernel ---- */

enum { MOST = 14, RING = MOST + 2, PARTS = 4 };

/* A warehouse that is open only where its ring of cells is `outside`. */
typedef struct model {
    bool outside[RING][RING];
} model;

static bool touches(const model *m, size_t y, size_t x) {
    return m->outside[y - 1][x] || m->outside[y + 1][x] || m->outside[y][x - 1] ||
           m->outside[y][x + 1];
}

/* Lets the outside into all cells of `letters` that it touches, at once. True if there were any. */
static bool spread(model *m, const gm_instance *instance, uint32_t letters) {
    const model before = *m;
    for (size_t y = 1; y <= instance->rows; y++)
        for (size_t x = 1; x <= instance->cols; x++) {
            const int letter = instance->grid.cells[(y - 1) * instance->grid.stride + x - 1] - 'A';
            m->outside[y][x] |= letters >> letter & 1 && touches(&before, y, x);
        }
    return memcmp(m, &before, sizeof before) != 0;
}

static void the_outside_is_the_union_of_the_parts(void **state) {
    (void)state;
    gm_random random = gm_random_seed(1);
    gm_arena arena = {0};
    for (uint64_t trial = 0; trial < 300; trial++, gm_arena_reset(&arena)) {
        const size_t rows = between(&random, 1, MOST), cols = between(&random, 1, MOST);
        const gm_workload workload =
            workload_of("forklift --size %zux%zu --letters %zu --requests 16 --cranes %zu", rows,
                        cols, between(&random, 3, 8), between(&random, 0, 3));
        gm_instance instance = instance_of(&workload, trial, &arena);
        /* The four sides, or any other way to share out the border. */
        model parts[PARTS] = {0};
        for (size_t y = 0; y <= rows + 1; y++)
            for (size_t x = 0; x <= cols + 1; x += y % (rows + 1) ? cols + 1 : 1) {
                const size_t side = !y ? 0 : y > rows ? 1 : !x ? 2 : 3;
                parts[trial % 2 ? side : gm_random_below(&random, PARTS)].outside[y][x] = true;
            }
        uint32_t craned = 0;
        for (size_t r = 0; r < workload.requests; r++) {
            const uint32_t letter = 1U << (instance.requests[r] & GM_LETTER_MASK);
            craned |= instance.requests[r] & GM_CRANE ? letter : 0;
            for (model *part = parts; part < parts + PARTS; part++)
                for (spread(part, &instance, letter); spread(part, &instance, craned);) continue;
            size_t left = 0;
            for (size_t at = 0; at < rows * cols; at++) {
                bool gone = craned >> (instance.grid.cells[at] - 'A') & 1;
                for (size_t i = 0; i < PARTS; i++)
                    gone |= parts[i].outside[1 + at / cols][1 + at % cols];
                left += !gone;
            }
            instance.request_count = r + 1;
            assert_int_equal(left, reference_answer(&instance, &arena).words[1]);
        }
    }
    gm_arena_free(&arena);
}

/* ---- The kernel ---- */

static gm_status keep_answer(void *context, const gm_result *results, size_t count) {
    *(uint64_t *)context = results->error ? UINT64_MAX : results->answer.words[count];
    return GM_OK;
}

/* Returns the threads that ran. */
static unsigned assert_strips_leave(uint64_t expected, const gm_instance *instance,
                                    unsigned threads, size_t chunk_width) {
    uint64_t left = 0;
    gm_runner *runner = gm_runner_create(threads);
    gm_array_feed feed = gm_feed_array(instance, 1);
    const gm_run run = {"strips", keep_answer, .context = &left, .band_rows = chunk_width};
    gm_totals totals;
    assert_int_equal(gm_runner_run(runner, &feed.feed, &run, &totals), GM_OK);
    gm_runner_destroy(runner);
    if (left != expected)
        fail_msg("%zu left, not %zu: instance %zu, %zux%zu, %u threads, chunks of %zu",
                 (size_t)left, (size_t)expected, (size_t)instance->index, instance->rows,
                 instance->cols, threads, chunk_width);
    return totals.threads;
}

/* `plain` is tested against the reference, which would take minutes on the larger of these. */
static uint64_t plain_answer(const gm_instance *instance) {
    gm_worker worker = {0};
    gm_buffer out = {0};
    gm_answer answer;
    assert_int_equal(gm_solve_one(&worker, &gm_forklift.kernels[1], instance, &out, &answer),
                     GM_OK);
    const uint64_t left = answer.words[1];
    gm_buffer_free(&out);
    gm_worker_free(&worker);
    return left;
}

/* In memory, and through windows. */
static unsigned assert_strips_agree(gm_workload workload, uint64_t index, unsigned threads,
                                    size_t chunk_width) {
    gm_arena arena = {0};
    gm_instance streamed, whole = instance_of(&workload, index, &arena);
    assert_int_equal(gm_generate_streamed(&workload, index, &arena, &streamed), GM_OK);
    const uint64_t expected = plain_answer(&whole);
    assert_strips_leave(expected, &streamed, threads, chunk_width);
    threads = assert_strips_leave(expected, &whole, threads, chunk_width);
    gm_arena_free(&arena);
    return threads;
}

static void every_family_in_narrow_chunks(void **state) {
    (void)state;
    gm_random random = gm_random_seed(2);
    const char *family;
    for (size_t f = 0; (family = gm_family_name(&gm_forklift, f)); f++)
        for (uint64_t trial = 0; trial < 60; trial++) {
            const size_t rows = between(&random, 1, 150), cols = between(&random, 1, 150),
                         letters = between(&random, 3, trial % 2 ? 5 : 25),
                         requests = between(&random, 3, 3 + letters * gm_min(rows, cols) / 4);
            const gm_workload workload = workload_of(
                "forklift --family %s --size %zux%zu --letters %zu --requests %zu --cranes %zu",
                family, rows, cols, letters, requests, trial % 3 ? between(&random, 1, 2) : 0);
            assert_strips_agree(workload, trial, 1, trial);
        }
}

/* A corridor of one letter leaves the border and runs along it, a cell a request: as fast as any
 * path can cross a seam. */
static void corridors_cross_seams_at_full_speed(void **state) {
    (void)state;
    enum { SHORT = 7, LONG = 3500 };
    static char cells[SHORT * LONG];
    static const uint8_t requests[LONG]; /* all A */
    for (size_t trial = 0; trial < 48; trial++) {
        const size_t chunk_width = trial < 8 ? 0 : trial, length = chunk_width ? 300 : LONG;
        const size_t door = length / 2 + trial, steps = length / 3;
        const bool upright = trial % 2, far = trial / 2 % 2;
        const size_t along = upright ? 1 : SHORT, inwards = upright ? length : 1;
        memset(cells, 'Z', sizeof cells);
        for (size_t x = 1; x + 1 < length; x++)
            cells[x * along + (far ? SHORT - 2 : 1) * inwards] = 'A';
        cells[door * along + (far ? SHORT - 1 : 0) * inwards] = 'A';
        const size_t cols = upright ? length : SHORT;
        const gm_instance instance = {&gm_forklift,
                                      trial,
                                      SHORT * length / cols,
                                      cols,
                                      {cells, cols},
                                      .requests = requests,
                                      .request_count = 2 + steps};
        assert_strips_leave(SHORT * length - 2 - 2 * steps, &instance, 1, chunk_width);
    }
}

/* A crane opens the corridor of H, of which only the first chunk knows. The first "A" then takes
 * (1, x) from that side, and (0, x). At the second, the next chunk takes (1, x) from above, just as
 * the first takes (1, x + 1). If that is its last column, the leak shows in no other column.
 *
 *   Z H Z Z Z A Z Z Z
 *   Z H H H H A A B Z
 *   Z Z Z Z Z Z Z Z Z
 */
static void two_fronts_meet_beside_a_seam(void **state) {
    (void)state;
    enum { SHORT = 3, LONG = 200 };
    /* No cell has a C. It comes only once, so that all the rest are one round. */
    static const uint8_t requests[] = {2, GM_CRANE | ('H' - 'A'), 0, 0, 1};
    for (size_t trial = 0; trial < 8; trial++)
        for (size_t x = 3; x + 3 < LONG; x++) {
            char rows[SHORT][LONG], cells[SHORT * LONG];
            memset(rows, 'Z', sizeof rows);
            memset(&rows[1][1], 'H', x - 1);
            rows[0][1] = 'H';
            rows[0][x] = rows[1][x] = rows[1][x + 1] = 'A';
            rows[1][x + 2] = 'B';
            const bool is_upright = trial % 2, is_mirrored = trial / 2 % 2;
            for (size_t y = 0; y < SHORT; y++)
                for (size_t i = 0; i < LONG; i++)
                    cells[is_upright ? y * LONG + i : i * SHORT + y] =
                        rows[y][is_mirrored ? LONG - 1 - i : i];
            const size_t cols = is_upright ? LONG : SHORT;
            const gm_instance instance = {.problem = &gm_forklift,
                                          .index = x,
                                          .rows = sizeof cells / cols,
                                          .cols = cols,
                                          .grid = {cells, cols},
                                          .requests = requests,
                                          .request_count = sizeof requests};
            assert_strips_leave(sizeof cells - x - 4, &instance, 1, trial < 4 ? 25 : 26);
        }
}

/* The core shrinks to fewer vectors, with sides abreast, in one chunk each, and in several. */
static void a_front_moves_to_new_chunks(void **state) {
    (void)state;
    assert_strips_agree(workload_of("forklift-peel --size 400x390 --requests 1900"), 0, 1, 0);
    assert_strips_agree(workload_of("forklift-peel --size 530x1030 --requests 2200"), 0, 1, 0);
    assert_strips_agree(workload_of("forklift-peel --size 600x3700 --cranes 3"), 0, 2, 0);
}

static void every_layout_of_real_chunks(void **state) {
    (void)state;
    static const size_t sizes[][2] = {{64, 64},   {128, 128},  {129, 200}, {256, 256}, {300, 300},
                                      {384, 385}, {512, 512},  {70, 768},  {769, 90},  {100, 1536},
                                      {1537, 80}, {120, 4100}, {90, 1024}, {2049, 70}};
    for (size_t i = 0; i < GM_COUNT(sizes); i++)
        for (size_t kind = 0; kind < 3; kind++)
            assert_strips_agree(workload_of("forklift-%s --size %zux%zu",
                                            (const char *[]){"peel", "few", "holes"}[kind],
                                            sizes[i][0], sizes[i][1]),
                                i, 1, 0);
}

/* From a core that is nearly whole, through sides that meet, to nothing. */
static void sides_meet_until_nothing_is_left(void **state) {
    (void)state;
    for (size_t requests = 100; requests < 900; requests += 13)
        assert_strips_agree(workload_of("forklift --size 90x120 --requests %zu --cranes %zu",
                                        requests, requests % 3),
                            requests, 1, requests % 2 * 30);
}

static void every_thread_count_shares_one_grid(void **state) {
    (void)state;
    for (unsigned threads = 1; threads <= 17; threads++) {
        const gm_workload workload =
            workload_of("forklift-few --size 60x190 --cranes %u", threads % 3 == 0);
        assert_int_equal(assert_strips_agree(workload, threads, threads, 24), threads);
    }
    assert_int_equal(assert_strips_agree(workload_of("forklift-few --size 2048x2048"), 0, 2, 0), 2);
    assert_int_equal(assert_strips_agree(workload_of("forklift-few --size 600x600"), 0, 2, 0), 1);
}

/* Mazes carry floods to and fro across the seams between one thread's chunks and another's. */
static void floods_cross_from_run_to_run(void **state) {
    (void)state;
    for (uint64_t trial = 0; trial < 30; trial++)
        assert_strips_agree(
            workload_of("forklift --family %s --size 30x300 --letters 5 --requests 9 --cranes 1",
                        trial % 2 ? "corridors" : "spiral"),
            trial, 3, 1 + trial % 3);
}

static void a_thick_front_is_handed_over(void **state) {
    (void)state;
    assert_strips_agree(workload_of("forklift-spiral --size 1500x1500"), 0, 2, 0);
}

/* ---- Sources ---- */

typedef struct watched {
    gm_instance inner;
    size_t pulled, most; /* cells; pulling more than `most` fails */
} watched;

static gm_status watch_window(const gm_instance *instance, gm_span rows, gm_span cols,
                              gm_buffer *space, gm_rows *window, gm_error *error) {
    watched *source = instance->source.context;
    if ((source->pulled += rows.count * cols.count) > source->most)
        return gm_fail(error, GM_IO_ERROR, "worn out");
    return gm_instance_window(&source->inner, rows, cols, space, window, error);
}

static gm_status refuse_to_load(const gm_instance *instance, size_t first, size_t count,
                                gm_buffer *space, gm_rows *rows, gm_error *error) {
    (void)instance, (void)first, (void)count, (void)space, (void)rows;
    return gm_fail_memory(error);
}

/* Solves a workload's first instance from a source that gives windows but cannot be loaded. */
static gm_error solve_watched(gm_workload workload, watched *source) {
    gm_arena arena = {0};
    gm_worker worker = {0};
    gm_buffer out = {0};
    assert_int_equal(gm_generate_streamed(&workload, 0, &arena, &source->inner), GM_OK);
    gm_instance instance = source->inner;
    instance.source = (gm_row_source){refuse_to_load, source, .window = watch_window};
    const gm_kernel *strips = gm_kernel_find(&gm_forklift, "strips");
    const gm_status status = gm_solve_one(&worker, strips, &instance, &out, &(gm_answer){0});
    const gm_error error = worker.error;
    assert_int_equal(status, error.status);
    gm_buffer_free(&out);
    gm_worker_free(&worker);
    gm_arena_free(&arena);
    return error;
}

static void only_the_front_is_read(void **state) {
    (void)state;
    watched source = {.most = 20000 * 20000 / 8};
    const gm_workload walled = workload_of("forklift-walled --size 20000x20000 --requests 100000");
    assert_int_equal(solve_watched(walled, &source).status, GM_OK);
}

static void a_thick_front_that_cannot_be_loaded_says_so(void **state) {
    (void)state;
    const gm_error error = solve_watched(workload_of("forklift-spiral --size 1500x1500"),
                                         &(watched){.most = SIZE_MAX});
    assert_int_equal(error.status, GM_NO_MEMORY);
    assert_non_null(strstr(error.cause, "does not stay thin"));
}

static void a_source_may_fail_at_any_point(void **state) {
    (void)state;
    const gm_workload workload = workload_of("forklift-few --size 200x200 --cranes 1");
    watched whole = {.most = SIZE_MAX};
    assert_int_equal(solve_watched(workload, &whole).status, GM_OK);
    for (size_t most = 0; most < whole.pulled; most += 3001)
        assert_string_equal(solve_watched(workload, &(watched){.most = most}).cause, "worn out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_outside_is_the_union_of_the_parts),
        cmocka_unit_test(every_family_in_narrow_chunks),
        cmocka_unit_test(corridors_cross_seams_at_full_speed),
        cmocka_unit_test(two_fronts_meet_beside_a_seam),
        cmocka_unit_test(a_front_moves_to_new_chunks),
        cmocka_unit_test(every_layout_of_real_chunks),
        cmocka_unit_test(sides_meet_until_nothing_is_left),
        cmocka_unit_test(every_thread_count_shares_one_grid),
        cmocka_unit_test(floods_cross_from_run_to_run),
        cmocka_unit_test(a_thick_front_is_handed_over),
        cmocka_unit_test(only_the_front_is_read),
        cmocka_unit_test(a_thick_front_that_cannot_be_loaded_says_so),
        cmocka_unit_test(a_source_may_fail_at_any_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
