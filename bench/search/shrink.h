/* From a failing instance to a small one that fails in the same way. */
#ifndef SHRINK_H
#define SHRINK_H

#include "check/cases.h"
#include "solver/solver.h"

/* A solver, and the terms on which it is tried. */
typedef struct subject {
    solver *solver;
    run_limits limits;
    case_scope scope;
} subject;

/* checker_solve(), which also fails after Ctrl-C. It replaces `result`. */
bool subject_try(const subject *tried, const gm_instance *instance, outcome *result,
                 gm_error *error);

/* A zeroed one is empty. */
typedef struct finding {
    owned_instance input; /* a giant has only its problem and size */
    outcome result;
    gm_instance found;          /* only the problem and size, before shrinking */
    bool is_kept_large;         /* a smaller one would only just fail */
    unsigned repeats, failures; /* of the final input: it is flaky unless they are equal */
    size_t bad_request;         /* the fewest requests that fail, or 0 if that is unknown */
    outcome at_request;         /* what happens then, unless those are all the requests */
} finding;

void finding_clear(finding *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(finding, finding_clear)

/* Takes over `result`, which is how the solver failed on the instance. Even after an error or
 * Ctrl-C, `best` holds a real failure. */
bool shrink(subject tried, const gm_instance *failing, outcome *result, double seconds,
            finding *best, gm_error *error);

#endif
