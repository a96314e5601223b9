/* Parsing a command line, and reading typed values from it. */
#include "cli/cli.h"
#include "solver/engine/protocol.h"
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { OPERAND = 1, FIRST_OPTION = 256 }; /* what getopt_long() returns */

const char *cli_invoked_as = "gridmill";

const cli_option cli_workload_options[] = {
    {"size", "ROWSxCOLS", "the grid's size; also rescales the number of requests"},
    {"count", "N", "how many instances"},
    {"first", "I", "the first instance's number (default 0)"},
    {"seed", "N", "the random seed (default 1)"},
    {"family", "NAME", "the pattern, such as uniform, blobs, spiral or walled"},
    {"mix", "S:L:R", "light: the cells' weights"},
    {"letters", "K", "forklift: how many letters"},
    {"requests", "Q", "forklift: how many requests"},
    {"cranes", "C", "forklift: how many of the requests are cranes"},
    {0},
};

void cli_refuse(const cli_args *args, const char *format, ...) {
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    complain(EXIT_BAD_INPUT, "%s\nTry '%s %s --help'.", cause, cli_program, args->command->name);
    exit(finish_output(EXIT_BAD_INPUT));
}

/* Lower case marks choices, as in "text|json"; upper case a placeholder. */
static void check_choice(const cli_args *args, const cli_option *option, const char *value) {
    if (!option->value || !islower(*option->value) || !strchr(option->value, '|')) return;
    for (const char *choice = option->value; *choice;) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(value) && !strncmp(choice, value, length)) return;
        choice += length + (choice[length] == '|');
    }
    cli_refuse(args, "--%s takes %s, not '%s'", option->name, option->value, value);
}

static size_t position_of(const cli_args *args, const char *name) {
    size_t i = 0;
    while (i < args->given_count && strcmp(args->given[i].flag, name) != 0) i++;
    return i;
}

static void give(cli_args *args, gm_setting *solvers, const cli_option *option, const char *word,
                 const char *value) {
    /* getopt takes any unique prefix, which a later release's new option could make ambiguous. */
    if (strcspn(word + 2, "=") != strlen(option->name))
        cli_refuse(args, "unknown option '%s'; did you mean --%s?", word, option->name);
    check_choice(args, option, value);
    size_t i = position_of(args, option->name);
    if (args->command->takes_solvers &&
        names_include("solver,kernel,solution,command", option->name))
        solvers[args->solver_count++] = (gm_setting){option->name, value};
    else if (i < args->given_count && strcmp(args->given[i].value, value) != 0)
        complain(EXIT_DONE, "warning: --%s %s replaces --%s %s", option->name, value, option->name,
                 args->given[i].value);
    args->given[i] = (gm_setting){option->name, value};
    args->given_count += i == args->given_count;
}

int cli_run(const cli_command *command, int argc, char **argv) {
    const cli_option *options[CLI_MAX_OPTIONS];
    struct option table[CLI_MAX_OPTIONS + 1] = {{"help", no_argument, NULL, 'h'}};
    const cli_option *groups[] = {command->options,
                                  command->takes_workload ? cli_workload_options : NULL};
    int count = 0;
    for (size_t g = 0; g < GM_COUNT(groups); g++)
        for (const cli_option *option = groups[g]; option && option->name; option++, count++) {
            assert(count + 1 < CLI_MAX_OPTIONS);
            options[count] = option;
            table[count + 1] =
                (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                                FIRST_OPTION + count};
        }

    /* The operands gather at the front of argv, over words that have been read. */
    static gm_setting *solvers; /* it lasts as long as the program, as argv does */
    if (!(solvers = calloc((size_t)argc, sizeof *solvers))) return complain_of_memory();
    cli_args args = {.command = command, .operands = (const char *const *)argv, .solvers = solvers};
    optind = 0;
    for (int word = 1, found; (found = getopt_long(argc, argv, "-:h", table, NULL)) != -1;
         word = optind) {
        if (found == 'h') {
            cli_print_help(command);
            return EXIT_DONE;
        }
        if (found == ':') cli_refuse(&args, "%s needs a value", argv[word]);
        if (found == '?' && optopt >= FIRST_OPTION)
            cli_refuse(&args, "--%s takes no value", options[optopt - FIRST_OPTION]->name);
        if (found == '?') cli_refuse(&args, "unknown option '%s'", argv[word]);
        if (found == OPERAND)
            argv[args.operand_count++] = optarg;
        else
            give(&args, solvers, options[found - FIRST_OPTION], argv[word], optarg ? optarg : "");
    }
    while (optind < argc) argv[args.operand_count++] = argv[optind++];

    if (args.operand_count < command->min_operands)
        cli_refuse(&args, "too few arguments: %s %s %s", cli_program, command->name,
                   command->usage);
    if (args.operand_count > command->max_operands)
        cli_refuse(&args, "unexpected argument '%s'", args.operands[command->max_operands]);
    return command->run(&args);
}

