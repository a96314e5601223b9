/* Reading tiles, and sorting their cells into patches. */
#include "forklift/tiles/map.h"

bool gm_patches_grow(patches *list, size_t count, gm_arena *scratch) {
    const size_t capacity = gm_max(count, 2 * list->capacity);
    tile *cells = gm_arena_take(scratch, capacity * (sizeof *cells + sizeof *list->at));
    if (!cells) return false;
    uint32_t *at = (uint32_t *)(cells + capacity);
    if (list->count) {
        memcpy(cells, list->cells, list->count * sizeof *cells);
        memcpy(at, list->at, list->count * sizeof *at);
    }
    *list = (patches){.cells = cells, .at = at, .count = list->count, .capacity = capacity};
    return true;
}

void gm_map_add_holes(tile_map *map, size_t at, const tile *holes) {
    map->sealed[at] |= *holes & ~map->outside[at];
    if (map->flags[at] & HAS_HOLES) return;
    map->flags[at] |= HAS_HOLES;
    map->with_holes[map->hole_tiles++] = (uint32_t)at;
}

GM_INLINE signed_words row_numbers(void) {
    return (signed_words)((words)IOTA / 2 % TILE_ROWS);
}

/* Decodes the tile whose corner is (y, x), and returns those of its cells that are in the grid. */
GM_INLINE tile read_tile(const gm_instance *instance, size_t y, size_t x, decoder *letters) {
    const size_t height = gm_min(TILE_ROWS, instance->rows - y);
    const size_t width = gm_min(TILE_COLS, instance->cols - x);
    size_t stride = instance->grid.stride;
    const char *cells = instance->grid.cells + y * stride + x;
    const char *end = instance->grid.cells + (instance->rows - 1) * stride + instance->cols;
    char padded[TILE_ROWS][TILE_COLS];
    if ((size_t)(end - cells) < (TILE_ROWS - 1) * stride + TILE_COLS) {
        memset(padded, 0, sizeof padded);
        for (size_t row = 0; row < height; row++) {
            const char *from = cells + row * stride;
            if (end - from >= TILE_COLS)
                memcpy(padded[row], from, TILE_COLS);
            else
                memcpy(padded[row], from, width);
        }
        cells = (const char *)padded;
        stride = TILE_COLS;
    }
    union {
        tile whole[CODE_BITS];
        bits parts[CODE_BITS][TILE_ROWS / LANES];
    } planes;
    EACH (part, TILE_ROWS / LANES) {
        const char *rows[LANES];
        EACH (lane, LANES) rows[lane] = cells + (part * LANES + lane) * stride;
        const words codes = (words)load_lanes(rows, 0);
        EACH (bit, CODE_BITS) planes.parts[bit][part] = top_bits((bytes)(codes << (7 - bit)));
    }
    const words columns = (words){0} + (uint16_t)((1U << width) - 1);
    const tile real = (tile)((words)(row_numbers() < (int16_t)height) & columns);
    decode(letters, planes.whole, 1);
    EACH (i, 4) letters->high[i] &= real;
    return real;
}

static size_t neighbour(const tile_map *map, size_t at, int side) {
    const size_t step = side < LEFT ? 1 : map->down;
    return side & 1 ? at + step : at - step;
}

/* Fetches the tiles on some sides of the one whose corner is (y, x). */
GM_INLINE void fetch_beside(gm_rows grid, size_t y, size_t x, unsigned sides) {
    const uintptr_t here = (uintptr_t)grid.cells + y * grid.stride + x;
    const uintptr_t corners[SIDES] = {[UP] = here - TILE_ROWS * grid.stride,
                                      [DOWN] = here + TILE_ROWS * grid.stride,
                                      [LEFT] = here - TILE_COLS,
                                      [RIGHT] = here + TILE_COLS};
    enum { LINE = 64 }; /* a tile in the same cache lines has just been fetched */
    if (here % LINE >= TILE_COLS) sides &= ~(1U << LEFT);
    if (here % LINE < LINE - TILE_COLS) sides &= ~(1U << RIGHT);
    for (; sides; sides &= sides - 1) {
        const uintptr_t corner = corners[lowest_bit(sides)];
        EACH (row, TILE_ROWS) __builtin_prefetch((const void *)(corner + row * grid.stride), 0, 1);
    }
}

GM_INLINE uint32_t letters_in(const decoder *letters) {
    uint32_t found = 0;
    EACH (letter, GM_LETTERS) {
        const int code = letter + 1;
        found |= (uint32_t)any_common(letters->low[code % 8], letters->high[code / 8]) << letter;
    }
    return found;
}

