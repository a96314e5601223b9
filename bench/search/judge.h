/* Runs solvers on the fixed cases, and ranks them. */
#ifndef JUDGE_H
#define JUDGE_H

#include "output/table.h"
#include "search/shrink.h"

/* How one solver fared on one problem. */
typedef struct standing {
    const char *solver;        /* as it was written */
    const gm_problem *problem; /* NULL if it did not load */
    const char *language;
    gm_error not_run; /* why we could not try it, if its status is set */
    size_t passed, cases;
    double worst_ns;
    uint64_t peak_bytes;
    const char *worst_case, *failed_case; /* or "" */
    finding fault;                        /* its outcome holds the verdict */
    size_t arrival;
} standing;

/* Set the members up to `expected`, and zero the rest. */
typedef struct judging {
    solver_options options;
    const gm_problem *only; /* NULL for every problem that a solver takes */
    double shrink_seconds;
    size_t expected; /* solvers, for the progress bar */

    size_t done;
    standing *standings; /* once ranked: by problem, the accepted first, and those by worst time */
    size_t count;
    gm_buffer storage;
    gm_arena texts;
} judging;

/* Adds a solver's standings. Only Ctrl-C and a lack of memory are errors; the word is borrowed. */
gm_status judge_solver(judging *self, const char *word, gm_error *error);
void judge_rank(judging *self);
void judging_free(judging *self);

/* The table and then each counterexample; in CSV they are a column. Check `out->failed`. */
void judge_show(const judging *self, table_style style, gm_buffer *out);
/* A line for each standing. */
void judge_write_json(judging *self, gm_buffer *out);

#endif