bool cli_given(const cli_args *args, const char *name) {
    return position_of(args, name) < args->given_count;
}

const char *cli_text(const cli_args *args, const char *name, const char *fallback) {
    return cli_given(args, name) ? args->given[position_of(args, name)].value : fallback;
}

uint64_t cli_integer(const cli_args *args, const char *name, uint64_t min, uint64_t max,
                     uint64_t fallback) {
    const char *text = cli_text(args, name, NULL);
    if (!text) return fallback;
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value < min || value > max)
        cli_refuse(args, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                   name, min, max, text);
    return value;
}

double cli_real(const cli_args *args, const char *name, double min, double max, double fallback) {
    const char *text = cli_text(args, name, NULL);
    if (!text) return fallback;
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= min && value <= max))
        cli_refuse(args, "--%s takes a number from %g to %g, not '%s'", name, min, max, text);
    return value;
}

void cli_exclude(const cli_args *args, const char *one, const char *other) {
    if (cli_given(args, one) && cli_given(args, other))
        cli_refuse(args, "--%s and --%s cannot go together", one, other);
}

const gm_problem *cli_problem(const cli_args *args, const char *name) {
    const gm_problem *problem = name ? gm_problem_find(name) : NULL;
    if (name && !problem) cli_refuse(args, "unknown problem '%s': it is light or forklift", name);
    return problem;
}

const char *cli_kernel(const cli_args *args) {
    const char *name = cli_text(args, "kernel", "auto");
    if (!strcmp(name, "auto")) return name;
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        if (gm_kernel_find(*problem, name)) return name;
    cli_refuse(args, "no kernel '%s' on this CPU; 'gridmill kernels' lists them", name);
}

unsigned cli_threads(const cli_args *args) {
    uint64_t threads = cli_integer(args, "threads", 1, GM_MAX_THREADS, 0);
    return threads ? (unsigned)threads : gm_default_threads();
}

size_t cli_workload_flags(const cli_args *args, gm_setting flags[CLI_MAX_OPTIONS]) {
    size_t count = 0;
    for (const cli_option *option = cli_workload_options; option->name; option++)
        if (cli_given(args, option->name))
            flags[count++] = args->given[position_of(args, option->name)];
    return count;
}

gm_workload cli_workload(const cli_args *args, const char *name) {
    gm_setting settings[CLI_MAX_OPTIONS];
    const size_t count = cli_workload_flags(args, settings);
    gm_workload workload;
    gm_error error;
    if (gm_workload_make(&workload, name, settings, count, &error))
        cli_refuse(args, "%s", error.cause);
    return workload;
}

void cli_no_workload(const cli_args *args) {
    for (const cli_option *option = cli_workload_options; option->name; option++)
        if (cli_given(args, option->name))
            cli_refuse(args, "--%s applies only to a generated workload", option->name);
}
