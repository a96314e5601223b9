/*
 * sweep: the portable light kernel.
 *
 * Idea: go through the cells in reading order, and keep only the paths that cross the line between
 * the cells done and those to come. A turning cell joins two of their ends, and starts a new path
 * around its other corner.
 *
 * Invariant: each column holds a head going south and a tail going north, and the cursor a head
 * going east and a tail going west. A path's stored length omits x + y at each such end, so when
 * an end moves on through an S nothing changes, and an S is never visited.
 *
 * Limits: under 2^30 cells a call; 40 bytes a column.
 */
#include "light/band.h"
#include "light/light.h"
#include "light/paths.h"
#include "light/turning.h"
#include <string.h>

enum { SHORTEST_LISTED = 256, LOOKAHEAD = 8 };

/* A column has four ends. The two that move come first, so that they share cache lines only with
 * their like; those on the top edge follow, where they keep their meaning. */
enum { COLUMN_ENDS = 4 };

static size_t top_entry(size_t cols, size_t x) {
    return 2 * (cols + x);
}

static size_t top_exit(size_t cols, size_t x) {
    return top_entry(cols, x) + 1;
}

/* The ends that a column or the cursor holds: the tail in the high half, the head in the low. */
typedef uint64_t held;

static held hold(size_t head, size_t tail) {
    return (held)tail << 32 | head;
}

typedef struct sweep {
    gm_end *ends;
    held *columns, cursor;
    size_t cols, rows; /* so far */
    gm_tally *tally;
    gm_list_turns_fn *list_turns; /* NULL without vectors */
} sweep;

/* Some cells of one row, with their columns. */
typedef struct stretch {
    const char *cells;
    held *columns;
    gm_end first_link; /* 2(x + y) + 1 at its first cell */
} stretch;

static stretch stretch_at(const sweep *s, const char *row, size_t x, size_t y) {
    return (stretch){row + x, s->columns + x, gm_end_length(2 * (x + y) + 1)};
}

/* Takes the cursor through a stretch's turning cell `x`, and returns what it then holds. */
GM_INLINE held turn(gm_end *ends, gm_tally *tally, stretch here, size_t x, held cursor) {
    /* L sends the cursor's head into the column's tail; R the column's head into the cursor's tail.
     * The other two ends just swap places, as do the names of these two. */
    static const held from_cursor[256] = {['L'] = UINT32_MAX, ['R'] = ~(held)UINT32_MAX};
    const held column = here.columns[x];
    const held met = column ^ ((column ^ cursor) & from_cursor[(uint8_t)here.cells[x]]);
    const size_t head = (uint32_t)met, tail = met >> 32;
    const gm_end link = here.first_link + gm_end_length(2 * x);
    const gm_end before = ends[head] + link, after = ends[tail];
    here.columns[x] = cursor;
    /* The new path, of length -link, is stored first: the next turn may read it, and should not
     * wait for the splice, whose addresses come late. */
    ends[tail] = head - link;
    ends[head] = tail - link;
    if (GM_UNLIKELY((uint32_t)before == tail))
        gm_tally_add(tally, before >> 32, 1);
    else
        gm_path_splice(ends, before, after);
    return column;
}

/* Listing a long stretch's turns first saves a misprediction a word, and lets us look ahead. */
GM_INLINE held sweep_listed(const sweep *s, stretch here, size_t count, held cursor) {
    gm_tally *tally = s->tally;
    gm_end *ends = s->ends;
    uint16_t turns[GM_LISTED_CELLS + 2 * LOOKAHEAD];
    uint16_t *end = turns + s->list_turns(here.cells, count, turns);
    memset(end, 0, LOOKAHEAD * sizeof *turns);
    for (const uint16_t *x = turns; x < end; x++) {
        const held later = here.columns[x[LOOKAHEAD]];
        __builtin_prefetch(ends + (uint32_t)later);
        __builtin_prefetch(ends + (later >> 32));
        cursor = turn(ends, tally, here, *x, cursor);
    }
    return cursor;
}

