#include "measure/compare.h"
#include "cli/timing.h"
#include "measure/saved.h"
#include "os/pattern.h"
#include "report/show.h"
#include <string.h>

/* By its name, by how it starts, or because it is a pipe. A notebook is JSON too. */
static bool is_result_file(const char *word) {
    const bool is_named_so = path_has_extension(word, ".json");
    if (!g_file_test(word, G_FILE_TEST_EXISTS)) return is_named_so && !strpbrk(word, ": ");
    if (g_file_test(word, G_FILE_TEST_IS_DIR) || path_has_extension(word, ".ipynb")) return false;
    if (is_named_so || !g_file_test(word, G_FILE_TEST_IS_REGULAR)) return true;
    g_autofree char *start = file_read_or_empty(word, 1, NULL);
    return pattern_matches("\\A\\s*\\{\\s*\"", start);
}

static bool load_side(const cli_args *args, comparison *self, size_t position, gm_error *error) {
    const char *path = args->operands[position];
    results *saved = results_load(path, error);
    if (!saved) return false;
    self->sides[position].saved = saved;
    if (saved->kind != RESULTS_BENCH)
        return fail(error, GM_BAD_INPUT, "%s is %s; give a file from `bench`", path,
                    saved->standings ? "from `judge`" : "a comparison");
    if (!saved->complete) results_warn(self->all, "%s is from a run that did not finish", path);
    saved_choose(saved, cli_text(args, "kernel", NULL));
    return true;
}

/* Leaves the live sides unset if one does not load. */
static bool open_sides(const cli_args *args, comparison *self, cli_solvers *solvers,
                       gm_error *error) {
    for (size_t i = 0; i < SIDES; i++) {
        const char *word = args->operands[i];
        self->all->sides[i].name = word;
        if (is_result_file(word)) {
            if (!load_side(args, self, i, error)) return false;
        } else if (!cli_add_solver(solvers, word, error)) {
            return false;
        }
    }
    if (solvers->broken) return true;
    const char *kernel = cli_text(args, "kernel", NULL);
    const bool is_for_build = kernel && cli_choose_kernels(solvers, &kernel, 1);
    if (kernel && !is_for_build && solvers->list->len == SIDES)
        results_warn(self->all,
                     "--kernel is ignored, since neither side is a build or a result file");
    for (size_t i = 0, live = 0; i < SIDES; i++) {
        if (self->sides[i].saved) continue;
        self->sides[i].solver = g_ptr_array_index(solvers->list, live++);
        self->all->sides[i].build = solver_about(self->sides[i].solver)->build;
    }
    return true;
}

static bool compare(cli_timing *timed, comparison *self, gm_error *error) {
    cli_solvers *solvers = &timed->solvers;
    if (!cli_check_out(timed->args, results_file_kind(self->all), error)) return false;
    if (!open_sides(timed->args, self, solvers, error)) return false;
    if (solvers->broken) return true;
    if (!self->threads.count) self->threads = comparison_threads(self);
    const bool needs_inputs = cli_names_inputs(timed) || solvers->list->len == SIDES;
    if (needs_inputs && !cli_add_inputs(timed, solvers->list, self->threads, NULL, error))
        return false;
    return comparison_run(self, error);
}

static int run(const cli_args *args) {
    const thread_counts threads = cli_thread_counts(args, (thread_counts){.count = 0});
    const double threshold = cli_threshold(args);
    g_auto(cli_timing) timed = cli_timing_new(args, SIDES, RESULTS_COMPARISON, 3);
    timed.all->threshold = threshold;
    comparison self = {
        .measuring = timed.plan, .threads = threads, .inputs = &timed.inputs, .all = timed.all};
    gm_error error;
    const bool finished = compare(&timed, &self, &error);
    for (size_t i = 0; i < SIDES; i++) results_free(self.sides[i].saved);

    const int exit_status = cli_finish_results(&timed, show_comparison, finished ? NULL : &error);
    if (exit_status != EXIT_DONE) return exit_status;
    return results_count_changes(timed.all, CHANGE_SLOWER) ? EXIT_CHECK_FAILED : EXIT_DONE;
}

const cli_command cli_compare_command = {
    .name = "compare",
    .summary = "Tell whether one solver is faster than another, and still right",
    .usage = "BASE NEW [WORKLOAD... | --input FILE | --suite NAME]",
    .details = "A side is a source file, REVISION:FILE, a shared library, cmd:COMMAND,\n"
               "batch:COMMAND, kernel:NAME, a gridmill executable, a git revision of gridmill\n"
               "(. is the working tree) or a file from `bench --out`. It may start with\n"
               "settings, as in 'CFLAGS=-O1 v2.c'.\n"
               "\n"
               "The verdict is faster, slower, no change, or too noisy to tell. Slower and a\n"
               "wrong answer exit 1.\n",
    .examples = "gridmill compare v1.c v2.c\n"
                "gridmill compare HEAD:v2.c v2.c\n"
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
