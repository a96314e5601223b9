/* Whether NEW is faster than BASE, and still right. */
#ifndef COMPARE_H
#define COMPARE_H

#include "measure/bench.h"

/* One side: a program and its kernel, or that kernel's rows in a result file. */
typedef struct contender {
    const char *kernel;
    gm_buffer program; /* empty for a saved file */
    results timed;
} contender;

/* Zero it, start `all`, and set the fields up to `todo`. */
typedef struct comparison {
    results all;
    double seconds;        /* of timing a row */
    thread_counts threads; /* if empty, those of a saved side, or else one */
    subjects todo;         /* if empty, those of a saved side */
    contender sides[SIDES];
} comparison;

/* Finds out what `name` is, and builds or loads it. `kernel` applies unless it is kernel:NAME. */
gm_status comparison_open_side(comparison *self, size_t side, const char *name, const char *kernel,
                               gm_error *error);
/* Once both are open: notes whether they can be paired, and settles the thread counts. */
void comparison_prepare(comparison *self);
/* Adds rows and warnings to `self->all`. */
gm_status comparison_run(comparison *self, gm_error *error);
void comparison_free(comparison *self);

change_verdict change_judge(estimate ratio, double threshold);

/* The two ways of comparison_run(). */
gm_status compare_paired(comparison *self, gm_error *error);
gm_status compare_unpaired(comparison *self, gm_error *error);

#endif
