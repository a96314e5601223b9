/* Commands and their options. One table a command feeds parsing and --help. */
#ifndef CLI_H
#define CLI_H

#include "gen.h"
#include "os/program.h"
#include <stdio.h>

typedef struct cli_option {
    const char *name;  /* without the dashes; NULL ends a table */
    const char *value; /* "N", "FILE", or choices such as "text|json"; NULL for a switch */
    const char *help;
} cli_option;

typedef struct cli_args cli_args;

typedef struct cli_command {
    const char *name, *summary;
    const char *usage;         /* what follows the name */
    const char *details;       /* optional paragraphs, already wrapped */
    const char *examples;      /* command lines, each ending in a newline */
    const cli_option *options; /* or NULL */
    bool takes_workload;       /* adds cli_workload_options */
    bool takes_solvers;        /* --solver and --kernel may be repeated */
    size_t min_operands, max_operands;
    int (*run)(const cli_args *args); /* returns the exit status */
} cli_command;

enum { CLI_MAX_OPTIONS = 48 };

struct cli_args {
    const cli_command *command;
    const char *const *operands;
    size_t operand_count;
    gm_setting given[CLI_MAX_OPTIONS]; /* each option once, with its last value */
    size_t given_count;
    const gm_setting *solvers; /* every --solver and --kernel, in order */
    size_t solver_count;
};

/* Each program defines its name, its commands and its --help. */
extern const char cli_program[];
extern const cli_command *const cli_commands[]; /* ends with NULL */
void cli_print_overview(FILE *out);

extern const char *cli_invoked_as; /* argv[0], for commands that the user may paste */
extern const cli_option cli_workload_options[];

/* A command's own options, and then the workload flags if it takes them. Free the list. */
GPtrArray *cli_options_of(const cli_command *command);
/* The words that an option takes, or NULL if it takes any or none. Free them with g_strfreev(). */
char **cli_choices_of(const cli_option *option);

/* Runs the command that a program's arguments name, and returns the exit status. */
int cli_dispatch(int argc, char **argv);
/* Parses a command's own arguments, argv[0] being its name, and runs it. */
int cli_run(const cli_command *command, int argc, char **argv);
void cli_print_help(FILE *out, const cli_command *command);
/* Prints `lead`, and then `text` from column `indent` on, in lines that fit 80 columns. */
void cli_print_entry(FILE *out, const char *lead, int indent, const char *text);

/* Bad usage ends the program with status 2 and a pointer to --help, here and in all below, so a
 * command reads its options before it acquires anything. */
GM_PRINTF(2) _Noreturn void cli_refuse(const cli_args *args, const char *format, ...);

bool cli_given(const cli_args *args, const char *name);
/* An option with choices has been checked against them. */
const char *cli_text(const cli_args *args, const char *name, const char *fallback);
bool cli_chose(const cli_args *args, const char *name, const char *choice); /* if it was given */
uint64_t cli_integer(const cli_args *args, const char *name, uint64_t min, uint64_t max,
                     uint64_t fallback);
double cli_real(const cli_args *args, const char *name, double min, double max, double fallback);
/* Refuses a command line that has both options. */
void cli_exclude(const cli_args *args, const char *one, const char *other);

const gm_problem *cli_problem(const cli_args *args, const char *name); /* NULL gives NULL */
/* --kernel, checked to be "auto", the default, or a kernel of some problem on this CPU. */
const char *cli_kernel(const cli_args *args);
/* --threads, or gm_default_threads(). */
unsigned cli_threads(const cli_args *args);
/* Copies the workload flags that were given, and returns how many. */
size_t cli_workload_flags(const cli_args *args, gm_setting flags[CLI_MAX_OPTIONS]);
/* The workload `name` with the workload flags that were given. */
gm_workload cli_workload(const cli_args *args, const char *name);
/* Refuses workload flags, for a command line whose instances come from a file. */
void cli_no_workload(const cli_args *args);

#endif
