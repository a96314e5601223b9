/* Checking cells at the speed of memory. */
#ifndef GM_CELLS_H
#define GM_CELLS_H

#include "internal.h"

/* How many of the bytes are cells of the problem. */
size_t gm_count_cells(const gm_problem *problem, const char *bytes, size_t size);

#endif
