/* Small grids that share a board, and serve their requests in step. */
#ifndef GM_TEAM_H
#define GM_TEAM_H

#include "forklift/chequerboard/board.h"

enum { BYTE_COLUMNS = 16 };                 /* that a byte of each square holds */
enum { LANE_COLUMNS = 32, LANE_BANDS = 8 }; /* that a lane holds */

typedef struct member {
    const gm_instance *instance;
    bool is_turned, has_holes;
    uint8_t rows, cols; /* once it is turned */
    uint8_t first_byte; /* in bytes, its place in a square */
    uint16_t left;      /* the answer */
} member;

/* It pays for its highest grid, and for its longest list of requests. */
typedef struct team {
    member *const *members;
    size_t count, rows, requests;
    size_t waiting; /* the members of later teams, which follow these */
} team;

GM_INLINE area area_of_member(const member *m, turntable *table) {
    const area grid = area_of(m->instance);
    return m->is_turned ? gm_turn_small(&grid, table) : grid;
}

GM_INLINE size_t bytes_of(const member *m) {
    return gm_ceil_div(m->cols, BYTE_COLUMNS);
}

#define gm_solve_in_lanes GM_VARIANT(gm_solve_in_lanes)
#define gm_solve_in_bytes GM_VARIANT(gm_solve_in_bytes)

/* Both fill in each member's `left`. The second fails only for lack of memory. */
void gm_solve_in_lanes(gm_worker *worker, const team *t);
bool gm_solve_in_bytes(gm_worker *worker, const team *t);

#endif
