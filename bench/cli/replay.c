#include "cli/replay.h"
#include "cli/solvers.h"
#include "os/width.h"
#include "solver/engine/engine.h"
#include <inttypes.h>
#include <string.h>

enum { INDENT = 2 };

static const char *quoted(const char *word) {
    const char *harmless = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:@_";
    if (*word && !word[strspn(word, harmless)]) return word;
    g_autofree char *text = g_shell_quote(word);
    return g_intern_string(text);
}

/* Adds words that stay together, on a new line if they need one. */
static void add_words(GString *command, const char *words) {
    code_add_item(command, words, " \\", INDENT);
}

static void add_option(GString *command, const char *name, const char *value) {
    add_words(command, keep("--%s %s", name, quoted(value)));
}

/* `names` has spaces between them. */
static void repeat_options(GString *command, const cli_args *args, const char *names) {
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++)
        if (cli_given(args, *name)) add_option(command, *name, cli_text(args, *name, ""));
}

static void add_instance(GString *command, const gm_instance *instance) {
    const int indent = INDENT + (int)strlen("--instance '");
    g_autofree char *rows = rows_as_list(instance, (size_t)indent);
    g_autofree char *requests = requests_as_list(instance, (size_t)indent);
    g_autoptr(GString) lists = g_string_new(rows);
    if (instance->problem->has_requests) {
        if ((size_t)indent + strlen(rows) + strlen(requests) < CODE_WIDTH - strlen(", '"))
            g_string_append_printf(lists, ", %s", requests);
        else
            g_string_append_printf(lists, ",\n%*s%s", indent, "", requests);
    }
    add_option(command, "instance", lists->str);
}

/* Names the shrunk input itself if it can, and otherwise the way to it. */
static void add_input(GString *command, const cli_args *args, const stress_plan *plan,
                      const stress_result *result, bool is_saved) {
    const gm_instance *instance = &result->fault.input.instance;
    if (is_shown_whole(instance)) {
        add_option(command, "shrink-seconds", "0");
        add_instance(command, instance);
    } else if (is_saved) {
        add_option(command, "shrink-seconds", "0");
        add_option(command, "input", cli_text(args, "save", ""));
    } else if (cli_given(args, "slowest")) {
        repeat_options(command, args, "input instance seconds cases shrink-seconds");
        add_words(command, keep("--slowest --seed %" PRIu64, plan->seed));
        add_option(command, "save", "failing.json");
    } else if (plan->input) {
        repeat_options(command, args, "input instance shrink-seconds");
    } else {
        repeat_options(command, args, "shrink-seconds");
        add_words(command, keep("--seed %" PRIu64 " --first %" PRIu64 " --cases 1", plan->seed,
                                result->number));
    }
}

void show_replay(document *out, const cli_args *args, const stress_plan *plan,
                 const stress_result *result, bool is_saved) {
    const solver *tried = plan->tried.solver;
    const engine *gridmill = solver_engine(tried);
    g_autoptr(GString) command = g_string_new(quoted(cli_invoked_as));
    add_words(command, "stress");
    /* A file may hold both problems, and naming one would refuse it. */
    const bool reads_file =
        !is_shown_whole(&result->fault.input.instance) && (is_saved || plan->input);
    if (!reads_file || args->operand_count) add_words(command, result->fault.found.problem->name);
    add_option(command, "solver", solver_about(tried)->word);
    if (gridmill && engine_is_build(gridmill))
        add_option(command, "kernel", engine_kernel(gridmill));
    for (const cli_option *limit = cli_limit_options; limit->name; limit++)
        repeat_options(command, args, limit->name);
    if (cli_given(args, "beyond-limits")) add_words(command, "--beyond-limits");
    add_input(command, args, plan, result, is_saved);
    document_paragraph(out, "To replay it:");
    document_code(out, "%s", command->str);
}

void show_gen_command(document *out, const char *workload) {
    g_autoptr(GString) command = g_string_new(quoted(cli_invoked_as));
    g_auto(GStrv) parts = g_strsplit(keep("gen %s", workload), " --", -1);
    add_words(command, parts[0]);
    for (char **option = parts + 1; *option; option++) add_words(command, keep("--%s", *option));
    document_paragraph(out, "To make the input of the slowest family:");
    document_code(out, "%s", command->str);
}
