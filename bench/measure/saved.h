/* Choosing and matching the rows of result files, for a comparison. */
#ifndef SAVED_H
#define SAVED_H

#include "measure/results.h"

/* Keeps only the rows to compare: those of `kernel`, or if that is NULL those of the file's
 * solutions, or else of `auto`, or else of its other kernels. Sweeps of the suite are left out. */
void saved_choose(results *file, const char *kernel);

/* The row of `others` to compare with `row`, or NULL. `file` holds `row`. */
const bench_row *saved_match(const results *file, const bench_row *row, const results *others);

/* Whether two workloads differ in their flags at most. */
bool same_workload_name(const char *one, const char *other);

#endif
