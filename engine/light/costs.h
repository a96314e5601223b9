/* What `auto` knows of the kernels' times, in picoseconds. `bench/refit light` writes the rates. */
#ifndef GM_LIGHT_COSTS_H
#define GM_LIGHT_COSTS_H

#include <stddef.h>
#include <stdint.h>

/* The ways of the tiles kernel, by the side of their squares. */
enum { SQUARES_4, SQUARES_8, SQUARES_16, SQUARES_32, RINGS_4, RINGS_8, RINGS_16, LARGE, WAYS };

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
        .turn = 3400, .first_turn = 8440,
        .lead[LARGE] = {60600, -3550, 2620, 177000, 783},
        .lead[RINGS_16] = {559000, -10600, -3490, 0, 1020},
        .lead[RINGS_4] = {183000, -7100, -2080, 30700, 37},
        .lead[RINGS_8] = {168000, -536, 4070, 0, -28},
        .lead[SQUARES_16] = {-100000, 363, -1420, 181000, -28},
        .lead[SQUARES_4] = {18500, -10600, -3070, 0, -28},
        .lead[SQUARES_8] = {-100000, -6970, -4060, 154000, -18},
        /* refit: end */
    },
    {
        .tile_bits = 5,
        /* refit: avx2 */
        .turn = 2760, .first_turn = 7830,
        .lead[LARGE] = {-61700, -2700, 4190, 361000, 289},
        .lead[RINGS_16] = {247000, -9360, -5150, 159000, 196},
        .lead[RINGS_4] = {272000, -7040, -2660, 0, -6},
        .lead[RINGS_8] = {174000, -4040, 136, 0, -6},
        .lead[SQUARES_16] = {-595, 811, 1360, 0, -6},
        .lead[SQUARES_32] = {160000, 2170, -221, 0, -6},
        .lead[SQUARES_4] = {-61700, -9060, -5150, 81300, -6},
        .lead[SQUARES_8] = {29000, -5760, -3040, 0, -6},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512 */
        .turn = 3070, .first_turn = 7640,
        .lead[LARGE] = {148000, -5930, 91, 650000, 346},
        .lead[RINGS_16] = {263000, -8240, -4280, 78300, 279},
        .lead[RINGS_4] = {167000, -7150, -4280, 54100, 414},
        .lead[RINGS_8] = {144000, -3790, -1390, -3260, 88},
        .lead[SQUARES_16] = {-65200, -5060, -1790, 101000, 336},
        .lead[SQUARES_32] = {-65200, 1450, 1390, 120000, -10},
        .lead[SQUARES_4] = {24800, -10800, -4110, -3260, 518},
        .lead[SQUARES_8] = {41100, -8350, -3800, -3260, -10},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512vbmi */
        .turn = 3760, .first_turn = 8870,
        .lead[LARGE] = {41900, -6350, -734, 768000, 327},
        .lead[RINGS_16] = {312000, -9780, -5350, 91000, 322},
        .lead[RINGS_4] = {242000, -9310, -5350, 36700, 567},
        .lead[RINGS_8] = {114000, -9450, -5350, 214000, 88},
        .lead[SQUARES_16] = {98900, -8530, -5350, -10500, 440},
        .lead[SQUARES_32] = {-54800, -5560, -5350, 302000, 213},
        .lead[SQUARES_4] = {22500, -9350, -3050, -10500, -9},
        .lead[SQUARES_8] = {61400, -10100, -5350, -10500, -9},
        /* refit: end */
    },
};
/* clang-format on */

#endif
