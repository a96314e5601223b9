/* A search for the input, within the contest's limits, on which a solver takes longest. */
#ifndef SLOWEST_H
#define SLOWEST_H

#include "search/stress.h"

/* A zeroed one is ready. */
typedef struct slowest {
    owned_instance input;             /* empty if there was a fault, or nothing was timed */
    double ns, typical_ns, family_ns; /* medians of the same final rounds; 0 without those */
    const char *family;               /* the slowest generated input, as a workload and its flags */
    uint64_t tried;
} slowest;

/* Searches the plan's first problem, and also climbs from the plan's input if it has one. A fault
 * ends the search, and goes to `result` as in stress_run(). Clear `found->input` afterwards. */
bool slowest_search(const stress_plan *plan, slowest *found, stress_result *result,
                    gm_error *error);

void show_slowest(document *out, const char *name, const slowest *found, double seconds);

#endif
