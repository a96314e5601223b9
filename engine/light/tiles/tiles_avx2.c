/*
 * tiles: the AVX2 light kernel.
 *
 * Idea: byte shuffles reduce each 32x32 tile to its 128 passages (square_avx2.c), and a sweep over
 * the tiles joins those to the open paths (paths.h). That is one join for eight cells.
 *
 * Invariant: every open path ends on the top edge, on the left edge of this row of tiles, or on the
 * line between the tiles done and those to come. Its stored length is twice its weight, plus what
 * gm_wrap_length() adds at each wrap. Tiles that overhang the grid are padded with S.
 *
 * Limits: under 2^30 cells a call; 48 bytes a column.
 */
#include "light/light.h"
#include "light/paths.h"
#include "light/tiles/square.h"

/* An edge between two tiles has an end for each beam that crosses it: first those going south or
 * east, then those going north or west. */
enum { BACKWARD = TILE, EDGE = 2 * TILE };

/* The left edge of the grid, and two edges that the tiles of a row use in turn. Three rows of edges
 * follow: the top of the grid, and two that the rows of tiles use in turn. */
enum { LEFT_EDGE = 0, TOP_EDGES = 3 * EDGE };

typedef struct sweep {
    gm_end *ends;
    gm_tally *tally;
    size_t rows, cols, tiles_across;
    size_t y, x;  /* the next tile to link */
    size_t above; /* the edges over its row */
    size_t left;  /* the edge on its left */
} sweep;

/* Makes each of `count` ends an empty path. */
GM_INLINE void open_ends(gm_end *ends, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i++) ends[i] = i;
}

/* One tile's passages, ready to join: the tail at which each arrives, and its length. */
typedef struct passages {
    _Alignas(32) uint32_t tail[DIRECTIONS * TILE];
    _Alignas(32) gm_end link[DIRECTIONS * TILE];
} passages;

/* `leaving` has the first end of the edge that a beam crosses, by its direction. */
GM_INLINE void widen(const gm_square *square, size_t lane, __m128i leaving, passages *out) {
    const __m256 edges = _mm256_castsi256_ps(_mm256_broadcastsi128_si256(leaving));
    for (size_t d = 0; d < DIRECTIONS; d++) GM_UNROLLED for (size_t i = 0; i < TILE; i += 8) {
            const beams *in = &square->going[d][i / HALF];
            const size_t at = HALF * lane + i % HALF;
            __m256i exit = _mm256_cvtepu8_epi32(_mm_loadu_si64((const uint8_t *)&in->exit + at));
            __m256i edge = _mm256_castps_si256(
                _mm256_permutevar_ps(edges, _mm256_srli_epi32(exit, DIRECTION_SHIFT)));
            _mm256_store_si256((__m256i *)&out->tail[TILE * d + i],
                               edge | (exit & _mm256_set1_epi32(POSITION)));
            __m128i weights = _mm_unpacklo_epi8(_mm_loadu_si64((const uint8_t *)&in->low + at),
                                                _mm_loadu_si64((const uint8_t *)&in->high + at));
            _mm256_store_si256((__m256i *)&out->link[TILE * d + i], _mm256_cvtepu16_epi64(weights)
                                                                        << 33);
            _mm256_store_si256((__m256i *)&out->link[TILE * d + i + 4],
                               _mm256_cvtepu16_epi64(_mm_srli_si128(weights, 8)) << 33);
        }
}

/* Starts a path at `entry` that runs over a link into the path at `tail`. */
GM_INLINE void prepend(gm_end *ends, size_t entry, size_t tail, gm_end link) {
    gm_end path = ends[tail] + link;
    size_t last = (uint32_t)path;
    ends[entry] = path;
    ends[last] = path - last + entry;
}

/*
 * Continues the paths at two heads through ports of a tile, and returns how many cycles that put in
 * `cycles`. One at a time, a join's loads would wait for the addresses of the last one's stores.
 * Heads that are far apart seldom share a path, so the loads of both can usually go first.
 */
