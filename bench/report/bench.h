/* The parts of show_bench(), which a report arranges in its own way. */
#ifndef REPORT_BENCH_H
#define REPORT_BENCH_H

#include "output/document.h"
#include "report/rows.h"

/* Who failed, and who is faster than whom. */
void show_bench_conclusion(document *out, const results *all);
/* One table, with a line for each workload and solver. */
void show_overview(document *out, const results *all);
/* A table of every row and column for each workload. */
void show_every_row(document *out, const results *all);
/* Adds nothing unless single instances were timed. */
void show_latency(document *out, const results *all);

#endif
