/* The warehouse as 16x16 bit tiles, which wake as the outside reaches them. AVX2 only. */
#ifndef GM_TILE_MAP_H
#define GM_TILE_MAP_H

#include "forklift/plan.h"
#include "forklift/slices.h"

enum { SIDE = 16 };
enum { UP, DOWN, LEFT, RIGHT, SIDES };
enum { AWAKE = 1 << SIDES, HAS_HOLES = AWAKE << 1, SLEEPERS = AWAKE - 1 };

/* Sixteen rows of 16 bits; bit 0 is the leftmost cell. */
typedef __m256i tile;

/* Some cells of some tiles. */
typedef struct patches {
    tile *cells;
    uint32_t *at; /* the tile's number */
    size_t count, capacity;
} patches;

/* Tiles are numbered down each column in turn, with a ring of outside around them. So a column of
 * tiles is one run of rows in memory, and a load two bytes off gives the rows above or below. */
typedef struct tile_map {
    const gm_instance *instance;
    gm_arena *scratch;
    size_t down; /* tiles in a column, and so the step to the right */
    tile *outside;
    tile *sealed;   /* the holes not yet outside; NULL if no crane will come */
    uint8_t *flags; /* AWAKE, HAS_HOLES, and a bit for each side whose neighbour sleeps */
    patches of_letter[GM_LETTERS]; /* in tiles that are awake, until all of a patch is outside */
    uint32_t *with_holes;          /* the tiles that have HAS_HOLES */
    size_t hole_tiles;
    uint32_t requested, doomed, craned; /* sets of letters */
    size_t woken;
    size_t at_stake; /* cells of woken tiles whose letter is requested and not doomed */
    bool failed;     /* out of memory */
} tile_map;

/* Starts with the tiles on the border awake. */
bool gm_map_open(tile_map *map, gm_arena *scratch, const gm_instance *instance, gm_plan plan);
/* Wakes the sleeping neighbours that the outside cells of a tile touch. */
void gm_map_wake_around(tile_map *map, size_t at);
void gm_map_add_holes(tile_map *map, size_t at, tile holes);
bool gm_patches_reserve(patches *list, size_t count, gm_arena *scratch);

/* The cells along each set of sides. */
extern const tile gm_tile_edges[AWAKE];

GM_INLINE bool touches_sleeper(const uint8_t *flags, size_t at, tile outside) {
    return !_mm256_testz_si256(outside, gm_tile_edges[flags[at] & SLEEPERS]);
}

#endif
