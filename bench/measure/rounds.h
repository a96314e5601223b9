/* Times several solvers on one input, in shared rounds. Every figure of `bench`, `compare` and
 * `history` comes from here. */
#ifndef ROUNDS_H
#define ROUNDS_H

#include "measure/results.h"

/* A solver, as one row of the results. */
typedef struct row_request {
    solver *solver;
    const char *label;
    row_role role;
    unsigned threads;
} row_request;

typedef struct rounds_plan {
    double seconds; /* of timing a row */
    double risk;    /* that an interval misses: there are enough rounds for it */
    size_t most_rounds;
    double budget; /* the longest that an instance may take a baseline, or a user's solver in a
                      suite */
    bool same_instances; /* every row takes as many instances as the slowest has time for */
    bool latency;
} rounds_plan;

/* Adds a row to `all` for each request, in order. One that fails its check gets a warning, and
 * has no samples. Nothing is added unless the status is GM_OK. */
gm_status rounds_run(const rounds_plan *plan, const input *in, const row_request *requests,
                     size_t count, results *all, gm_error *error);

/* What a solver's rows count as. */
row_role role_of(const solver *timed);

#endif
