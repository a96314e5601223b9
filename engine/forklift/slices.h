/* Letters as bit planes, from which one AND gives the cells of any letter. AVX2 only. */
#ifndef GM_SLICES_H
#define GM_SLICES_H

#include "base/base.h"
#include <immintrin.h>

enum { CODE_BITS = 5 }; /* a letter's code is its low five bits: 1 for A to 26 for Z */

/* One bit of each of 32 letters. */
GM_INLINE uint32_t gm_slice(__m256i letters, int bit) {
    return (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(letters, 7 - bit));
}

/* The cells whose code is c are low[c % 8] & high[c / 8]. */
typedef struct gm_decoder {
    __m256i low[8], high[4];
} gm_decoder;

/* Only the cells in `real` have a code. */
GM_INLINE void gm_decode(gm_decoder *out, const __m256i planes[CODE_BITS], __m256i real) {
    __m256i is[CODE_BITS][2];
    GM_UNROLLED for (int bit = 0; bit < CODE_BITS; bit++) {
        is[bit][0] = ~planes[bit];
        is[bit][1] = planes[bit];
    }
    GM_UNROLLED for (int c = 0; c < 8; c++) out->low[c] =
        is[0][c & 1] & is[1][c >> 1 & 1] & is[2][c >> 2];
    GM_UNROLLED for (int c = 0; c < 4; c++) out->high[c] = real & is[3][c & 1] & is[4][c >> 1];
}

GM_INLINE __m256i gm_cells_of(const gm_decoder *decoder, unsigned letter) {
    return decoder->low[(letter + 1) % 8] & decoder->high[(letter + 1) / 8];
}

GM_INLINE bool gm_any(__m256i cells) {
    return !_mm256_testz_si256(cells, cells);
}

GM_INLINE size_t gm_count_bits(__m256i cells) {
    size_t count = 0;
    GM_UNROLLED for (int i = 0; i < 4; i++) count += (size_t)_mm_popcnt_u64((uint64_t)cells[i]);
    return count;
}

#endif
