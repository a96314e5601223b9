/* Setting rows from different runs against each other. */
#ifndef SAVED_H
#define SAVED_H

#include "measure/results.h"

/* Keeps only the rows to compare: those of `kernel`, or if that is NULL those of the file's
 * solutions, or else of `auto`, or else of its other kernels. Sweeps of the suite are left out. */
void saved_choose(results *file, const char *kernel);
/* Whether a row is of the input's instances, or of a workload that differs in its flags at most. */
bool saved_is_like(const result_row *row, const input *in);
/* Gives the workload that a row is of, unless it is of a file. */
bool saved_workload(const result_row *row, gm_workload *workload);
/* The row of `others` to compare with `row`, or NULL. `file` holds `row`. */
const result_row *saved_match(const results *file, const result_row *row, const results *others);
/* For a failed row that has none: a row without times, to stand for the other side. */
result_row saved_absent_match(const results *file, const result_row *row, const results *others);

/* Revises the change of `row`, whose run was `next`, for what its interval cannot see: that the two
 * runs were of other instances, machines or ways of timing, or met other programs. */
void saved_qualify_change(result_row *row, const results *base, const results *next);

#endif
