/* What a kind of solver provides. To add a kind, write one of these and list it in solver.c. */
#ifndef KIND_H
#define KIND_H

#include "os/process.h"
#include "solver/solver.h"

/* Outcomes and timings come to these functions cleared. */
typedef struct solver_kind {
    /* Whether `target`, which is a word without its settings, is of this kind. */
    bool (*claims)(const char *target);
    /* Fills in `self->state`, and what differs in `self->info` from a command's. `close` follows
     * whatever happens. */
    bool (*open)(solver *self, const char *target, outcome *loading, gm_error *error);
    void (*close)(solver *self);
    /* solver_solve(). */
    bool (*solve)(solver *self, const gm_instance *instance, run_limits limits, outcome *result,
                  gm_error *error);
    /* session_time(). If it leaves `threads` at 0, they are worked out from the two clocks. */
    bool (*time)(session *self, double seconds, timing *result, gm_error *error);
    /* Optional: ends the processes that the session used, whatever its method. */
    void (*end_session)(session *self);
} solver_kind;

struct solver {
    const solver_kind *kind;
    solver_info info;
    solver_options options;
    GStrv settings; /* NAME=value, as g_environ_getenv() takes them */
    engine *engine;
    void *state;
};

/* Solves one instance from fresh state, under the session's limits. */
typedef bool call_maker(session *self, const gm_instance *instance, outcome *result,
                        gm_error *error);

struct session {
    solver *solver;
    session_plan plan; /* any `budget` is also in its `limits.seconds` */
    timing_method method;
    call_maker *call; /* set by session_time_calls() */
    void *state;      /* for the kind's own use; NULL at first */
};

extern const solver_kind kernel_kind, command_kind, batch_kind, library_kind, executable_kind,
    source_kind, revision_kind;

/* A solver of that kind that is yet to be opened. It takes over the settings. */
solver *solver_new(const solver_kind *kind, const char *word, GStrv settings,
                   solver_options options);
/* Makes a pass, or as many as fit in `seconds`, and adds them and their cost to `result`. */
typedef bool pass_maker(session *self, double seconds, timing *result, gm_error *error);
/* For a kind's `time`: repeats that until the time is up, and leaves the mean of one pass. */
bool session_repeat(session *self, pass_maker *make_passes, double seconds, timing *result,
                    gm_error *error);
/* For a kind's `time`: repeats passes that are one such call after another. */
bool session_time_calls(session *self, call_maker *call, double seconds, timing *result,
                        gm_error *error);
/* Adds the cost of a call or a pass, and takes over the rest of its outcome. */
void timing_add(timing *result, outcome *got);

/* Its `each_ns`, for a kind to fill. The first call makes it. */
double *timing_each(timing *result, const input *in);
/* Names the solver as the place of an error that has none. Returns false. */
bool solver_fail(const solver *self, gm_error *error);
/* Adds the solver's settings to an environment, as g_environ_setenv() adds one. */
char **solver_apply_settings(const solver *self, char **environment);

#endif
