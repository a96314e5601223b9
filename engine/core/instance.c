/* Instances: their limits, their rows, and the simplest feed. */
#include "core/feed.h"
#include "core/problem.h"
#include <inttypes.h>
#include <string.h>

enum { STREAMED_CELLS = 1 << 22, WINDOWED_CELLS = 1 << 24, LOAD_BYTES = 1 << 18 };

gm_status gm_check_size(uint64_t rows, uint64_t cols, uint64_t requests, gm_error *error) {
    if (!rows || !cols)
        return gm_fail(error, GM_BAD_INPUT, "a grid needs at least one row and one column");
    if (rows > GM_MAX_SIDE || cols > GM_MAX_SIDE || rows * cols > GM_MAX_CELLS)
        return gm_fail(error, GM_BAD_INPUT,
                       "a grid of %" PRIu64 "x%" PRIu64 " is past the limit of %" PRIu64
                       " a side and %" PRIu64 " cells",
                       rows, cols, GM_MAX_SIDE, GM_MAX_CELLS);
    if (requests > GM_MAX_REQUESTS)
        return gm_fail(error, GM_BAD_INPUT, "%" PRIu64 " requests are past the limit of %" PRIu64,
                       requests, GM_MAX_REQUESTS);
    return GM_OK;
}

bool gm_worth_streaming(const gm_problem *problem, size_t rows, size_t cols) {
    return problem->banding && rows * cols >= STREAMED_CELLS;
}

bool gm_worth_windows(const gm_problem *problem, size_t rows, size_t cols) {
    return problem->reads_windows && rows * cols >= WINDOWED_CELLS;
}

gm_status gm_instance_rows(const gm_instance *instance, size_t first, size_t count,
                           gm_buffer *space, gm_rows *rows, gm_error *error) {
    const gm_rows grid = instance->grid;
    if (!grid.cells) return instance->source.pull(instance, first, count, space, rows, error);
    *rows = (gm_rows){grid.cells + first * grid.stride, grid.stride};
    return GM_OK;
}

gm_status gm_instance_window(const gm_instance *instance, gm_span rows, gm_span cols,
                             gm_buffer *space, gm_rows *window, gm_error *error) {
    if (!instance->grid.cells && instance->source.window)
        return instance->source.window(instance, rows, cols, space, window, error);
    gm_status status = gm_instance_rows(instance, rows.first, rows.count, space, window, error);
    if (!status) window->cells += cols.first;
    return status;
}

gm_status gm_instance_copy(const gm_instance *instance, size_t count, char *cells, size_t stride,
                           gm_error *error) {
    const size_t step = gm_ceil_div(LOAD_BYTES, instance->cols);
    const size_t width = gm_min(instance->cols, stride);
    gm_buffer space = {0};
    gm_status status = GM_OK;
    for (size_t first = 0; first < count && !status; first += step) {
        const size_t some = gm_min(step, count - first);
        gm_rows rows;
        status = gm_instance_rows(instance, first, some, &space, &rows, error);
        for (size_t y = 0; y < some && !status; y++)
            memcpy(cells + (first + y) * stride, rows.cells + y * rows.stride, width);
    }
    gm_buffer_free(&space);
    return status;
}

gm_status gm_instance_load(gm_instance *instance, gm_arena *arena, gm_error *error) {
    if (instance->grid.cells) return GM_OK;
    char *cells = gm_arena_take(arena, instance->rows * instance->cols);
    if (!cells) return gm_fail_memory(error);
    const gm_status status =
        gm_instance_copy(instance, instance->rows, cells, instance->cols, error);
    if (!status) instance->grid = (gm_rows){cells, instance->cols};
    return status;
}

const gm_error *gm_error_keep(gm_arena *arena, const gm_error *error) {
    static const gm_error no_memory = {.status = GM_NO_MEMORY, .cause = "out of memory"};
    gm_error *kept = gm_arena_take(arena, sizeof *kept);
    return kept ? memcpy(kept, error, sizeof *kept) : &no_memory;
}

static bool next_in_array(gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    (void)arena;
    gm_array_feed *array = (gm_array_feed *)feed;
    if (array->next == array->end) return false;
    *instance = *array->next++;
    return true;
}

gm_array_feed gm_feed_array(const gm_instance *instances, size_t count) {
    return (gm_array_feed){
        {.next = next_in_array}, instances, count ? instances + count : instances};
}
