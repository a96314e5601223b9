/*
 * strips: the forklift kernel for large grids, which keeps only the rows along the front.
 *
 * Idea: the request at which a cell joins the outside is a monotone function of the earliest such
 * request among its neighbours, as in a shortest path. So the outside is the union of the outsides
 * of four independent problems, each open on one side only. The front of one side is a few dozen
 * rows deep. Those rows are kept as dense bit planes, and a forklift is one pass over them:
 * outside |= letter & (any neighbour outside).
 *
 *   strips.simd.c   hands the requests to the sides
 *   layout.simd.c   cuts the sides into chunks, and again when the core has shrunk
 *   read.simd.c     turns a chunk's next rows into bit planes
 *   chunk.simd.c    lifts and floods within a chunk
 *   serve.simd.c    serves a strip, and joins its chunks at their seams
 *   count.simd.c    counts the union
 *
 * A side has rows and columns of its own: row 0 lies along its border, and its columns run the way
 * that the grid's do. The core is the rectangle that no side has cleared yet.
 *
 * Invariant: a set bit is a cell that may be taken for outside without changing the answer, so any
 * two views of a cell can be ORed. Between blocks of requests, every outside cell of the core has
 * its bit set by some side, in each of that side's chunks that holds it.
 */
#ifndef GM_STRIPS_H
#define GM_STRIPS_H

#include "base/lanes.h"
#include "forklift/plan.h"

enum { TOP, BOTTOM, LEFT, RIGHT, SIDES };
enum { OUTSIDE, HOLES, CODES }; /* a chunk's planes */
enum {
    MOST_VECTORS = WIDTH == 64 ? 4 : 6, /* in a row; a forklift keeps two rows in registers */
    MOST_WORDS = MOST_VECTORS * QWORDS,
    MOST_COLUMNS = 64 * MOST_WORDS,
    BATCH = WIDTH, /* rows that are read at once */
    FLOOD_COST = 8 /* once there are holes, a request takes as long as this many forklifts */
};

/* A row of K vectors is K * QWORDS words, and bit b of them all is a group of as many consecutive
 * columns. Column K * i + k of a group is in word i of vector k. So the cells to the left and right
 * are the same bit of the neighbouring vectors, and only a row's two ends need a shift. */
typedef union line {
    qwords v[MOST_VECTORS];
    uint64_t words[MOST_WORDS];
} line;

/* A byte for each letter, at its low five bits; each bit of that byte becomes a plane. Up to eight
 * letters get a bit each. More get two, since there are 28 such pairs, and a letter's cells are
 * then the AND of two planes. That costs a forklift one operation more than a plane for every
 * letter would, but a third of the memory, so a chunk stays in the cache. Other letters are 0. */
typedef struct code {
    uint8_t of[2 * LANE];
    int planes;
    bool paired;
} code;

/* Some columns of a side, which a chunk holds from group `shift` on. */
typedef struct piece {
    int side;
    size_t first, count, shift;
    gm_buffer space; /* for a streamed grid: */
    gm_rows window;  /* the cells of */
    gm_span held;    /* these rows of the side */
} piece;

/* The rows from `lo` up to `hi`, which is not one of them. */
typedef struct band {
    ptrdiff_t lo, hi;
} band;

#define CLEAN ((band){PTRDIFF_MAX, 0})

/* A part of a long side, or up to four short sides abreast. Short sides need no gap between them:
 * the cells that meet there are on the border, and exposed anyway.
 *
 * The rows from `lo` to `hi` are live. Those before are all outside, and row hi - 1 has no outside
 * cell that matters. The planes hold the rows from lo - 1 to `ready`, and slide along. */
typedef struct chunk {
    _Alignas(64) line real; /* the columns that exist */
    line matters;           /* those in the core */
    line ends;              /* the first and the last */
    struct warehouse *warehouse;
    piece pieces[SIDES];
    int piece_count, vectors;
    uint8_t word_of[MOST_WORDS]; /* for each column of a group */

    qwords *planes;
    ptrdiff_t base, capacity; /* the first row that there is room for, and how many */
    ptrdiff_t lo, hi, ready;
    band dirty; /* the rows in which a hole may touch the outside */
    uint32_t craned;

    size_t passes;  /* over a row, so far */
    bool too_thick; /* the front is too deep or too slow for this kernel */
    gm_error error;
} chunk;

