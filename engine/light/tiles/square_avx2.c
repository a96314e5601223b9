/*
 * From cells to the ports of a square, by merging ever larger rectangles:
 *
 *   2x4 (by table) -> 4x4 -> 4x8 -> 8x8 -> 8x16 -> 16x16 -> 16x32 -> 32x32
 *
 * Up to 16x16 one vector holds the same side of a whole row of rectangles, so a lane is always
 * full.
 *
 * Invariant: an exit names its row or column in the whole 16x16, so merges within it rename none.
 *
 * Limits: the weights in a rectangle total twice its cells, and at least 24 passages of an 8x16 one
 * weigh something, so a byte holds any weight up to there. Later merges carry into a second byte.
 */
#include "light/tiles/square.h"
#include <string.h>

/* ---- Cells to bricks ---- */

/* The base-3 digits of 32 cells, by the low four bits of their letters. */
GM_INLINE bytes digits_at(const char *cells, const char *end, bool near_end) {
    const bytes digit =
        ((bytes)(IOTA == ('R' & 15)) & DIGIT_R) | ((bytes)(IOTA == ('L' & 15)) & DIGIT_L);
    bytes letters = {0};
    if (near_end && end - cells < TILE)
        memcpy(&letters, cells, (size_t)(end - cells));
    else
        memcpy(&letters, cells, TILE);
    return shuffle(digit, letters);
}

GM_INLINE void number_row(uint32_t *offsets, bytes upper, bytes lower) {
    /* Two columns make a number below 81, and two of those a brick's. */
    __m256i pairs =
        _mm256_add_epi16(_mm256_maddubs_epi16((__m256i)upper, _mm256_set1_epi16(9 << 8 | 1)),
                         _mm256_maddubs_epi16((__m256i)lower, _mm256_set1_epi16(27 << 8 | 3)));
    __m256i scales = _mm256_set1_epi32((81 << 16 | 1) * (int)sizeof(gm_brick));
    _mm256_store_si256((__m256i *)offsets, _mm256_madd_epi16(pairs, scales));
}

void gm_number_bricks(gm_tile_bricks *bricks, size_t side, gm_rows rows, size_t height, size_t cols,
                      size_t x) {
    const size_t stride = rows.stride, width = cols - x;
    const char *cells = rows.cells + x, *end = rows.cells + (height - 1) * stride + cols;
    if (height >= TILE && width >= TILE) {
        for (size_t y = 0; y < TILE; y += 2, cells += 2 * stride)
            number_row(bricks->at[y / 2], digits_at(cells, end, false),
                       digits_at(cells + stride, end, false));
        return;
    }
    const bytes column = IOTA + (bytes)_mm256_set_m128i(_mm_set1_epi8(HALF), _mm_setzero_si128());
    const bytes real = (bytes)(column < splat((int)gm_min(width, TILE))), none = {0};
    for (size_t y = 0; y < side; y += 2)
        number_row(bricks->at[y / 2],
                   y < height ? digits_at(cells + y * stride, end, true) & real : none,
                   y + 1 < height ? digits_at(cells + (y + 1) * stride, end, true) & real : none);
}

/* ---- Merges within 16x16 ---- */

/* A row of rectangles twice as wide as high. For each, `sides` has the beams that enter going east,
 * then those going west. */
typedef struct oblongs {
    beams south, north, sides;
} oblongs;

typedef struct squares {
    beams south, north, east, west;
} squares;

/* The part of a cycle log that stays in registers. */
typedef struct logger {
    gm_cycle_log *log;
    size_t count;
    bytes fours, in_bricks;
} logger;

GM_INLINE logger log_resume(gm_cycle_log *log) {
    return (logger){log, log->count, log->fours, log->in_bricks};
}

GM_INLINE void log_pause(logger l) {
    l.log->count = l.count;
    l.log->fours = l.fours;
    l.log->in_bricks = l.in_bricks;
}

GM_INLINE void close_and_log(beams *seam, shape s, logger *l) {
    beams cycles[2];
    close_seam(seam, cycles, s);
    GM_UNROLLED for (int h = 0; h < s.halves; h++) {
        bytes four = (bytes)(cycles[h].low == 2);
        if (s.wide) four &= (bytes)(cycles[h].high == 0);
        l->fours -= four;
        gm_log_add(l->log, l->count++, cycles[h], cycles[h].exit ^ four);
    }
}

GM_INLINE beams unpack_passages(__m256i passages, int y) {
    bytes packed = (bytes)passages,
          corner = by_top_bit(packed, (IOTA & 12) | FINAL, splat(FINAL | y));
    bytes weight = (bytes)_mm256_srli_epi16(passages, BRICK_WEIGHT_SHIFT) & 7;
    return (beams){(packed & BRICK_EXIT) | corner, weight, {0}};
}

