#include "search/judge.h"
#include "cli/timing.h"
#include "measure/file.h"

enum { DEFAULT_SHRINK_SECONDS = 3, MAX_SECONDS = 1000000 };

static int export(const cli_args *args) {
    const char *folder = cli_text(args, "export", "");
    if (args->operand_count > 1) cli_refuse(args, "--export takes a problem, and no solvers");
    if (!*folder) cli_refuse(args, "--export needs a folder");
    cli_exclude(args, "export", "out");
    gm_error error;
    if (judge_export(cli_problem(args, args->operands[0]), folder, &error)) return EXIT_DONE;
    return complain_of(&error);
}

/* The first operand names a problem, unless it is the only one and names a file or folder. */
static const gm_problem *named_problem(const cli_args *args) {
    const gm_problem *problem = gm_problem_find(args->operands[0]);
    if (!problem || args->operand_count > 1) return problem;
    if (!g_file_test(args->operands[0], G_FILE_TEST_EXISTS))
        cli_refuse(args, "name the solvers, or --export DIR");
    return NULL;
}

/* At the top of gridmill's own sources, "." is the solver that they build. */
static bool is_folder(const char *operand) {
    const bool in_our_sources = g_file_test("engine/include/gridmill", G_FILE_TEST_IS_DIR);
    if (in_our_sources && g_str_equal(operand, ".")) return false;
    return g_file_test(operand, G_FILE_TEST_IS_DIR);
}

static bool add_operand(GArray *contestants, const char *operand, gm_error *error) {
    const char *word = cli_solver_word(operand);
    if (!is_folder(word)) {
        const contestant entry = {.word = word};
        g_array_append_val(contestants, entry);
        return true;
    }
    const size_t before = contestants->len;
    if (!contestants_add_folder(contestants, word, error)) return false;
    if (contestants->len > before) return true;
    return fail_in(error, operand, GM_BAD_INPUT, "no file under it defines a function `solution`");
}

static void print_standings(const cli_args *args, const GArray *standings) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(document) shown = document_new();
    if (cli_chose(args, "output", "json")) {
        standings_write_json(standings, text);
    } else if (cli_chose(args, "output", "csv")) {
        standings_write_csv(standings, text);
    } else {
        standings_show(shown, standings);
        document_print(shown, cli_document_format(args));
    }
    output_write(text->str, text->len);
}

static size_t count_with_status(const GArray *standings, int exit_status) {
    size_t count = 0;
    for (size_t i = 0; i < standings->len; i++)
        if (g_array_index(standings, standing, i).exit_status == exit_status) count++;
    return count;
}

/* A solver's own fault comes first. Without one, a solver that we could not run is our failure. */
static int exit_status_of(const GArray *standings) {
    if (count_with_status(standings, EXIT_CHECK_FAILED)) return EXIT_CHECK_FAILED;
    if (count_with_status(standings, EXIT_SYSTEM)) return EXIT_SYSTEM;
    if (count_with_status(standings, EXIT_BAD_INPUT)) return EXIT_BAD_INPUT;
    return EXIT_DONE;
}

static bool judge(const cli_args *args, const judge_plan *plan, GArray *standings,
                  gm_error *error) {
    const char *out_path = cli_text(args, "out", NULL);
    g_autoptr(results) saved = results_new(RESULTS_STANDINGS);
    if (!cli_check_out(args, results_file_kind(saved), error)) return false;
    g_autoptr(GArray) contestants = g_array_new(false, false, sizeof(contestant));
    for (size_t i = plan->only ? 1 : 0; i < args->operand_count; i++)
        if (!add_operand(contestants, args->operands[i], error)) return false;

    const bool finished = judge_all(plan, contestants, standings, error);
    standings_rank(standings);
    if (standings->len) print_standings(args, standings);
    if (!finished) return false;
    if (!standings->len)
        return fail(error, GM_BAD_INPUT, "none of the solutions is for %s", args->operands[0]);
    if (!out_path) return true;
    const bool has_verdict =
        count_with_status(standings, EXIT_DONE) || count_with_status(standings, EXIT_CHECK_FAILED);
    if (!has_verdict) {
        notify("no solver could be run, so %s is not written", out_path);
        return true;
    }
    saved->complete = true;
    saved->standings = standings_to_json(standings);
    return results_save(saved, out_path, error);
}

static int run(const cli_args *args) {
    if (cli_given(args, "export")) return export(args);
    judge_plan plan = {.options = cli_solver_options(args), .only = named_problem(args)};
    plan.shrink_seconds = cli_real(args, "shrink-seconds", 0, MAX_SECONDS, DEFAULT_SHRINK_SECONDS);
    plan.options.refuses_executables = true; /* as a wildcard may name a stranger's */
    if (!plan.only) plan.on_open = cli_note_both_problems;
    g_autoptr(GArray) standings = g_array_new(false, false, sizeof(standing));
    gm_error error;
    if (!judge(args, &plan, standings, &error)) return complain_of(&error);
    const int exit_status = exit_status_of(standings);
    if (exit_status == EXIT_DONE || exit_status == EXIT_CHECK_FAILED) return exit_status;
    return complain(exit_status, "not every solver could be run; the standings say why");
}

static const cli_option options[] = {
    CLI_OUTPUT_OPTION,
    {"out", "FILE", "also save the standings as JSON, which `report` shows"},
    {"export", "DIR", "write the cases and their answers, as test data for another judge"},
    {"shrink-seconds", "S", "the longest to spend shrinking a failure (default 3)"},
    CLI_LIMIT_OPTIONS,
    {0},
};

const cli_command cli_judge_command = {
    .name = "judge",
    .summary = "Run solutions on the same fixed cases, and rank them",
    .usage = "[PROBLEM] SOLVER|FOLDER... | PROBLEM --export DIR",
    .details = "Prints each solver's verdict, worst time and peak memory, and a small input for\n"
               "each failure. A folder stands for every solution under it. It exits 1 if a\n"
               "solver is at fault.\n",
    .examples = "gridmill judge v1.c v2.c solution.py\n"
                "gridmill judge forklift --export package\n",
    .options = options,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
