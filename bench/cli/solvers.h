/* The solvers that a command line names. */
#ifndef CLI_SOLVERS_H
#define CLI_SOLVERS_H

#include "cli/cli.h"
#include "output/document.h"
#include "solver/solver.h"

/* clang-format off */
#define CLI_SOLVER_OPTION \
    {"solver", "SOLVER", "a source file, REVISION:FILE, a shared library, cmd:COMMAND, " \
                         "batch:COMMAND, kernel:NAME, a gridmill executable or a git revision"}
#define CLI_LIMIT_OPTIONS \
    {"format", "text|json", "what a command reads (default text)"}, \
    {"time-limit", "S", "a solver's processor time for one instance (default 10)"}, \
    {"memory-limit", "MIB", "its memory for one instance (default 1024)"}, \
    {"output-limit", "MIB", "what it may print for one instance (default 128)"}, \
    {"stack-limit", "MIB", "the stack of native code (default 256)"}
/* clang-format on */

/* CLI_LIMIT_OPTIONS, as a table. */
extern const cli_option cli_limit_options[];

typedef struct cli_solvers {
    solver_options options;
    GPtrArray *list;    /* those that loaded */
    size_t broken;      /* how many did not, through their own fault, */
    document *verdicts; /* and why */
} cli_solvers;

/* Reads the limits and --format. */
solver_options cli_solver_options(const cli_args *args);
/* No solvers yet, and those options. */
cli_solvers cli_solvers_new(const cli_args *args);
void cli_solvers_clear(cli_solvers *all);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_solvers, cli_solvers_clear)

/* A word of the command line, in a form that solver_open() can only take as the path that it names,
 * if there is one. A wildcard may give a stranger's file, named like a command or a setting. */
const char *cli_solver_word(const char *typed);
/* Both open one more: by a word of the command line, or one of our kernels. */
bool cli_add_solver(cli_solvers *all, const char *typed, gm_error *error);
bool cli_add_kernel(cli_solvers *all, const char *name, gm_error *error);
/* Replaces each build by one solver for each of these kernels. Returns whether there was one. */
bool cli_choose_kernels(cli_solvers *all, const char *const *kernels, size_t count);
/* Opens all that the options name. --kernel picks the kernels of the builds among them, or if there
 * is none, our own. With `split_all`, the kernel "all" stands for each in turn. */
bool cli_open_solvers(cli_solvers *all, const cli_args *args, bool split_all, gm_error *error);
/* For a solver that was given no problem: a command cannot tell us that it solves only one. */
void cli_note_both_problems(const solver *asked);

#endif
