/*
 * A team of low grids, side by side in the bytes of a board.
 *
 * A block is as high as the grids, so a byte of a square is 16 columns of some grid, and no bit
 * ever crosses to another word. There are too many grids to load each one's letter by itself.
 * Instead, each byte compares its five bit planes with the code of its own request.
 */
#include "forklift/chequerboard/team.h"

enum { MOST_SQUARES = 2 * GM_SMALL_SIDE };

typedef struct room {
    square board[MOST_SQUARES];
    planes sliced[MOST_SQUARES];
    bytes steps[GM_ABREAST_REQUESTS]; /* each byte's requests */
    char lists[WIDTH][GM_ABREAST_REQUESTS + 64];
    char canvas[CANVAS_SIZE(GM_SMALL_SIDE, 2)];
    turntable table;
} room;

static void pack_grids(const team *t, size_t high, room *r) {
    const canvas page = gm_canvas_open(r->canvas, high, 2);
    for (size_t i = 0; i < t->count; i++) {
        const area grid = area_of_member(t->members[i], &r->table);
        gm_copy_area(&grid, page.cells + t->members[i]->first_byte * BYTE_COLUMNS, page.stride);
    }
    gm_canvas_slice(&page, 2, r->sliced);
}

static void pack_requests(const team *t, room *r) {
    const area lists = {.cells = (const char *)r->lists,
                        .stride = sizeof *r->lists,
                        .rows = WIDTH,
                        .cols = gm_max(t->requests, WIDTH)};
    for (size_t done = 0; done < lists.cols; done += WIDTH)
        for (size_t byte = 0; byte < WIDTH; byte++) store(r->lists[byte] + done, splat(IDLE));
    for (size_t i = 0; i < t->count; i++) {
        const member *m = t->members[i];
        for (size_t byte = m->first_byte; byte < m->first_byte + bytes_of(m); byte++)
            memcpy(r->lists[byte], m->instance->requests, m->instance->request_count);
    }
    gm_transpose_area(&lists, (char *)r->steps, WIDTH);
}

/* All bits of the bytes in which some bit is set. */
GM_INLINE qwords bytes_with(bytes v, int bit) {
    return (qwords)((v & (uint8_t)bit) == (uint8_t)bit);
}

/* Serves each byte's request, be it a forklift or a crane. */
GM_INLINE void take_each(shape s, room *r, bytes requests, take_kind kind) {
    selection by = {.sliced = r->sliced, .is_forklift = ~(qwords){0}};
    EACH (bit, CODE_BITS) by.code[bit] = bytes_with(requests + 1, 1 << bit);
    if (kind != DRY_FORKLIFT) by.is_forklift = ~bytes_with(requests, GM_CRANE);
    take(s, r->board, &by, kind);
}

static void count_left(const team *t, const square *board, size_t squares) {
    const bytes counts = (bytes)((qwords){0} + 0x0302020102010100) + (IOTA >> 3 & 1);
    words even = {0}, odd = {0};
    for (size_t at = 0; at < squares; at++) {
        const bytes solid = (bytes)board[at].solid;
        const words found = (words)(shuffle(counts, solid & 15) + shuffle(counts, solid >> 4));
        even += found & 255;
        odd += found >> 8;
    }
    uint16_t of_byte[2][WIDTH / 2];
    store(of_byte[0], (bytes)even);
    store(of_byte[1], (bytes)odd);
    for (size_t i = 0; i < t->count; i++) {
        member *m = t->members[i];
        m->left = 0;
        for (size_t byte = m->first_byte; byte < m->first_byte + bytes_of(m); byte++)
            m->left += of_byte[byte % 2][byte / 2];
    }
}

/* Each step fetches a grid of the next team. */
GM_INLINE void fetch_ahead(const team *t, size_t step) {
    if (step >= gm_min(t->waiting, t->count)) return;
    const area grid = area_of(t->members[t->count + step]->instance);
    for (size_t at = 0; at < grid.rows * grid.cols; at += 64)
        __builtin_prefetch(grid.cells + at, 0, 2);
}

bool gm_solve_in_bytes(gm_worker *worker, const team *t) {
    gm_arena_reset(&worker->scratch);
    room *r = gm_arena_take(&worker->scratch, sizeof *r);
    if (!r) return false;
    uint8_t has_right[WIDTH];
    memset(has_right, 0xFF, WIDTH);
    for (size_t i = 0; i < t->count; i++)
        has_right[t->members[i]->first_byte + bytes_of(t->members[i]) - 1] = 0x7F;
    const shape s = {.layout = IN_BYTES,
                     .wide = 2,
                     .high = t->rows + t->rows % 2,
                     .has_right = (qwords)load(has_right)};
    gm_enter(worker, GM_PHASE_PACK);
    pack_grids(t, s.high, r);
    pack_requests(t, r);
    FOR_SQUARES(s, at, r->board[at].solid = r->sliced[at].real);

    gm_enter(worker, GM_PHASE_SOLVE);
    size_t step = 0;
    for (; step < t->requests && !any_bit(bytes_with(r->steps[step], GM_CRANE)); step++) {
        fetch_ahead(t, step);
        take_each(s, r, r->steps[step], DRY_FORKLIFT);
    }
    allow_holes(s, r->board);
    for (forecast floods = {0}; step < t->requests; step++) {
        fetch_ahead(t, step);
        const bool has_forklift = any_bit((qwords)(r->steps[step] < IDLE));
        if (has_forklift) flood_by_forecast(s, r->board, &floods, SIZE_MAX);
        take_each(s, r, r->steps[step], FORKLIFT);
    }
    count_left(t, r->board, squares_of(s));
    return true;
}
