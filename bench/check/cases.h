/* What is particular to each problem in checking it. light.c and forklift.c each fill in one. */
#ifndef CASES_H
#define CASES_H

#include "check/verifier.h"

/* One of the judge's cases: within the contest's limits, and aimed at a known kind of fault. */
typedef struct fixed_case {
    const char *name; /* NULL ends a list */
    const char *text; /* for instance_from_text() */
    bool is_example;
} fixed_case;

typedef struct problem_checks {
    verifier *verify;
    const fixed_case *fixed_cases; /* the examples first, and the large ones last */
} problem_checks;

const problem_checks *checks_of(const gm_problem *problem);

#endif
