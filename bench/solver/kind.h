/* What a kind of solver provides. To add a kind, write one of these and list it in solver.c. */
#ifndef KIND_H
#define KIND_H

#include "solver/solver.h"
#include "os/process.h"

typedef struct solver_kind {
    /* Whether `target`, which is a word without its settings, is of this kind. */
    bool (*claims)(const char *target);
    /* Fills in `self->info` and `self->state`. `close` follows whatever happens. */
    gm_status (*open)(solver *self, const char *target, outcome *loading, gm_error *error);
    void (*close)(solver *self);
    /* solver_solve(). The outcome comes cleared, with its `expected` written. */
    gm_status (*solve)(solver *self, const gm_instance *instance, outcome *result, gm_error *error);
    /* solver_run(). For most it is calls_run(), which calls `solve` on each instance. */
    gm_status (*run)(session *loaded, solver_task task, solver_result *result, gm_error *error);
    /* Optional: ends the process that the session used. */
    void (*unload)(session *loaded);
} solver_kind;

enum { MAX_SETTINGS = 16 };

struct solver {
    const solver_kind *kind;
    solver_info info;
    solver_options options;
    const char *settings[MAX_SETTINGS + 1]; /* NAME=value, for its environment; ends with NULL */
    gm_arena texts;
    bool out_of_memory; /* in solver_keep() */
    void *state;
};

struct session {
    solver *solver;
    const input *input;
    process child; /* for the kind's own use */
};

extern const solver_kind kernel_kind, command_kind, library_kind, source_kind, program_kind,
    revision_kind;

/* A formatted string that lives as long as the solver, or "" for lack of memory. */
GM_PRINTF(2) const char *solver_keep(solver *self, const char *format, ...);
/* The value of one of its settings, or NULL. */
const char *solver_setting(const solver *self, const char *name);

gm_status calls_run(session *loaded, solver_task task, solver_result *result, gm_error *error);

#endif
