/* Results for people. Each adds to a document, and leads with its conclusion. None shows the
 * results' warnings. */
#ifndef REPORT_SHOW_H
#define REPORT_SHOW_H

#include "measure/results.h"
#include "output/document.h"

/* `verbose` adds every column, who checked each row, and how each solver was built. */
void show_bench(document *out, const results *all, bool verbose);
void show_comparison(document *out, const results *all, bool verbose);
void show_history(document *out, const results *all, bool verbose);

#endif
