/* From five bit planes to the cells of any letter. For files named *.simd.c. */
#ifndef GM_LETTERS_H
#define GM_LETTERS_H

#include "base/lanes.h"

enum { CODE_BITS = 5 }; /* a letter's code is its low five bits: 1 for A to 26 for Z */

/* The cells whose code is c are low[c % 8] & high[c / 8]. */
typedef struct decoder {
    qwords low[8], high[4];
} decoder;

/* Bit plane j of the codes is planes[j * step]. */
GM_INLINE void decode(decoder *out, const qwords *planes, size_t step) {
    qwords is[CODE_BITS][2];
    EACH (j, CODE_BITS) {
        is[j][1] = planes[j * step];
        is[j][0] = ~is[j][1];
    }
    EACH (c, 8) out->low[c] = is[0][c & 1] & is[1][c >> 1 & 1] & is[2][c >> 2];
    EACH (c, 4) out->high[c] = is[3][c & 1] & is[4][c >> 1];
}

/* `letter` is 0 for A. */
GM_INLINE qwords cells_of(const decoder *codes, size_t letter) {
    return codes->low[(letter + 1) % 8] & codes->high[(letter + 1) / 8];
}

#endif
