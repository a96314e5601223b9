/* More of the vector layer: what bit boards need. Words move between lanes, and squares transpose.
 */
#ifndef GM_LANES_H
#define GM_LANES_H

#include "base/vector.h"

enum { LANES = WIDTH / LANE, WORDS = WIDTH / 2, DWORDS = WIDTH / 4, QWORDS = WIDTH / 8 };

/* Whether any bit is set in both. */
GM_INLINE bool any_common(qwords a, qwords b) {
#if WIDTH == 64
    return _mm512_test_epi64_mask((native)a, (native)b);
#elif WIDTH == 32
    return !_mm256_testz_si256((native)a, (native)b);
#elif defined X86
    return top_bits(equal((bytes)(a & b), splat(0))) != 0xFFFF;
#else
    return (a & b)[0] | (a & b)[1];
#endif
}

GM_INLINE bool any_bit(qwords v) {
    return any_common(v, v);
}

/* Whether every bit of `part` is set in `whole`. */
GM_INLINE bool covers(qwords whole, qwords part) {
#if WIDTH == 32
    return _mm256_testc_si256((native)whole, (native)part);
#else
    return !any_common(~whole, part);
#endif
}

GM_INLINE size_t count_bits(qwords v) {
    size_t count = 0;
    EACH (i, QWORDS) count += (size_t)__builtin_popcountll(v[i]);
    return count;
}

/* The same value. The compiler must compute it as written, and cannot regroup it with what follows:
 * it does not know which operands come late. */
GM_INLINE qwords computed(qwords v) {
#if defined X86 && !defined GM_SIMDE
    __asm__("" : "+v"(v));
#endif
    return v;
}

/* The same, and not later: to put it off past a loop, the compiler would spill its operands. */
GM_INLINE qwords computed_here(qwords v) {
#if defined X86 && !defined GM_SIMDE
    __asm__ volatile("" : "+v"(v));
#endif
    return v;
}

/* a | (b & c), in one step where the CPU can, even if b & c is needed too. */
GM_INLINE qwords or_both(qwords a, qwords b, qwords c) {
#if WIDTH == 64
    return (qwords)_mm512_ternarylogic_epi32((native)b, (native)c, (native)a, 0xEA);
#else
    return a | (b & c);
#endif
}

/* Lane i is the 16 bytes at from[i] + offset. */
GM_INLINE bytes load_lanes(const char *const from[LANES], size_t offset) {
#define PART(i) _mm_loadu_si128((const __m128i *)(from[i] + offset))
#if WIDTH == 64
    const native two = _mm512_inserti32x4(_mm512_castsi128_si512(PART(0)), PART(1), 1);
    return (bytes)_mm512_inserti32x4(_mm512_inserti32x4(two, PART(2), 2), PART(3), 3);
#elif WIDTH == 32
    return (bytes)_mm256_set_m128i(PART(1), PART(0));
#else
    return load(from[0] + offset);
#endif
#undef PART
}

/* Lane i goes to `to` + i * step bytes. */
GM_INLINE void store_lanes(void *to, size_t step, bytes v) {
    typedef uint64_t lane __attribute__((vector_size(LANE), aligned(1), may_alias));
    EACH (i, LANES)
        *(lane *)((char *)to + i * step) = (lane){((qwords)v)[2 * i], ((qwords)v)[2 * i + 1]};
}

/* ---- Moving words ---- */

/* Byte i of each lane gets byte i + step, or 0. */
GM_INLINE bytes moved_in_lanes(bytes v, int step) {
    const bytes from = IOTA % LANE + (uint8_t)step;
    return shuffle(v, from | (bytes)(from >= LANE));
}

/* Word i gets word i + step, or 0. The step is a constant, plus or minus a power of two. */
GM_INLINE words moved_words(words v, int step) {
#if WIDTH == 64
    const words from = (words)IOTA / 2 % WORDS + (uint16_t)step;
    const native moved = _mm512_permutexvar_epi16((native)from, (native)v);
    return (words)moved & (words)(from < WORDS);
#elif WIDTH == 32
    const native all = (native)v;
    const native low = _mm256_permute2x128_si256(all, all, 0x08); /* in the high lane */
    const native high = _mm256_permute2x128_si256(all, all, 0x81);
    if (step == 1) return (words)_mm256_alignr_epi8(high, all, 2);
    if (step == 2) return (words)_mm256_alignr_epi8(high, all, 4);
    if (step == 4) return (words)_mm256_alignr_epi8(high, all, 8);
    if (step == -1) return (words)_mm256_alignr_epi8(all, low, 14);
    if (step == -2) return (words)_mm256_alignr_epi8(all, low, 12);
    if (step == -4) return (words)_mm256_alignr_epi8(all, low, 8);
    return (words)(step > 0 ? high : low);
#elif defined ISA_PORTABLE
    __uint128_t all;
    memcpy(&all, &v, WIDTH);
    all = step > 0 ? all >> 16 * step : all << -16 * step;
    memcpy(&v, &all, WIDTH);
    return v;
#else
    return (words)moved_in_lanes((bytes)v, 2 * step);
#endif
}

