/* A benchmark: several solvers, each on some numbers of threads, beside the baselines. */
#ifndef BENCH_H
#define BENCH_H

#include "measure/measure.h"

enum { BENCH_MAX_ROUNDS = 10 };

typedef struct bench_plan {
    measure_plan measuring; /* with a budget of 0 there are no baselines */
    const GPtrArray *solvers;
    thread_counts threads, sweep_threads;
    bool times_reading; /* add a row for merely reading the input */
} bench_plan;

/* Adds the input's rows to `all`. */
bool bench_input(const bench_plan *plan, input *in, results *all, gm_error *error);

#endif
