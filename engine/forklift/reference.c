/* The obvious algorithm: search afresh from the outside for a forklift, and scan for a crane. */
#include "forklift/forklift.h"
#include <string.h>

enum { EMPTY = 0, FENCE = '#', MARGIN = 2 }; /* the grid has an empty ring, then a fence */

typedef struct warehouse {
    char *cells;
    bool *seen;
    size_t *queue;
    size_t width, size;
} warehouse;

static size_t send_crane(warehouse w, char letter) {
    size_t removed = 0;
    for (size_t at = 0; at < w.size; at++) {
        removed += w.cells[at] == letter;
        w.cells[at] = (char)(w.cells[at] == letter ? EMPTY : w.cells[at]);
    }
    return removed;
}

static size_t send_forklift(warehouse w, char letter) {
    size_t removed = 0, queued = 0;
    memset(w.seen, false, w.size);
    w.queue[queued++] = w.width + 1;
    w.seen[w.width + 1] = true;
    for (size_t done = 0; done < queued; done++) {
        const size_t at = w.queue[done], around[] = {at - w.width, at - 1, at + 1, at + w.width};
        for (size_t side = 0; side < 4; side++) {
            size_t next = around[side];
            if (w.seen[next]) continue;
            w.seen[next] = true;
            if (w.cells[next] == EMPTY) {
                w.queue[queued++] = next;
            } else if (w.cells[next] == letter) {
                w.cells[next] = EMPTY; /* seen, so this search does not pass through it */
                removed++;
            }
        }
    }
    return removed;
}

gm_status gm_forklift_reference(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    const size_t rows = instance->rows, cols = instance->cols;
    warehouse w = {.width = MARGIN + cols + MARGIN};
    w.size = (MARGIN + rows + MARGIN) * w.width;
    w.cells = gm_arena_take(&worker->scratch, w.size);
    w.seen = gm_arena_take(&worker->scratch, w.size * sizeof *w.seen);
    w.queue = gm_arena_take(&worker->scratch, w.size * sizeof *w.queue);
    if (!w.cells || !w.seen || !w.queue) return GM_NO_MEMORY;

    memset(w.cells, FENCE, w.size);
    for (size_t y = 1; y <= rows + 2; y++) memset(w.cells + y * w.width + 1, EMPTY, cols + 2);
    for (size_t y = 0; y < rows; y++)
        memcpy(w.cells + (MARGIN + y) * w.width + MARGIN,
               instance->grid.cells + y * instance->grid.stride, cols);

    size_t left = rows * cols;
    for (size_t r = 0; r < instance->request_count; r++) {
        uint8_t request = instance->requests[r];
        char letter = (char)('A' + (request & GM_LETTER_MASK));
        left -= request & GM_CRANE ? send_crane(w, letter) : send_forklift(w, letter);
    }
    return gm_forklift_answer(out, left);
}
