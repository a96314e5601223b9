/* The batch runner: order, statuses, row sources and digests. */
#include "fixtures.h"
#include "testing.h"
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MOST = 3000 };

/* What a sink saw. */
typedef struct seen {
    uint64_t indices[MOST], digests[MOST], cells;
    gm_status statuses[MOST];
    size_t count, stop_at;
} seen;

static gm_status note(void *context, const gm_result *results, size_t count) {
    seen *s = context;
    for (size_t i = 0; i < count; i++, s->count++) {
        s->indices[s->count] = results[i].index;
        s->statuses[s->count] = results[i].error ? results[i].error->status : GM_OK;
        s->digests[s->count] = results[i].error ? 0 : results[i].digest;
    }
    return s->stop_at && s->count >= s->stop_at ? GM_STOPPED : GM_OK;
}

static gm_status count_cells(void *context, uint64_t cells) {
    ((seen *)context)->cells += cells;
    return GM_OK;
}

static gm_totals run_batch(unsigned threads, const gm_instance *batch, size_t count, gm_run run,
                           seen *s) {
    gm_runner *runner = gm_runner_create(threads);
    gm_array_feed feed = gm_feed_array(batch, count);
    gm_totals totals;
    run.sink = note;
    run.advance = count_cells;
    run.context = s;
    assert_int_equal(gm_runner_run(runner, &feed.feed, &run, &totals),
                     s->stop_at ? GM_STOPPED : GM_OK);
    gm_runner_destroy(runner);
    return totals;
}

/* Both problems, mostly tiny, with a large one now and then. */
static gm_instance *uneven_batch(gm_arena *arena) {
    const gm_workload kinds[] = {workload_of("light --size 3x4"),
                                 workload_of("forklift --size 5x5"),
                                 workload_of("light --size 300x400")};
    gm_instance *batch = gm_arena_take(arena, MOST * sizeof *batch);
    for (size_t i = 0; i < MOST; i++)
        batch[i] = instance_of(&kinds[i % 500 ? i / 3 % 2 : 2], i, arena);
    return batch;
}

static void results_keep_their_order_and_their_own_status(void **state) {
    (void)state;
    gm_arena arena = {0};
    gm_instance *batch = uneven_batch(&arena);
    const gm_error bad = {.status = GM_BAD_INPUT};
    for (size_t i = 7; i < MOST; i += 100) batch[i] = (gm_instance){.index = i, .error = &bad};
    static seen expected, got;
    const gm_totals one = run_batch(1, batch, MOST, (gm_run){.kernel = "reference"}, &expected);
    assert_int_equal(one.failed, MOST / 100);
    for (size_t i = 0; i < MOST; i++) {
        assert_int_equal(expected.indices[i], i);
        assert_int_equal(expected.statuses[i], i % 100 == 7 ? GM_BAD_INPUT : GM_OK);
    }
    for (unsigned threads = 1; threads <= 5; threads++) {
        got = (seen){0};
        gm_totals many =
            run_batch(threads, batch, MOST, (gm_run){.band_rows = threads % 2 ? 0 : 2}, &got);
        assert_memory_equal(&many, &one, offsetof(gm_totals, threads));
        assert_in_range(many.threads, 1, threads);
        assert_memory_equal(&got, &expected, sizeof got);
    }
    gm_arena_free(&arena);
}

static void a_sink_can_stop_the_run(void **state) {
    (void)state;
    gm_arena arena = {0};
    static seen s = {.stop_at = 1};
    run_batch(3, uneven_batch(&arena), MOST, (gm_run){0}, &s);
    assert_in_range(s.count, 1, MOST / 10);
    gm_arena_free(&arena);
}

static bool format_unless_bad(const void *context, const gm_result *results, size_t count,
                              gm_buffer *text) {
    (void)context;
    for (size_t i = 0; i < count; i++) {
        if (results[i].error) return false;
        gm_buffer_append(text, &results[i].index, sizeof results[i].index);
    }
    return true;
}

static gm_status note_text(void *context, const gm_buffer *text, const gm_totals *totals) {
    seen *s = context;
    memcpy(&s->indices[s->count], text->data, text->size);
    for (size_t i = 0; i < totals->solved; i++) s->statuses[s->count++] = GM_UNSOLVED;
    return GM_OK;
}

static void formatted_text_takes_the_sink_s_place_in_order(void **state) {
    (void)state;
    gm_arena arena = {0};
    gm_instance *batch = uneven_batch(&arena);
    const gm_error bad = {.status = GM_BAD_INPUT};
    batch[1234] = (gm_instance){.index = 1234, .error = &bad};
    static seen s;
    run_batch(3, batch, MOST, (gm_run){.format = format_unless_bad, .write = note_text}, &s);
    assert_int_equal(s.count, MOST);
    for (size_t i = 0; i < MOST; i++) assert_int_equal(s.indices[i], i);
    assert_int_equal(s.statuses[0], GM_UNSOLVED); /* as note_text() marks its own */
    assert_int_equal(s.statuses[1234], GM_BAD_INPUT);
    assert_int_equal(s.statuses[MOST - 1], GM_UNSOLVED);
    gm_arena_free(&arena);
}

