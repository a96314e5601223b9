/* Whether NEW is faster than BASE, and still right. */
#ifndef COMPARE_H
#define COMPARE_H

#include "measure/bench.h"

/* A solver, or else rows from a result file. */
typedef struct side {
    solver *solver; /* borrowed */
    results rows;
} side;

typedef struct comparison {
    side sides[SIDES];
    const char *kernel;    /* which rows of a file to take, or NULL to choose */
    double seconds;        /* of timing both sides of a row */
    thread_counts threads; /* if empty, those of a saved side, or else one */
    inputs inputs;         /* if empty, those of a saved side */
    results all;           /* started, with its threshold and its sides' names */
} comparison;

/* Settles the thread counts. */
void comparison_choose_threads(comparison *self);
/* Adds rows and warnings to `self->all`. */
gm_status comparison_run(comparison *self, gm_error *error);
void comparison_free(comparison *self);

/* Times two solvers in shared rounds, and adds their rows to `rows`: BASE's, then NEW's. */
gm_status time_pair(solver *const pair[SIDES], const input *in, unsigned threads, double seconds,
                    double risk, results *rows, gm_error *error);

#endif
