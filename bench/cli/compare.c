#include "measure/compare.h"
#include "cli/timing.h"
#include "report/show.h"
#include <string.h>
#include <sys/stat.h>

/* By its name, by its first character, or because it is a pipe. A notebook is JSON too. */
static bool is_result_file(const char *word) {
    const char *dot = strrchr(word, '.');
    struct stat info;
    if (stat(word, &info) != 0 || S_ISDIR(info.st_mode))
        return dot && !strcmp(dot, ".json") && !strpbrk(word, ": ");
    if (!S_ISREG(info.st_mode) || (dot && !strcmp(dot, ".json"))) return true;
    char first = 0;
    FILE *file = dot && !strcmp(dot, ".ipynb") ? NULL : fopen(word, "re");
    if (file && fscanf(file, " %c", &first) != 1) first = 0;
    if (file) fclose(file);
    return first == '{';
}

static gm_status load_side(comparison *self, side *saved, const char *path, gm_error *error) {
    if (results_load(&saved->rows, path, error)) return error->status;
    if (saved->rows.kind != RESULTS_BENCH)
        return gm_fail(error, GM_BAD_INPUT, "%s is a comparison; give a file from `bench`", path);
    if (!saved->rows.complete)
        results_warn(&self->all, "%s is from a run that did not finish", path);
    return GM_OK;
}

static gm_status open_side(const cli_args *args, comparison *self, size_t position,
                           cli_solvers *solvers, gm_error *error) {
    const char *word = args->operands[position];
    side *opened = &self->sides[position];
    compare_side *about = &self->all.sides[position];
    about->name = results_keep(&self->all, word);
    if (is_result_file(word)) {
        const gm_status status = load_side(self, opened, word, error);
        about->build = opened->rows.build;
        return status;
    }
    results_start(&opened->rows, RESULTS_BENCH);
    solver_options options = cli_solver_options(args);
    options.kernel = self->kernel;
    const size_t before = solvers->count;
    if (cli_add_solver(solvers, word, options, error)) return error->status;
    if (solvers->count == before) return GM_OK;
    opened->solver = solvers->list[before];
    about->build = solver_about(opened->solver)->build;
    return GM_OK;
}

static gm_status compare(const cli_args *args, comparison *self, const cli_solvers *solvers,
                         gm_error *error) {
    gm_setting flags[CLI_MAX_OPTIONS];
    comparison_choose_threads(self);
    const bool chosen = cli_check_inputs(args, SIDES) || cli_workload_flags(args, flags);
    if ((chosen || solvers->count == SIDES) &&
        cli_inputs(args, SIDES, solvers->list, solvers->count, "quick", &self->inputs, error))
        return error->status;
    return comparison_run(self, error);
}

static int run(const cli_args *args) {
    comparison self = {.kernel = cli_text(args, "kernel", NULL),
                       .seconds = cli_real(args, "seconds", 0.001, 3600, 3),
                       .threads = cli_thread_counts(args, (thread_counts){.count = 0})};
    const double threshold = cli_real(args, "threshold", 0, 1000, 3) / 100;
    cli_solver_options(args);
    cli_check_inputs(args, SIDES);
    results *all = &self.all;
    results_start(all, RESULTS_COMPARISON);
    all->threshold = threshold;
    cli_solvers solvers = {0};
    gm_error error;
    gm_status status = cli_check_out(args, &error);
    for (size_t i = 0; i < SIDES && status == GM_OK; i++)
        status = open_side(args, &self, i, &solvers, &error);
    bool failed = cli_complain_of_broken(&solvers);
    if (status == GM_OK && !failed) status = compare(args, &self, &solvers, &error);

    gm_buffer text = {0};
    if (all->count && cli_prints_tables(args)) {
        show_comparison(all, cli_table_style(args), &text);
        show_growth(all, cli_table_style(args), &text);
    }
    if (cli_print(&text, &error)) status = error.status;
    for (size_t i = 0; i < all->count; i++)
        failed |=
            all->changes[i].verdict == CHANGE_SLOWER || all->changes[i].verdict == CHANGE_WRONG;
    const int exit_status = cli_finish_results(args, all, status, &error, failed);
    comparison_free(&self);
    cli_close_solvers(&solvers);
    return exit_status;
}

const cli_command cli_compare_command = {
    .name = "compare",
    .summary = "Tell whether one solver is faster than another, and still right",
    .usage = "BASE NEW [WORKLOAD... | --input FILE | --suite NAME]",
    .details =
        "A side is a source file, a shared library, cmd:COMMAND, kernel:NAME, a gridmill\n"
        "executable, a git revision (. is the working tree) or a file from `bench --out`.\n"
        "It may start with settings, as in 'CFLAGS=-O1 v2.c'.\n"
        "\n"
        "The verdict is faster, slower, no change, or too noisy to tell. Slower and a wrong\n"
        "answer exit 1.\n",
    .examples = "gridmill compare v1.c v2.c\n"
                "gridmill compare HEAD .\n"
                "gridmill compare kernel:sweep kernel:auto light-contest\n"
                "gridmill compare before.json after.json\n",
    .options =
        (const cli_option[]){
            CLI_TIMING_OPTIONS,
            {"threshold", "PERCENT", "the least change that earns a verdict (default 3)"},
            {"kernel", "NAME", "the kernel of a build, or the rows of a file (default auto)"},
            {"threads", "N,...", "the thread counts (default 1, or those of a saved file)"},
            {"seconds", "S", "how long to time each row (default 3)"},
            CLI_LIMIT_OPTIONS,
            {0}},
    .takes_workload = true,
    .min_operands = SIDES,
    .max_operands = SIZE_MAX,
    .run = run,
};
