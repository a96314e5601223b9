/* What cmd:COMMAND and batch:COMMAND have in common. The command is the user's own, so it is not
 * confined. */
#ifndef COMMAND_H
#define COMMAND_H

#include "solver/kind.h"

/* The solver's state. */
typedef struct command {
    const char *text;
    char *folder; /* its $TMPDIR */
    GStrv environment;
} command;

/* One run of it. */
typedef struct command_job {
    const char *input;      /* the text of its standard input, */
    const char *input_path; /* or else the file that holds that */
    uint64_t instances;
    uint64_t input_bytes, answer_bytes; /* neither counts against the limits */
    run_limits limits;
} command_job;

/* For a solver_kind. */
bool command_open(solver *self, const char *target, outcome *loading, gm_error *error);
void command_close(solver *self);

/* An instance as the command reads it, without its answer. Free it. */
char *command_write_instance(const solver *self, const gm_instance *instance);
/* Runs it to its end. `result` gets the cost or a verdict, and `out` what it printed, with ? for
 * any NUL. */
bool command_run(const solver *self, command_job job, GString **out, outcome *result,
                 gm_error *error);
/* The same for one instance. */
bool command_ask(const solver *self, const gm_instance *instance, run_limits limits, GString **out,
                 outcome *result, gm_error *error);
/* Judges a line of its output. A list needs no brackets. */
void command_check_line(outcome *result, const gm_instance *instance, const char *line);

#endif
