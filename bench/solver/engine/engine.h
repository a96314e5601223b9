/* A gridmill program as a solver. Kernels and revisions are built on this kind. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "solver/kind.h"

/* A solver's state. */
typedef struct program {
    const char *path;
    process child;     /* for program_solve() */
    struct ways *ways; /* for a kernel of our own */
} program;

/* Greets the program at `path`, which is borrowed, and learns its build. */
gm_status program_open(solver *self, const char *path, gm_error *error);
void program_close(solver *self);
gm_status program_solve(solver *self, const gm_instance *instance, outcome *result,
                        gm_error *error);
gm_status program_run(session *loaded, solver_task task, solver_result *result, gm_error *error);
void program_unload(session *loaded);

#endif
