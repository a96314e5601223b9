/*
 * A team of grids up to 32 wide, one in each 128-bit lane of a board in registers.
 *
 * Alone, such a grid would leave half of each word empty, and wait for words that move between
 * lanes. Here nothing crosses a lane, and the grids share every branch.
 */
#define UNROLLED_BOARD
#include "forklift/chequerboard/team.h"
#include "forklift/chequerboard/words.h"

enum { MOST_ROWS = GM_SMALL_SIDE / LANE_BANDS, MOST_SQUARES = 2 * MOST_ROWS };

typedef struct packed {
    words rows, columns[2]; /* of each lane's grid: how many, and the bits of each square */
    qwords others[(IDLE + 1) * MOST_SQUARES];
    uint8_t live[LANES][GM_ABREAST_REQUESTS + 1]; /* each lane's requests, and then IDLE */
    uintptr_t ahead[LANES];                       /* the next team's cells */
} packed;

static void pack(const team *t, size_t high, packed *p) {
    _Alignas(64) turntable tables[LANES];
    row_table rows[LANES];
    p->rows = p->columns[0] = p->columns[1] = (words){0};
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t later = gm_min(t->count + lane, t->count + t->waiting - 1);
        p->ahead[lane] = (uintptr_t)t->members[later]->instance->grid.cells;
        /* A spare lane repeats the last grid. */
        const member *m = t->members[gm_min(lane, t->count - 1)];
        find_rows(area_of_member(m, &tables[lane]), high * LANE_BANDS, &rows[lane]);
        const words its = (words)(IOTA / LANE == (uint8_t)lane);
        p->rows |= its & m->rows;
        EACH (j, 2) p->columns[j] |= its & (uint16_t)columns_in(m->cols, j);
        uint32_t craned = 0;
        uint8_t *live = p->live[lane];
        live[gm_keep_live(m->instance->requests, m->instance->request_count, live, &craned)] = IDLE;
    }
    ROLLED for (size_t k = 0; k < high; k++) {
        const char *cells[WORDS];
        EACH (word, WORDS) cells[word] = rows[word / LANE_BANDS].at[word % LANE_BANDS * high + k];
        find_others(cells, MOST_SQUARES, p->others + 2 * k);
    }
}

GM_INLINE void fill(shape s, square *board, const packed *p) {
    const words first_rows = (words)IOTA / 2 % LANE_BANDS * (uint16_t)s.high;
    EACH_UP_TO (k, (int)s.high, MOST_ROWS) {
        const words exist = (words)((signed_words)first_rows + (int16_t)k < (signed_words)p->rows);
        EACH (j, 2) board[2 * k + j].solid = (qwords)(exist & p->columns[j]);
    }
}

/* Serves the next request of each lane that has one of this kind. */
GM_INLINE void take_next(shape s, square *board, const packed *p, const uint8_t **next,
                         take_kind kind) {
    selection by = {0};
    EACH (lane, LANES) {
        const size_t letter = gm_min(*next[lane] ^ (kind == CRANE ? GM_CRANE : 0), IDLE);
        next[lane] += letter < IDLE;
        by.lanes[lane] = (const char *)(p->others + letter * MOST_SQUARES) + lane * LANE;
    }
    take(s, board, &by, kind);
}

/* What the lanes ask for next: a crane if any does, or else a forklift, or else IDLE. */
GM_INLINE size_t look_ahead(const packed *p, const uint8_t **next, size_t fetched) {
    size_t least = SIZE_MAX, any = 0;
    EACH (lane, LANES) {
        least = gm_min(least, *next[lane]);
        any |= *next[lane];
        __builtin_prefetch((const void *)(p->ahead[lane] + fetched), 0, 2);
    }
    return least | (any & GM_CRANE);
}

GM_INLINE void solve(size_t high, const team *t, const packed *p) {
    const shape s = {.layout = IN_LANES, .wide = 2, .high = high};
    square board[MOST_SQUARES];
    fill(s, board, p);
    const uint8_t *next[LANES];
    EACH (lane, LANES) next[lane] = p->live[lane];
    size_t step = 0;
    while (look_ahead(p, next, step++ * 8 * high) < IDLE)
        take_next(s, board, p, next, DRY_FORKLIFT);
    allow_holes(s, board);
    for (size_t cranes = 0, untested = 0;; step++) {
        const size_t request = look_ahead(p, next, step * 8 * high);
        if (request < IDLE) {
            flood(s, board, untested);
            take_next(s, board, p, next, FORKLIFT);
            continue;
        }
        if (request == IDLE) break;
        EACH (lane, LANES) cranes += *next[lane] / GM_CRANE;
        untested = usual_turns(s, cranes);
        take_next(s, board, p, next, CRANE);
    }
    size_t left[LANES] = {0};
    FOR_SQUARES(s, at, EACH (i, QWORDS) left[i / 2] += __builtin_popcountll(board[at].solid[i]));
    for (size_t lane = 0; lane < t->count; lane++) t->members[lane]->left = (uint16_t)left[lane];
}

void gm_solve_in_lanes(gm_worker *worker, const team *t) {
    const size_t high = gm_max(gm_ceil_div(t->rows, LANE_BANDS), 3);
    packed p;
    gm_enter(worker, GM_PHASE_PACK);
    pack(t, high, &p);
    gm_enter(worker, GM_PHASE_SOLVE);
    if (high == 3) solve(3, t, &p);
    if (high == 4) solve(4, t, &p);
    if (high == 5) solve(5, t, &p);
    if (high == 6) solve(6, t, &p);
    if (high == 7) solve(7, t, &p);
    if (high == 8) solve(8, t, &p);
}
