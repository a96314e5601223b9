/* Checking cells at the speed of memory. */
#ifndef GM_CELLS_H
#define GM_CELLS_H

#include "internal.h"
#include <string.h>

/* How many of the bytes are cells of the problem. */
size_t gm_count_cells(const gm_problem *problem, const char *bytes, size_t size);
size_t gm_count_cells_avx2(const gm_problem *problem, const char *bytes, size_t size);

/* ---- The body of both, in the widest vectors of the file that includes it ---- */

#ifdef __AVX2__
typedef int8_t gm_cell_vector __attribute__((vector_size(32)));
#else
typedef int8_t gm_cell_vector __attribute__((vector_size(16)));
#endif

/* For one byte or a vector of them. R and S differ in their last bit. */
#define GM_IS_CELL(c, light)                                                                       \
    ((light) ? ((c) == 'L') | (((c) | 1) == 'S') : ((c) > '@') & ((c) < '['))

GM_INLINE size_t gm_count_in_vectors(const char *bytes, size_t size, bool light) {
    size_t total = 0, done = 0;
    while (size - done >= sizeof(gm_cell_vector)) {
        gm_cell_vector counts = {0}, cells;
        size_t end = done + gm_min((size - done) / sizeof cells, INT8_MAX) * sizeof cells;
#pragma GCC unroll 4
        for (; done < end; done += sizeof cells) {
            memcpy(&cells, bytes + done, sizeof cells);
            counts -= GM_IS_CELL(cells, light); /* true is -1 */
        }
        int8_t lanes[sizeof counts];
        memcpy(lanes, &counts, sizeof lanes);
        uint16_t sum = 0;
        for (size_t i = 0; i < sizeof lanes; i++) sum += lanes[i];
        total += sum;
    }
    for (; done < size; done++) total += GM_IS_CELL(bytes[done], light);
    return total;
}

GM_INLINE size_t gm_count_cells_here(const gm_problem *problem, const char *bytes, size_t size) {
    return problem == &gm_light ? gm_count_in_vectors(bytes, size, true)
                                : gm_count_in_vectors(bytes, size, false);
}

#endif
