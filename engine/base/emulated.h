/* AVX-512 by SIMDe, to test its variants on a CPU without it. This adds what SIMDe 0.7.4 lacks. */
#ifndef GM_EMULATED_H
#define GM_EMULATED_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_INLINE /* or compiling takes minutes */
#include <simde/x86/avx512.h>

#undef _mm512_madd_epi16 /* its alias has four parameters */
#define _mm512_madd_epi16 simde_mm512_madd_epi16

#undef _mm512_cmpneq_epi8_mask
#define _mm512_cmpneq_epi8_mask(a, b) (~simde_mm512_cmpeq_epi8_mask(a, b))

#undef _mm512_alignr_epi32
#define _mm512_alignr_epi32(high, low, n)                                                          \
    simde_mm512_permutex2var_epi32(low, (native)((dwords)IOTA / 4 % 64 + (n)), high)

#undef _mm512_mask_compress_epi8
#define _mm512_mask_compress_epi8 emulated_compress
static inline simde__m512i emulated_compress(simde__m512i rest, uint64_t where,
                                             simde__m512i values) {
    uint8_t from[64], to[64];
    simde_mm512_storeu_si512(from, values);
    simde_mm512_storeu_si512(to, rest);
    for (int i = 0; where; where &= where - 1) to[i++] = from[__builtin_ctzll(where)];
    return simde_mm512_loadu_si512(to);
}

#undef _mm512_mask_compress_epi16
#define _mm512_mask_compress_epi16 emulated_compress_words
static inline simde__m512i emulated_compress_words(simde__m512i rest, uint32_t where,
                                                   simde__m512i values) {
    uint64_t both_bytes = 0;
    for (int i = 0; i < 32; i++)
        if (where >> i & 1) both_bytes |= UINT64_C(3) << 2 * i;
    return emulated_compress(rest, both_bytes, values);
}

#undef _mm512_mask_shuffle_epi32
#define _mm512_mask_shuffle_epi32 emulated_shuffle
static inline simde__m512i emulated_shuffle(simde__m512i rest, unsigned where, simde__m512i values,
                                            int order) {
    uint32_t from[16], to[16];
    simde_mm512_storeu_si512(from, values);
    for (int i = 0; i < 16; i++) to[i] = from[i / 4 * 4 + (order >> i % 4 * 2 & 3)];
    return simde_mm512_mask_blend_epi32(where, rest, simde_mm512_loadu_si512(to));
}

#undef _mm512_mulhi_epu16
#define _mm512_mulhi_epu16 emulated_multiply
static inline simde__m512i emulated_multiply(simde__m512i a, simde__m512i b) {
    uint16_t left[32], right[32];
    simde_mm512_storeu_si512(left, a);
    simde_mm512_storeu_si512(right, b);
    for (int i = 0; i < 32; i++) left[i] = (uint16_t)((uint32_t)left[i] * right[i] >> 16);
    return simde_mm512_loadu_si512(left);
}

#endif
