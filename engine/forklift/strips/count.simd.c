/*
 * Counting the core's cells that some side has taken, and that are not doomed. Where sides meet, a
 * cell counts for the first that has it.
 */
#include "forklift/strips/strips.h"

static const strip *strip_of(const warehouse *w, int side) {
    return &w->strips[side * w->strip_count / SIDES];
}

/* One group of columns of the top or bottom, turned to lie as the rows of a left or right part do.
 * Word i of such a row is in of_word[i], at the word that the top or bottom has for that column. */
typedef struct crossing {
    const chunk *chunk; /* NULL at first */
    size_t group;
    line of_word[MOST_WORDS];
} crossing;

/* Fills in `turned` from the live rows of its chunk, which is on `side`. */
static void turn(const warehouse *w, part ours, int side, crossing *turned) {
    const chunk *c = turned->chunk;
    const size_t rows = w->instance->rows, first = ours.piece->first, group = words_of(ours.chunk);
    const size_t lo = gm_min((size_t)c->lo, rows), hi = gm_min((size_t)c->hi, rows);
    const size_t from = gm_max(side == TOP ? lo : rows - hi, first),
                 to = gm_min(side == TOP ? hi : rows - lo, first + ours.piece->count);
    line spent = {0};
    gm_chunk_mark(ours.chunk, ours.piece, side == TOP ? 0 : rows - lo, side == TOP ? lo : rows,
                  &spent);
    for (size_t word = 0; word < group; word++)
        for (int k = 0; k < c->vectors; k++)
            turned->of_word[word].v[k] = (qwords){0} + spent.words[word];
    for (size_t y = from; y < to; y++) {
        const qwords *row = row_of(c, OUTSIDE, (ptrdiff_t)(side == TOP ? y : rows - 1 - y));
        line *cells = &turned->of_word[ours.chunk->word_of[(y - first) % group]];
        const size_t bit = ours.piece->shift + (y - first) / group;
        for (int k = 0; k < c->vectors; k++) cells->v[k] |= (row[k] >> turned->group & 1) << bit;
    }
}

/* `cells` is a row of the left or right side, and column x of the grid. Clears from it what the top
 * or the bottom has taken. */
static void strike_crossing(const warehouse *w, part ours, line *cells, size_t x, int side,
                            crossing *turned) {
    const strip *s = strip_of(w, side);
    const part theirs = part_of(s, side, chunk_at(s, side, x));
    const chunk *c = theirs.chunk;
    x -= theirs.piece->first;
    const size_t group = theirs.piece->shift + x / words_of(c);
    if (turned->chunk != c || turned->group != group) {
        turned->chunk = c;
        turned->group = group;
        turn(w, ours, side, turned);
    }
    const size_t theirs_at = c->word_of[x % words_of(c)], count = words_of(ours.chunk);
    for (size_t word = 0; word < count; word++)
        cells->words[word] &= ~turned->of_word[word].words[theirs_at];
}

/* Clears from a row of a part what earlier sides have taken. */
static void strike_earlier(const warehouse *w, int side, size_t number, size_t r, line *cells,
                           crossing turned[2]) {
    const part ours = part_of(strip_of(w, side), side, number);
    const ptrdiff_t mirrored = (ptrdiff_t)(depth_of(w, side) - 1 - r);
    const part opposite = part_of(strip_of(w, side ^ 1), side ^ 1, number);
    if (side % 2 && mirrored < opposite.chunk->hi) {
        const chunk *c = opposite.chunk;
        const qwords *taken = mirrored < c->lo ? c->real.v : row_of(c, OUTSIDE, mirrored);
        for (int k = 0; k < c->vectors; k++)
            cells->v[k] &= ~(taken[k] >> opposite.piece->shift << ours.piece->shift);
    }
    for (int earlier = TOP; side >= LEFT && earlier <= BOTTOM; earlier++)
        strike_crossing(w, ours, cells, side == LEFT ? r : (size_t)mirrored, earlier,
                        &turned[earlier]);
}

/* The cells that count for one part. A failure is left in its chunk. */
static uint64_t count_taken(const warehouse *w, int side, size_t number) {
    const strip *s = strip_of(w, side);
    const part ours = part_of(s, side, number);
    chunk *c = ours.chunk;
    const gm_span core = core_of(w, side), rows = core_of(w, side ^ LEFT);
    const size_t end = number + 1 < s->end ? c[1].pieces->first : core.first + core.count;
    line own = {0};
    gm_chunk_mark(c, ours.piece, core.first, end, &own);

    code spared = {.planes = 1};
    for (size_t letter = 0; letter < GM_LETTERS; letter++)
        spared.of[letter + 1] = !(w->plan.doomed >> letter & 1);
    crossing turned[2];
    turned[TOP].chunk = turned[BOTTOM].chunk = NULL;
    qwords batch[BATCH * MOST_VECTORS];
    const size_t first = w->cleared[side], count = gm_min((size_t)c->hi - first, rows.count);
    for (uint32_t todo = w->plan.doomed & ~c->craned; todo; todo &= todo - 1)
        add_holes(c, lowest_bit(todo), c->lo);
    uint64_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        const ptrdiff_t r = (ptrdiff_t)(first + i);
        line cells = own;
        if (r >= c->lo) {
            for (int k = 0; k < c->vectors; k++)
                cells.v[k] &= row_of(c, OUTSIDE, r)[k] & ~row_of(c, HOLES, r)[k];
        } else if (w->plan.doomed) { /* its letters are forgotten */
            if (i % BATCH == 0 && !gm_chunk_read(c, first + i, &spared, batch, 0)) break;
            for (int k = 0; k < c->vectors; k++) cells.v[k] &= batch[i % BATCH * c->vectors + k];
        }
        strike_earlier(w, side, number, first + i, &cells, turned);
        for (int k = 0; k < c->vectors; k++) taken += count_bits(cells.v[k]);
    }
    return taken;
}

void gm_strip_count(void *context, size_t number) {
    warehouse *w = context;
    strip *s = &w->strips[number];
    for (size_t n = s->begin; n < s->end; n++)
        for (int i = 0; i < s->chunks->piece_count; i++)
            s->taken += count_taken(w, s->chunks->pieces[i].side, n);
}
