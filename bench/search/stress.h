/* A stress run: cases until one fails or the time is up. */
#ifndef STRESS_H
#define STRESS_H

#include "search/fault.h"

enum { MAX_PROBLEMS = 2 };

typedef struct stress_plan {
    subject tried;
    const char *name; /* of the solver, for people */
    const gm_problem *problems[MAX_PROBLEMS];
    size_t problem_count;
    gm_feed *input;              /* optional: these instances, instead of generated cases */
    uint64_t seed, first, cases; /* `cases` is 0 for no limit, */
    double seconds;              /* and so is this */
    bool needs_extremes;         /* they are run even if the time is up */
    double shrink_seconds;
} stress_plan;

typedef struct coverage {
    uint64_t cases, declined, extremes;
    size_t least[AXES], most[AXES];
    bool reached_largest; /* some case was as large as the contest allows, or larger */
} coverage;

/* A zeroed one is ready. */
typedef struct stress_result {
    coverage covered[MAX_PROBLEMS]; /* in the order of the plan's problems */
    uint64_t cases;                 /* that the solver answered, in all */
    uint64_t start;                 /* as gm_now_ns() gave it */
    double seconds;                 /* since then, before any shrinking */
    outcome declined;               /* the last time that the solver did so */
    uint64_t number;                /* of the last case */
    bool left_input_untried;        /* its cases or seconds ran out first */
    finding fault;
} stress_result;

void stress_result_clear(stress_result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stress_result, stress_result_clear)

static inline bool stress_found_fault(const stress_result *result) {
    return outcome_is_fault(&result->fault.result);
}

/* Counts a case of the plan's problem at that position, and shrinks it if it failed. */
bool stress_record(const stress_plan *plan, size_t problem, const gm_instance *instance,
                   outcome *got, stress_result *result, gm_error *error);
/* How much of the plan's cases or time is used after so many cases, from 0 to 1. */
double stress_share_used(const stress_plan *plan, const stress_result *result, uint64_t cases);

/* Even after an error, `result` holds what was done. */
bool stress_run(const stress_plan *plan, stress_result *result, gm_error *error);

/* Whether it is `kernel:all`, in this process. */
bool solver_tries_every_kernel(const solver *tried);
/* What a run without a fault reached, and what it did not. */
void show_coverage(document *out, const stress_plan *plan, const stress_result *result);

#endif
