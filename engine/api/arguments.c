#include "api/arguments.h"
#include "io/cells.h"
#include <string.h>

static gm_status check_row(const gm_instance *instance, const char *row, size_t y,
                           gm_error *error) {
    const gm_problem *problem = instance->problem;
    const size_t length = strlen(row);
    if (gm_count_cells(problem, row, length) != length)
        return gm_fail(error, GM_BAD_INPUT, "%s[%zu][%zu] is not one of %s", problem->grid_key, y,
                       strspn(row, problem->alphabet), problem->alphabet);
    if (y && length != instance->cols)
        return gm_fail(error, GM_BAD_INPUT, "%s[%zu] has length %zu, but the first row has %zu",
                       problem->grid_key, y, length, instance->cols);
    return GM_OK;
}

static gm_status take_rows(gm_instance *instance, const char *const *rows, gm_arena *arena,
                           gm_error *error) {
    /* All are checked first, so that a ragged grid is never mistaken for a lack of memory. */
    const size_t count = instance->rows;
    for (size_t y = 0; y < count; y++) {
        if (!rows[y])
            return gm_fail(error, GM_BAD_INPUT, "%s[%zu] is NULL", instance->problem->grid_key, y);
        if (check_row(instance, rows[y], y, error)) return error->status;
    }
    char *cells = gm_arena_take(arena, count * instance->cols);
    if (!cells) return gm_fail_memory(error);
    for (size_t y = 0; y < count; y++) memcpy(cells + y * instance->cols, rows[y], instance->cols);
    instance->grid = (gm_rows){cells, instance->cols};
    return GM_OK;
}

static gm_status take_requests(gm_instance *instance, const char *const *requests, gm_arena *arena,
                               gm_error *error) {
    if (!instance->request_count) return GM_OK;
    if (!requests) return gm_fail(error, GM_BAD_INPUT, "requests is NULL");
    uint8_t *bytes = gm_arena_take(arena, instance->request_count);
    if (!bytes) return gm_fail_memory(error);
    for (size_t i = 0; i < instance->request_count; i++) {
        const char *word = requests[i];
        if (!word || word[0] < 'A' || word[0] > 'Z' || (word[1] && (word[1] != word[0] || word[2])))
            return gm_fail(error, GM_BAD_INPUT,
                           "requests[%zu] is neither a letter, as in \"A\", nor the same letter "
                           "twice, as in \"AA\"",
                           i);
        bytes[i] = (uint8_t)((word[0] - 'A') | (word[1] ? GM_CRANE : 0));
    }
    instance->requests = bytes;
    return GM_OK;
}

gm_status gm_take_arguments(gm_instance *instance, const char *const *rows,
                            const char *const *requests, gm_arena *arena, gm_error *error) {
    if (!rows) return gm_fail(error, GM_BAD_INPUT, "%s is NULL", instance->problem->grid_key);
    instance->cols = instance->rows && rows[0] ? strlen(rows[0]) : 0;
    if (gm_check_size(instance->rows, instance->cols, instance->request_count, error) ||
        take_rows(instance, rows, arena, error))
        return error->status;
    return take_requests(instance, requests, arena, error);
}
