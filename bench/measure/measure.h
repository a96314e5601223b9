/* Checks and times several solvers on one input. Every figure of `bench`, `compare`, `history` and
 * `profile` starts here. */
#ifndef MEASURE_H
#define MEASURE_H

#include "measure/results.h"

enum { MAX_THREAD_COUNTS = 16 };

typedef struct thread_counts {
    unsigned list[MAX_THREAD_COUNTS]; /* ascending */
    size_t count;
} thread_counts;

#define ONE_THREAD ((thread_counts){.list = {1}, .count = 1})

/* A solver, as one row of the results. */
typedef struct row_request {
    solver *solver;
    const char *label;
    unsigned threads;
    bool is_extra; /* a baseline that we added: it gets no more than its share of the time */
} row_request;

/* Adds the request to an array of them, once for each number of threads. */
void requests_add(GArray *requests, row_request request, thread_counts threads);
/* A label for the solver at that position which no other in the list gets. */
const char *unique_label(const GPtrArray *solvers, size_t position);

/* Times a request's solver in a session of its own, by `plan`. A verdict goes to `failed`, which
 * comes cleared. If that or another's leads to a new attempt, it is called again. */
typedef bool own_timing(void *context, size_t request, session_plan plan, timing *failed,
                        gm_error *error);

typedef struct measure_plan {
    run_limits limits;
    double seconds; /* of timing a row */
    double risk;    /* that an interval misses: there are enough rounds for it */
    size_t max_rounds;
    double budget;    /* the longest that an instance may take a baseline, or an excused row */
    bool same_sample; /* kernels too are timed on the sample of the slowest row */
    bool fresh;
    bool latency;
    GPtrArray *faults; /* optional, from faults_new(): gets a `fault` for each solver that fails */

    /* Optional: takes the place of the rounds, as long as no row has been dropped. The rows then
     * get no times. */
    own_timing *time_row;
    void *context;
} measure_plan;

typedef struct fault {
    solver *solver;
    owned_instance instance;
} fault;

GPtrArray *faults_new(void);

/* Adds a row to `all` for each request, in order. One that fails its check gets a warning, and has
 * no times. A solver's further thread count gets no row if its first was dropped in the trial, or
 * if no more threads ran. Nothing is added after an error. */
bool measure(const measure_plan *plan, input *in, const row_request *requests, size_t count,
             results *all, gm_error *error);

#endif
