/*
 * tiles: the forklift kernel for large grids whose front goes anywhere.
 *
 * Idea: a request tests a vector of cells at once, but only where its letter may be exposed: in the
 * patches of that letter that lie in tiles which the outside has reached, and that are not yet all
 * gone.
 *
 * Invariant: between requests, `outside` is exact, every tile that it touches is awake, and every
 * container in such a tile is in a patch of its letter, if that is still to be requested.
 *
 * Limits: a patch that stays buried is tested in vain, so the work is not bounded by the cells. The
 * kernel counts its tests, and past a fixed number for each woken tile it leaves the instance to
 * `frontier`. That keeps it O(cells + requests).
 */
#include "forklift/tiles/map.h"

/* Uniform grids take about one test a cell; `frontier` does a cell in the time of about three. */
enum { TESTS_PER_TILE = 512 + 2 * TILE_ROWS * TILE_COLS };
/* Most floods end within a few steps, which are cheaper untested. One that has gone from tile to
 * tile for some rounds probably runs along corridors. */
enum { FLOOD_STEPS = 4, SHORT_ROUNDS = 8 };
enum { LAST_REQUESTS = 32 }; /* of which it is worth knowing the letters still to come */
/* Along a front of more patches than this, the map outgrows L2. */
enum { CACHED_PATCHES = 1500, LOOKAHEAD = 16 };

typedef struct solver {
    tile_map map;
    patches work; /* one request's or one flood's results, before they count */
    size_t tests;
} solver;

GM_INLINE tile moved_left(tile cells, int columns) {
    return (tile)((words)cells >> columns);
}

GM_INLINE tile moved_right(tile cells, int columns) {
    return (tile)((words)cells << columns);
}

GM_INLINE tile moved_up(tile cells, int rows) {
    return (tile)moved_words((words)cells, rows);
}

GM_INLINE tile beside(tile cells) {
    return (tile)((words)cells + (words)cells) | moved_left(cells, 1);
}

/* The cells of a tile that have a neighbour outside. */
GM_INLINE tile exposed(const tile *outside, size_t down) {
    const char *rows = (const char *)outside;
    return (tile)(load(rows - 2) | load(rows + 2)) | beside(*outside) |
           moved_left(*(outside - down), TILE_COLS - 1) | moved_right(outside[down], TILE_COLS - 1);
}

GM_INLINE void prefetch_around(const tile *outside, size_t down) {
    __builtin_prefetch(outside - 1);
    __builtin_prefetch(outside + 1);
    __builtin_prefetch(outside - down);
    __builtin_prefetch(outside + down);
}

/* Puts in `after` the outside of each patch's tile once its exposed cells are gone. Returns whether
 * there are any. */
GM_INLINE bool find_exposed(const tile_map *map, patches list, tile *after, bool fetches) {
    const tile *outside = map->outside;
    const size_t down = map->down;
    tile any = {0};
    for (size_t i = 0; i < list.count; i++) {
        if (fetches)
            prefetch_around(outside + list.at[gm_min(i + LOOKAHEAD, list.count - 1)], down);
        const tile *here = outside + list.at[i];
        const tile before = *here, now = before | (exposed(here, down) & list.cells[i]);
        any |= now ^ before;
        after[i] = now;
    }
    return any_bit(any);
}