/* The four bricks a lane whose offsets start at `offsets`, and whose top row is y. */
GM_INLINE oblongs load_bricks(const char *table, const uint32_t *offsets, int y, logger *l) {
    const uint32_t *second_lane = offsets + sizeof(gm_tile_bricks) / sizeof *offsets;
    __m256i brick[4];
    GM_UNROLLED for (int i = 0; i < 4; i++) brick[i] = _mm256_loadu2_m128i(
        (const __m128i *)(table + second_lane[i]), (const __m128i *)(table + offsets[i]));
    /* A 4x4 transposition of 32-bit fields puts like fields together. */
    __m256i ends[] = {_mm256_unpacklo_epi32(brick[0], brick[1]),
                      _mm256_unpacklo_epi32(brick[2], brick[3])};
    __m256i rest[] = {_mm256_unpackhi_epi32(brick[0], brick[1]),
                      _mm256_unpackhi_epi32(brick[2], brick[3])};
    l->in_bricks += (bytes)_mm256_unpackhi_epi64(rest[0], rest[1]);
    return (oblongs){unpack_passages(_mm256_unpacklo_epi64(ends[0], ends[1]), y),
                     unpack_passages(_mm256_unpackhi_epi64(ends[0], ends[1]), y),
                     unpack_passages(_mm256_unpacklo_epi64(rest[0], rest[1]), y)};
}

/* Of the groups of k bytes, the even ones from `even` and the odd ones from `odd`. */
GM_INLINE bytes alternate(bytes even, bytes odd, int k) {
    __m256i a = (__m256i)even, b = (__m256i)odd;
    return (bytes)(k == 2   ? _mm256_blend_epi16(a, b, 0xAA)
                   : k == 4 ? _mm256_blend_epi32(a, b, 0xAA)
                            : _mm256_blend_epi32(a, b, 0xCC));
}

/* The even groups of k bytes of `a` and `b` in turn, or the odd ones. */
GM_INLINE bytes zip(bytes a, bytes b, int k, bool odd) {
    __m256i x = (__m256i)a, y = (__m256i)b;
    if (k == 8) return (bytes)(odd ? _mm256_unpackhi_epi64(x, y) : _mm256_unpacklo_epi64(x, y));
    return odd ? alternate((bytes)_mm256_srli_epi64(x, 8 * k), b, k)
               : alternate(a, (bytes)_mm256_slli_epi64(y, 8 * k), k);
}

GM_INLINE beams zip_beams(beams a, beams b, int k, bool odd) {
    return (beams){zip(a.exit, b.exit, k, odd), zip(a.low, b.low, k, odd),
                   zip(a.high, b.high, k, odd)};
}

GM_INLINE beams alternate_beams(beams even, beams odd, int k) {
    return (beams){alternate(even.exit, odd.exit, k), alternate(even.low, odd.low, k), {0}};
}

/*
 * Closes the seam between two rectangles. `ahead` holds the beams that cross it going `forward`,
 * into the second, and `back` those that cross into the first. Both become seams with final exits.
 */
GM_INLINE void close_both_ways(beams *ahead, beams *back, int forward, shape s, logger *l) {
    const int backward = NORTH - forward;
    beams bounce[2];
    GM_UNROLLED for (int h = 0; h < s.halves; h++) bounce[h] =
        as_seam(point(back[h], slots_of(back[h].exit, exits_going(forward), s)), backward, h);
    GM_UNROLLED for (int h = 0; h < s.halves; h++) ahead[h] =
        cross_going(ahead[h], backward, bounce, s);
    close_and_log(ahead, s, l);
    GM_UNROLLED for (int h = 0; h < s.halves; h++) ahead[h] = as_seam(ahead[h], forward, h);
    GM_UNROLLED for (int h = 0; h < s.halves; h++) back[h] =
        as_seam(cross_going(back[h], forward, ahead, s), backward, h);
}

/* Stacks two rows of oblongs k high. */
GM_INLINE squares stack(oblongs upper, oblongs lower, int k, logger *l) {
    const shape s = {.slots = 2 * k, .halves = 1, .wide = 2 * k == HALF};
    close_both_ways(&lower.south, &upper.north, SOUTH, s, l);
    beams upper_sides = cross_going(upper.sides, SOUTH, &lower.south, s);
    beams lower_sides = cross_going(lower.sides, NORTH, &upper.north, s);
    return (squares){cross_going(upper.south, SOUTH, &lower.south, s),
                     cross_going(lower.north, NORTH, &upper.north, s),
                     zip_beams(upper_sides, lower_sides, k, false),
                     zip_beams(upper_sides, lower_sides, k, true)};
}

/* Pairs off a row of squares of side k whose top row is y. Both directions of a seam share one
 * vector: under the left square lie the beams that enter it, and likewise under the right. */
