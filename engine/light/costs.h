/*
 * What the kernels cost, in nanoseconds. `bench/costs/refit.py light` measures and writes the
 * rates; only their ratios matter.
 */
#ifndef GM_LIGHT_COSTS_H
#define GM_LIGHT_COSTS_H

/* The ways of the tiles kernel, by the side of their squares. */
enum { SQUARES_4, SQUARES_8, SQUARES_16, SQUARES_32, RINGS_4, RINGS_8, RINGS_16, LARGE, WAYS };

/* For the grid, and for each of its rows, columns, tiles and cells. */
typedef struct rates {
    float grid, row, column, tile, cell;
} rates;

typedef struct costs {
    unsigned tile_bits; /* a tile is 2^tile_bits cells a side */
    rates tiles[WAYS], sweep;
    float turn;       /* the sweep's, for each cell that turns */
    float first_turn; /* and more for the first in a column or in a row's 64 cells */
} costs;

/* clang-format off */
static const costs costs_by_set[] = {
    { /* NEON has these too */
        .tile_bits = 4,
        /* refit: sse */
        .sweep = {54.6, 7.53, 3.56, 0, 0},
        .turn = 2.15, .first_turn = 9.45,
        .tiles[SQUARES_4] = {64.4, 1.18, 0, 0, 0},
        .tiles[SQUARES_8] = {76.5, 5.29, 1.61, 0, 0},
        .tiles[SQUARES_16] = {103, 8.68, 2.94, 0, 0},
        .tiles[LARGE] = {246, 9.3, 6.55, 132, 0.24},
        .tiles[RINGS_4] = {186, 1.22, 0.469, 41.3, 0},
        .tiles[RINGS_8] = {206, 5.92, 6.33, 0, 0},
        .tiles[RINGS_16] = {425, 0, 2.87, 0, 0.727},
        /* refit: end */
    },
    {
        .tile_bits = 5,
        /* refit: avx2 */
        .sweep = {54.5, 7.71, 3.51, 0, 0},
        .turn = 1.57, .first_turn = 9.29,
        .tiles[SQUARES_4] = {59.8, 0.909, 0, 0, 0},
        .tiles[SQUARES_8] = {0, 3.15, 1.26, 71.9, 0},
        .tiles[SQUARES_16] = {0, 6.16, 2.43, 84.1, 0},
        .tiles[SQUARES_32] = {0, 9.48, 4.13, 167, 0},
        .tiles[RINGS_4] = {237, 2.46, 1.41, 0, 0},
        .tiles[RINGS_8] = {214, 3.73, 3.06, 0, 0},
        .tiles[RINGS_16] = {245, 0.0794, 0, 90.1, 0.2},
        .tiles[LARGE] = {14.5, 6.61, 8.34, 236, 0.141},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512 */
        .sweep = {36.8, 8.36, 4.92, 0, 0},
        .turn = 1.94, .first_turn = 8.89,
        .tiles[SQUARES_4] = {40.4, 2.6, 1.55, 0, 0},
        .tiles[SQUARES_8] = {52.2, 3.68, 2.48, 0, 0},
        .tiles[SQUARES_16] = {46.7, 7.24, 4.26, 0, 0},
        .tiles[SQUARES_32] = {183, 7.11, 3.37, 0, 0},
        .tiles[RINGS_4] = {275, 1.31, 0.824, 0, 0.295},
        .tiles[RINGS_8] = {293, 0, 0.551, 0, 0.299},
        .tiles[RINGS_16] = {304, 2.73, 2.86, 0, 0.0489},
        .tiles[LARGE] = {190, 4.71, 4.05, 576, 0.165},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512vbmi */
        .sweep = {48.2, 7.42, 3.88, 0, 0},
        .turn = 1.24, .first_turn = 7.62,
        .tiles[SQUARES_4] = {0, 1.07, 0.0176, 51.9, 0},
        .tiles[SQUARES_8] = {65.3, 1.81, 1.27, 0, 0},
        .tiles[SQUARES_16] = {46.7, 6.55, 3.81, 0, 0},
        .tiles[SQUARES_32] = {0, 6.63, 3.38, 111, 0},
        .tiles[RINGS_4] = {241, 1.42, 0.556, 0, 0.239},
        .tiles[RINGS_8] = {228, 0.708, 0, 23.6, 0.251},
        .tiles[RINGS_16] = {225, 0.766, 0, 73.6, 0.193},
        .tiles[LARGE] = {169, 3.71, 2.78, 460, 0.112},
        /* refit: end */
    },
};
/* clang-format on */

#endif