GM_INLINE void sweep_row(sweep *s, const char *row, size_t y) {
    const stretch whole = stretch_at(s, row, 0, y);
    gm_tally *tally = s->tally;
    gm_end *ends = s->ends;
    held cursor = s->cursor;
    const size_t cols = s->cols, left_entry = COLUMN_ENDS * cols, left_exit = left_entry + 1;
    gm_path_open(ends, left_entry, (uint32_t)cursor, -y);
    gm_path_open(ends, cursor >> 32, left_exit, -y);
    size_t start = 0;
    for (size_t count; s->list_turns && cols - start >= SHORTEST_LISTED; start += count) {
        count = gm_min(GM_LISTED_CELLS, (cols - start) / 64 * 64);
        cursor = sweep_listed(s, stretch_at(s, row, start, y), count, cursor);
    }
    for (; start < cols; start += 64) {
        uint64_t turns = cols - start >= 64 ? gm_turning(row + start, 64)
                                            : gm_turning(row + start, cols - start);
        for (; turns; turns &= turns - 1)
            cursor = turn(ends, tally, whole, start + (size_t)__builtin_ctzll(turns), cursor);
    }
    gm_path_connect(ends, (uint32_t)cursor, left_entry, gm_end_length(cols + y), tally);
    gm_path_connect(ends, left_exit, cursor >> 32, gm_end_length(cols + y), tally);
    s->cursor = cursor;
}

static gm_status sweep_span(sweep *s, gm_worker *worker, const gm_instance *instance,
                            gm_span span) {
    const size_t cols = instance->cols, spare = COLUMN_ENDS * cols + 2;
    *s = (sweep){.ends = gm_arena_take(&worker->scratch, (spare + 2) * sizeof(gm_end)),
                 .columns = gm_arena_take(&worker->scratch, cols * sizeof(held)),
                 .cursor = hold(spare, spare + 1),
                 .cols = cols,
                 .list_turns = GM_PICK_OR(NULL, gm_list_turns, gm_cpu_features()),
                 .tally = gm_tally_begin(worker)};
    if (!s->ends || !s->columns || !s->tally) return GM_NO_MEMORY;
    for (size_t x = 0; x < cols; x++) {
        gm_path_open(s->ends, top_entry(cols, x), 2 * x, -x);
        gm_path_open(s->ends, 2 * x + 1, top_exit(cols, x), -x);
        s->columns[x] = hold(2 * x, 2 * x + 1);
    }
    while (s->rows < span.count) {
        const size_t count = gm_min(gm_light_strip(cols), span.count - s->rows);
        gm_rows strip;
        gm_status status = gm_worker_rows(worker, instance, span.first + s->rows, count, &strip);
        if (status == GM_STOPPED) break;
        if (status) return status;
        for (size_t y = 0; y < count; y++)
            sweep_row(s, strip.cells + y * strip.stride, s->rows + y);
        s->rows += count;
    }
    gm_enter(worker, GM_PHASE_FINISH);
    return GM_OK;
}

gm_status gm_light_sweep(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    sweep s;
    gm_status status = sweep_span(&s, worker, instance, (gm_span){0, instance->rows});
    if (status) return status;
    for (size_t x = 0; x < s.cols; x++) {
        const gm_end link = gm_end_length(instance->rows + x);
        gm_end cycle;
        if (gm_path_join(s.ends, (uint32_t)s.columns[x], top_entry(s.cols, x), link, &cycle))
            gm_tally_add_again(s.tally, cycle >> 32);
        if (gm_path_join(s.ends, top_exit(s.cols, x), s.columns[x] >> 32, link, &cycle))
            gm_tally_add_again(s.tally, cycle >> 32);
    }
    return gm_tally_drain(s.tally, out);
}

gm_status gm_light_sweep_reduce(gm_worker *worker, const gm_instance *instance, gm_span span,
                                gm_buffer *band) {
    sweep s;
    gm_status status = sweep_span(&s, worker, instance, span);
    if (status) return status;
    gm_passage *passages = gm_band_begin(band, s.cols);
    if (!passages) return GM_NO_MEMORY;
    /* Only the tails are read from here on, so each head can hold its port and its x + y. */
    for (size_t x = 0; x < s.cols; x++) {
        s.ends[(uint32_t)s.columns[x]] = gm_end_length(x + s.rows) + x;
        s.ends[top_exit(s.cols, x)] = s.cols + x;
    }
    for (size_t x = 0; x < s.cols; x++) {
        passages[x] = gm_path_passage(s.ends, top_entry(s.cols, x), 0);
        passages[s.cols + x] = gm_path_passage(s.ends, s.columns[x] >> 32, x + s.rows);
    }
    return gm_tally_drain(s.tally, band);
}
