/* Finding the cells that turn, without vectors. */
#ifndef GM_TURNING_H
#define GM_TURNING_H

#include "base/base.h"
#include <string.h>

/* A bit for each of up to 64 cells that turns. Of L, R and S only S is odd. */
GM_INLINE uint64_t gm_turning(const char *cells, size_t count) {
    uint64_t turns = 0;
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        uint64_t eight;
        memcpy(&eight, cells + i, 8);
        /* The product gathers each byte's low bit in the top byte. */
        turns |= ((~eight & 0x0101010101010101) * 0x0102040810204080 >> 56) << i;
    }
    for (; i < count; i++) turns |= (uint64_t)(~cells[i] & 1) << i;
    return turns;
}

#endif
