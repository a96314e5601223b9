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

    /* A loop for each vector would mispredict its end each time. Instead a vector gives up one
     * cycle and rejoins the queue. An entry is the vector's offset, above its remaining bits. */
    uint64_t queue[CYCLE_VECTORS * sizeof(bytes) + 1];
    size_t queued = 0;
    for (size_t i = 0; i < log->count; i++) {
        uint32_t present = log->present[i] & lanes;
        queue[queued] = (uint64_t)(i * sizeof(bytes)) << 32 | present;
        queued += present != 0;
    }
    const uint8_t *low = (const uint8_t *)log->low, *high = (const uint8_t *)log->high;
    for (size_t done = 0; done < queued; done++) {
        uint64_t entry = queue[done], at = (entry >> 32) + _tzcnt_u64(entry);
        gm_tally_add(tally, scale * (low[at] + (uint64_t)high[at] * 256), 1);
        queue[queued] = entry &= entry - 1;
        queued += (uint32_t)entry != 0;
    }
}
