#include "palette.h"
#include "base/base.h"

enum { BLOCK = 4096 };

gm_palette gm_palette_of_mix(const uint32_t weights[3]) {
    uint64_t straight = weights[0], left = weights[1], total = straight + left + weights[2];
    return (gm_palette){.left_from = (int32_t)((straight << 30) / total),
                        .right_from = (int32_t)(((straight + left) << 30) / total)};
}

GM_INLINE void expand(gm_palette palette, uint64_t word, uint32_t first, size_t count, char *out) {
    uint32_t counter = (uint32_t)word + first * 0x9E3779B9U, key = (uint32_t)(word >> 32);
    for (size_t i = 0; i < count; i++, counter += 0x9E3779B9U) {
        uint32_t bits = (counter ^ counter >> 16) * 0x7FEB352DU;
        out[i] = gm_palette_pick(palette, (bits ^ bits >> 15 ^ key) * 0x846CA68BU);
    }
}

void gm_palette_fill(gm_palette palette, gm_random random, uint64_t first, size_t count,
                     char *out) {
    while (count) {
        size_t run = gm_min(count, BLOCK - first % BLOCK);
        expand(palette, gm_random_at(random, first / BLOCK), first % BLOCK, run, out);
        first += run, out += run, count -= run;
    }
}
