/* What a report says of result files. */
#ifndef REPORT_H
#define REPORT_H

#include "measure/results.h"
#include "output/document.h"

typedef struct report_file {
    const char *name;
    results *run;
} report_file;

/* A summary of each run, and then each one's sections. Benchmarks of different workloads on one
 * machine and build, named one after another, count as one run: the first takes the others' rows.
 */
void report_files(document *out, const report_file *files, size_t count);

#endif
