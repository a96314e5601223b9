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
        .turn = 2210, .first_turn = 7890,
        .lead[LARGE] = {127000, -2420, -2, 126000, 505},
        .lead[RINGS_16] = {269000, -4920, 282, -3350, 571},
        .lead[RINGS_4] = {115000, -6080, -3370, 48900, -10},
        .lead[RINGS_8] = {93500, 158, 2760, -3350, -10},
        .lead[SQUARES_16] = {73700, 1550, -1380, -3350, -10},
        .lead[SQUARES_4] = {16700, -6230, -3370, -3350, -10},
        .lead[SQUARES_8] = {-54700, 751, 1240, 55900, -10},
        /* refit: end */
    },
    {
        .tile_bits = 5,
        /* refit: avx2 */
        .turn = 2190, .first_turn = 6680,
        .lead[LARGE] = {-61200, -3840, 2450, 252000, 232},
        .lead[RINGS_16] = {127000, -957, 550, 0, 76},
        .lead[RINGS_4] = {175000, -4790, -2050, 0, -10},
        .lead[RINGS_8] = {133000, -3250, -341, 0, -10},
        .lead[SQUARES_16] = {-47000, 4050, 4300, 0, -10},
        .lead[SQUARES_32] = {235000, -2010, -3430, 0, 134},
        .lead[SQUARES_4] = {12100, -8270, -3430, 0, -10},
        .lead[SQUARES_8] = {-61200, -4550, -1930, 85200, -10},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512 */
        .turn = 2660, .first_turn = 8400,
        .lead[LARGE] = {107000, -5280, -2050, 668000, 210},
        .lead[RINGS_16] = {215000, -4110, -993, -8660, -21},
        .lead[RINGS_4] = {208000, -5570, -3090, -8660, 201},
        .lead[RINGS_8] = {227000, -7270, -2900, -8660, 134},
        .lead[SQUARES_16] = {15900, -277, 687, -8660, 106},
        .lead[SQUARES_32] = {67300, 3350, 2010, -8660, -25},
        .lead[SQUARES_4] = {-38300, -5510, -1610, 37600, -25},
        .lead[SQUARES_8] = {22500, -4090, -1140, -8660, -25},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512vbmi */
        .turn = 2190, .first_turn = 7130,
        .lead[LARGE] = {130000, -5790, -2910, 527000, 174},
        .lead[RINGS_16] = {101000, -2420, -1260, 71200, -6},
        .lead[RINGS_4] = {178000, -5790, -3450, 22300, 256},
        .lead[RINGS_8] = {182000, -5530, -3050, -12200, 233},
        .lead[SQUARES_16] = {-43300, -240, 1150, 41100, 81},
        .lead[SQUARES_32] = {82600, 965, 293, -12200, -6},
        .lead[SQUARES_4] = {-43300, -5690, -3450, 45500, 224},
        .lead[SQUARES_8] = {45400, -6790, -2810, -12200, -6},
        /* refit: end */
    },
};
/* clang-format on */

#endif
