/* A stress run: cases until one fails or the time is up. */
#ifndef STRESS_H
#define STRESS_H

#include "search/shrink.h"

typedef struct stress_plan {
    solver *solver;
    const gm_problem *problems[MOST_PROBLEMS + 1]; /* ends with NULL */
    bool contest;                                  /* keep within the contest's limits */
    gm_feed *input;              /* optional: these instances, instead of generated cases */
    uint64_t seed, first, cases; /* `cases` is 0 for no limit, */
    double seconds;              /* and so is this */
    bool needs_extremes;         /* they are run even if the time is up */
    double shrink_seconds;
} stress_plan;

typedef struct coverage {
    uint64_t cases, declined, past_reference, extremes;
    size_t least[AXES], most[AXES];
    bool reached_largest; /* some case was as large as the contest allows, or larger */
    uint64_t families;    /* a bit for each position */
} coverage;

typedef struct stress_result {
    coverage covered[MOST_PROBLEMS]; /* in the order of the plan's problems */
    uint64_t cases;                  /* that the solver answered, in all */
    double seconds;                  /* before any shrinking */
    bool failed;
    uint64_t number; /* of the case that failed */
    finding fault;   /* if none did, its outcome is that of the last case that was declined */
} stress_result;

/* `result` starts zeroed, and holds what was done whatever the status. Free its fault. */
gm_status stress_run(const stress_plan *plan, stress_result *result, gm_error *error);

#endif
