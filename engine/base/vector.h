/*
 * The vector layer, for files named *.simd.c (see cpu.h). The build defines one of:
 *
 *   ISA_PORTABLE   ISA_SSE   ISA_NEON   ISA_AVX2   ISA_AVX512   ISA_VBMI
 *   16 bytes       16        16         32         64           64, and ISA_AVX512 too
 *
 * The types are the compiler's own vectors, so C's operators work on them, and a cast from one to
 * another keeps the bits. Here are the operations that C has no operator for. Their portable form
 * is plain C, and says what each one means.
 */
#ifndef GM_VECTOR_H
#define GM_VECTOR_H

#include "base/base.h"
#include <string.h>

#ifdef ISA_VBMI
#define ISA_AVX512
#endif

#if defined ISA_AVX512 && defined GM_SIMDE
#include "base/emulated.h"
#elif defined ISA_NEON
#include <arm_neon.h>
#elif !defined ISA_PORTABLE
#include <immintrin.h>
#endif

/* X86(name) is that intrinsic at this width, and `native` its type. `bits` has one a byte. */
#if defined ISA_AVX512
#define WIDTH 64
#define X86(name) _mm512_##name
typedef __m512i native;
typedef uint64_t bits;
#elif defined ISA_AVX2
#define WIDTH 32
#define X86(name) _mm256_##name
typedef __m256i native;
typedef uint32_t bits;
#else
#define WIDTH 16
typedef uint16_t bits;
#endif
#ifdef ISA_SSE
#define X86(name) _mm_##name
typedef __m128i native;
#endif

enum { LANE = 16 }; /* the bytes that a fast shuffle reaches */

typedef uint8_t bytes __attribute__((vector_size(WIDTH)));
typedef int8_t signed_bytes __attribute__((vector_size(WIDTH)));
typedef uint16_t words __attribute__((vector_size(WIDTH)));
typedef int16_t signed_words __attribute__((vector_size(WIDTH)));
typedef uint32_t dwords __attribute__((vector_size(WIDTH)));
typedef uint64_t qwords __attribute__((vector_size(WIDTH)));

/* EACH is a loop whose count is known once its function is inlined, and which is then unrolled, so
 * that arrays of vectors become registers. Builds that only check answers keep the loop: they would
 * take minutes to compile. So its counter cannot be an intrinsic's immediate operand. The portable
 * build keeps it too, unless a file defines UNROLL_PORTABLE first. */
#if defined GM_SANITIZED || defined GM_SIMDE || (defined ISA_PORTABLE && !defined UNROLL_PORTABLE)
#define UNROLLED
#elif defined __clang__
/* Given a count, Clang would unroll by it before inlining has made the bound known. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif
#define ROLLED _Pragma("GCC unroll 1")
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares n */
#define EACH(n, count) UNROLLED for (int n = 0; (n) < (count); (n)++)
/* The same for a count that is a parameter, of at most `most`. Clang would peel that loop before
 * inlining, if its body treats an end specially, and then never unroll the rest. */
#define EACH_UP_TO(n, count, most)                                                                 \
    EACH (n, most)                                                                                 \
        if ((n) < (count))

/* IOTA is the bytes 0, 1, 2 and so on. */
#define FOUR(i) (i), (i) + 1, (i) + 2, (i) + 3
#define SIXTEEN(i) FOUR(i), FOUR((i) + 4), FOUR((i) + 8), FOUR((i) + 12)
#if WIDTH == 16
#define IOTA ((bytes){SIXTEEN(0)})
#elif WIDTH == 32
#define IOTA ((bytes){SIXTEEN(0), SIXTEEN(16)})
#else
#define IOTA ((bytes){SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)})
#endif

GM_INLINE bytes splat(int value) {
    return (bytes){0} + (uint8_t)value;
}

/* Neither needs alignment. */
GM_INLINE bytes load(const void *from) {
    bytes value;
    memcpy(&value, from, WIDTH);
    return value;
}

GM_INLINE void store(void *to, bytes value) {
    memcpy(to, &value, WIDTH);
}

/* ---- Byte by byte ---- */

/* The body of a function of the bytes `a` and `b`, for each kind of machine. */
#if defined X86
#define BYTEWISE(x86, neon, plain) return (bytes)X86(x86)((native)a, (native)b)
#elif defined ISA_NEON
#define BYTEWISE(x86, neon, plain) return (bytes)(neon)
#else
#define BYTEWISE(x86, neon, plain)                                                                 \
    uint8_t each[WIDTH];                                                                           \
    for (int i = 0; i < WIDTH; i++) each[i] = (uint8_t)(plain);                                    \
    bytes result;                                                                                  \
    memcpy(&result, each, sizeof result);                                                          \
    return result
#endif