/* Word i gets word i - 1, and the first gets the last of `before`. */
GM_INLINE dwords from_previous(dwords v, dwords before) {
#if WIDTH == 64
    return (dwords)_mm512_alignr_epi32((native)v, (native)before, 15);
#elif WIDTH == 32 /* two quick steps beat one vpermd, which takes a Zen eight cycles */
    return (dwords)_mm256_alignr_epi8(
        (native)v, _mm256_permute2x128_si256((native)v, (native)before, 0x03), 12);
#elif defined X86
    return (dwords)_mm_alignr_epi8((native)v, (native)before, 12);
#elif defined ISA_NEON
    return vextq_u32(before, v, 3);
#else
    return (dwords){before[3], v[0], v[1], v[2]};
#endif
}

/* Word i gets word i + 1, and the last gets the first of `after`. */
GM_INLINE dwords from_next(dwords v, dwords after) {
#if WIDTH == 64
    return (dwords)_mm512_alignr_epi32((native)after, (native)v, 1);
#elif WIDTH == 32
    return (dwords)_mm256_alignr_epi8(_mm256_permute2x128_si256((native)v, (native)after, 0x21),
                                      (native)v, 4);
#elif defined X86
    return (dwords)_mm_alignr_epi8((native)after, (native)v, 4);
#elif defined ISA_NEON
    return vextq_u32(v, after, 1);
#else
    return (dwords){v[1], v[2], v[3], after[0]};
#endif
}

/* Word i gets word i - 1, and the first gets the last one shifted left by less than 64 bits. */
GM_INLINE qwords rotated_on(qwords v, uint64_t shift) {
#if WIDTH == 64
    const qwords order = {7, 0, 1, 2, 3, 4, 5, 6};
    return (qwords)_mm512_permutexvar_epi64((native)order, (native)v) << (qwords){shift};
#elif WIDTH == 32
    return (qwords)_mm256_permute4x64_epi64((native)v, 0x93) << (qwords){shift};
#elif defined X86
    return (qwords)_mm_alignr_epi8((native)v, (native)(v << shift), 8);
#else
    return (qwords){v[1] << shift, v[0]};
#endif
}

/* Word i gets word i + 1, and the last gets the first one shifted right. */
GM_INLINE qwords rotated_back(qwords v, uint64_t shift) {
#if WIDTH == 64
    const qwords order = {1, 2, 3, 4, 5, 6, 7, 0};
    return (qwords)_mm512_permutexvar_epi64((native)order, (native)v) >>
           (qwords){0, 0, 0, 0, 0, 0, 0, shift};
#elif WIDTH == 32
    return (qwords)_mm256_permute4x64_epi64((native)v, 0x39) >> (qwords){0, 0, 0, shift};
#elif defined X86
    return (qwords)_mm_alignr_epi8((native)(v >> shift), (native)v, 8);
#else
    return (qwords){v[1], v[0] >> shift};
#endif
}

/* ---- Transposing ---- */

/* In each lane, the first eight bytes of `a` and `b` in turn, or the last eight. */
GM_INLINE bytes zip_first(bytes a, bytes b) {
    BYTEWISE(unpacklo_epi8, vzip1q_u8(a, b), (i % 2 ? b : a)[i / 2]);
}

GM_INLINE bytes zip_last(bytes a, bytes b) {
    BYTEWISE(unpackhi_epi8, vzip2q_u8(a, b), (i % 2 ? b : a)[8 + i / 2]);
}

/* In each lane, byte j of v[i] becomes byte i of v[j]. */
GM_INLINE void transpose_bytes(bytes v[LANE]) {
    EACH (round, 4) {
        bytes zipped[LANE];
        EACH (i, LANE / 2) {
            zipped[2 * i] = zip_first(v[i], v[i + LANE / 2]);
            zipped[2 * i + 1] = zip_last(v[i], v[i + LANE / 2]);
        }
        EACH (i, LANE) v[i] = zipped[i];
    }
}

/* In each byte, bit j of v[i] becomes bit i of v[j]. */
GM_INLINE void transpose_bits(qwords v[8]) {
    EACH (round, 3) {
        const int distance = 4 >> round;
        const qwords low = (qwords)splat(0xFF / ((1 << distance) + 1));
        EACH (i, 8) {
            if (i & distance) continue;
            const qwords swapped = (v[i] >> distance ^ v[i + distance]) & low;
            v[i] ^= swapped << distance;
            v[i + distance] ^= swapped;
        }
    }
}

#endif
