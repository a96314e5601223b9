/* Passes over many requests or cells that only ask which bytes are in a set. */
#include "base/vector.h"
#include "forklift/plan.h"

/* The bytes of `v` whose low six bits number a bit of `set`: three choose its byte, and three its
 * place in that. */
GM_INLINE mask members(bytes v, uint64_t set) {
    const bytes places = (bytes)((qwords){0} + 0x8040201008040201);
    const bytes place = shuffle(places, v);
    return equal(shuffle((bytes)((qwords){0} + set), (bytes)((words)v >> 3) & 7) & place, place);
}

size_t GM_VARIANT(gm_skip_requests)(const uint8_t *requests, size_t from, size_t to, uint64_t set) {
    for (; from + WIDTH <= to; from += WIDTH) {
        const bits others = bits_of(members(load(requests + from), ~set));
        if (others) return from + lowest_bit(others);
    }
    while (from < to && set >> requests[from] & 1) from++;
    return from;
}

/* Cranes are few, so it goes from one to the next, 64 requests at a time. */
uint32_t GM_VARIANT(gm_cranes_in)(const uint8_t *requests, size_t count) {
    uint64_t set = 0;
    if (count < WIDTH) {
        for (size_t r = 0; r < count; r++) set |= UINT64_C(1) << requests[r];
        return (uint32_t)(set >> GM_CRANE);
    }
    for (size_t done = 0; done < count; done += 64) {
        uint64_t cranes = 0;
        const size_t first = gm_min(done, count - WIDTH);
        EACH (i, 64 / WIDTH) { /* the last vectors may overlap */
            const size_t at = gm_min(first + i * WIDTH, count - WIDTH);
            cranes |= (uint64_t)top_bits((bytes)((words)load(requests + at) << 2)) << (at - first);
        }
        for (; cranes; cranes &= cranes - 1)
            set |= UINT64_C(1) << requests[first + lowest_bit(cranes)];
    }
    return (uint32_t)(set >> GM_CRANE);
}

size_t GM_VARIANT(gm_count_letters)(const char *cells, size_t count, uint32_t letters) {
    const uint64_t codes = (uint64_t)letters << 1;
    size_t found = 0, done = 0;
    while (done + WIDTH <= count) {
        const size_t last = gm_min(done + (UINT8_MAX - 1) * WIDTH, count - WIDTH);
        bytes counters = {0};
#pragma GCC unroll 2
        for (; done <= last; done += WIDTH)
            counters = count_where(counters, members(load(cells + done), codes));
        const qwords sums = sums_of(counters);
        EACH (i, WIDTH / 8) found += sums[i];
    }
    for (; done < count; done++) found += letters >> (cells[done] - 'A') & 1;
    return found;
}
