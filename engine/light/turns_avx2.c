/* Finding the cells that turn, for the sweep. */
#include "light/light.h"
#include <immintrin.h>

/* A bit for each of 32 cells that is an S: the only odd one of L, R and S. */
GM_INLINE uint64_t straight(const char *cells) {
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_slli_epi16(_mm256_loadu_si256((const __m256i *)cells), 7));
}

size_t gm_list_turns_avx2(const char *cells, size_t count, uint16_t *turns) {
    uint16_t *end = turns;
    for (size_t x = 0; x < count; x += 64) {
        __builtin_prefetch((const void *)((uintptr_t)cells + x + GM_LISTED_CELLS));
        uint64_t bits = ~(straight(cells + x) | straight(cells + x + 32) << 32);
        uint16_t *next = end;
        end += _mm_popcnt_u64(bits);
        /* Going on past the last bit is cheaper than mispredicting where it is. */
        while (bits)
            GM_UNROLLED for (int n = 0; n < 7; n++, bits &= bits - 1) *next++ =
                (uint16_t)(x + _tzcnt_u64(bits));
    }
    return (size_t)(end - turns);
}
