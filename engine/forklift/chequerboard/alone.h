/*
 * Serving any list of requests on a board that holds one grid.
 *
 * Limits: every request that is not futile costs some sweeps of the whole grid, and a flood along a
 * corridor costs one for each cell. So a board in memory gives up after a fixed number of sweeps,
 * which keeps the work O(cells + requests). In registers the cells themselves are bounded.
 */
#ifndef GM_ALONE_H
#define GM_ALONE_H

#include "forklift/chequerboard/board.h"

enum { BATCH = 128 };           /* requests between looks at what is futile */
enum { MOST_SWEEPS = 1 << 14 }; /* take about as long as `frontier` would */
enum { LOW_FACTORS = 8, FACTORS = LOW_FACTORS + 4 };
#define GAVE_UP SIZE_MAX

typedef struct solver {
    const gm_instance *instance;
    /* In registers, what find_others() gives. In memory, that would crowd the cache, so these
     * are the complements of a decoder's planes. */
    const qwords *others;
    size_t pitch; /* from one of those planes to the next */
    uint32_t craned;
    forecast floods;
    uintptr_t ahead;
} solver;

GM_INLINE void take_letter(shape s, square *board, const solver *self, size_t letter,
                           take_kind kind) {
    const size_t code = letter + 1;
    selection by = {0};
    if (s.layout == IN_REGISTERS) {
        by.plane = self->others + letter * self->pitch;
    } else {
        by.low = self->others + code % LOW_FACTORS * self->pitch;
        by.high = self->others + (LOW_FACTORS + code / LOW_FACTORS) * self->pitch;
    }
    take(s, board, &by, kind);
}

/* In memory, each request fetches a little of the next grid. In registers, packing does. */
GM_INLINE void fetch_ahead(shape s, solver *self) {
    if (s.layout != IN_MEMORY) return;
    EACH (line, 4) {
        __builtin_prefetch((const void *)self->ahead);
        self->ahead += 64;
    }
}

/* Serves requests up to the first crane, and returns how many. */
GM_INLINE size_t serve_dry(shape s, square *board, solver *self, const uint8_t *requests,
                           size_t count) {
    size_t done = 0;
    for (; done < count && !(requests[done] & GM_CRANE); done++) {
        fetch_ahead(s, self);
        take_letter(s, board, self, requests[done], DRY_FORKLIFT);
    }
    return done;
}

/* Serves live requests, after so many cranes. */
GM_INLINE void serve_live(shape s, square *board, solver *self, const uint8_t *live, size_t count,
                          size_t cranes) {
    size_t untested = usual_turns(s, cranes);
    for (size_t r = 0; r < count; r++) {
        fetch_ahead(s, self);
        if (GM_UNLIKELY(live[r] & GM_CRANE)) {
            untested = usual_turns(s, ++cranes);
            take_letter(s, board, self, live[r] & GM_LETTER_MASK, CRANE);
            continue;
        }
        if (s.layout == IN_REGISTERS) {
            flood(s, board, untested);
        } else {
            flood_by_forecast(s, board, &self->floods, MOST_SWEEPS);
            if (self->floods.sweeps > MOST_SWEEPS) return;
        }
        take_letter(s, board, self, live[r], FORKLIFT);
    }
}

/* A copy of the whole struct would be a call of memcpy. */
GM_INLINE void copy_square(square *to, const square *from) {
    to->solid = from->solid;
    to->inside = from->inside;
    to->buried = from->buried;
}

/* Serves at most a batch of requests. An unrolled board is in registers only as a copy for each
 * loop: the compiler would spill within the loops what also had to outlive a call. */
GM_INLINE void serve(shape s, square *board, solver *self, gm_span batch) {
    const uint8_t *requests = self->instance->requests + batch.first;
    self->floods.sweeps += 2 * batch.count;
    square copy[2 * MOST_UNROLLED];
    const bool copies = IS_UNROLLED && !FITS_REGISTERS;
    square *const held = copies ? copy : board;
    if (copies) __asm__("" : : "r"(board) : "memory"); /* keeps the board itself in memory */
    size_t done = 0;
    if (!self->craned) {
        if (copies) FOR_SQUARES(s, at, copy[at].solid = board[at].solid);
        done = serve_dry(s, held, self, requests, batch.count);
        if (copies) FOR_SQUARES(s, at, board[at].solid = copy[at].solid);
        if (done == batch.count) return;
        allow_holes(s, board);
    }
    uint8_t live[BATCH];
    uint32_t craned = self->craned;
    const size_t count = gm_keep_live(requests + done, batch.count - done, live, &craned);
    if (copies) FOR_SQUARES(s, at, copy_square(&copy[at], &board[at]));
    serve_live(s, held, self, live, count, (size_t)__builtin_popcount(self->craned));
    if (copies) FOR_SQUARES(s, at, copy_square(&board[at], &copy[at]));
    self->craned = craned;
}

GM_INLINE size_t count_solid(shape s, const square *board) {
    size_t count = 0;
    FOR_SQUARES(s, at, count += count_bits(board[at].solid));
    return count;
}

/* The answer, or GAVE_UP. */
GM_INLINE size_t containers_left(shape s, square *board, solver self, gm_plan plan) {
    const gm_instance *instance = self.instance;
    uint32_t futile = 0;
    for (size_t r = 0, left = instance->rows * instance->cols; r < plan.requests;) {
        const gm_span batch = {r, gm_min(BATCH, plan.requests - r)};
        /* In a batch of instances, the next grid usually lies just past this one. */
        self.ahead = (uintptr_t)instance->grid.cells + instance->rows * instance->grid.stride;
        serve(s, board, &self, batch);
        if (s.layout == IN_MEMORY && self.floods.sweeps > MOST_SWEEPS) return GAVE_UP;
        r += batch.count;
        if (r == plan.requests) break;
        const size_t before = left;
        left = count_solid(s, board);
        if (!left) return 0;
        futile =
            left < before ? 0 : futile | gm_letters_in(instance->requests + batch.first, BATCH);
        r = GM_VARIANT(gm_skip_requests)(instance->requests, r, plan.requests,
                                         gm_pointless(self.craned, futile));
    }
    if (plan.doomed && !self.craned) allow_holes(s, board);
    for (uint32_t rest = plan.doomed & ~self.craned; rest; rest &= rest - 1)
        take_letter(s, board, &self, lowest_bit(rest), CRANE);
    return count_solid(s, board);
}

#endif
