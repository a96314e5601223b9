/* Serving requests on one chunk: lifting, flooding, and moving the edges of its live rows. */
#include "forklift/strips/strips.h"

/* The passes that a chunk may make for each row that it reaches, which keeps the work linear in the
 * cells. A uniform grid of 26 letters takes about 500. */
enum { PASSES_PER_ROW = 4096, FREE_ROWS = 16 };
enum { TAIL_PERIOD = 16 }; /* the most forklifts between looks at the oldest live row */

GM_INLINE qwords left_of(int K, const qwords *row, int k) {
    return k ? row[k - 1] : rotated_on(row[K - 1], 1);
}

GM_INLINE qwords right_of(int K, const qwords *row, int k) {
    return k < K - 1 ? row[k + 1] : rotated_back(row[0], 1);
}

GM_INLINE void charge(chunk *c, ptrdiff_t passes) {
    c->passes += (size_t)passes;
    c->too_thick |= c->passes > PASSES_PER_ROW * (size_t)(c->hi + FREE_ROWS);
}

/* ---- The two edges of the live rows ---- */

GM_INLINE void follow_lead(int K, chunk *c) {
    const qwords *last = row_of(c, OUTSIDE, c->hi - 1);
    qwords reached = {0};
    EACH_VECTOR (k) reached |= last[k] & c->matters.v[k];
    if (any_bit(reached)) wake_row(c);
}

/* Whether the oldest live row can be taken for outside. It need not be empty yet. A container there
 * cannot matter any more if it is sure to go, and all its neighbours are exposed without it. */
GM_INLINE bool is_spent(int K, const chunk *c) {
    const warehouse *w = c->warehouse;
    const qwords *row = row_of(c, OUTSIDE, c->lo), *next = row + K;
    qwords left[MOST_VECTORS], needed = {0};
    EACH_VECTOR (k) {
        const qwords exposed = next[k] | next[k + K] | left_of(K, next, k) | right_of(K, next, k);
        left[k] = c->matters.v[k] & ~row[k];
        needed |= left[k] & (~exposed | c->ends.v[k]);
    }
    if (any_bit(needed)) return false;
    for (int plane = 0; w->all_come_again && plane < w->code.planes; plane++) {
        const qwords *requested = row_of(c, CODES + plane, c->lo);
        EACH_VECTOR (k) left[k] &= ~requested[k];
    }
    EACH_VECTOR (k) needed |= left[k];
    return !any_bit(needed);
}

GM_INLINE void follow_tail(int K, chunk *c) {
    for (; c->lo + 1 < c->hi && is_spent(K, c); c->lo++) {
        qwords *row = row_of(c, OUTSIDE, c->lo);
        EACH_VECTOR (k) row[k] = c->real.v[k];
    }
}

/* ---- Forklifts ---- */

/* One row of a forklift. `here` is the row as it was, and pair[x] is "above x or left of it is
 * outside". The next row's pair[x + 1] is then "right of x or below it": each OR serves two cells.
 * The very last column misses the cell below it, which the next chunk or side makes up for. */
GM_INLINE void lift_row(int K, bool paired, qwords *row, factors letter, qwords *here,
                        qwords *pair) {
    const qwords *below = row + K;
    const qwords last = computed(below[K - 1]), first_pair = here[0] | rotated_on(last, 1);
    qwords this_pair = first_pair;
    EACH_VECTOR (k) {
        const qwords next = k < K - 1 ? computed(below[k]) : last;
        const qwords next_pair = k < K - 1 ? here[k + 1] | next : rotated_back(first_pair, 1);
        const qwords lifted = computed((pair[k] | next_pair) & letter.a[k]);
        row[k] = here[k] | (paired ? lifted & letter.b[k] : lifted);
        here[k] = next;
        pair[k] = this_pair;
        this_pair = next_pair;
    }
}

/* Returns whether the outside has reached the last live row. */
GM_INLINE bool lift(int K, bool paired, const chunk *c, qwords *row, qwords *last, factors cells) {
    qwords here[MOST_VECTORS], pair[MOST_VECTORS];
    EACH_VECTOR (k) {
        here[k] = row[k];
        pair[k] = ~(qwords){0};
    }
    /* Two rows a turn let the registers swap roles rather than be copied. */
    for (; row + K < last; row += 2 * K, cells.a += 2 * K, cells.b += 2 * K) {
        lift_row(K, paired, row, cells, here, pair);
        lift_row(K, paired, row + K, (factors){cells.a + K, cells.b + K}, here, pair);
    }
    if (row < last) {
        lift_row(K, paired, row, cells, here, pair);
        cells = (factors){cells.a + K, cells.b + K};
    }
    /* The last row has no outside cell that matters, so only those above can expose one. */
    qwords reached = {0};
    EACH_VECTOR (k) {
        const qwords lifted = pair[k] & cells.a[k] & cells.b[k];
        last[k] = here[k] | lifted;
        reached |= lifted & c->matters.v[k];
    }
    return any_bit(reached);
}

