/* What follows a table of results: how its rows were timed, checked and built. */
#ifndef REPORT_NOTES_H
#define REPORT_NOTES_H

#include "output/document.h"
#include "report/rows.h"

/* Such as "warm, call after call in one process". */
const char *describe_method(timing_method method);
/* Such as "the reference and the verifier". */
const char *describe_checkers(const result_row *row);
/* Unless all rows were timed warm, says how each was, and explains method_mark(). Also says if
 * times and ratios disagree because they are by different clocks. */
void show_methods(document *out, const results *all);
/* Names the solvers that failed, if any did, as a conclusion. */
void show_failures(document *out, const results *all);
/* Says why each row that has no times has none. */
void show_notes(document *out, const results *all);
/* Who agreed with the answers, in a sentence or two; "" if the rows do not say. */
const char *describe_verification(const results *all);
/* The same for each solver of an input. */
void show_checks(document *out, row_list peers);
/* describe_verification(), and with `verbose` show_origin(). */
void show_ending(document *out, const results *all, bool verbose);
/* The machine, and how gridmill and each other solver were built. */
void show_origin(document *out, const results *all);

#endif
