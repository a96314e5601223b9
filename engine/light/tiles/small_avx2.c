/*
 * Grids of one tile, two to a vector. The torus closes as one more seam for each direction, whose
 * exits lead to its own entries, so no beam is ever handled alone.
 */
#include "light/light.h"
#include "light/tiles/square.h"

/* A byte for each lane. */
GM_INLINE bytes by_lane(size_t first, size_t second) {
    return (bytes)_mm256_set_m128i(_mm_set1_epi8((char)second), _mm_set1_epi8((char)first));
}

/* The grid's extent along a direction of travel, and across it. */
static size_t along(const gm_instance *grid, int direction) {
    return direction == SOUTH || direction == NORTH ? grid->rows : grid->cols;
}

static size_t across(const gm_instance *grid, int direction) {
    return along(grid, direction ^ 1);
}

GM_INLINE void wrap(gm_square *square, const gm_instance *grids[LANES], int halves,
                    gm_cycle_log *log) {
    const shape s = {.slots = HALF * halves, .halves = halves, .wide = true};
    /* From here on weights are lengths, modulo 2^16. */
    GM_UNROLLED for (int d = 0; d < DIRECTIONS; d++) {
        size_t first = gm_wrap_length(d, along(grids[0], d), (size_t)s.slots);
        size_t second = gm_wrap_length(d, along(grids[1], d), (size_t)s.slots);
        GM_UNROLLED for (int h = 0; h < halves; h++) {
            beams in = square->going[d][h];
            in = add_weight(in, in.low, in.high, s);
            square->going[d][h] =
                add_weight(in, by_lane(first, second), by_lane(first >> 8, second >> 8), s);
        }
    }
    gm_log_clear(log);
    GM_UNROLLED for (int d = 0; d < DIRECTIONS; d++) {
        beams seam[2], cycles[2];
        GM_UNROLLED for (int h = 0; h < halves; h++) seam[h] =
            point(square->going[d][h], slots_of(square->going[d][h].exit, exits_going(d), s));
        close_seam(seam, cycles, s);
        GM_UNROLLED for (int h = 0; h < halves; h++) {
            /* The beams beyond the grid run through padding alone. */
            bytes real =
                (bytes)(IOTA + splat(HALF * h) < by_lane(across(grids[0], d), across(grids[1], d)));
            gm_log_add(log, log->count++, cycles[h], cycles[h].exit & real);
            seam[h] = as_seam(seam[h], d, h);
        }
        GM_UNROLLED for (int later = d + 1; later < DIRECTIONS; later++)
            GM_UNROLLED for (int h = 0; h < halves; h++)
                square->going[later][h] = cross_going(square->going[later][h], d, seam, s);
    }
}

static size_t longer_side(const gm_instance *grid) {
    return gm_max(grid->rows, grid->cols);
}

size_t gm_light_tiles_several(gm_worker *worker, const gm_instance *instances, size_t count,
                              gm_buffer *out, size_t *ends) {
    gm_tally *tally = longer_side(instances) <= TILE ? gm_tally_begin(worker) : NULL;
    if (!tally) return 0;
    const size_t solved = count > 1 && longer_side(instances + 1) <= TILE ? 2 : 1;
    const gm_instance *grids[LANES] = {instances, instances + solved - 1};
    const size_t side = gm_max(longer_side(grids[0]), longer_side(grids[1])) <= HALF ? HALF : TILE;

    gm_tile_bricks bricks[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const gm_instance *grid = grids[lane];
        gm_number_bricks(&bricks[lane], side, grid->grid, grid->rows, grid->cols, 0);
    }
    gm_square square;
    gm_cycle_log inner, wrapping;
    gm_log_clear(&inner);
    if (side == HALF) {
        gm_reduce_16(bricks, &square, &inner);
        wrap(&square, grids, 1, &wrapping);
    } else {
        gm_reduce_32(bricks, &square, &inner);
        wrap(&square, grids, 2, &wrapping);
    }
    for (size_t lane = 0; lane < solved; lane++) {
        gm_log_tally(&inner, (uint32_t)FIRST_LANE << HALF * lane, 2, tally);
        gm_log_tally(&wrapping, (uint32_t)FIRST_LANE << HALF * lane, 1, tally);
        if (gm_tally_drain(tally, out)) return 0;
        ends[lane] = out->size;
    }
    return solved;
}
