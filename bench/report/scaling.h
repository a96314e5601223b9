/* A report's sections on how time follows a flag, the threads and the commits. The first two write
 * nothing if the rows do not vary in that way. */
#ifndef SCALING_H
#define SCALING_H

#include "output/page.h"
#include "measure/results.h"

void report_sweeps(page *report, const results *run);
void report_threads(page *report, const results *run);
void report_history(page *report, const results *run);

#endif