static void wake(tile_map *map, size_t at) {
    const uint32_t column = (uint32_t)at / (uint32_t)map->down;
    const size_t y = (at - column * map->down - 1) * TILE_ROWS,
                 x = (size_t)(column - 1) * TILE_COLS;
    unsigned flags = AWAKE;
    EACH (side, SIDES) {
        uint8_t *theirs = &map->flags[neighbour(map, at, side)];
        flags |= (unsigned)!(*theirs & AWAKE) << side;
        *theirs &= (uint8_t) ~(1U << (side ^ 1));
    }
    map->flags[at] = (uint8_t)flags;
    map->woken++;
    decoder letters;
    map->outside[at] = ~read_tile(map->instance, y, x, &letters);
    fetch_beside(map->instance->grid, y, x, flags & SLEEPERS); /* they are the next to be read */

    const uint32_t present = letters_in(&letters);
    tile holes = {0}, at_stake = {0};
    for (uint32_t todo = present & map->craned; todo; todo &= todo - 1)
        holes |= cells_of(&letters, lowest_bit(todo));
    if (present & map->craned) gm_map_add_holes(map, at, &holes);
    for (uint32_t todo = present & map->wanted & ~map->craned; todo; todo &= todo - 1) {
        const size_t letter = lowest_bit(todo);
        patches *list = &map->of_letter[letter];
        const size_t count = list->count;
        if (!reserve_patches(list, count + 1, map->scratch)) {
            map->failed = true;
            return;
        }
        const tile cells = cells_of(&letters, letter);
        if (!(map->doomed >> letter & 1)) at_stake |= cells;
        list->cells[count] = cells;
        list->at[count] = (uint32_t)at;
        list->count = count + 1;
    }
    map->at_stake += count_bits(at_stake);
}

void gm_map_wake_around(tile_map *map, size_t at) {
    unsigned touched = 0;
    EACH (side, SIDES)
        touched |= (unsigned)any_common(map->outside[at], map->edges[1 << side]) << side;
    for (touched &= map->flags[at]; touched; touched &= touched - 1)
        wake(map, neighbour(map, at, (int)lowest_bit(touched)));
}

static void find_edges(tile edges[AWAKE]) {
    const tile along[SIDES] = {[UP] = (tile)(row_numbers() == 0),
                               [DOWN] = (tile)(row_numbers() == TILE_ROWS - 1),
                               [LEFT] = (tile)((words){0} + 1),
                               [RIGHT] = (tile)((words){0} + (1 << (TILE_COLS - 1)))};
    edges[0] = (tile){0};
    for (size_t sides = 1; sides < AWAKE; sides++)
        edges[sides] = edges[sides & (sides - 1)] | along[lowest_bit(sides)];
}

static void *take_zeros(gm_arena *scratch, size_t size) {
    void *memory = gm_arena_take(scratch, size);
    return memory ? memset(memory, 0, size) : NULL;
}

bool gm_map_open(tile_map *map, gm_arena *scratch, const gm_instance *instance, gm_plan plan) {
    const size_t last_y = gm_ceil_div(instance->rows, TILE_ROWS),
                 last_x = gm_ceil_div(instance->cols, TILE_COLS);
    /* An odd step spreads a row of tiles over all the cache's sets. */
    const size_t down = (last_y + 2) | 1, tiles = down * (last_x + 2);
    *map = (tile_map){.instance = instance,
                      .scratch = scratch,
                      .down = down,
                      .outside = take_zeros(scratch, tiles * sizeof(tile)),
                      .flags = take_zeros(scratch, tiles),
                      .wanted = gm_letters_in(instance->requests, plan.requests),
                      .doomed = plan.doomed};
    if (!map->outside || !map->flags) return false;
    find_edges(map->edges);
    if (plan.doomed) {
        map->sealed = take_zeros(scratch, tiles * sizeof(tile));
        map->with_holes = gm_arena_take(scratch, tiles * sizeof *map->with_holes);
        if (!map->sealed || !map->with_holes) return false;
    }
    /* A front is seldom more than two tiles thick. */
    const size_t usual = gm_min(last_x * last_y, 4 * (last_x + last_y));
    for (uint32_t todo = map->wanted; todo; todo &= todo - 1)
        if (!reserve_patches(&map->of_letter[lowest_bit(todo)], usual, scratch)) return false;

    for (size_t x = 0; x <= last_x + 1; x++)
        for (size_t y = 0; y <= last_y + 1; y += x == 0 || x > last_x ? 1 : last_y + 1) {
            map->outside[x * down + y] = ~(tile){0};
            map->flags[x * down + y] = AWAKE;
        }
    for (size_t x = 1; x <= last_x; x++)
        for (size_t y = 1; y <= last_y; y += x == 1 || x == last_x ? 1 : gm_max(last_y - 1, 1))
            wake(map, x * down + y);
    return !map->failed;
}
