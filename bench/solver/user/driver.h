/*
 * Our end of the talk with a stub: the few lines, in a solution's own language, that load and call
 * it.
 *
 * A stub reads cases from descriptor 3, one a line: the length of the right answer, which only C
 * needs, and then each list after a bar.
 *
 *     1|AB CD|A BB
 *
 * It writes lines of the form `KIND NUMBER TEXT` to descriptor 4, so that prints cannot mix in.
 *
 *     started                    The runtime is up. Whatever fails from here on is the solution.
 *     skipped LINE               An example at top level was not run.
 *     ready LISTS                It is loaded, and takes so many lists.
 *     start PID, stop NS         Just before and after the call, which took NS. After each the stub
 *                                reads an empty line, so that we can measure it at rest. PID is 0
 *                                unless the call is made in another process.
 *     answer 0 TEXT              What the call returned.
 *     exception LINE TEXT        What it threw instead, or loading did.
 *     compile LINE TEXT          Why it could not be loaded.
 *     missing 0 TEXT             What the machine lacks.
 *     done STATUS, signal NUMBER The case is over, and the stub has fresh state for the next.
 *
 * A stub may simply end after its answer: it is then started again for each case. It need not catch
 * anything either, if its runtime's last words name the line. A native call can take less time than
 * `start` and `stop` do, so that stub measures itself, and it has no exceptions:
 *
 *     cost NS CPU_NS PEAK_BYTES
 *     frames OVERFLOWED ADDRESS...
 */
#ifndef DRIVER_H
#define DRIVER_H

#include "solver/kind.h"
#include "languages/language.h"

enum { MOST_VARIABLES = 24 };

/* The state of a solver that runs through a stub. */
typedef struct driver {
    const language *language;
    gm_buffer folder;                            /* $WORK */
    const char *environment[MOST_VARIABLES + 1]; /* for the language's scripts */
    double load_seconds;
    uint64_t stack_mib; /* that the child was started with */
    process child;      /* started again after whatever ends it */
    gm_buffer question;

    unsigned lists;    /* as the stub said */
    gm_buffer skipped; /* likewise, such as "19, 20" */

    pid_t caller;          /* the process that made the last call, */
    uint64_t caller_bytes; /* and what it had resident before its first */
} driver;

/* Becomes `self->state`, with a folder that holds the language's stubs. */
gm_status driver_open(solver *self, const language *chosen, gm_error *error);
/* Sets a variable for the scripts. */
void driver_set(solver *self, const char *name, const char *value);
/* Writes a file in the folder. */
gm_status driver_save(solver *self, const char *name, const char *text, gm_error *error);
/* Starts the stub afresh, which loads the solution. */
gm_status driver_start(solver *self, outcome *result, gm_error *error);

/* For a solver_kind. */
gm_status driver_solve(solver *self, const gm_instance *instance, outcome *result, gm_error *error);
void driver_unload(session *loaded);
void driver_close(solver *self);

#endif
