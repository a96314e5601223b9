/* A benchmark: several solvers, each on some numbers of threads, beside the baselines. */
#ifndef BENCH_H
#define BENCH_H

#include "measure/rounds.h"

enum { MAX_THREAD_COUNTS = 16 };

typedef struct thread_counts {
    unsigned list[MAX_THREAD_COUNTS]; /* ascending */
    size_t count;
} thread_counts;

typedef struct bench_plan {
    rounds_plan rounds; /* with a budget of 0 there are no baselines */
    solver *const *solvers;
    size_t solver_count;
    thread_counts threads, sweep_threads;
    bool only_solvers; /* no row for merely reading the input */
} bench_plan;

/* Adds the input's rows to `all`. */
gm_status bench_input(const bench_plan *plan, const input *in, results *all, gm_error *error);

#endif
