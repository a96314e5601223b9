/*
 * Cutting the sides of the core into chunks.
 *
 * A column that another side has cleared no longer matters, since that side exposes whatever the
 * column does. It is left out of the tests that move a chunk's edges, and whole chunks are dropped.
 * But such columns are in every vector of a chunk, and still take their time. So when the core fits
 * in fewer vectors, the front moves to new chunks.
 */
#include "forklift/strips/strips.h"

enum {
    MOVE_COST = 250, /* moving a vector's front takes as long as this many forklifts on it */
    GAIN_LASTS = 96, /* requests for each letter, until the core has shrunk as much again */
    SLAB = 32        /* rows that are moved at once */
};

/* The fewest vectors a row that hold some sides abreast, or more than MOST_VECTORS. */
static size_t vectors_for(const warehouse *w, int first_side, int sides) {
    size_t vectors = 1;
    for (; vectors <= MOST_VECTORS; vectors++) {
        size_t groups = 0;
        for (int side = first_side; side < first_side + sides; side++)
            groups += gm_ceil_div(core_of(w, side).count, vectors * QWORDS);
        if (groups <= 64) break;
    }
    return vectors;
}

/* Cuts a side into chunks of at most `groups` groups, all but the last alike. */
static strip cut(size_t width, size_t vectors, size_t groups, size_t overlap) {
    const size_t beyond = gm_max(gm_ceil_div(width, vectors * QWORDS), overlap + 1) - overlap;
    const size_t count = gm_ceil_div(beyond, groups - overlap);
    return (strip){.count = count, .end = count, .pitch = groups - overlap, .overlap = overlap};
}

/* Shapes the strip that starts with `side`, and returns its vectors a row. */
static size_t shape(const warehouse *w, int side, strip *s) {
    const size_t width = core_of(w, side).count;
    if (w->part_size) { /* for tests; more than a few dozen chunks would show nothing more */
        const size_t columns = gm_max(w->part_size, width / 16);
        const size_t vectors = 1 + (w->part_size - 1) % MOST_VECTORS;
        const size_t groups = gm_min(2 + columns / (vectors * QWORDS), 64);
        *s = cut(width, vectors, groups, gm_ceil_div(groups, 8));
        return vectors;
    }
    const size_t vectors = vectors_for(w, side, SIDES / w->strip_count);
    *s = (strip){.count = 1, .end = 1, .pitch = 64};
    if (vectors <= MOST_VECTORS) return vectors;
    /* Narrow chunks have a flatter front, and stay in the first cache. But a flood crosses only as
     * many columns in a sweep as a row has vectors. */
    if (!w->plan.doomed) {
        const size_t narrow = WIDTH == 64 ? 2 : 3;
        *s = cut(width, narrow, 64, 4);
        return narrow;
    }
    const strip fours = cut(width, 4, 64, 2), fives = cut(width, 5, 64, 2);
    const bool takes_fives = 5 * fives.count < 4 * fours.count && MOST_VECTORS >= 5;
    *s = takes_fives ? fives : fours;
    return takes_fives ? 5 : 4;
}

static void open_chunk(warehouse *w, const strip *s, chunk *c, int first_side, size_t vectors) {
    *c = (chunk){.warehouse = w,
                 .piece_count = SIDES / w->strip_count,
                 .vectors = (int)vectors,
                 .dirty = CLEAN};
    const size_t group = words_of(c), skipped = (size_t)(c - s->chunks) * s->pitch * group;
    for (size_t word = 0; word < group; word++) c->word_of[column_of(c, word)] = (uint8_t)word;
    size_t shift = 0;
    for (int i = 0; i < c->piece_count; i++) {
        const gm_span core = core_of(w, first_side + i);
        const size_t first = core.first + skipped;
        const size_t count = gm_min(core.count - skipped, (s->pitch + s->overlap) * group);
        const piece *p = &c->pieces[i];
        c->pieces[i] = (piece){.side = first_side + i, first, count, shift};
        shift += gm_ceil_div(count, group);
        gm_chunk_mark(c, p, 0, SIZE_MAX, &c->real);
        if (s->count == 1) continue;
        gm_chunk_mark(c, p, first, first + 1, &c->ends);
        gm_chunk_mark(c, p, first + count - 1, first + count, &c->ends);
    }
    c->matters = c->real;
}

