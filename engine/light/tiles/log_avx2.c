/* From the sparse vectors of a cycle log to the tally. */
#include "light/tiles/square.h"

/* The sum of the bytes whose place in their 32-bit word is in the mask `places`. */
GM_INLINE uint64_t total(bytes counters, uint32_t places, uint32_t lanes) {
    __m256i sums =
        _mm256_sad_epu8((__m256i)counters & _mm256_set1_epi32((int)places), _mm256_setzero_si256());
    return (uint64_t)((lanes & FIRST_LANE ? sums[0] + sums[1] : 0) +
                      (lanes >> HALF ? sums[2] + sums[3] : 0));
}

void gm_log_tally(const gm_cycle_log *log, uint32_t lanes, unsigned scale, gm_tally *tally) {
    const uint64_t counted[] = {
        total(log->in_bricks, 0xFF, lanes) + total(log->fours, UINT32_MAX, lanes),
        total(log->in_bricks, 0xFF00, lanes), total(log->in_bricks, 0xFF0000, lanes)};
    for (size_t i = 0; i < GM_COUNT(counted); i++)
        gm_tally_add(tally, counted[i] ? 4 + 2 * i : 0, counted[i]);

    /* First list the bytes that hold a cycle, four at a time whether or not there are four: a loop
     * that stopped exactly would mispredict its end for every word. */
    uint16_t places[CYCLE_VECTORS * sizeof(bytes) + 4], *end = places;
    for (size_t i = 0; i < log->count; i += 2) {
        uint64_t present = log->present[i] & lanes;
        if (i + 1 < log->count) present |= (uint64_t)(log->present[i + 1] & lanes) << 32;
        uint16_t *next = end;
        end += _mm_popcnt_u64(present);
        do
            GM_UNROLLED for (int n = 0; n < 4; n++, present &= present - 1) *next++ =
                (uint16_t)(i * sizeof(bytes) + _tzcnt_u64(present));
        while (present);
    }
    const uint8_t *low = (const uint8_t *)log->low, *high = (const uint8_t *)log->high;
    if (lanes == UINT32_MAX)
        for (const uint16_t *at = places; at < end; at++)
            gm_tally_add_again(tally, scale * (low[*at] + (uint64_t)high[*at] * 256));
    else
        for (const uint16_t *at = places; at < end; at++)
            gm_tally_add(tally, scale * (low[*at] + (uint64_t)high[*at] * 256), 1);
}
