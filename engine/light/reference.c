/* The obvious algorithm: follow the beam from every state not yet visited, then sort. */
#include "light/light.h"
#include <stdlib.h>
#include <string.h>

/* Directions run clockwise from north, so a right turn adds one. */
static const int row_step[4] = {-1, 0, 1, 0}, col_step[4] = {0, 1, 0, -1};
static const uint8_t quarter_turns[128] = {['S'] = 0, ['R'] = 1, ['L'] = 3};

/* The length of the cycle through a state, or 0 if it was visited before. */
static uint64_t follow_beam(const gm_instance *instance, uint8_t *visited, ptrdiff_t row,
                            ptrdiff_t col, int direction) {
    const ptrdiff_t rows = (ptrdiff_t)instance->rows, cols = (ptrdiff_t)instance->cols;
    const gm_rows grid = instance->grid;
    uint64_t length = 0;
    while (!visited[(row * cols + col) * 4 + direction]) {
        visited[(row * cols + col) * 4 + direction] = 1;
        length++;
        row += row_step[direction];
        col += col_step[direction];
        if (GM_UNLIKELY(row < 0 || row == rows)) row = row < 0 ? rows - 1 : 0;
        if (GM_UNLIKELY(col < 0 || col == cols)) col = col < 0 ? cols - 1 : 0;
        uint8_t cell = (uint8_t)grid.cells[row * grid.stride + col];
        direction = (direction + quarter_turns[cell]) & 3;
    }
    return length;
}

static int ascending(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

gm_status gm_light_reference(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    const size_t rows = instance->rows, cols = instance->cols, cells = rows * cols;
    /* A cycle shorter than four wraps around, so it crosses an edge of the grid. */
    const size_t most_cycles = cells + 2 * (rows + cols);
    uint8_t *visited = gm_arena_take(&worker->scratch, 4 * cells);
    uint64_t *lengths = gm_arena_take(&worker->scratch, most_cycles * sizeof *lengths);
    if (!visited || !lengths) return GM_NO_MEMORY;
    memset(visited, 0, 4 * cells);

    size_t count = 0;
    for (ptrdiff_t row = 0; row < (ptrdiff_t)rows; row++)
        for (ptrdiff_t col = 0; col < (ptrdiff_t)cols; col++)
            for (int direction = 0; direction < 4; direction++) {
                uint64_t length = follow_beam(instance, visited, row, col, direction);
                if (length) lengths[count++] = length;
            }

    gm_enter(worker, GM_PHASE_FINISH);
    qsort(lengths, count, sizeof *lengths, ascending);
    gm_buffer_append(out, &(uint64_t){GM_LIGHT_TAG}, sizeof(uint64_t));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && lengths[end] == lengths[first]) end++;
        const uint64_t pair[] = {lengths[first], end - first};
        gm_buffer_append(out, pair, sizeof pair);
    }
    return out->failed ? GM_NO_MEMORY : GM_OK;
}
