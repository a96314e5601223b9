/* A gridmill as a solver. The kinds for kernels, executables and revisions are built on this. */
#ifndef CLIENT_H
#define CLIENT_H

#include "solver/engine/engine.h"
#include "solver/engine/run_modes.h"
#include "solver/kind.h"

struct engine {
    solver *solver;
    const char *path, *kernel;
    bool is_build;
    held_file *program; /* what `path` leads to, for a revision; otherwise NULL */
    process *child;     /* for engine_solve(), once it has been needed */
    run_modes *modes;   /* set if this very process can run the kernel */
};

/* Makes `self` the `auto` of the gridmill at `path`. */
bool engine_open_build(solver *self, const char *path, gm_error *error);
/* Starts it once, to learn that it is a gridmill and how it was built. */
bool engine_identify(engine *self, gm_error *error);

/* For a solver_kind. */
void engine_close(solver *self);
bool engine_solve(solver *self, const gm_instance *instance, run_limits limits, outcome *result,
                  gm_error *error);
bool engine_time(session *loaded, double seconds, timing *result, gm_error *error);
void engine_end_session(session *loaded);

#endif
