/* Parsing a command line, and reading typed values from it. */
#include "cli/cli.h"
#include "solver/engine/engine.h"
#include <assert.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OPERAND = 1, FIRST_OPTION = 256 }; /* what getopt_long() returns */

const char *cli_invoked_as = "gridmill";

const cli_option cli_workload_options[] = {
    {"size", "ROWSxCOLS",
     "the grid's size, where a side may be a range such as 2..50; also rescales "
     "the number of requests"},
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

GPtrArray *cli_options_of(const cli_command *command) {
    GPtrArray *all = g_ptr_array_new();
    for (const cli_option *option = command->options; option && option->name; option++)
        g_ptr_array_add(all, (void *)option);
    if (!command->takes_workload) return all;
    for (const cli_option *option = cli_workload_options; option->name; option++)
        g_ptr_array_add(all, (void *)option);
    return all;
}

/* Lower case marks choices, as in "text|json"; upper case a placeholder. */
char **cli_choices_of(const cli_option *option) {
    if (!option->value || !g_ascii_islower(option->value[0])) return NULL;
    return g_strsplit(option->value, "|", 0);
}

void cli_refuse(const cli_args *args, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    notify("%s\nTry '%s %s --help'.", cause, cli_program, args->command->name);
    g_free(cause);
    exit(program_finish(EXIT_BAD_INPUT));
}

/* ---- Parsing ---- */

typedef struct parser {
    cli_args args;
    GPtrArray *options, *operands;
    GArray *solvers;
} parser;

/* `given_count` if it was not given. */
static size_t position_of(const cli_args *args, const char *name) {
    size_t i = 0;
    while (i < args->given_count && !g_str_equal(args->given[i].flag, name)) i++;
    return i;
}

static bool has_option(const cli_command *command, const char *name) {
    for (const cli_option *option = command->options; option && option->name; option++)
        if (g_str_equal(option->name, name)) return true;
    return false;
}

static const char *advice_for_choice(const cli_command *command, const cli_option *option) {
    const bool may_mean_out = g_str_equal(option->name, "output") && has_option(command, "out");
    return may_mean_out ? "; --out saves a file" : "";
}

/* No workload, problem or range of commits is named like a file, REVISION:FILE or cmd:COMMAND. */
static void check_operand(const cli_args *args, const char *word) {
    const bool is_file = strchr(word, '.') && g_file_test(word, G_FILE_TEST_IS_REGULAR);
    const bool has_prefix = strchr(word, ':') && !strstr(word, "..");
    if (has_option(args->command, "solver") && (is_file || has_prefix))
        cli_refuse(args, "'%s' needs --solver before it, or --input if it holds instances", word);
}

/* `word` is the option as it was typed. */
static void check_option(const cli_args *args, const cli_option *option, const char *word,
                         const char *value) {
    /* getopt takes any unique prefix, which a later release's new option could make ambiguous. */
    const bool is_abbreviated = strcspn(word + strlen("--"), "=") != strlen(option->name);
    if (is_abbreviated)
        cli_refuse(args, "unknown option '%s'; did you mean --%s?", word, option->name);
    /* A wildcard may give a stranger's file named --solver=cmd:... */
    if (strchr(word, '=') && lstat(word, &(struct stat){0}) == 0)
        cli_refuse(args, "'%s' is an option, but also names a file; write ./ before a file", word);
    g_auto(GStrv) choices = cli_choices_of(option);
    if (choices && !g_strv_contains((const char *const *)choices, value))
        cli_refuse(args, "--%s takes %s, not '%s'%s", option->name, option->value, value,
                   advice_for_choice(args->command, option));
}

static void add_option(parser *self, gm_setting setting) {
    cli_args *args = &self->args;
    const char *before = cli_text(args, setting.flag, setting.value);
    const bool names_solver =
        g_str_equal(setting.flag, "solver") || g_str_equal(setting.flag, "kernel");
    if (names_solver && args->command->takes_solvers)
        g_array_append_val(self->solvers, setting);
    else if (!g_str_equal(before, setting.value))
        notify("warning: --%s %s replaces --%s %s", setting.flag, setting.value, setting.flag,
               before);
    const size_t position = position_of(args, setting.flag);
    if (position == args->given_count) args->given_count++;
    args->given[position] = setting;
}

/* `found` is what getopt_long() made of `word`. */
static void take_word(parser *self, int found, const char *word) {
    if (found == ':') cli_refuse(&self->args, "%s needs a value", word);
    if (found == '?' && optopt >= FIRST_OPTION) {
        const cli_option *option = self->options->pdata[optopt - FIRST_OPTION];
        cli_refuse(&self->args, "--%s takes no value", option->name);
    }
    const cli_command *command = self->args.command;
    if (found == '?')
        cli_refuse(&self->args, "unknown option '%s'\nUsage: %s %s %s", word, cli_program,
                   command->name, command->usage);
    if (found == OPERAND) {
        g_ptr_array_add(self->operands, optarg);
        return;
    }
    const cli_option *option = self->options->pdata[found - FIRST_OPTION];
    const char *value = option->value ? optarg : "";
    check_option(&self->args, option, word, value);
    add_option(self, (gm_setting){.flag = option->name, .value = value});
}

/* Returns false if the words ask for help. */
static bool parse(parser *self, int argc, char **argv) {
    struct option known[CLI_MAX_OPTIONS + 2] = {{.name = "help", .val = 'h'}};
    assert(self->options->len <= CLI_MAX_OPTIONS);
    for (unsigned i = 0; i < self->options->len; i++) {
        const cli_option *option = self->options->pdata[i];
        known[i + 1] = (struct option){.name = option->name,
                                       .has_arg = option->value ? required_argument : no_argument,
                                       .val = FIRST_OPTION + (int)i};
    }
    optind = 0;
    for (int word = 1;; word = optind) {
        const int found = getopt_long(argc, argv, "-:h", known, NULL);
        if (found == -1) break;
        if (found == 'h') return false;
        take_word(self, found, argv[word]);
    }
    for (int word = optind; word < argc; word++) g_ptr_array_add(self->operands, argv[word]);
    return true;
}

int cli_run(const cli_command *command, int argc, char **argv) {
    g_autoptr(GPtrArray) options = cli_options_of(command);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_autoptr(GArray) solvers = g_array_new(false, false, sizeof(gm_setting));
    parser self = {
        .args = {.command = command}, .options = options, .operands = operands, .solvers = solvers};
    if (!parse(&self, argc, argv)) {
        cli_print_help(stdout, command);
        return EXIT_DONE;
    }
    cli_args *args = &self.args;
    args->operands = (const char *const *)operands->pdata;
    args->operand_count = operands->len;
    args->solvers = (const gm_setting *)(void *)solvers->data;
    args->solver_count = solvers->len;
    for (size_t i = 0; i < args->operand_count; i++) check_operand(args, args->operands[i]);
    if (args->operand_count < command->min_operands)
        cli_refuse(args, "too few arguments: %s %s %s", cli_program, command->name, command->usage);
    if (args->operand_count > command->max_operands)
        cli_refuse(args, "unexpected argument '%s'", args->operands[command->max_operands]);
    return command->run(args);
}

/* ---- Values ---- */

bool cli_given(const cli_args *args, const char *name) {
    return position_of(args, name) < args->given_count;
}

const char *cli_text(const cli_args *args, const char *name, const char *fallback) {
    if (!cli_given(args, name)) return fallback;
    return args->given[position_of(args, name)].value;
}

bool cli_chose(const cli_args *args, const char *name, const char *choice) {
    return g_str_equal(cli_text(args, name, ""), choice);
}

uint64_t cli_integer(const cli_args *args, const char *name, uint64_t min, uint64_t max,
                     uint64_t fallback) {
    const char *text = cli_text(args, name, NULL);
    if (!text) return fallback;
    guint64 value;
    if (!g_ascii_string_to_unsigned(text, 10, min, max, &value, NULL))
        cli_refuse(args, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                   name, min, max, text);
    return value;
}

double cli_real(const cli_args *args, const char *name, double min, double max, double fallback) {
    const char *text = cli_text(args, name, NULL);
    if (!text) return fallback;
    char *end;
    const double value = g_ascii_strtod(text, &end);
    const bool is_number = end != text && !*end;
    const bool is_in_range = value >= min && value <= max;
    if (!is_number || !is_in_range)
        cli_refuse(args, "--%s takes a number from %g to %g, not '%s'", name, min, max, text);
    return value;
}

void cli_exclude(const cli_args *args, const char *one, const char *other) {
    if (cli_given(args, one) && cli_given(args, other))
        cli_refuse(args, "--%s and --%s cannot go together", one, other);
}

const gm_problem *cli_problem(const cli_args *args, const char *name) {
    if (!name) return NULL;
    const gm_problem *problem = gm_problem_find(name);
    if (!problem) cli_refuse(args, "unknown problem '%s': it is light or forklift", name);
    return problem;
}

const char *cli_kernel(const cli_args *args) {
    const char *name = cli_text(args, "kernel", "auto");
    gm_error error;
    if (!kernel_check_name(name, &error)) cli_refuse(args, "%s", error.cause);
    return name;
}

unsigned cli_threads(const cli_args *args) {
    return (unsigned)cli_integer(args, "threads", 1, GM_MAX_THREADS, gm_default_threads());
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
    gm_setting flags[CLI_MAX_OPTIONS];
    if (cli_workload_flags(args, flags))
        cli_refuse(args, "--%s applies only to a generated workload", flags[0].flag);
}