/* The chunks that are served together, and apart from all others. Each shares its last `overlap`
 * groups with the next. Those from `begin` to `end` still cover the core. */
typedef struct strip {
    chunk *chunks;
    size_t count, begin, end;
    size_t pitch, overlap; /* in groups; a chunk has pitch + overlap */
    uint64_t progress;     /* grows whenever the outside does */
    uint64_t taken;        /* in the end, the cells of the core that count for it */
} strip;

typedef struct requests {
    const uint8_t *each;
    size_t count;
} requests;

/* Heads the planes of a chunk that is gone. */
typedef struct spare {
    struct spare *next;
    size_t size;
} spare;

typedef struct warehouse {
    const gm_instance *instance;
    gm_arena *scratch;
    spare *spares;
    gm_plan plan;
    uint32_t letters;    /* those that are requested or doomed, */
    code code;           /* and their planes */
    gm_team *team;       /* NULL unless the grid is worth sharing */
    size_t part_size;    /* the worker's */
    bytes *columns;      /* for reading: room for a chunk's MOST_COLUMNS, on each thread */
    requests round;      /* being served; none is for a letter that has been craned */
    bool all_come_again; /* each of `letters` is doomed, or has a request after this round */

    strip strips[SIDES];
    int strip_count;       /* 1, 2 or 4; each has an equal share of the sides, in order */
    size_t cleared[SIDES]; /* the rows of each side that are out of the core */
} warehouse;

GM_INLINE size_t width_of(const warehouse *w, int side) {
    return side < LEFT ? w->instance->cols : w->instance->rows;
}

GM_INLINE size_t depth_of(const warehouse *w, int side) {
    return width_of(w, side ^ LEFT);
}

/* The side's columns that are in the core. */
GM_INLINE gm_span core_of(const warehouse *w, int side) {
    const size_t *ends = w->cleared + (side < LEFT ? LEFT : TOP), width = width_of(w, side);
    return (gm_span){ends[0], width - gm_min(width, ends[0] + ends[1])};
}

GM_INLINE size_t words_of(const chunk *c) {
    return (size_t)c->vectors * QWORDS;
}

/* The column of each group that a word holds. */
GM_INLINE size_t column_of(const chunk *c, size_t word) {
    return word % QWORDS * (size_t)c->vectors + word / QWORDS;
}

/* A side's piece of one of its chunks. */
typedef struct part {
    chunk *chunk;
    const piece *piece;
} part;

GM_INLINE part part_of(const strip *s, int side, size_t number) {
    chunk *c = &s->chunks[number];
    return (part){c, &c->pieces[side % c->piece_count]};
}

/* The number of the chunk that answers for a column of the core. */
GM_INLINE size_t chunk_at(const strip *s, int side, size_t column) {
    const size_t first = part_of(s, side, 0).piece->first;
    return gm_min((column - first) / (s->pitch * words_of(s->chunks)), s->end - 1);
}

GM_INLINE qwords *row_of(const chunk *c, int plane, ptrdiff_t r) {
    return c->planes + (plane * c->capacity + r - c->base) * c->vectors;
}

GM_INLINE bool has_stopped(const chunk *c) {
    return c->too_thick || c->error.status;
}

GM_INLINE const uint64_t *outside_words(const chunk *c, ptrdiff_t r) {
    return (const uint64_t *)row_of(c, OUTSIDE, r);
}

GM_INLINE bool is_empty(band rows) {
    return rows.lo >= rows.hi;
}

/* Row r has new outside cells, or is new itself. */
GM_INLINE void mark_dirty(chunk *c, ptrdiff_t r) {
    if (r - 1 < c->dirty.lo) c->dirty.lo = r - 1;
    if (r + 1 > c->dirty.hi) c->dirty.hi = r + 1;
}

/* Every vector of a row of K. */
#define EACH_VECTOR(k) EACH_UP_TO (k, K, MOST_VECTORS)