GM_INLINE oblongs pair_off(squares row, int k, int y, logger *l) {
    const shape s = {.slots = 2 * k, .halves = 1};
    const bytes in_right = (bytes)((IOTA & (uint8_t)k) != 0),
                row_in_square = IOTA & (uint8_t)(k - 1);
    const bytes inward = (in_right & exits_going(WEST)) | (~in_right & exits_going(EAST));
    const bytes key = (inward | ((IOTA - row_in_square) ^ (uint8_t)k)) ^ splat(y);
    const bytes arrival = (inward ^ (NORTH << DIRECTION_SHIFT)) | row_in_square | splat(y);

    beams seam = alternate_beams(row.west, row.east, k),
          sides = alternate_beams(row.east, row.west, k);
    seam = point(seam, slots_of(seam.exit, key, s));
    close_and_log(&seam, s, l);
    seam.exit ^= arrival;
    return (oblongs){cross(row.south, slots_of(row.south.exit, key, s), &seam, s),
                     cross(row.north, slots_of(row.north.exit, key, s), &seam, s),
                     cross(sides, slots_of(sides.exit, key, s), &seam, s)};
}

/* The square of 16 at (`top`, `left`) in the tiles. Its exits count from its own corner. */
static void reduce_quarter(const gm_tile_bricks *tiles, size_t top, size_t left, gm_square *out,
                           gm_cycle_log *log) {
    const char *table = (const char *)gm_bricks();
    logger l = log_resume(log);
    oblongs wide[2];
    GM_UNROLLED for (int half = 0; half < 2; half++) {
        oblongs rows[2];
        GM_UNROLLED for (int i = 0; i < 2; i++) {
            const int y = 8 * half + 4 * i;
            oblongs upper = load_bricks(table, &tiles->at[(top + y) / 2][left / 4], y, &l);
            oblongs lower = load_bricks(table, &tiles->at[(top + y) / 2 + 1][left / 4], y + 2, &l);
            rows[i] = pair_off(stack(upper, lower, 2, &l), 4, y, &l);
        }
        wide[half] = pair_off(stack(rows[0], rows[1], 4, &l), 8, 8 * half, &l);
    }
    const squares whole = stack(wide[0], wide[1], 8, &l);
    out->going[SOUTH][0] = whole.south;
    out->going[EAST][0] = whole.east;
    out->going[WEST][0] = whole.west;
    out->going[NORTH][0] = whole.north;
    log_pause(l);
}

/* ---- Merges of whole vectors ---- */

/* Moves a rectangle 16 cells on in a direction, which renames the exits on its flanks. */
GM_INLINE beams moved(beams in, int forward) {
    /* Exactly one of a direction's two bits is set if it is east or west. */
    bytes sideways = (bytes)_mm256_srli_epi16((__m256i)(in.exit ^ (in.exit + in.exit)), 2);
    in.exit |= (forward == SOUTH ? sideways : ~sideways) & HALF;
    return in;
}

/* Merges `second` into `first`, which it follows going `forward`. Both are 16 long that way. */
GM_INLINE void append(gm_square *first, const gm_square *second, int forward, int halves,
                      logger *l) {
    const shape s = {.slots = HALF * halves, .halves = halves, .wide = true};
    const int backward = NORTH - forward;
    beams ahead[2], back[2];
    GM_UNROLLED for (int h = 0; h < halves; h++) {
        ahead[h] = moved(second->going[forward][h], forward);
        back[h] = first->going[backward][h];
    }
    close_both_ways(ahead, back, forward, s, l);
    GM_UNROLLED for (int h = 0; h < halves; h++) {
        first->going[forward][h] = cross_going(first->going[forward][h], forward, ahead, s);
        first->going[backward][h] =
            cross_going(moved(second->going[backward][h], forward), backward, back, s);
    }
    GM_UNROLLED for (int d = 0; d < DIRECTIONS; d++) {
        if (d == forward || d == backward) continue;
        first->going[d][0] = cross_going(first->going[d][0], forward, ahead, s);
        first->going[d][1] = cross_going(moved(second->going[d][0], forward), backward, back, s);
    }
}

void gm_reduce_16(const gm_tile_bricks bricks[LANES], gm_square *square, gm_cycle_log *log) {
    reduce_quarter(bricks, 0, 0, square, log);
}

void gm_reduce_32(const gm_tile_bricks bricks[LANES], gm_square *square, gm_cycle_log *log) {
    gm_square upper_right, lower, lower_right;
    reduce_quarter(bricks, 0, 0, square, log);
    reduce_quarter(bricks, 0, HALF, &upper_right, log);
    reduce_quarter(bricks, HALF, 0, &lower, log);
    reduce_quarter(bricks, HALF, HALF, &lower_right, log);
    logger l = log_resume(log);
    append(square, &upper_right, EAST, 1, &l);
    append(&lower, &lower_right, EAST, 1, &l);
    append(square, &lower, SOUTH, 2, &l);
    log_pause(l);
}
