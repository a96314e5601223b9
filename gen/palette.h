/* Independent random symbols, in bulk: what cells and requests are made of. */
#ifndef GM_PALETTE_H
#define GM_PALETTE_H

#include "random.h"
#include <stdbool.h>
#include <stddef.h>

/* Either `letters` equally likely symbols from `first` on or, if that is 0, a mix of S, L and R. */
typedef struct gm_palette {
    uint8_t letters, first;
    uint32_t straight, not_right; /* the chances of S, and of S or L, in 2^31ths */
    bool wide;                    /* use AVX2, which changes no symbol */
} gm_palette;

gm_palette gm_palette_of_letters(unsigned letters, char first);
gm_palette gm_palette_of_mix(const uint32_t weights[3]);
/* Writes `count` symbols, from number `first` on, of the endless sequence that `random` decides. */
void gm_palette_fill(gm_palette palette, gm_random random, uint64_t first, size_t count, char *out);

#endif
