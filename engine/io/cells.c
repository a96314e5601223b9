#include "io/cells.h"

size_t gm_count_cells(const gm_problem *problem, const char *bytes, size_t size) {
#ifdef __x86_64__
    if (gm_cpu_features() & GM_CPU_AVX2) return gm_count_cells_avx2(problem, bytes, size);
#endif
    return gm_count_cells_here(problem, bytes, size);
}
