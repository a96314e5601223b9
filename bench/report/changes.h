/* The parts of show_comparison() and show_history(), which a report arranges in its own way. */
#ifndef REPORT_CHANGES_H
#define REPORT_CHANGES_H

#include "output/document.h"
#include "report/rows.h"

void show_comparison_conclusion(document *out, const results *all);
void show_comparison_table(document *out, const results *all, bool verbose);
/* How the sides were set against each other, and what a verdict needs. */
const char *describe_pairing(const results *all);
/* What each side is, and the machine. `verbose` adds the compilers and their flags. */
void show_sides(document *out, const results *all, bool verbose);
/* Whether each side has the same solver in all its rows. */
bool has_one_pair(const results *all);
/* Whether a row of a comparison or a history has a ratio that means something. */
bool has_ratio(const result_row *row);

void show_history_conclusion(document *out, const results *all);
void show_history_tables(document *out, const results *all, bool verbose);
/* The first commit that was timed on this row's input and threads. The row must be timed. */
const result_row *oldest_commit(const result_row *row);

/* Puts the row's verdict, as `text`, in the table's last row. */
void table_verdict(table *grid, const char *heading, const result_row *row, const char *text);

#endif
