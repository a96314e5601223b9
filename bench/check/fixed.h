/* The judge's cases: few, within the contest's limits, and each aimed at a known kind of fault. */
#ifndef FIXED_H
#define FIXED_H

#include "input/instance.h"

typedef struct fixed_case {
    const gm_problem *problem;
    const char *name;
    const char *text; /* for sample_from_text() */
    bool is_sample;
} fixed_case;

/* A problem's cases by position, the samples first and the large ones last; NULL past the last. */
const fixed_case *fixed_case_at(const gm_problem *problem, size_t position);

/* Writes a problem's cases and answers under `folder`, as an ICPC problem package has them. */
gm_status fixed_cases_export(const gm_problem *problem, const char *folder, gm_error *error);

#endif