/* Calls a function whose first parameter K is the chunk's vectors a row, as a constant. */
#define WITH_VECTORS(c, function, ...)                                                             \
    do {                                                                                           \
        const int vectors = (c)->vectors;                                                          \
        if (vectors == 1) function(1, __VA_ARGS__);                                                \
        if (vectors == 2) function(2, __VA_ARGS__);                                                \
        if (vectors == 3) function(3, __VA_ARGS__);                                                \
        if (vectors == 4) function(4, __VA_ARGS__);                                                \
        if (vectors == 5 && MOST_VECTORS >= 5) function(5, __VA_ARGS__);                           \
        if (vectors == 6 && MOST_VECTORS >= 6) function(6, __VA_ARGS__);                           \
    } while (0)

/* A letter's cells in a row are the AND of these, which may be the same. */
typedef struct factors {
    const qwords *a, *b;
} factors;

GM_INLINE factors letter_row(const chunk *c, size_t letter, ptrdiff_t r) {
    const unsigned planes = c->warehouse->code.of[letter + 1];
    return (factors){row_of(c, CODES + __builtin_ctz(planes), r),
                     row_of(c, CODES + 31 - __builtin_clz(planes), r)};
}

/* Adds a letter's cells to the holes of the rows from `from` to `ready`. */
GM_INLINE void add_holes(const chunk *c, size_t letter, ptrdiff_t from) {
    qwords *holes = row_of(c, HOLES, from);
    const factors cells = letter_row(c, letter, from);
    const ptrdiff_t K = c->vectors, count = (c->ready - from) * K;
    for (ptrdiff_t k = 0; k < K; k++) {
        const qwords matters = c->matters.v[k];
        for (ptrdiff_t i = k; i < count; i += K) holes[i] |= cells.a[i] & cells.b[i] & matters;
    }
}

#define gm_strips_lay_out GM_VARIANT(gm_strips_lay_out)
#define gm_strips_shrink GM_VARIANT(gm_strips_shrink)
#define gm_strip_free GM_VARIANT(gm_strip_free)
#define gm_chunk_free GM_VARIANT(gm_chunk_free)
#define gm_chunk_mark GM_VARIANT(gm_chunk_mark)
#define gm_chunk_read GM_VARIANT(gm_chunk_read)
#define gm_chunk_extend GM_VARIANT(gm_chunk_extend)
#define gm_chunk_lift GM_VARIANT(gm_chunk_lift)
#define gm_chunk_flood GM_VARIANT(gm_chunk_flood)
#define gm_strip_serve GM_VARIANT(gm_strip_serve)
#define gm_strip_count GM_VARIANT(gm_strip_count)

/* Fails only for lack of memory. */
bool gm_strips_lay_out(warehouse *w);
/* Drops what is no longer needed to cover the core. Where the requests that remain will repay it,
 * cuts a strip anew, and then returns true. A failure is left in a chunk. */
bool gm_strips_shrink(warehouse *w, size_t requests_left);
void gm_strip_free(const strip *s);
/* Frees its windows, and leaves its planes to other chunks. */
void gm_chunk_free(chunk *c);
/* Sets in `cells` those of the side's columns from `from` to `to` that the piece holds. */
void gm_chunk_mark(const chunk *c, const piece *p, size_t from, size_t to, line *cells);
/* Reads the batch that starts at row `first` into the code's planes, which are `pitch` vectors
 * apart. This and the next leave a failure in the chunk. */
bool gm_chunk_read(chunk *c, size_t first, const code *letters, qwords *planes, size_t pitch);
/* Makes one more batch ready. */
bool gm_chunk_extend(chunk *c);
/* Serves forklifts, but leaves any flood to the next function. */
void gm_chunk_lift(chunk *c, requests forklifts);
/* Lets the outside into all holes that it touches, starting from the dirty rows. */
void gm_chunk_flood(chunk *c);
/* Serves the warehouse's round on one of its strips. */
gm_task_fn gm_strip_serve;
/* Fills in one strip's `taken`. The core is not empty. */
gm_task_fn gm_strip_count;

/* Makes one more row live. */
GM_INLINE bool wake_row(chunk *c) {
    if (c->hi == c->ready && !gm_chunk_extend(c)) return false;
    c->hi++;
    return true;
}

#endif
