/* The speed of a range of commits, and the commit that changed it. */
#ifndef HISTORY_H
#define HISTORY_H

#include "measure/bench.h"

typedef struct commit {
    const char *hash, *subject;
    solver *solver; /* NULL until it is built */
    bool skipped;   /* it does not build */
} commit;

/* Set the members up to `inputs`, start `all` with its threshold, and zero the rest. */
typedef struct history {
    solver_options options;
    double seconds; /* of timing a row */
    thread_counts threads;
    inputs inputs;
    results all;

    commit *commits; /* the oldest first */
    size_t count;
    gm_buffer storage;
} history;

/* Lists A, and the commits of A..B along first parents. */
gm_status history_list(history *self, const char *range, gm_error *error);
/* Builds the commits, and adds to `all` their rows for one input. */
gm_status history_time(history *self, const input *in, gm_error *error);
/* Bisects to the commit that changed the speed most, on the input where the ends differ most, and
 * builds only the commits that it needs. Their rows go to `all`, and the conclusion to `out`. */
gm_status history_find(history *self, gm_buffer *out, gm_error *error);
void history_free(history *self);

#endif