/* The live rows stay where they are for some requests, so their addresses are worked out once. */
GM_INLINE void lift_all(int K, bool paired, chunk *c, requests forklifts) {
    const code *letters = &c->warehouse->code;
    for (size_t r = 0; r < forklifts.count;) {
        qwords *const first = row_of(c, OUTSIDE, c->lo), *const last =
                                                             row_of(c, OUTSIDE, c->hi - 1);
        const qwords *const codes = row_of(c, CODES, c->lo);
        const size_t pitch = (size_t)c->capacity * K;
        const size_t end = gm_min(r + TAIL_PERIOD, forklifts.count);
        bool leads = false;
        while (r < end && !leads) {
            const unsigned planes = letters->of[forklifts.each[r++] + 1];
            const factors cells = {codes + pitch * (size_t)__builtin_ctz(planes),
                                   codes + pitch * (size_t)(31 - __builtin_clz(planes))};
            leads = lift(K, paired, c, first, last, cells);
        }
        if (leads) wake_row(c);
        if (!c->craned) follow_tail(K, c); /* or else the flood does */
    }
    charge(c, (ptrdiff_t)forklifts.count * (c->hi - c->lo));
}

void gm_chunk_lift(chunk *c, requests forklifts) {
    if (c->warehouse->code.paired)
        WITH_VECTORS(c, lift_all, true, c, forklifts);
    else
        WITH_VECTORS(c, lift_all, false, c, forklifts);
}

/* ---- Floods ---- */

/* One row of a sweep, which runs rightwards when it goes down and leftwards when it goes up. Each
 * cell looks back along both ways. The sweep before has served the other two, except from word to
 * word. `behind` is the last row, and then this one. Returns whether a hole opened. */
GM_INLINE bool open_row(int K, qwords *row, const qwords *holes, qwords *behind, bool down) {
    const qwords from_left = left_of(K, row, 0), from_right = right_of(K, row, K - 1);
    qwords before = down ? from_left : from_right, opened = {0};
    EACH_VECTOR (i) {
        const int k = down ? i : K - 1 - i;
        const qwords old = computed(row[k]);
        if (i == K - 1) before |= down ? from_right : from_left;
        row[k] = behind[k] = before = computed(old | (computed(before | behind[k]) & holes[k]));
        opened = computed(opened | (before ^ old));
    }
    return any_bit(opened);
}

/* Opens holes row by row, each from the new values of the cells before it. So one sweep follows a
 * flood all the way down or up, past the end of `todo` if need be. `step` is 1 or -1. The first
 * sweep of a flood has none before it, and looks `all_ways`. Returns the rows from the first that
 * changed to the last. */
GM_INLINE band sweep(int K, chunk *c, band todo, ptrdiff_t step, bool all_ways) {
    const ptrdiff_t start = step > 0 ? todo.lo : todo.hi - 1,
                    most = step > 0 ? c->ready - start : todo.hi - c->lo;
    const ptrdiff_t least = todo.hi - todo.lo;
    qwords *row = row_of(c, OUTSIDE, start), behind[MOST_VECTORS];
    const qwords *holes = row_of(c, HOLES, start);
    EACH_VECTOR (k) behind[k] = row[k - step * K];
    /* Of the n rows so far, the changes lie in those from `first` to `end`. A branch on a change
     * would mispredict at every other row. */
    ptrdiff_t n = 0, first = 0, end = 0;
    for (; n < most && (n <= least || n == end); row += step * K, holes += step * K) {
        if (all_ways)
            EACH_VECTOR (k) behind[k] |= row[K + k] | right_of(K, row, k);
        const ptrdiff_t changed = ++n & -(ptrdiff_t)open_row(K, row, holes, behind, step > 0);
        end = changed > end ? changed : end;
        first += !end;
    }
    charge(c, 2 * n + 8);
    if (step < 0) return (band){start + 1 - end, start + 1 - first};
    if (start + end >= c->hi) {
        c->hi = start + end;
        if (c->hi == c->ready) mark_dirty(c, c->hi); /* the next row is not read yet */
        follow_lead(K, c);
    }
    return (band){start + first, start + end};
}

GM_INLINE void flood(int K, chunk *c) {
    while (!is_empty(c->dirty) && !has_stopped(c)) {
        band todo = {c->dirty.lo > c->lo ? c->dirty.lo : c->lo, c->dirty.hi};
        c->dirty = CLEAN;
        if (is_empty(todo)) break;
        todo = sweep(K, c, todo, 1, true);
        for (bool down = false; !is_empty(todo) && !has_stopped(c); down = !down)
            todo = down ? sweep(K, c, todo, 1, false) : sweep(K, c, todo, -1, false);
    }
    follow_tail(K, c);
}

void gm_chunk_flood(chunk *c) {
    WITH_VECTORS(c, flood, c);
}
