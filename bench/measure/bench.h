/* A benchmark: each workload's rows, timed one after another and checked by digest. */
#ifndef BENCH_H
#define BENCH_H

#include "measure/subject.h"
#include "stress/solution.h"

enum { MAX_THREAD_COUNTS = 16 };

typedef struct thread_counts {
    unsigned list[MAX_THREAD_COUNTS]; /* ascending */
    size_t count;
} thread_counts;

typedef struct bench_plan {
    const char *program;
    const char *kernels; /* names joined by commas, or "all" */
    thread_counts threads, sweep_threads;
    double seconds; /* of timing a row */
    double budget;  /* the longest that a baseline's instance may take; 0 for no baselines */
    solution *user; /* optional */
    const char *user_name;
} bench_plan;

/* Adds the subject's rows to `all`, each as it is finished. One that fails its check is complained
 * of, and added without samples. */
gm_status bench_subject(const bench_plan *plan, const subject *about, results *all,
                        gm_error *error);
/* The same for the rows of the plan's one kernel, which only its program need know. */
gm_status bench_kernel(const bench_plan *plan, const subject *about, results *all, gm_error *error);

/* For bench_subject(): times `row->instances` or fewer and fills in the row's figures, with the
 * digest of the answers that the solution matched. Sets `row->note` if it gave another. */
gm_status bench_solution(const bench_plan *plan, const subject *about, results *all, bench_row *row,
                         gm_error *error);

#endif