GM_INLINE size_t join_two(gm_end *ends, const size_t heads[2], const size_t ports[2],
                          const passages *tile, gm_end *cycles) {
    const gm_end after[] = {ends[tile->tail[ports[0]]], ends[tile->tail[ports[1]]]};
    size_t closed = 0;
    if (GM_UNLIKELY((uint32_t)after[0] == (uint32_t)heads[1] ||
                    (uint32_t)after[1] == (uint32_t)heads[0])) {
        GM_UNROLLED for (size_t i = 0; i < 2; i++) closed += gm_path_join(
            ends, heads[i], tile->tail[ports[i]], tile->link[ports[i]], &cycles[closed]);
        return closed;
    }
    const gm_end before[] = {ends[heads[0]] + tile->link[ports[0]],
                             ends[heads[1]] + tile->link[ports[1]]};
    GM_UNROLLED for (size_t i = 0; i < 2; i++) {
        gm_path_splice(ends, before[i], after[i]);
        cycles[closed] = before[i];
        closed += (uint32_t)after[i] == (uint32_t)heads[i];
    }
    return closed;
}

static void tally_cycles(gm_tally *tally, const gm_end *cycles, size_t count) {
    for (size_t i = 0; i < count; i++) gm_tally_add_again(tally, cycles[i] >> 32);
}

/* Joins an edge at the far side of the grid to the one at the near side, at `real` positions. */
static void wrap_edge(const sweep *s, size_t near, size_t far, size_t real, size_t extent) {
    const size_t padded = gm_ceil_div(extent, TILE) * TILE;
    const gm_end forward = gm_end_length(gm_wrap_length(SOUTH, extent, padded));
    const gm_end backward = gm_end_length(gm_wrap_length(NORTH, extent, padded));
    gm_end cycles[EDGE];
    size_t closed = 0;
    for (size_t i = 0; i < gm_min(real, TILE); i++) {
        closed += gm_path_join(s->ends, far + i, near + i, forward, &cycles[closed]);
        closed += gm_path_join(s->ends, near + BACKWARD + i, far + BACKWARD + i, backward,
                               &cycles[closed]);
    }
    tally_cycles(s->tally, cycles, closed);
}

static void link_tile(sweep *s, const gm_square *square, size_t lane) {
    gm_end *ends = s->ends;
    const size_t below = TOP_EDGES + (1 + s->y % 2) * s->tiles_across * EDGE;
    const size_t top = s->above + s->x * EDGE, bottom = below + s->x * EDGE;
    const size_t left = s->left, right = (1 + s->x % 2) * EDGE;
    if (left == LEFT_EDGE) open_ends(ends, LEFT_EDGE, EDGE);
    open_ends(ends, bottom, TILE);
    open_ends(ends, right, TILE);
    passages tile;
    widen(square, lane,
          _mm_setr_epi32((int)bottom, (int)right, (int)left + BACKWARD, (int)top + BACKWARD),
          &tile);

    _Pragma("GCC unroll 4") for (size_t i = 0; i < TILE; i++) {
        prepend(ends, bottom + BACKWARD + i, tile.tail[TILE * NORTH + i],
                tile.link[TILE * NORTH + i]);
        prepend(ends, right + BACKWARD + i, tile.tail[TILE * WEST + i], tile.link[TILE * WEST + i]);
    }
    gm_end cycles[EDGE];
    size_t closed = 0;
    for (size_t i = 0, j = TILE - 1; i < TILE; i++, j--)
        closed += join_two(ends, (size_t[]){top + i, left + j},
                           (size_t[]){TILE * SOUTH + i, TILE * EAST + j}, &tile, cycles + closed);
    tally_cycles(s->tally, cycles, closed);

    s->left = right;
    if (++s->x < s->tiles_across) return;
    wrap_edge(s, LEFT_EDGE, right, s->rows - s->y * TILE, s->cols);
    s->y++;
    s->x = 0;
    s->above = below;
    s->left = LEFT_EDGE;
}

