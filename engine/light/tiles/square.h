/* Two square tiles at a time, one a lane, reduced to their ports. AVX2 only. */
#ifndef GM_SQUARE_H
#define GM_SQUARE_H

#include "light/tally.h"
#include "light/tiles/ports.h"

enum { TILE = 32, HALF = 16, LANES = 2 };

/* One tile's bricks, as byte offsets into the table. */
typedef struct gm_tile_bricks {
    _Alignas(32) uint32_t at[TILE / 2][TILE / 4];
} gm_tile_bricks;

/* The beams that enter going each way. A square of 16 uses only the first half of each side. */
typedef struct gm_square {
    beams going[DIRECTIONS][2];
} gm_square;

/* A merge yields a vector of cycles for each 16 of its seam: 13 in a square of 16, and 56 in 32. */
enum { CYCLE_VECTORS = 56 };

/* The cycles that merges have closed. The shortest are common, so they are only counted. */
typedef struct gm_cycle_log {
    bytes low[CYCLE_VECTORS], high[CYCLE_VECTORS];
    uint32_t present[CYCLE_VECTORS]; /* a bit a byte */
    size_t count;
    bytes fours, in_bricks; /* counters; `in_bricks` sums gm_brick.cycles */
} gm_cycle_log;

GM_INLINE void gm_log_clear(gm_cycle_log *log) {
    log->count = 0;
    log->fours = log->in_bricks = splat(0);
}

GM_INLINE void gm_log_add(gm_cycle_log *log, size_t index, beams cycles, bytes present) {
    log->low[index] = cycles.low;
    log->high[index] = cycles.high;
    log->present[index] = (uint32_t)_mm256_movemask_epi8((__m256i)present);
}

/* What a cycle's length gains, over twice its weight, each time that it wraps going this way around
 * `extent` cells padded to `padded`. Going back it loses, and its weight includes the padding. */
GM_INLINE size_t gm_wrap_length(int direction, size_t extent, size_t padded) {
    return direction == SOUTH || direction == EAST ? extent : extent - 2 * padded;
}

/* Numbers the bricks of the tile of side `side` that starts at column x of some rows, as if S
 * filled all that lies beyond them. */
void gm_number_bricks(gm_tile_bricks *bricks, size_t side, gm_rows rows, size_t height, size_t cols,
                      size_t x);

void gm_reduce_16(const gm_tile_bricks bricks[LANES], gm_square *square, gm_cycle_log *log);
void gm_reduce_32(const gm_tile_bricks bricks[LANES], gm_square *square, gm_cycle_log *log);

enum { FIRST_LANE = 0xFFFF };

/* Tallies the cycles in the bytes that `lanes` has a bit for. Each is `scale` times its weight. */
void gm_log_tally(const gm_cycle_log *log, uint32_t lanes, unsigned scale, gm_tally *tally);

#endif
