/* A stress run: cases until one fails or the time is up, and then the report. */
#ifndef STRESS_H
#define STRESS_H

#include "stress/shrink.h"

typedef struct stress_plan {
    const gm_problem *const *problems; /* ends with NULL */
    solution *user;                    /* NULL for the kernels */
    const char *kernel;                /* the only one to run, or NULL */
    bool contest;                      /* keep within the problem pages' limits */
    gm_feed *input;                    /* optional: these instances, instead of generated cases */
    uint64_t seed, first, cases;       /* `cases` is 0 for no limit, */
    double seconds;                    /* and so is this */
    bool needs_landmarks;              /* they are run even if the time is up */
    double time_limit, shrink_seconds;
} stress_plan;

enum { STRESS_PROBLEMS = 2 };

typedef struct coverage {
    uint64_t cases, past_reference;
    size_t least[AXES], most[AXES];
    uint64_t families; /* a bit for each position */
} coverage;

typedef struct stress_result {
    coverage covered[STRESS_PROBLEMS]; /* in the order of the plan's problems */
    double seconds;                    /* before any shrinking */
    bool failed;
    uint64_t number; /* of the case that failed */
    finding fault;
} stress_result;

/* `result` starts zeroed, and holds what was done whatever the status. Free its fault. */
gm_status stress_run(const stress_plan *plan, stress_result *result, gm_error *error);

/* ---- The report. Each appends to `out`. ---- */

void report_coverage(gm_buffer *out, const stress_plan *plan, const stress_result *result);
/* The verdict, and the end of what was printed. */
void report_verdict(gm_buffer *out, const char *subject, const outcome *result);
void report_fault(gm_buffer *out, const char *subject, const stress_result *result);
/* Whether the report shows an instance of this size whole. */
bool report_shows(const gm_instance *instance);
/* A space, and then the word as a POSIX shell would need it. */
void report_word(gm_buffer *out, const char *word);

#endif
