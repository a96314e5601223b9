/* Independent random symbols, in bulk: what cells and requests are made of. */
#ifndef GM_PALETTE_H
#define GM_PALETTE_H

#include "random.h"
#include <stddef.h>

/* Either `letters` equally likely symbols from `first` on or, if that is 0, a mix of S, L and R. */
typedef struct gm_palette {
    uint32_t letters;
    char first;
    int32_t left_from, right_from; /* the 30-bit draws at which L and R begin */
} gm_palette;

gm_palette gm_palette_of_mix(const uint32_t weights[3]);

/* The symbol that 32 random bits stand for. */
static inline char gm_palette_pick(gm_palette palette, uint32_t bits) {
    if (palette.letters) return (char)(palette.first + (int)((bits >> 5) * palette.letters >> 27));
    int32_t draw = (int32_t)(bits >> 2);
    return (char)('S' + (draw >= palette.left_from ? 'L' - 'S' : 0) +
                  (draw >= palette.right_from ? 'R' - 'L' : 0));
}

/* Writes symbols `first` to `first + count - 1` of the endless sequence that `random` stands for.
 */
void gm_palette_fill(gm_palette palette, gm_random random, uint64_t first, size_t count, char *out);

#endif
