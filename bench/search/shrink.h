/* From a failing instance to a small one that fails in the same way. */
#ifndef SHRINK_H
#define SHRINK_H

#include "search/cases.h"
#include "search/tester.h"

typedef struct finding {
    sample input;
    outcome result;
    size_t found[AXES];         /* its size before shrinking */
    bool is_kept_large;         /* a smaller one would only just fail */
    unsigned repeats, failures; /* of the final input: it is flaky unless they are equal */
    size_t bad_request;         /* the fewest requests that fail, or 0 if that is unknown */
    outcome at_request;         /* what happens then */
} finding;

typedef struct shrink_plan {
    bounds limits;
    double seconds;
    double case_seconds; /* how long the failing case took */
} shrink_plan;

/* Starts from `failing`, the instance that the tester last saw. Whatever stops it, `best` holds a
 * real failure, unless it has no cells for lack of memory. */
void shrink(tester *trying, const gm_instance *failing, shrink_plan plan, finding *best);
void finding_free(finding *found);

#endif
