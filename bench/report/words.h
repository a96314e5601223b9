/* The names and phrases that all views of results share. Each lasts as long as the program. */
#ifndef REPORT_WORDS_H
#define REPORT_WORDS_H

#include "output/document.h"
#include "output/names.h"
#include "report/rows.h"

/* ---- Rows ---- */

const char *name_of_input(const result_row *row);
/* The name, and the row's threads if it has several. */
const char *with_threads(const char *name, const result_row *row);
/* The same for its solver. */
const char *name_of_row(const result_row *row);
/* Such as "light-small: 1,000 instances of 8×8". */
const char *describe_input(row_list peers);
const char *describe_machine(machine_info machine);
/* Such as "version 1.0.0, GNU 12.2.0, -O3". */
const char *describe_build(build_info build);
/* Of one instance; or of a cell, where a saved comparison knows no more. "" if it is not timed. */
const char *figure_of_row_time(const result_row *row);

/* What stands in a table for the time of a row that has none. */
const char *describe_missing_time(const result_row *row);

/* ---- Ratios ---- */

/* The least and the greatest of some speed-ups. A zeroed one has none. */
typedef struct gain_range {
    double least, greatest;
    size_t count;
    bool mixes_methods;
} gain_range;

void gain_range_add(gain_range *range, double gain, const result_row *row, const result_row *base);
/* Such as "2.4× faster than X" or "1.2× to 30× slower than X". */
const char *describe_gains(gain_range range, const char *base);

/* What follows a ratio of two rows that were timed in different ways: "*", or else "". */
const char *method_mark(const result_row *one, const result_row *other);
/* Puts a ratio of the two rows in the table's last row. */
void table_ratio(table *grid, const char *heading, double ratio, const result_row *one,
                 const result_row *other);
/* "1.48-1.53", or "" if the repetitions are too few for a 95% interval. */
const char *figure_of_interval(estimate ratio);

#endif