static gm_status sleep_in_turn(void *context, const gm_result *results, size_t count) {
    (void)results, (void)count;
    const uint64_t start = gm_now_ns();
    usleep(1000);
    *(uint64_t *)context += gm_now_ns() - start;
    return GM_OK;
}

static void time_in_turn_holds_the_sink_but_not_the_solving(void **state) {
    (void)state;
    const gm_workload workload = workload_of("light-small --count 2000");
    gm_workload_feed feed = gm_feed_workload(&workload);
    gm_runner *runner = gm_runner_create(1);
    gm_phase_clock clock = {0};
    uint64_t slept = 0;
    const gm_run run = {.sink = sleep_in_turn, .context = &slept, .clocks = &clock};
    gm_totals totals;
    assert_int_equal(gm_runner_run(runner, &feed.feed, &run, &totals), GM_OK);
    assert_in_range(totals.in_turn_ns, slept,
                    clock.ns[GM_PHASE_READ] + clock.ns[GM_PHASE_FINISH] + clock.ns[GM_PHASE_WRITE]);
    gm_runner_destroy(runner);
}

static void generated_ranges_give_each_instance_once(void **state) {
    (void)state;
    const gm_workload workload = workload_of("forklift-mixed --first 7 --count 300");
    gm_runner *runner = gm_runner_create(3);
    gm_arena arena = {0};
    for (size_t size = 0; size < 4; size++) {
        static seen s;
        s.count = 0;
        gm_workload_feed feed = gm_feed_workload(&workload);
        const gm_run run = {.sink = note, .context = &s, .range_size = size};
        assert_int_equal(gm_runner_run(runner, &feed.feed, &run, &(gm_totals){0}), GM_OK);
        assert_int_equal(s.count, 300);
        for (size_t i = 0; i < s.count; i += 7) {
            const gm_instance instance = instance_of(&workload, 7 + i, &arena);
            assert_int_equal(s.indices[i], 7 + i);
            assert_int_equal(s.digests[i], gm_digest_answer(reference_answer(&instance, &arena)));
        }
    }
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
}

static void digests_are_the_contract_s(void **state) {
    (void)state;
    const gm_instance batch[] = {
        {.problem = &gm_light, .index = 5, .rows = 2, .cols = 1, .grid = {"RR", 1}},
        {.problem = &gm_forklift, .index = 6, .rows = 1, .cols = 3, .grid = {"ABC", 3}}};
    const uint64_t light[] = {1, 4, 2}, forklift[] = {2, 3};
    const uint64_t terms[2][2] = {{5, XXH3_64bits(light, sizeof light)},
                                  {6, XXH3_64bits(forklift, sizeof forklift)}};
    static seen s;
    const gm_totals totals = run_batch(2, batch, 2, (gm_run){0}, &s);
    assert_int_equal(s.digests[0], terms[0][1]);
    assert_int_equal(s.digests[1], terms[1][1]);
    assert_int_equal(totals.digest,
                     XXH3_64bits(terms[0], sizeof *terms) + XXH3_64bits(terms[1], sizeof *terms));
}

/* A source like a pipe: it refuses rows out of turn, and breaks at some row. */
typedef struct pipe_source {
    gm_rows grid;
    size_t next, breaks_at;
} pipe_source;

static gm_status pull_in_turn(const gm_instance *instance, size_t first, size_t count,
                              gm_buffer *space, gm_rows *rows, gm_error *error) {
    pipe_source *source = instance->source.context;
    if (first != source->next) return gm_fail(error, GM_IO_ERROR, "out of turn");
    if (first + count > source->breaks_at) return gm_fail(error, GM_BAD_INPUT, "broken");
    source->next += count;
    gm_buffer_clear(space);
    if (!gm_buffer_append(space, source->grid.cells + first * instance->cols,
                          count * instance->cols))
        return gm_fail_memory(error);
    *rows = (gm_rows){space->data, instance->cols};
    return GM_OK;
}

static void a_source_that_breaks_spoils_only_its_own_instance(void **state) {
    (void)state;
    gm_arena arena = {0};
    const gm_workload workload = workload_of("light --size 150x70");
    const gm_instance whole = instance_of(&workload, 0, &arena);
    const uint64_t digest = gm_digest_answer(reference_answer(&whole, &arena));
    for (const gm_kernel *kernel = gm_light.kernels; kernel->name; kernel++) {
        if (!gm_kernel_for(&whole, kernel->name, &(gm_error){0})) continue;
        for (unsigned variant = 0; variant < 4; variant++) {
            pipe_source sources[3];
            gm_instance batch[3];
            for (size_t i = 0; i < 3; i++) {
                sources[i] = (pipe_source){whole.grid, 0, i == 1 ? 100 : SIZE_MAX};
                batch[i] = whole;
                batch[i].grid.cells = NULL;
                batch[i].source = (gm_row_source){pull_in_turn, &sources[i], .sequential = true};
            }
            static seen s;
            s.count = 0;
            run_batch(1 + variant % 2, batch, 3,
                      (gm_run){.kernel = kernel->name, .band_rows = variant < 2 ? 0 : 9}, &s);
            assert_int_equal(s.count, 3);
            assert_memory_equal(s.statuses, ((gm_status[]){GM_OK, GM_BAD_INPUT, GM_OK}),
                                3 * sizeof(gm_status));
            assert_memory_equal(s.digests, ((uint64_t[]){digest, 0, digest}), 3 * sizeof digest);
        }
    }
    gm_arena_free(&arena);
}

