/* The sections of a report that have plots. Each adds nothing unless the rows have what it shows.
 */
#ifndef REPORT_SECTIONS_H
#define REPORT_SECTIONS_H

#include "output/document.h"
#include "report/rows.h"

/* The part of a report that is about one run. */
typedef struct report_part {
    document *out;
    const results *run;
    const char *name;    /* of its file, if the report has other parts; otherwise NULL */
    GPtrArray *headings; /* all that the report has so far */
} report_part;

/* Starts a section, under a heading that no other has. */
void report_section(const report_part *part, const char *title);

void report_solvers(const report_part *part);
void report_speedups(const report_part *part);
void report_sweeps(const report_part *part);
void report_threads(const report_part *part);
void report_latency(const report_part *part);
void report_reading(const report_part *part);
void report_history(const report_part *part);
void report_comparison(const report_part *part);

#endif
