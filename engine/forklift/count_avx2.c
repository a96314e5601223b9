#include "forklift/plan.h"
#include <immintrin.h>

size_t gm_count_letters_avx2(const char *cells, size_t count, uint32_t letters) {
    /* A letter's low five bits number a bit of the set: two choose its byte, and three its place.
     */
    const __m256i set = _mm256_set1_epi32((int)(letters << 1));
    const __m256i places = _mm256_set1_epi64x((long long)0x8040201008040201);
    size_t found = 0;
    for (size_t i = 0; i < count; i += sizeof(__m256i)) {
        __m256i letter = _mm256_loadu_si256((const __m256i *)(cells + i));
        __m256i byte = _mm256_shuffle_epi8(set, _mm256_srli_epi16(letter, 3) & _mm256_set1_epi8(3));
        __m256i place = _mm256_shuffle_epi8(places, letter);
        found += (size_t)_mm_popcnt_u32(
            (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(byte & place, place)));
    }
    return found;
}
