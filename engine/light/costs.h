/* What `auto` knows of the kernels' times, in picoseconds. `bench/refit light` writes the rates. */
#ifndef GM_LIGHT_COSTS_H
#define GM_LIGHT_COSTS_H

#include <stddef.h>
#include <stdint.h>

/* The ways of the tiles kernel, by the side of their squares. */
enum { SQUARES_16, SQUARES_32, RINGS_4, RINGS_8, RINGS_16, LARGE, WAYS };

/* For the grid, and for each of its rows, columns, tiles and cells. */
typedef struct rates {
    int64_t grid, row, column, tile, cell;
} rates;

typedef struct costs {
    unsigned tile_bits; /* a tile is 2^tile_bits cells a side */
    rates lead[WAYS];   /* by how much the sweep would beat tiles, if its turns cost nothing */
    size_t turn;        /* the sweep's time for a cell that turns */
    size_t first_turn;  /* and what it adds for the first in a column or in 64 cells of a row */
} costs;

/* clang-format off */
static const costs costs_by_set[] = {
    { /* NEON has these too */
        .tile_bits = 4,
        /* refit: sse */
        .turn = 6440, .first_turn = 7960,
        .lead[SQUARES_16] = {225000, -9650, -9650, -20600, 375},
        .lead[LARGE] = {391000, 9990, 1000, 238000, 1110},
        .lead[RINGS_4] = {555000, -23400, -8640, 99500, 155},
        .lead[RINGS_8] = {672000, -23400, -6560, 122000, 699},
        .lead[RINGS_16] = {1620000, -23400, -6840, -20600, 1980},
        /* refit: end */
    },
    {
        .tile_bits = 5,
        /* refit: avx2 */
        .turn = 6570, .first_turn = 6780,
        .lead[SQUARES_16] = {87200, -8860, -5290, -13300, 30},
        .lead[SQUARES_32] = {409000, -3520, -8030, -13300, -22},
        .lead[RINGS_4] = {570000, -21100, -5680, -13300, -74},
        .lead[RINGS_8] = {664000, -22300, -6020, -13300, 564},
        .lead[RINGS_16] = {817000, -25300, -10600, 265000, 259},
        .lead[LARGE] = {138000, -717, -3340, 603000, 439},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512 */
        .turn = 6460, .first_turn = 7460,
        .lead[SQUARES_16] = {-167000, -11300, -2930, 200000, -12},
        .lead[SQUARES_32] = {276000, -8100, -6730, 0, 235},
        .lead[RINGS_4] = {503000, -23000, -9350, 0, 731},
        .lead[RINGS_8] = {603000, -24900, -9990, 0, 821},
        .lead[RINGS_16] = {818000, -22300, -9990, 0, 507},
        .lead[LARGE] = {282000, -1290, -5510, 1160000, 374},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512vbmi */
        .turn = 6400, .first_turn = 6990,
        .lead[SQUARES_16] = {83800, -15800, -6990, -18900, 212},
        .lead[SQUARES_32] = {-159000, -6110, -3790, 279000, 115},
        .lead[RINGS_4] = {454000, -24100, -10100, 91000, 516},
        .lead[RINGS_8] = {618000, -24600, -10000, -18900, 858},
        .lead[RINGS_16] = {851000, -23200, -10100, -18900, 521},
        .lead[LARGE] = {143000, -2330, -3380, 904000, 343},
        /* refit: end */
    },
};
/* clang-format on */

#endif