/* Lifts the exposed cells of some patches, all at once, and returns whether there were any. */
__attribute__((noinline)) /* its loops need every register */
static bool
lift(solver *s, patches *list) {
    tile_map *map = &s->map;
    const tile *after = s->work.cells;
    s->tests += list->count;
    const bool found = list->count > CACHED_PATCHES
                           ? find_exposed(map, *list, s->work.cells, true)
                           : find_exposed(map, *list, s->work.cells, false);
    if (!found) return false;

    /* What needs more work is marked, 64 patches at a time, and from the end. So the last patch is
     * never one that is yet to be seen. A branch for each would mispredict. */
    for (size_t end = list->count, first; end; end = first) {
        first = end - gm_min(end, 64);
        const patches now = *list;
        tile *outside = map->outside;
        const uint8_t *flags = map->flags;
        uint64_t emptied = 0, waking = 0;
        for (size_t i = first; i < end; i++) {
            const size_t at = now.at[i];
            const tile cells = after[i];
            outside[at] = cells;
            emptied = 2 * emptied + covers(cells, now.cells[i]);
            waking = 2 * waking + touches_sleeper(map, flags, at, cells);
        }
        for (uint64_t todo = emptied | waking; todo; todo &= todo - 1) {
            const size_t bit = lowest_bit(todo), i = end - 1 - bit;
            if (waking >> bit & 1) gm_map_wake_around(map, list->at[i]);
            const size_t is_empty = emptied >> bit & 1;
            list->count -= is_empty;
            const size_t from = is_empty ? list->count : i;
            list->cells[i] = list->cells[from];
            list->at[i] = list->at[from];
        }
    }
    return true;
}

/* The cells next to some cells, within their tile. */
GM_INLINE tile around(tile cells) {
    return beside(cells) | moved_up(cells, -1) | moved_up(cells, 1);
}

/* `from`, and the cells that a straight line through `open` reaches from it. Rightwards a carry
 * finds them. Each other way doubles its reach; `can` is where so many cells in a row are open. */
GM_INLINE tile along_runs(tile from, tile open) {
    tile down = from, up = from, left = from, can_down = open, can_up = open, can_left = open;
    EACH (doubling, 5) {
        const int reach = 1 << doubling;
        if (reach < TILE_ROWS) {
            down |= can_down & moved_up(down, -reach);
            can_down &= moved_up(can_down, -reach);
            up |= can_up & moved_up(up, reach);
            can_up &= moved_up(can_up, reach);
        }
        if (reach < TILE_COLS) {
            left |= can_left & moved_left(left, reach);
            can_left &= moved_left(can_left, reach);
        }
    }
    return down | up | left | (open & ~(tile)((words)(open | from) + (words)from));
}

/* Opens the holes of one tile that `wave` reaches, and lists the neighbours that it runs on into.
 */
GM_INLINE uint32_t *flood_tile(tile_map *map, size_t at, tile wave, bool is_long, uint32_t *next) {
    tile *sealed = map->sealed + at;
    const size_t down = map->down;
    tile left = *sealed & ~wave;
    if (!is_long)
        EACH (step, FLOOD_STEPS) {
            wave = around(wave) & left;
            left ^= wave;
        }
    while (any_bit(wave)) {
        const tile run = along_runs(wave, left);
        left &= ~run;
        wave = around(run) & left;
        if (!any_bit(wave)) break; /* what follows then need not wait for it */
        left ^= wave;
    }
    const tile opened = *sealed ^ left;
    map->outside[at] |= opened;
    *sealed = left;
    if (GM_UNLIKELY(touches_sleeper(map, map->flags, at, opened))) gm_map_wake_around(map, at);

    const uint16_t *rows = (const uint16_t *)sealed;
    *next = (uint32_t)(at - 1);
    next += (((words)opened)[0] & rows[-1]) != 0;
    *next = (uint32_t)(at + 1);
    next += (((words)opened)[TILE_ROWS - 1] & rows[TILE_ROWS]) != 0;
    *next = (uint32_t)(at - down);
    next += any_common(moved_right(opened, TILE_COLS - 1), *(sealed - down));
    *next = (uint32_t)(at + down);
    return next + any_common(moved_left(opened, TILE_COLS - 1), sealed[down]);
}

/* Lets the outside into every hole that it touches. */
static bool flood(solver *s) {
    tile_map *map = &s->map;
    const uint32_t *tiles = map->with_holes;
    s->tests += map->hole_tiles;
    for (size_t count = map->hole_tiles, round = 0; count; round++) {
        if (!reserve_patches(&s->work, 5 * count, map->scratch)) return false;
        tile *waves = s->work.cells;
        uint32_t *entered = s->work.at;
        size_t found = 0;
        for (size_t i = 0; i < count; i++) {
            const size_t at = tiles[i];
            const tile wave = waves[found] =
                exposed(map->outside + at, map->down) & map->sealed[at];
            entered[found] = (uint32_t)at;
            found += any_bit(wave);
        }
        uint32_t *next = entered + found;
        tiles = next;
        for (size_t i = 0; i < found; i++)
            next = flood_tile(map, entered[i], waves[i], round >= SHORT_ROUNDS, next);
        count = (size_t)(next - tiles);
    }
    return true;
}

