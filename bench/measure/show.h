/* Results as tables. Each appends to `out`; check `out->failed`. */
#ifndef SHOW_H
#define SHOW_H

#include "measure/results.h"

/* The machine and the build. */
void show_origin(const results *all, table_style style, gm_buffer *out);
/* The workload whose rows start at `first`. */
void show_workload(const results *all, size_t first, table_style style, gm_buffer *out);
void show_comparison(const results *all, table_style style, gm_buffer *out);

#endif
