/*
 * From a grid's bytes to a chunk's bit planes.
 *
 * A batch first becomes one vector for each column of the chunk, whose bytes are its rows. From
 * there on all four sides look alike, and putting the columns in the order of a `line` is only a
 * matter of which vectors to load.
 */
#include "forklift/strips/strips.h"

enum {
    WINDOW_DEPTH = 512, /* a streamed grid is pulled in runs of at least this many bytes */
    FIRST_CAPACITY = 96 + BATCH,
    DEEPEST = 640,   /* rows that a chunk may hold; */
    DEPTH_SHARE = 16 /* and one in so many of the grid's, for a front roughens as it goes */
};

/* How many of the piece's columns come before column x of its side. */
static size_t within(const piece *p, size_t x) {
    return gm_min(x - gm_min(x, p->first), p->count);
}

static uint64_t bits_below(size_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

void gm_chunk_mark(const chunk *c, const piece *p, size_t from, size_t to, line *cells) {
    const size_t group = words_of(c);
    from = within(p, from);
    to = within(p, to);
    for (size_t word = 0; word < group; word++) {
        const size_t column = column_of(c, word);
        const size_t low = from / group + (column < from % group),
                     high = to / group + (column < to % group);
        cells->words[word] |= (bits_below(high) & ~bits_below(low)) << p->shift;
    }
}

/* ---- A vector for each column ---- */

/* The piece's cell in row r and column x is at[r * down + x * across]. */
typedef struct view {
    const char *at;
    ptrdiff_t down, across;
} view;

/* Gives a view of some rows, which it pulls unless the last window has them. */
static bool look_at(chunk *c, piece *p, gm_span rows, view *out) {
    const size_t depth = depth_of(c->warehouse, p->side);
    const bool upright = p->side < LEFT, mirrored = p->side % 2;
    if (rows.first < p->held.first || rows.first + rows.count > p->held.first + p->held.count) {
        p->held = (gm_span){rows.first, gm_min(upright ? BATCH : WINDOW_DEPTH, depth - rows.first)};
        const gm_span along = {p->first, p->count},
                      inwards = {mirrored ? depth - rows.first - p->held.count : rows.first,
                                 p->held.count};
        if (gm_instance_window(c->warehouse->instance, upright ? inwards : along,
                               upright ? along : inwards, &p->space, &p->window, &c->error))
            return false;
    }
    const ptrdiff_t stride = (ptrdiff_t)p->window.stride, down = upright ? stride : 1;
    const size_t skipped = rows.first - p->held.first;
    *out = (view){p->window.cells + (mirrored ? p->held.count - 1 - skipped : skipped) * down,
                  mirrored ? -down : down, upright ? 1 : stride};
    return true;
}

/* The cell need not exist. */
GM_INLINE void fetch(view from, ptrdiff_t r, ptrdiff_t x) {
    const uintptr_t at = (uintptr_t)from.at + (uintptr_t)(r * from.down + x * from.across);
    __builtin_prefetch((const void *)at, 0, 2);
}

/* Top and bottom. The last 16 columns may overlap those before. */
static void gather_upright(view from, size_t count, bytes *columns) {
    enum { AHEAD = 128 };
    for (size_t next = 0; next < count; next += LANE) {
        const size_t x = gm_min(next, count - LANE);
        bytes v[LANE];
        /* The CPU follows only a few rows by itself. Each step fetches ahead in a quarter. */
        const ptrdiff_t quarter = (ptrdiff_t)(next / LANE % 4) * (BATCH / 4);
        EACH (r, BATCH / 4) fetch(from, quarter + r, (ptrdiff_t)x + AHEAD);
        EACH (r, LANE) {
            const char *rows[LANES];
            EACH (lane, LANES) rows[lane] = from.at + (lane * LANE + r) * from.down;
            v[r] = load_lanes(rows, x);
        }
        transpose_bytes(v);
        EACH (i, LANE) columns[x + i] = v[i];
    }
}

/* Left and right. A column's rows may span two cache lines. */
GM_INLINE void fetch_column(view from, size_t x) {
    enum { AHEAD = 24 };
    fetch(from, 0, (ptrdiff_t)x + AHEAD);
    fetch(from, BATCH - 1, (ptrdiff_t)x + AHEAD);
}

static void gather_left(view from, size_t count, bytes *columns) {
    for (size_t x = 0; x < count; x++) {
        fetch_column(from, x);
        columns[x] = load(from.at + x * from.across);
    }
}

static void gather_right(view from, size_t count, bytes *columns) {
    const char *lanes[LANES];
    EACH (lane, LANES) lanes[lane] = from.at + 1 - (lane + 1) * LANE;
    for (size_t x = 0; x < count; x++) {
        fetch_column(from, x);
        columns[x] = shuffle(load_lanes(lanes, x * from.across), ~IOTA & (LANE - 1));
    }
}

/* Of the piece's columns, only those in `along`. */
static bool gather(chunk *c, piece *p, size_t first, gm_span along, bytes *columns) {
    const size_t depth = depth_of(c->warehouse, p->side);
    const size_t rows = gm_min(BATCH, depth - gm_min(first, depth));
    view from = {0};
    if (rows && !look_at(c, p, (gm_span){first, rows}, &from)) return false;
    if (rows) from.at += (ptrdiff_t)along.first * from.across;
    if (rows == BATCH && along.count >= LANE) {
        if (p->side < LEFT) gather_upright(from, along.count, columns);
        if (p->side == LEFT) gather_left(from, along.count, columns);
        if (p->side == RIGHT) gather_right(from, along.count, columns);
        return true;
    }
    memset(columns, 0, along.count * sizeof *columns);
    for (ptrdiff_t x = 0; x < (ptrdiff_t)along.count; x++)
        for (ptrdiff_t r = 0; r < (ptrdiff_t)rows; r++)
            columns[x][r] = (uint8_t)from.at[r * from.down + x * from.across];
    return true;
}

/* ---- Bit planes ---- */

/* Each letter's byte in a table whose halves are in every lane. A cell of 0 gives 0. */
GM_INLINE bytes look_up(bytes a_to_o, bytes p_to_z, bytes cells) {
#ifdef ISA_VBMI
    return (bytes)_mm512_permutexvar_epi8((native)cells, (native)choose(0xFFFF, a_to_o, p_to_z));
#else
    /* Each sum has its top bit set where the letter is in the other half. */
    return shuffle(a_to_o, cells + (128 - 'P')) | shuffle(p_to_z, cells - 'P');
#endif
}

/* Fills in two words of every row and plane, which are 128 columns. */
static void slice(const chunk *c, const bytes *columns, size_t word, const code *letters,
                  qwords *planes, size_t pitch) {
    const size_t group = words_of(c);
    const char *table[LANES];
    EACH (lane, LANES) table[lane] = (const char *)letters->of;
    const bytes a_to_o = load_lanes(table, 0), p_to_z = load_lanes(table, LANE);

    bytes eights[8][LANE]; /* [j][i] is byte i of the two words in plane j, for each row */
    for (size_t i = 0; i < LANE; i++) {
        const bytes *first = columns + column_of(c, word + i / 8) + i % 8 * 8 * group;
        qwords v[8];
        EACH (bit, 8) v[bit] = (qwords)look_up(a_to_o, p_to_z, first[bit * group]);
        transpose_bits(v);
        EACH (j, 8) eights[j][i] = (bytes)v[j];
    }
    for (int j = 0; j < letters->planes; j++) {
        bytes v[LANE];
        EACH (i, LANE) v[i] = eights[j][i];
        transpose_bytes(v);
        EACH (r, LANE)
            store_lanes((uint64_t *)(planes + j * pitch) + r * group + word, LANE * group * 8,
                        v[r]);
    }
}

bool gm_chunk_read(chunk *c, size_t first, const code *letters, qwords *planes, size_t pitch) {
    const size_t group = words_of(c);
    bytes *columns = c->warehouse->columns + gm_team_thread(c->warehouse->team) * MOST_COLUMNS;
    size_t filled = 0;
    for (piece *p = c->pieces; p < c->pieces + c->piece_count; p++) {
        const gm_span core = core_of(c->warehouse, p->side);
        const size_t from = within(p, core.first), to = within(p, core.first + core.count);
        const size_t start = p->shift * group + from;
        memset(columns + filled, 0, (start - filled) * sizeof *columns);
        if (!gather(c, p, first, (gm_span){from, to - from}, columns + start)) return false;
        filled = start + to - from;
    }
    memset(columns + filled, 0, (64 * group - filled) * sizeof *columns);
    for (size_t word = 0; word < group; word += 2) slice(c, columns, word, letters, planes, pitch);
    return true;
}

/* ---- Sliding along ---- */

static size_t size_of_planes(const chunk *c, ptrdiff_t capacity) {
    return (size_t)((CODES + c->warehouse->code.planes) * capacity * c->vectors) * WIDTH;
}

/* Any spare planes that are large enough, or else new ones. */
static qwords *take_planes(warehouse *w, size_t size) {
    void *taken;
#pragma omp critical(gm_strips_scratch)
    {
        spare **link = &w->spares;
        while (*link && (*link)->size < size) link = &(*link)->next;
        taken = *link;
        if (taken)
            *link = (*link)->next;
        else
            taken = gm_arena_take(w->scratch, size);
    }
    return taken;
}

static void spare_planes(const chunk *c) {
    if (!c->planes) return;
    spare unused = {.size = size_of_planes(c, c->capacity)};
#pragma omp critical(gm_strips_scratch)
    {
        unused.next = c->warehouse->spares;
        c->warehouse->spares = memcpy(c->planes, &unused, sizeof unused);
    }
}

void gm_chunk_free(chunk *c) {
    for (int i = 0; i < c->piece_count; i++) gm_buffer_free(&c->pieces[i].space);
    spare_planes(c);
}

/* Moves the rows that are kept to the start of the planes, or of larger ones. */
static bool make_room(chunk *c) {
    const chunk old = *c;
    const ptrdiff_t kept = c->ready - c->lo + 2;
    const int count = CODES + c->warehouse->code.planes;
    if (kept + BATCH > c->capacity) {
        /* An odd number of rows keeps the planes from competing for the same cache sets. */
        const ptrdiff_t capacity = (c->capacity ? c->capacity * 3 / 2 : FIRST_CAPACITY) | 1;
        qwords *planes = take_planes(c->warehouse, size_of_planes(c, capacity));
        c->too_thick = !planes && c->planes;
        if (!planes && !c->planes) gm_fail_memory(&c->error);
        if (!planes) return false;
        c->planes = planes;
        c->capacity = capacity;
    }
    c->base = c->lo - 1;
    if (!old.planes) memcpy(c->planes, &c->real, (size_t)c->vectors * WIDTH);
    for (int plane = 0; old.planes && plane < count; plane++)
        memmove(row_of(c, plane, c->base), row_of(&old, plane, c->base),
                (size_t)(kept * c->vectors) * WIDTH);
    if (old.planes != c->planes) spare_planes(&old);
    return true;
}

bool gm_chunk_extend(chunk *c) {
    const ptrdiff_t first = c->ready;
    const size_t depth = depth_of(c->warehouse, c->pieces->side);
    c->too_thick |= (size_t)(first + BATCH - c->lo) > DEEPEST + depth / DEPTH_SHARE;
    if (has_stopped(c) || (first + BATCH >= c->base + c->capacity && !make_room(c)) ||
        !gm_chunk_read(c, (size_t)first, &c->warehouse->code, row_of(c, CODES, first),
                       (size_t)(c->capacity * c->vectors)))
        return false;
    c->ready += BATCH;
    const size_t row_size = (size_t)c->vectors * WIDTH;
    memset(row_of(c, OUTSIDE, first), 0, (BATCH + 1) * row_size);
    memset(row_of(c, HOLES, first), 0, BATCH * row_size);
    for (uint32_t todo = c->craned; todo; todo &= todo - 1) add_holes(c, lowest_bit(todo), first);
    return true;
}