/* Forgets the tiles whose holes are all open. */
static void prune_holes(tile_map *map) {
    size_t kept = 0;
    for (size_t i = 0; i < map->hole_tiles; i++) {
        const size_t at = map->with_holes[kept] = map->with_holes[i];
        const bool has_holes = any_bit(map->sealed[at]);
        map->flags[at] ^= has_holes ? 0 : HAS_HOLES;
        kept += has_holes;
    }
    map->hole_tiles = kept;
}

/* Returns whether the outside may have grown. */
static bool serve(solver *s, uint8_t request) {
    tile_map *map = &s->map;
    const unsigned letter = request & GM_LETTER_MASK;
    patches *list = &map->of_letter[letter];
    if (request & GM_CRANE) {
        map->craned |= 1U << letter;
        for (size_t i = 0; i < list->count; i++)
            gm_map_add_holes(map, list->at[i], &list->cells[i]);
        list->count = 0;
    } else {
        map->failed |= !reserve_patches(&s->work, list->count, map->scratch);
        if (map->failed || !lift(s, list)) return false;
    }
    map->failed |= !flood(s);
    return true;
}

gm_status GM_VARIANT(gm_forklift_tiles)(gm_worker *worker, const gm_instance *instance,
                                        gm_buffer *out) {
    const gm_plan plan = gm_plan_requests(instance);
    if (!plan.requests) return gm_plan_answer(worker, instance, plan, 0, out);
    solver s;
    s.work = (patches){0};
    s.tests = 0;
    tile_map *map = &s.map;
    gm_enter(worker, GM_PHASE_PACK);
    if (!gm_map_open(map, &worker->scratch, instance, plan)) return GM_NO_MEMORY;

    gm_enter(worker, GM_PHASE_SOLVE);
    uint32_t to_come[LAST_REQUESTS + 1] = {0}; /* in so many last requests */
    for (size_t n = 1; n <= gm_min(plan.requests, LAST_REQUESTS); n++)
        to_come[n] =
            to_come[n - 1] | 1U << (instance->requests[plan.requests - n] & GM_LETTER_MASK);
    uint32_t futile = 0; /* letters that found nothing, with no change since */
    for (size_t r = 0, served = 0; r < plan.requests; r++) {
        const uint64_t pointless = gm_pointless(map->craned, futile);
        if (pointless >> instance->requests[r] & 1)
            r = GM_VARIANT(gm_skip_requests)(instance->requests, r, plan.requests, pointless);
        if (r == plan.requests) break;
        const uint8_t request = instance->requests[r];
        const uint32_t letter = 1U << (request & GM_LETTER_MASK);
        if (plan.requests - r <= LAST_REQUESTS) map->wanted = to_come[plan.requests - r];
        futile = serve(&s, request) ? 0 : futile | letter;
        if (map->failed) return GM_NO_MEMORY;
        if (++served % 8 == 0) prune_holes(map);
        if (s.tests > TESTS_PER_TILE * map->woken) {
            gm_arena_reset(&worker->scratch);
            return gm_forklift_frontier(worker, instance, out);
        }
    }

    gm_enter(worker, GM_PHASE_FINISH);
    size_t lifted = map->at_stake;
    for (size_t letter = 0; letter < GM_LETTERS; letter++) {
        if (plan.doomed >> letter & 1) continue;
        const patches *list = &map->of_letter[letter];
        for (size_t i = 0; i < list->count; i++)
            lifted -= count_bits(list->cells[i] & ~map->outside[list->at[i]]);
    }
    return gm_plan_answer(worker, instance, plan, lifted, out);
}