static bool open_strip(warehouse *w, int side, strip *opened) {
    strip s;
    const size_t vectors = shape(w, side, &s);
    s.chunks = gm_arena_take(w->scratch, s.count * sizeof *s.chunks);
    if (!s.chunks) return false;
    for (size_t n = 0; n < s.count; n++) open_chunk(w, &s, &s.chunks[n], side, vectors);
    *opened = s;
    return true;
}

bool gm_strips_lay_out(warehouse *w) {
    const bool all_fit = vectors_for(w, TOP, SIDES) <= MOST_VECTORS,
               pairs_fit = gm_max(vectors_for(w, TOP, 2), vectors_for(w, LEFT, 2)) <= MOST_VECTORS;
    w->strip_count = w->part_size ? SIDES : all_fit ? 1 : pairs_fit ? 2 : SIDES;
    for (int i = 0; i < w->strip_count; i++)
        if (!open_strip(w, i * SIDES / w->strip_count, &w->strips[i])) return false;
    w->columns = gm_arena_take(w->scratch, gm_team_size(w->team) * MOST_COLUMNS * WIDTH);
    return w->columns;
}

void gm_strip_free(const strip *s) {
    for (chunk *c = s->chunks; c < s->chunks + s->count; c++) gm_chunk_free(c);
}

/* ---- As the core shrinks ---- */

static void narrow(const warehouse *w, strip *s) {
    const gm_span core = core_of(w, s->chunks->pieces->side);
    while (s->begin + 1 < s->end && s->chunks[s->begin + 1].pieces->first <= core.first) s->begin++;
    for (; s->begin + 1 < s->end; s->end--) {
        const piece *before_last = s->chunks[s->end - 2].pieces;
        if (before_last->first + before_last->count < core.first + core.count) break;
    }
    for (chunk *c = s->chunks + s->begin; c < s->chunks + s->end; c++) {
        c->matters = (line){0};
        for (const piece *p = c->pieces; p < c->pieces + c->piece_count; p++) {
            const gm_span columns = core_of(w, p->side);
            gm_chunk_mark(c, p, columns.first, columns.first + columns.count, &c->matters);
        }
        for (ptrdiff_t r = c->lo; c->craned && r < c->ready; r++)
            for (int k = 0; k < c->vectors; k++) row_of(c, HOLES, r)[k] &= c->matters.v[k];
    }
}

/* Some rows of a chunk's outside, word by word, so that a column's rows move together. */
typedef struct slab {
    _Alignas(64) uint64_t of_word[MOST_WORDS][SLAB];
} slab;

static void read_slab(const chunk *c, ptrdiff_t first, slab *out) {
    static const line none;
    for (ptrdiff_t i = 0; i < SLAB; i++) {
        const ptrdiff_t r = first + i;
        const uint64_t *row = none.words;
        if (r < c->hi) row = r < c->lo ? c->real.words : outside_words(c, r);
        for (size_t word = 0; word < words_of(c); word++) out->of_word[word][i] = row[word];
    }
}

/* Where a part holds a column. */
typedef struct cursor {
    size_t in_group, bit;
} cursor;

GM_INLINE cursor cursor_at(part p, size_t column) {
    const size_t x = column - p.piece->first, group = words_of(p.chunk);
    return (cursor){.in_group = x % group, .bit = p.piece->shift + x / group};
}

GM_INLINE cursor next_column(part p, cursor at) {
    if (at.in_group + 1 == words_of(p.chunk)) return (cursor){.bit = at.bit + 1};
    return (cursor){.in_group = at.in_group + 1, .bit = at.bit};
}

