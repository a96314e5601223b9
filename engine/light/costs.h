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
        .turn = 3400, .first_turn = 8460,
        .lead[SQUARES_4] = {10800, -10500, -4510, 0, -28},
        .lead[SQUARES_8] = {-102000, -6170, -3140, 130000, 60},
        .lead[SQUARES_16] = {22700, -99, -332, 0, -28},
        .lead[LARGE] = {19900, 6340, 4770, 170000, 398},
        .lead[RINGS_4] = {189000, -6270, -782, 0, 157},
        .lead[RINGS_8] = {240000, -2980, 3440, 0, -28},
        .lead[RINGS_16] = {533000, -10500, 2580, 23100, 727},
        /* refit: end */
    },
    {
        .tile_bits = 5,
        /* refit: avx2 */
        .turn = 2750, .first_turn = 7870,
        .lead[SQUARES_4] = {-57900, -8770, -5210, 67800, -5},
        .lead[SQUARES_8] = {-57900, -5110, -1120, 62400, -5},
        .lead[SQUARES_16] = {-57900, -923, -353, 60100, -5},
        .lead[SQUARES_32] = {140000, -721, -1320, 0, -5},
        .lead[RINGS_4] = {276000, -9300, -2770, 0, -5},
        .lead[RINGS_8] = {196000, -11400, -5210, 78100, 298},
        .lead[RINGS_16] = {458000, -11900, -4340, 26200, 445},
        .lead[LARGE] = {-57900, -1410, 3710, 303000, 241},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512 */
        .turn = 3090, .first_turn = 7580,
        .lead[SQUARES_4] = {-65200, -10500, -4290, 81900, 402},
        .lead[SQUARES_8] = {-65200, -6880, -2660, 81300, -10},
        .lead[SQUARES_16] = {36100, -5750, -2590, -3050, 299},
        .lead[SQUARES_32] = {-65200, -807, 75, 108000, -10},
        .lead[RINGS_4] = {208000, -10600, -4290, 34100, 370},
        .lead[RINGS_8] = {211000, -9890, -3570, -3050, 340},
        .lead[RINGS_16] = {313000, -10000, -4290, -3050, 354},
        .lead[LARGE] = {216000, -4930, 732, 683000, 248},
        /* refit: end */
    },
    {
        .tile_bits = 6,
        /* refit: avx512vbmi */
        .turn = 4240, .first_turn = 9000,
        .lead[SQUARES_4] = {-26500, -11400, -6330, 45900, 979},
        .lead[SQUARES_8] = {18100, -7710, -351, -14000, -9},
        .lead[SQUARES_16] = {57400, -7130, -2970, -14000, -9},
        .lead[SQUARES_32] = {71900, -2340, -1360, -14000, 55},
        .lead[RINGS_4] = {278000, -13700, -6330, 45600, 447},
        .lead[RINGS_8] = {282000, -14100, -6010, -13400, 605},
        .lead[RINGS_16] = {360000, -13400, -6330, -14000, 519},
        .lead[LARGE] = {52200, -1210, 1060, 738000, 261},
        /* refit: end */
    },
};
/* clang-format on */

#endif
