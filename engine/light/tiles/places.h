/*
 * Leaving out the zeros of sparse vectors and bit sets. A loop over the rest would mispredict its
 * end every time, so nothing here branches. Each function returns the new end of a list, and may
 * write up to SPARE entries past it.
 */
#ifndef GM_TILES_PLACES_H
#define GM_TILES_PLACES_H

#include "base/lanes.h"
#include "light/tiles/bricks.h"
#include "light/tiles/shuffles.h"

enum { SPARE = 64 };

/* A bit for each 32-bit word that is not 0. */
GM_INLINE uint64_t nonzero_dwords(bytes values) {
#if defined ISA_AVX512
    return _mm512_test_epi32_mask((native)values, (native)values);
#elif defined ISA_AVX2
    return 255 ^ (unsigned)_mm256_movemask_ps((__m256)((dwords)values == 0));
#elif defined ISA_SSE
    return 15 ^ (unsigned)_mm_movemask_ps((__m128)((dwords)values == 0));
#else
    return vaddvq_u32((dwords)((dwords)values != 0) & (dwords){1, 2, 4, 8});
#endif
}

/* Appends the words that are `present`, by its low WIDTH / 2 bits. */
GM_INLINE uint16_t *append_words(uint16_t *end, words values, size_t present,
                                 const gm_tables *tables) {
#ifdef ISA_VBMI
    (void)tables;
    store(end,
          (bytes)_mm512_mask_compress_epi16((native)values, (uint32_t)present, (native)values));
    end += __builtin_popcount((uint32_t)present);
#elif defined ISA_AVX512
    (void)tables;
    /* It can compress only 32-bit words. Their upper halves do not matter. */
    typedef uint16_t half_of_words __attribute__((vector_size(WIDTH / 2)));
    EACH (half, 2) {
        const __mmask16 some = (__mmask16)(present >> 16 * half);
        const words from = (words)((dwords)IOTA / 4 % 16 + 16 * half);
        const native wide = _mm512_permutexvar_epi16((native)from, (native)values);
        const half_of_words packed = __builtin_convertvector(
            (dwords)_mm512_mask_compress_epi32(wide, some, wide), half_of_words);
        memcpy(end, &packed, sizeof packed);
        end += __builtin_popcount(some);
    }
#else
    uint32_t orders[WIDTH / 4];
    EACH (i, LANES) orders[4 * i] = (present >> 8 * i & 255) * LANE;
    const bytes packed =
        shuffle((bytes)values, gather_lanes((const char *)tables->word_places, orders));
    EACH (i, LANES) {
        memcpy(end, (const char *)&packed + i * LANE, LANE);
        end += __builtin_popcountll(orders[4 * i]);
    }
#endif
    return end;
}

/* Appends the bytes that are `present`, of the vector at `from`. */
GM_INLINE uint8_t *append_bytes(uint8_t *end, const uint8_t *from, bits present,
                                const gm_tables *tables) {
#ifdef ISA_VBMI
    (void)tables;
    store(end, compress(present, load(from)));
    end += __builtin_popcountll(present);
#else
    EACH (i, WIDTH / 8) {
        const size_t some = present >> 8 * i & 255;
#ifdef ISA_NEON
        vst1_u8(end, vtbl1_u8(vld1_u8(from + 8 * i), vld1_u8(tables->byte_places[some])));
#else
        const __m128i eight = _mm_loadl_epi64((const __m128i *)(from + 8 * i));
        const __m128i order = _mm_loadl_epi64((const __m128i *)tables->byte_places[some]);
        _mm_storel_epi64((__m128i *)end, _mm_shuffle_epi8(eight, order));
#endif
        end += __builtin_popcountll(some);
    }
#endif
    return end;
}

/* Appends the bytes that are not 0, and as few of the others as one shuffle can manage. */
GM_INLINE uint8_t *append_roughly(uint8_t *end, bytes values, const gm_tables *tables) {
    (void)tables;
#if defined ISA_VBMI
    const mask present = ~equal(values, splat(0));
    store(end, compress(present, values));
    return end + __builtin_popcountll(present);
#elif defined ISA_AVX512
    const __mmask16 present = (__mmask16)nonzero_dwords(values);
    store(end, (bytes)_mm512_mask_compress_epi32((native)values, present, (native)values));
    return end + 4 * (size_t)__builtin_popcount(present);
#elif defined ISA_AVX2
    const size_t present = nonzero_dwords(values);
    const __m128i order = _mm_loadl_epi64((const __m128i *)tables->byte_places[present]);
    store(end, (bytes)_mm256_permutevar8x32_epi32((native)values, _mm256_cvtepu8_epi32(order)));
    return end + 4 * (size_t)__builtin_popcountll(present);
#else
    EACH (i, WIDTH / 8) {
        const uint64_t eight = ((qwords)values)[i];
        memcpy(end, &eight, sizeof eight);
        end += 8 * (eight != 0);
    }
    return end;
#endif
}

#endif
