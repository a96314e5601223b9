/*
 * plain: the textbook incremental solution, and the honest second baseline.
 *
 * A container joins its letter's list when the outside first touches it. A request empties that
 * list, and the outside spreads from the cells that it held. Tracing uses the same steps.
 */
#include "forklift/forklift.h"
#include <string.h>

enum { EMPTY = 0, OPENED = GM_LETTERS, LISTS };

typedef struct warehouse {
    char *cells;      /* with a ring around them */
    bool *reached;    /* outside, or touching it */
    gm_buffer *lists; /* exposed containers by letter, then outside cells yet to spread */
    size_t width, size, left;
    uint32_t craned;
} warehouse;

static inline void push(gm_buffer *list, size_t at) {
    if (!gm_buffer_reserve(list, sizeof at)) return;
    memcpy(list->data + list->size, &at, sizeof at);
    list->size += sizeof at;
}

static inline void reach(warehouse *w, size_t at) {
    if (w->reached[at]) return;
    w->reached[at] = true;
    push(&w->lists[w->cells[at] == EMPTY ? OPENED : w->cells[at] - 'A'], at);
}

static bool stock(warehouse *w, gm_worker *worker, const gm_instance *instance) {
    const size_t rows = instance->rows, cols = instance->cols, width = cols + 2;
    *w = (warehouse){
        .lists = worker->lists, .width = width, .size = (rows + 2) * width, .left = rows * cols};
    w->cells = gm_arena_take(&worker->scratch, w->size);
    w->reached = gm_arena_take(&worker->scratch, w->size * sizeof *w->reached);
    if (!w->cells || !w->reached) return false;
    for (size_t list = 0; list < LISTS; list++) gm_buffer_clear(&w->lists[list]);
    memset(w->cells, EMPTY, w->size);
    memset(w->reached, true, w->size);
    for (size_t y = 0; y < rows; y++) {
        size_t start = (y + 1) * width + 1;
        memcpy(w->cells + start, instance->grid.cells + y * instance->grid.stride, cols);
        memset(w->reached + start, false, cols);
        reach(w, start);
        reach(w, start + cols - 1);
    }
    for (size_t x = 1; x <= cols; x++) {
        reach(w, width + x);
        reach(w, rows * width + x);
    }
    return true;
}

static size_t crane_out(char *cells, size_t size, char letter) {
    size_t removed = 0;
    for (size_t at = 0; at < size; at++) {
        removed += cells[at] == letter;
        cells[at] = (char)(cells[at] == letter ? EMPTY : cells[at]);
    }
    return removed;
}

static void serve(warehouse *w, uint8_t request) {
    const int letter = request & GM_LETTER_MASK;
    if (w->craned >> letter & 1) return;
    gm_buffer *exposed = &w->lists[letter], *opened = &w->lists[OPENED];
    for (size_t i = 0; i < exposed->size / sizeof(size_t); i++) {
        size_t at = ((const size_t *)exposed->data)[i];
        w->cells[at] = EMPTY;
        w->left--;
        push(opened, at);
    }
    exposed->size = 0;
    if (request & GM_CRANE) {
        w->craned |= 1U << letter;
        w->left -= crane_out(w->cells, w->size, (char)('A' + letter));
    }
    for (size_t i = 0; i < opened->size / sizeof(size_t); i++) {
        size_t at = ((const size_t *)opened->data)[i];
        reach(w, at - w->width);
        reach(w, at - 1);
        reach(w, at + 1);
        reach(w, at + w->width);
    }
    opened->size = 0;
}

gm_status gm_forklift_plain(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    warehouse w;
    gm_enter(worker, GM_PHASE_PACK);
    if (!stock(&w, worker, instance)) return GM_NO_MEMORY;
    gm_enter(worker, GM_PHASE_SOLVE);
    for (size_t r = 0; r < instance->request_count; r++) serve(&w, instance->requests[r]);
    return gm_lists_failed(w.lists, LISTS) ? GM_NO_MEMORY : gm_forklift_answer(out, w.left);
}

/* The position in the instance of a cell of the warehouse. */
static size_t unpadded(const warehouse *w, size_t at) {
    return (at / w->width - 1) * (w->width - 2) + at % w->width - 1;
}

/* Marks with `time` the containers that a request is about to take. */
static void mark_taken(const warehouse *w, uint8_t request, uint32_t *removed, uint32_t time) {
    const int letter = request & GM_LETTER_MASK;
    const gm_buffer *exposed = &w->lists[letter];
    for (size_t i = 0; i < exposed->size / sizeof(size_t); i++)
        removed[unpadded(w, ((const size_t *)exposed->data)[i])] = time;
    if (!(request & GM_CRANE) || w->craned >> letter & 1) return;
    for (size_t at = 0; at < w->size; at++)
        if (w->cells[at] == 'A' + letter) removed[unpadded(w, at)] = time;
}

gm_status gm_forklift_trace(const gm_instance *instance, uint64_t *left, uint32_t *removed,
                            bool *sealed) {
    gm_worker worker = {0};
    warehouse w;
    bool ok = stock(&w, &worker, instance);
    if (removed) memset(removed, 0, instance->rows * instance->cols * sizeof *removed);
    for (size_t r = 0; ok && r < instance->request_count; r++) {
        if (removed) mark_taken(&w, instance->requests[r], removed, (uint32_t)r + 1);
        serve(&w, instance->requests[r]);
        if (left) left[r] = w.left;
    }
    for (size_t y = 1; ok && sealed && y <= instance->rows; y++)
        for (size_t at = y * w.width + 1; at < (y + 1) * w.width - 1; at++)
            *sealed++ = w.cells[at] == EMPTY && !w.reached[at];
    ok = ok && !gm_lists_failed(w.lists, LISTS);
    gm_worker_free(&worker);
    return ok ? GM_OK : GM_NO_MEMORY;
}
