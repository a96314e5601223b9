/*
 * The algebra of the tiles kernel: beams as bytes, and byte shuffles that extend them. AVX2 only.
 *
 * A rectangle of cells is known by its ports. For each beam that enters it we keep the exit by
 * which it leaves, and its weight: the cells that it entered going north or west. A cycle goes as
 * far north and west as south and east, so its length is twice its weight.
 *
 * Rectangles merge across a seam. A beam whose exit lies on the seam continues as the beam that
 * enters there, and a shuffle does that for 16 beams at once. The two 128-bit lanes never meet:
 * each works on a tile of its own.
 */
#ifndef GM_PORTS_H
#define GM_PORTS_H

#include "light/tiles/bricks.h"
#include <immintrin.h>

typedef uint8_t bytes __attribute__((vector_size(32)));

#define IOTA16 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define IOTA ((bytes){IOTA16, IOTA16})

/* table[index & 15] within each lane, or 0 where the index has its top bit set. */
GM_INLINE bytes shuffle(bytes table, bytes index) {
    return (bytes)_mm256_shuffle_epi8((__m256i)table, (__m256i)index);
}

/* `set` where the top bit of `test` is set, otherwise `clear`. */
GM_INLINE bytes by_top_bit(bytes test, bytes clear, bytes set) {
    return (bytes)_mm256_blendv_epi8((__m256i)clear, (__m256i)set, (__m256i)test);
}

GM_INLINE bytes add_saturated(bytes a, bytes b) {
    return (bytes)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}

GM_INLINE bytes splat(int value) {
    return (bytes)_mm256_set1_epi8((char)value);
}

/* An exit is FINAL, a direction, and the tile's column (going north or south) or row, of five bits.
 * While a seam is being closed a beam may instead point to another slot of it, without FINAL. */
enum { FINAL = 0x80, POSITION = 31 };

GM_INLINE bytes exits_going(int direction) {
    return splat(FINAL | direction << DIRECTION_SHIFT);
}

/* Sixteen beams a lane. The weight is low + 256 * high. */
typedef struct beams {
    bytes exit, low, high;
} beams;

/* What a merge is compiled for. */
typedef struct shape {
    int slots;  /* the most seam crossings that one beam can make */
    int halves; /* vectors a seam: 2 if it is 32 long */
    bool wide;  /* weights may pass 255; otherwise `high` is neither read nor written */
} shape;

GM_INLINE beams add_weight(beams to, bytes low, bytes high, shape s) {
    bytes sum = to.low + low, no_carry = (bytes)(add_saturated(to.low, low) == sum);
    return (beams){to.exit, sum, s.wide ? to.high + high + no_carry + 1 : to.high};
}

/* A slot number for each exit that equals `key` apart from its position; FINAL is set in others. */
GM_INLINE bytes slots_of(bytes exit, bytes key, shape s) {
    return add_saturated(exit ^ key, splat(FINAL - 16 * s.halves));
}

/* The same for a whole side. The lowest and highest exits need only one addition. */
GM_INLINE bytes slots_going(bytes exit, int direction, shape s) {
    if (direction == SOUTH) return exit - (uint8_t)(16 * s.halves);
    if (direction == NORTH) return exit + 32;
    return slots_of(exit, exits_going(direction), s);
}

GM_INLINE bytes pick(bytes first, bytes second, bytes slot, shape s) {
    if (s.halves == 1) return shuffle(first, slot);
    bytes in_second = (bytes)_mm256_slli_epi16((__m256i)slot, 3);
    return by_top_bit(in_second, shuffle(first, slot), shuffle(second, slot));
}

/* The seam's beam at each slot, or zeros where there is no slot. */
GM_INLINE beams look_up(const beams *seam, bytes slot, shape s) {
    const beams *last = &seam[s.halves - 1];
    return (beams){pick(seam->exit, last->exit, slot, s), pick(seam->low, last->low, slot, s),
                   pick(seam->high, last->high, slot, s)};
}

/* Continues the beams that have reached a seam. A seam holds, in place of each exit, its XOR with
 * the exit that leads to that slot, so the beams that do not reach it need no blend. */
GM_INLINE beams cross(beams in, bytes slot, const beams *seam, shape s) {
    beams next = look_up(seam, slot, s);
    in.exit ^= next.exit;
    return add_weight(in, next.low, next.high, s);
}

GM_INLINE beams cross_going(beams in, int direction, const beams *seam, shape s) {
    return cross(in, slots_going(in.exit, direction, s), seam, s);
}

/* The beams that enter at half `half` of a side, in the form that cross() needs. */
GM_INLINE beams as_seam(beams in, int direction, int half) {
    in.exit ^= exits_going(direction) | IOTA | splat(16 * half);
    return in;
}

/* Points the beams that have a slot at it. */
GM_INLINE beams point(beams in, bytes slot) {
    in.exit = by_top_bit(slot, slot, in.exit);
    return in;
}

/*
 * Gives every beam of a seam its final exit, by pointer doubling. Beams that never get one lie on
 * cycles; `cycles` receives each cycle's weight at its highest slot, and zeros elsewhere.
 */
GM_INLINE void close_seam(beams *seam, beams *cycles, shape s) {
    const int last = s.halves - 1;
    bytes hop[2], highest[2];
    GM_UNROLLED for (int h = 0; h <= last; h++) hop[h] = highest[h] = seam[h].exit;
    /* On a cycle this finds the highest slot. Elsewhere it finds an exit, which is higher. */
    GM_UNROLLED for (int reach = 1; reach < s.slots; reach *= 2) {
        const bytes hops[] = {hop[0], hop[last]}, seen[] = {highest[0], highest[last]};
        GM_UNROLLED for (int h = 0; h <= last; h++) {
            bytes ahead = pick(seen[0], seen[1], hops[h], s);
            highest[h] = (bytes)_mm256_max_epu8((__m256i)seen[h], (__m256i)ahead);
            hop[h] = pick(hops[0], hops[1], hops[h], s);
        }
    }
    /* Cut each cycle just before its highest slot, so that the sum from there goes round once. */
    GM_UNROLLED for (int h = 0; h <= last; h++) seam[h].exit |=
        (bytes)(seam[h].exit == highest[h]) & FINAL;
    GM_UNROLLED for (int reach = 1; reach < s.slots; reach *= 2) {
        const beams before[] = {seam[0], seam[last]};
        GM_UNROLLED for (int h = 0; h <= last; h++) {
            beams next = look_up(before, before[h].exit, s);
            seam[h] = add_weight(before[h], next.low, next.high, s);
            seam[h].exit = by_top_bit(before[h].exit, next.exit, before[h].exit);
        }
    }
    GM_UNROLLED for (int h = 0; h <= last; h++) {
        bytes own_slot = IOTA + (uint8_t)(FINAL - 16 * (s.halves - h));
        bytes leads = (bytes)(highest[h] == own_slot);
        cycles[h] = (beams){leads, seam[h].low & leads, s.wide ? seam[h].high & leads : splat(0)};
    }
}

#endif
