/* The judge's results: how each solver fared on each problem. */
#ifndef STANDINGS_H
#define STANDINGS_H

#include "measure/results.h"
#include "search/fault.h"

#define NOT_RUN "not run" /* the verdict where we could not try a solver */

/* Its texts last as long as the program. Those that do not apply are "". */
typedef struct standing {
    const char *solver;  /* as it was written */
    const char *problem; /* "" if the solver did not load */
    const char *language, *verdict, *detail;
    uint64_t rank; /* among the problem's accepted solvers; 0 for any other */
    uint64_t passed, cases;
    double worst_seconds;
    uint64_t peak_bytes;
    const char *worst_case, *failed_case;
    const char *counterexample; /* an instance in JSON, unless it is too large to show */
    evidence seen;
    int exit_status; /* that it deserves; this is not saved */
} standing;

/* With nothing known but its solver. */
standing standing_new(const char *solver_word);

/* The rest take an array of them. */

/* Sorts by problem, then the accepted by their worst time, and the others by the cases that they
 * passed. Gives the accepted their ranks. */
void standings_rank(GArray *standings);
/* The conclusion, a table for each problem, and each failure. */
void standings_show(document *out, const GArray *standings);
void standings_write_csv(const GArray *standings, GString *out);
/* A line for each. */
void standings_write_json(const GArray *standings, GString *out);
/* The same as a list, which a result file holds. */
json_t *standings_to_json(const GArray *standings);

/* Adds those that were loaded from `path` to a report. */
bool standings_report(document *out, const char *path, const results *saved, gm_error *error);

#endif