/* Adds to `ours` the columns that both parts hold, from row `first` on. */
static void copy_columns(part to, part from, ptrdiff_t first, slab *ours) {
    const size_t start = gm_max(to.piece->first, from.piece->first);
    const size_t end =
        gm_min(to.piece->first + to.piece->count, from.piece->first + from.piece->count);
    slab theirs;
    read_slab(from.chunk, first, &theirs);
    cursor into = cursor_at(to, start), out_of = cursor_at(from, start);
    for (size_t x = start; x < end; x++) {
        const qwords *source = (const qwords *)theirs.of_word[from.chunk->word_of[out_of.in_group]];
        qwords *target = (qwords *)ours->of_word[to.chunk->word_of[into.in_group]];
        EACH (i, SLAB / QWORDS) target[i] |= (source[i] >> out_of.bit & 1) << into.bit;
        into = next_column(to, into);
        out_of = next_column(from, out_of);
    }
}

/* Gives a new chunk the front that the old strip has in its columns. */
static void take_front(chunk *c, const strip *old) {
    const piece *own = c->pieces;
    const size_t begin = chunk_at(old, own->side, own->first);
    const size_t end = chunk_at(old, own->side, own->first + own->count - 1) + 1;
    band live = CLEAN;
    for (const chunk *from = old->chunks + begin; from < old->chunks + end; from++) {
        if (from->lo < live.lo) live.lo = from->lo;
        if (from->hi > live.hi) live.hi = from->hi;
    }
    c->craned = old->chunks[begin].craned;
    c->lo = c->hi = c->ready = live.lo;
    while (c->hi < live.hi)
        if (!wake_row(c)) return;
    for (ptrdiff_t first = live.lo; first < live.hi; first += SLAB) {
        slab ours = {0};
        for (const piece *p = c->pieces; p < c->pieces + c->piece_count; p++)
            for (size_t n = begin; n < end; n++)
                copy_columns((part){c, p}, part_of(old, p->side, n), first, &ours);
        for (ptrdiff_t r = first; r < first + SLAB && r < live.hi; r++)
            for (size_t word = 0; word < words_of(c); word++)
                ((uint64_t *)row_of(c, OUTSIDE, r))[word] = ours.of_word[word][r - first];
    }
}

typedef struct move {
    warehouse *warehouse;
    strip old[SIDES]; /* with no chunks if that strip stays */
} move;

static void move_strip(void *context, size_t number) {
    const move *m = context;
    const strip *s = &m->warehouse->strips[number], *old = &m->old[number];
    if (!old->chunks) return;
    for (size_t n = 0; n < s->count; n++) take_front(&s->chunks[n], old);
    gm_strip_free(old);
}

/* Opposite sides have the same columns, so they decide alike, as counting needs. */
static bool repays_moving(const warehouse *w, const strip *s, size_t requests_left) {
    strip fresh;
    const chunk *first = &s->chunks[s->begin];
    const size_t vectors = shape(w, first->pieces->side, &fresh);
    const size_t needed = fresh.count * vectors;
    const size_t used = (s->end - s->begin) * (size_t)first->vectors;
    if (needed >= used) return false;
    const size_t lasts = GAIN_LASTS * (size_t)__builtin_popcount(w->letters);
    const size_t forklifts = gm_min(requests_left * (first->craned ? FLOOD_COST : 1), lasts);
    return w->part_size || forklifts * (used - needed) > MOVE_COST * needed;
}

bool gm_strips_shrink(warehouse *w, size_t requests_left) {
    move m = {.warehouse = w};
    bool moves = false;
    for (int i = 0; i < w->strip_count; i++) {
        strip *s = &w->strips[i];
        narrow(w, s);
        if (!repays_moving(w, s, requests_left)) continue;
        const strip old = *s;
        if (open_strip(w, old.chunks->pieces->side, s))
            m.old[i] = old;
        else
            gm_fail_memory(&s->chunks->error);
        moves = true;
    }
    if (moves) gm_team_run(w->team, (size_t)w->strip_count, move_strip, &m);
    return moves;
}
