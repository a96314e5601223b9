#include "io/cells.h"

size_t gm_count_cells_avx2(const gm_problem *problem, const char *bytes, size_t size) {
    return gm_count_cells_here(problem, bytes, size);
}
