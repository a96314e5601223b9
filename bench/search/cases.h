/*
 * The mix of instances that stress runs. A case depends only on its problem, seed and number.
 *
 * Small cases come first, because they catch logic faults best and are nearly shrunk already. Then
 * come the extreme cases: large cases known to catch faults of time and depth, and then all sizes.
 */
#ifndef CASES_H
#define CASES_H

#include "gen.h"
#include "input/instance.h"

enum { CASES_SMALL = 600, CASES_EXTREME = 10 };

typedef struct bounds {
    size_t min[AXES], max[AXES];
} bounds;

/* The contest's limits, or our own much wider ones. */
bounds bounds_of(const gm_problem *problem, bool contest);

/* `origin` is the workload that it was drawn from. */
gm_status case_make(sample *made, gm_workload *origin, const gm_problem *problem, bounds limits,
                    uint64_t seed, uint64_t number, gm_error *error);

#endif
