/* What source files and libraries have in common: a function `solution` that a stub calls. Such a
 * solver's state is a user_function. */
#ifndef FUNCTION_H
#define FUNCTION_H

#include "solver/user/stub.h"

typedef struct user_function {
    workspace *home;
    stub fresh;     /* for solver_solve() */
    char *checkout; /* a temporary folder that holds its revision's files, or NULL */
} user_function;

/* Makes the solver's state, if it has none yet. */
user_function *function_of(solver *self);
/* Gives it a workspace, and describes it in its `info`. */
bool function_open(solver *self, const language *chosen, const char *here, gm_error *error);
/* The problem that the loaded function's parameters fit, or NULL if they fit both. */
const gm_problem *function_problem(solver *self);
/* Calls the loaded function on a tiny instance of each problem that its parameters fit, and sets
 * the solver's problem by what comes back. `result` is right if any answer was, or else the first
 * fault. */
bool function_try_examples(solver *self, outcome *result, gm_error *error);

/* For a solver_kind. */
void function_close(solver *self);
bool function_solve(solver *self, const gm_instance *instance, run_limits limits, outcome *result,
                    gm_error *error);
bool function_time(session *self, double seconds, timing *result, gm_error *error);
void function_end_session(session *self);

#endif
