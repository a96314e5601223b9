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
        .turn = 3430, .first_turn = 9560,
        .lead[SQUARES_4] = {-64600, -8050, -4250, 71800, 475},
        .lead[SQUARES_8] = {-64600, -5370, -4230, 88500, 568},
        .lead[SQUARES_16] = {94800, -3320, -4250, 0, 142},
        .lead[LARGE] = {148000, 3620, 3850, 96100, 624},
        .lead[RINGS_4] = {169000, -6640, -1880, 20800, -20},
        .lead[RINGS_8] = {163000, -3360, 1670, 0, 93},
        .lead[RINGS_16] = {531000, -9410, -2200, 29800, 573},
        /* refit: end */
    },
    {
        .tile_bits = 5,
        /* refit: avx2 */
        .turn = 3370, .first_turn = 9100,
        .lead[SQUARES_4] = {-3950, -8920, -3860, 0, -19},
        .lead[SQUARES_8] = {6590, -5120, -2650, 0, -19},
        .lead[SQUARES_16] = {-82100, -1510, -1360, 100000, 53},
        .lead[SQUARES_32] = {-82100, -3480, -3860, 303000, 54},
        .lead[RINGS_4] = {188000, -6880, -2150, 0, -19},
        .lead[RINGS_8] = {198000, -6650, -1560, 0, 112},
        .lead[RINGS_16] = {269000, -6780, -2430, 0, 261},
        .lead[LARGE] = {-82100, -3420, 2940, 334000, 195},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512 */
        .turn = 3350, .first_turn = 9600,
        .lead[SQUARES_4] = {-57300, -7110, -4090, 59300, -10},
        .lead[SQUARES_8] = {5150, -3970, -868, -6310, -10},
        .lead[SQUARES_16] = {-57300, -1810, -1360, 72100, -10},
        .lead[SQUARES_32] = {119000, -2010, -1700, -6310, 26},
        .lead[RINGS_4] = {229000, -8120, -3560, -6310, 248},
        .lead[RINGS_8] = {223000, -8570, -3970, -6310, 292},
        .lead[RINGS_16] = {276000, -8190, -3870, -6310, 241},
        .lead[LARGE] = {219000, -6500, -3660, 570000, 263},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512vbmi */
        .turn = 3480, .first_turn = 9120,
        .lead[SQUARES_4] = {-61700, -6910, -3870, 59600, -14},
        .lead[SQUARES_8] = {5160, -5300, -1550, 0, -14},
        .lead[SQUARES_16] = {-61700, -3760, -1780, 81400, -14},
        .lead[SQUARES_32] = {46800, -1020, -549, 0, -12},
        .lead[RINGS_4] = {211000, -8160, -3410, 0, 252},
        .lead[RINGS_8] = {231000, -8890, -3870, 0, 295},
        .lead[RINGS_16] = {248000, -8300, -3870, 0, 244},
        .lead[LARGE] = {-45300, -7820, -2760, 595000, 235},
        /* refit: end */
    },
};
/* clang-format on */

#endif
