/* Whether NEW is faster than BASE, and still right. */
#ifndef COMPARE_H
#define COMPARE_H

#include "measure/measure.h"

enum { COMPARE_MAX_ROUNDS = 40 };

/* A solver, or else the rows of a result file. */
typedef struct side {
    solver *solver;
    results *saved;
} side;

/* It borrows all that it points to. */
typedef struct comparison {
    side sides[SIDES];
    measure_plan measuring; /* its seconds are for both sides of a row together */
    thread_counts threads;
    input_list *inputs; /* if empty, those of a saved side are added */
    results *all;       /* with its threshold and its sides' names */
} comparison;

/* The thread counts of the saved sides' rows, or else one. */
thread_counts comparison_threads(const comparison *self);
/* Adds rows and warnings to `self->all`. It is GM_BAD_INPUT if nothing could be compared. */
bool comparison_run(comparison *self, gm_error *error);

#endif