GM_INLINE bytes add_saturated(bytes a, bytes b) {
    BYTEWISE(adds_epu8, vqaddq_u8(a, b), a[i] + b[i] > 255 ? 255 : a[i] + b[i]);
}

GM_INLINE bytes lowest(bytes a, bytes b) {
    BYTEWISE(min_epu8, vminq_u8(a, b), a[i] < b[i] ? a[i] : b[i]);
}

/* a[b % 16] within each lane, or 0 where b has its top bit set. */
GM_INLINE bytes shuffle(bytes a, bytes b) {
    BYTEWISE(shuffle_epi8, vqtbl1q_u8(a, b & 0x8F),
             b[i] & 128 ? 0 : a[i / LANE * LANE + b[i] % LANE]);
}

/* The sum of each eight bytes. */
GM_INLINE qwords sums_of(bytes a) {
#if defined X86
    return (qwords)X86(sad_epu8)((native)a, (native)splat(0));
#elif defined ISA_NEON
    return (qwords)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(a)));
#else
    qwords sums = {0};
    for (int i = 0; i < WIDTH; i++) sums[i / 8] += a[i];
    return sums;
#endif
}

/* ---- Word by word ---- */

/* a * factor / 65536, rounded down. */
GM_INLINE words multiply_high(words a, uint16_t factor) {
#if defined X86
    return (words)X86(mulhi_epu16)((native)a, (native)((words){0} + factor));
#elif defined ISA_NEON
    return vuzp2q_u16((words)vmull_n_u16(vget_low_u16(a), factor),
                      (words)vmull_high_n_u16(a, factor));
#else
    for (int i = 0; i < WIDTH / 2; i++) a[i] = (uint16_t)((uint32_t)a[i] * factor >> 16);
    return a;
#endif
}

/* In each lane, the words of `a` and then those of `b`, as the nearest signed bytes. */
GM_INLINE bytes as_bytes(signed_words a, signed_words b) {
#if defined X86
    return (bytes)X86(packs_epi16)((native)a, (native)b);
#elif defined ISA_NEON
    return (bytes)vqmovn_high_s16(vqmovn_s16(a), b);
#else
    bytes result = {0};
    for (int i = 0; i < WIDTH; i++) {
        const int word = (i < WIDTH / 2 ? a : b)[i % (WIDTH / 2)];
        result[i] = (uint8_t)(word < -128 ? -128 : word > 127 ? 127 : word);
    }
    return result;
#endif
}

/* ---- Masks: a truth for each byte. They combine with &, |, ^ and ~. ---- */

#ifdef ISA_AVX512
typedef uint64_t mask;

GM_INLINE mask equal(bytes a, bytes b) {
    return _mm512_cmpeq_epi8_mask((native)a, (native)b);
}

/* The bytes whose top bit is set. */
GM_INLINE bits top_bits(bytes a) {
    return _mm512_movepi8_mask((native)a);
}

GM_INLINE bits bits_of(mask where) {
    return where;
}

GM_INLINE bytes choose(mask where, bytes yes, bytes no) {
    return (bytes)_mm512_mask_blend_epi8(where, (native)no, (native)yes);
}

GM_INLINE bytes count_where(bytes counters, mask where) {
    return (bytes)_mm512_mask_add_epi8((native)counters, where, (native)counters, (native)splat(1));
}
#else
typedef bytes mask;

GM_INLINE mask equal(bytes a, bytes b) {
    return (bytes)(a == b);
}

GM_INLINE bits top_bits(bytes a) {
#if defined X86
    return (bits)X86(movemask_epi8)((native)a);
#elif defined ISA_NEON
    const uint8x16_t weighted = a >> 7 << (IOTA & 7);
    return (bits)(vaddv_u8(vget_low_u8(weighted)) | vaddv_u8(vget_high_u8(weighted)) << 8);
#else
    /* The product gathers the top bit of each byte in the top byte. */
    const qwords gathered = ((qwords)a & 0x8080808080808080) * 0x0002040810204081 >> 56;
    return (bits)(gathered[0] | gathered[1] << 8);
#endif
}

GM_INLINE bits bits_of(mask where) {
    return top_bits(where);
}

GM_INLINE bytes choose(mask where, bytes yes, bytes no) {
    return (where & yes) | (~where & no);
}

GM_INLINE bytes count_where(bytes counters, mask where) {
    return counters - where;
}
#endif

/* The place of the lowest set bit. If there is none, some number up to 64. */
GM_INLINE size_t lowest_bit(uint64_t set) {
#if WIDTH > 16
    return _tzcnt_u64(set);
#else
    return (size_t)__builtin_ctzll(set | UINT64_C(1) << 63);
#endif
}

#ifdef ISA_VBMI
/* The chosen bytes, moved to the front. What follows them means nothing. */
GM_INLINE bytes compress(mask where, bytes values) {
    return (bytes)_mm512_mask_compress_epi8((native)values, where, (native)values);
}
#endif

#endif
