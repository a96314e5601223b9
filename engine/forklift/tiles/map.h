/* The warehouse as tiles of bits, one vector each, which wake as the outside reaches them. */
#ifndef GM_TILE_MAP_H
#define GM_TILE_MAP_H

#include "forklift/letters.h"
#include "forklift/plan.h"

/* A tile is a 16-bit word for each row, whose bit 0 is the leftmost cell. */
typedef qwords tile;
enum { TILE_COLS = 16, TILE_ROWS = WORDS };

enum { UP, DOWN, LEFT, RIGHT, SIDES };
enum { AWAKE = 1 << SIDES, HAS_HOLES = AWAKE << 1, SLEEPERS = AWAKE - 1 };

/* Some cells of some tiles. */
typedef struct patches {
    tile *cells;
    uint32_t *at; /* the tile's number */
    size_t count, capacity;
} patches;

/* Tiles are numbered down each column in turn, with a ring of outside around them. So a column of
 * tiles is one run of rows in memory, and a load two bytes off gives the rows above or below. */
typedef struct tile_map {
    tile edges[AWAKE]; /* the cells along each set of sides */
    const gm_instance *instance;
    gm_arena *scratch;
    size_t down; /* tiles in a column, and so the step to the right */
    tile *outside;
    tile *sealed;   /* the holes not yet outside; NULL if no crane will come */
    uint8_t *flags; /* AWAKE, HAS_HOLES, and a bit for each side whose neighbour sleeps */
    patches of_letter[GM_LETTERS]; /* in tiles that are awake, until all of a patch is outside */
    uint32_t *with_holes;          /* the tiles that have HAS_HOLES */
    size_t hole_tiles;
    uint32_t wanted; /* letters that may yet be requested; the others get no more patches */
    uint32_t doomed, craned;
    size_t woken;
    size_t at_stake; /* cells that were put in patches, and are not doomed */
    bool failed;     /* out of memory */
} tile_map;

#define gm_map_open GM_VARIANT(gm_map_open)
#define gm_map_wake_around GM_VARIANT(gm_map_wake_around)
#define gm_map_add_holes GM_VARIANT(gm_map_add_holes)
#define gm_patches_grow GM_VARIANT(gm_patches_grow)

/* Starts with the tiles on the border awake. */
bool gm_map_open(tile_map *map, gm_arena *scratch, const gm_instance *instance, gm_plan plan);
/* Wakes the sleeping neighbours that the outside cells of a tile touch. */
void gm_map_wake_around(tile_map *map, size_t at);
void gm_map_add_holes(tile_map *map, size_t at, const tile *holes);
bool gm_patches_grow(patches *list, size_t count, gm_arena *scratch);

GM_INLINE bool reserve_patches(patches *list, size_t count, gm_arena *scratch) {
    return !GM_UNLIKELY(count > list->capacity) || gm_patches_grow(list, count, scratch);
}

GM_INLINE bool touches_sleeper(const tile_map *map, const uint8_t *flags, size_t at, tile cells) {
    return any_common(cells, map->edges[flags[at] & SLEEPERS]);
}

#endif