static void add_tiles(sweep *s, const gm_tile_bricks bricks[LANES], size_t count) {
    gm_square square;
    gm_cycle_log log;
    gm_log_clear(&log);
    gm_reduce_32(bricks, &square, &log);
    for (size_t lane = 0; lane < count; lane++) link_tile(s, &square, lane);
    gm_log_tally(&log, count == LANES ? UINT32_MAX : FIRST_LANE, 2, s->tally);
}

/* The CPU cannot foresee 32 rows read side by side, so each tile fetches its share of the next. */
GM_INLINE void prefetch_tile(uintptr_t start) {
    GM_UNROLLED for (size_t offset = 0; offset < TILE * TILE; offset += 64)
        __builtin_prefetch((const void *)(start + offset), 0, 2);
}

static gm_status sweep_span(sweep *s, gm_worker *worker, const gm_instance *instance,
                            gm_span span) {
    const size_t cols = instance->cols, across = gm_ceil_div(cols, TILE);
    *s = (sweep){
        .ends = gm_arena_take(&worker->scratch, (TOP_EDGES + 3 * across * EDGE) * sizeof(gm_end)),
        .tally = gm_tally_begin(worker),
        .rows = span.count,
        .cols = cols,
        .tiles_across = across,
        .above = TOP_EDGES};
    if (!s->ends || !s->tally) return GM_NO_MEMORY;
    open_ends(s->ends, TOP_EDGES, across * EDGE);

    gm_tile_bricks bricks[LANES] = {0};
    size_t waiting = 0;
    for (size_t done = 0, count; done < s->rows; done += count) {
        count = gm_min(gm_light_strip(cols), s->rows - done);
        gm_rows strip;
        gm_status status = gm_worker_rows(worker, instance, span.first + done, count, &strip);
        if (status == GM_STOPPED)
            s->rows = done, count = 0;
        else if (status)
            return status;
        for (size_t y = 0; y < count; y += TILE) {
            const gm_rows rows = {strip.cells + y * strip.stride, strip.stride};
            for (size_t x = 0; x < cols; x += TILE) {
                prefetch_tile((uintptr_t)rows.cells + TILE * (rows.stride + x));
                gm_number_bricks(&bricks[waiting], TILE, rows, gm_min(TILE, count - y), cols, x);
                waiting = (waiting + 1) % LANES;
                if (!waiting) add_tiles(s, bricks, LANES);
            }
        }
    }
    if (waiting) add_tiles(s, bricks, waiting);
    gm_enter(worker, GM_PHASE_FINISH);
    return GM_OK;
}

gm_status gm_light_tiles(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    sweep s;
    gm_status status = sweep_span(&s, worker, instance, (gm_span){0, instance->rows});
    if (status) return status;
    for (size_t x = 0; x < s.tiles_across; x++)
        wrap_edge(&s, TOP_EDGES + x * EDGE, s.above + x * EDGE, s.cols - x * TILE, s.rows);
    return gm_tally_drain(s.tally, out);
}

gm_status gm_light_tiles_reduce(gm_worker *worker, const gm_instance *instance, gm_span span,
                                gm_buffer *band) {
    sweep s;
    gm_status status = sweep_span(&s, worker, instance, span);
    if (status) return status;
    gm_passage *through = gm_band_begin(band, s.cols);
    if (!through) return GM_NO_MEMORY;
    /* A passage is longer than twice its weight by how far south and east it gets. */
    const size_t climb = gm_wrap_length(NORTH, s.rows, s.y * TILE);
    for (size_t x = 0; x < s.cols; x++) {
        size_t end = x / TILE * EDGE + x % TILE;
        s.ends[s.above + end] = gm_end_length(x + s.rows) + x;
        s.ends[TOP_EDGES + BACKWARD + end] = gm_end_length(x + 1) + s.cols + x;
    }
    for (size_t x = 0; x < s.cols; x++) {
        size_t end = x / TILE * EDGE + x % TILE;
        through[x] = gm_path_passage(s.ends, TOP_EDGES + end, -x);
        through[s.cols + x] = gm_path_passage(s.ends, s.above + BACKWARD + end, climb - x - 1);
    }
    return gm_tally_drain(s.tally, band);
}
