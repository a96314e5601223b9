/* What a report says of result files. */
#ifndef REPORT_H
#define REPORT_H

#include "output/page.h"
#include "measure/results.h"

/* Benchmarks of different workloads on one machine and build, named one after another, are shown as
 * one run: the first of them takes the rows of the rest. `names` are in valid UTF-8. */
void report_files(page *report, results *files, const char *const *names, size_t count);

#endif
