/* Results as tables. Each appends to `out`; check `out->failed`. */
#ifndef SHOW_H
#define SHOW_H

#include "measure/results.h"

/* The machine and the build. */
void show_origin(const results *all, table_style style, gm_buffer *out);
/* The workload whose rows start at `first`. */
void show_workload(const results *all, size_t first, table_style style, gm_buffer *out);
/* The fitted exponent of each solver that was timed at several sizes. */
void show_growth(const results *all, table_style style, gm_buffer *out);
/* Every row of a benchmark or a comparison, with a header. */
void show_csv(const results *all, gm_buffer *out);
void show_history(const results *all, table_style style, gm_buffer *out);
void show_comparison(const results *all, table_style style, gm_buffer *out);

/* Such as "1.50x (1.48-1.53)". An interval is shown only if the samples allow a 95% one. */
figure figure_of_ratio(estimate ratio);
/* Such as "version 1.0.0, GNU 12.2.0, -O3". */
void show_build(build_info build, gm_buffer *out);

#endif
