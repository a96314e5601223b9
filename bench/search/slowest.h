/* A search for the input, within the contest's limits, on which a solver takes longest. */
#ifndef SLOWEST_H
#define SLOWEST_H

#include "search/stress.h"

typedef struct slowest {
    sample input;
    double ns, typical_ns, family_ns; /* medians of the same final rounds */
    char family[160];                 /* the slowest generated input, as a workload and its flags */
    uint64_t tried;
} slowest;

/* Searches the plan's first problem, or climbs from the plan's input if it has one. A fault ends
 * the search, and goes to `result` as in stress_run(). Both start zeroed; free the input of
 * `found`. */
gm_status slowest_search(const stress_plan *plan, slowest *found, stress_result *result,
                         gm_error *error);

void show_slowest(gm_buffer *out, const char *name, const slowest *found,
                  const stress_result *result);

#endif
