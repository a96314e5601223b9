/* What a report says of result files. */
#ifndef REPORT_H
#define REPORT_H

#include "measure/results.h"
#include "report/page.h"

/* Benchmarks of different workloads on one machine and build, named one after another, are shown as
 * one run: the first of them takes the rows of the rest. `names` are in valid UTF-8. */
void report_files(page *report, results *files, const char *const *names, size_t count);

/* ---- Its sections on scaling. Each writes nothing if the rows have no such sweep. ---- */

void report_sizes(page *report, const results *run);
void report_threads(page *report, const results *run);

/* A row's name in a plot or table. */
typedef struct row_name {
    char text[512];
} row_name;

/* Such as "auto, 2 threads". */
row_name name_of_kernel(const bench_row *row);

#endif