static gm_status count_and_fail(const gm_instance *instance, size_t first, size_t count,
                                gm_buffer *space, gm_rows *rows, gm_error *error) {
    (void)first, (void)count, (void)space, (void)rows;
    ++*(_Atomic size_t *)instance->source.context;
    return gm_fail_memory(error);
}

static void a_failed_band_ends_its_grid(void **state) {
    (void)state;
    _Atomic size_t pulls = 0;
    const gm_instance giant = {.problem = &gm_light,
                               .rows = 100000,
                               .cols = 9,
                               .source = {.pull = count_and_fail, .context = (void *)&pulls}};
    static seen s;
    assert_int_equal(run_batch(2, &giant, 1, (gm_run){.band_rows = 10}, &s).failed, 1);
    assert_int_equal(s.statuses[0], GM_NO_MEMORY);
    assert_in_range(pulls, 1, 10);
}

static gm_status pull_straight(const gm_instance *instance, size_t first, size_t count,
                               gm_buffer *space, gm_rows *rows, gm_error *error) {
    (void)first, (void)count, (void)space, (void)error;
    *rows = (gm_rows){instance->source.context, 0};
    return GM_OK;
}

static gm_status note_band(void *context, uint64_t cells) {
    seen *s = context;
    s->indices[s->count++] = cells;
    s->cells += cells;
    return GM_OK;
}

static void a_giant_grid_s_last_bands_are_thinner(void **state) {
    (void)state;
    enum { SIDE = 8200 };
    static char row[SIDE];
    const gm_instance giant = {.problem = &gm_light,
                               .rows = SIDE,
                               .cols = SIDE,
                               .source = {pull_straight, .context = memset(row, 'S', SIDE)}};
    const uint64_t words[] = {gm_light.tag, SIDE, 4 * SIDE};
    static seen s;
    gm_runner *runner = gm_runner_create(2);
    gm_array_feed feed = gm_feed_array(&giant, 1);
    gm_totals totals;
    assert_int_equal(
        gm_runner_run(runner, &feed.feed, &(gm_run){.advance = note_band, .context = &s}, &totals),
        GM_OK);
    assert_int_equal(totals.digest, gm_digest_term(0, gm_digest_answer((gm_answer){words, 3})));
    assert_int_equal(s.cells, SIDE * SIDE);
    assert_true(s.count > 2 && s.indices[s.count - 2] < s.indices[0] / 4);
    gm_runner_destroy(runner);
}

/* Each grid has line ends between its rows, and touches a forbidden page at one end. */
static void kernels_read_only_the_rows(void **state) {
    (void)state;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), room = 2 * page;
    char *memory = mmap(NULL, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(memory + page, room, PROT_READ | PROT_WRITE), 0);
    gm_runner *runner = gm_runner_create(1);
    gm_arena arena = {0};
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        for (size_t trial = 0; trial < 200; trial++) {
            const size_t rows = 1 + trial * 7 % 67, cols = 1 + trial * 11 % 71,
                         stride = cols + trial % 3;
            const gm_workload workload =
                workload_of("%s --size %zux%zu", (*problem)->name, rows, cols);
            gm_instance instance = instance_of(&workload, trial, &arena);
            expect_reference(&instance, 1, &arena);
            memset(memory + page, '\n', room);
            char *cells = memory + page + (trial % 4 ? room - (rows - 1) * stride - cols : 0);
            for (size_t y = 0; y < rows; y++)
                memcpy(cells + y * stride, instance.grid.cells + y * cols, cols);
            instance.grid = (gm_rows){cells, stride};
            assert_kernels_agree(runner, &instance, 1, 0, "a fenced grid");
            gm_arena_reset(&arena);
        }
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
    munmap(memory, room + 2 * page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_keep_their_order_and_their_own_status),
        cmocka_unit_test(a_sink_can_stop_the_run),
        cmocka_unit_test(formatted_text_takes_the_sink_s_place_in_order),
        cmocka_unit_test(time_in_turn_holds_the_sink_but_not_the_solving),
        cmocka_unit_test(generated_ranges_give_each_instance_once),
        cmocka_unit_test(digests_are_the_contract_s),
        cmocka_unit_test(a_source_that_breaks_spoils_only_its_own_instance),
        cmocka_unit_test(a_failed_band_ends_its_grid),
        cmocka_unit_test(a_giant_grid_s_last_bands_are_thinner),
        cmocka_unit_test(kernels_read_only_the_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
