#include "measure/history.h"
#include "cli/timing.h"
#include "report/show.h"

static bool time_range(cli_timing *self, history *range, thread_counts threads, gm_error *error) {
    g_autoptr(GPtrArray) solvers = g_ptr_array_new();
    g_ptr_array_add(solvers, history_newest(range));
    if (!cli_add_inputs(self, solvers, threads, NULL, error)) return false;
    if (cli_given(self->args, "find")) {
        if (!history_find(range, &self->inputs, self->conclusion, error)) return false;
    } else if (!history_time(range, &self->inputs, error)) {
        return false;
    }
    if (results_have_finding(self->all, NULL)) return true;
    return fail(error, GM_BAD_KERNEL, "no commit could time these instances: %s",
                results_row(self->all, 0)->note);
}

static int run(const cli_args *args) {
    history_plan plan = {.range = args->operands[0],
                         .solver = cli_text(args, "solver", NULL),
                         .kernel = cli_text(args, "kernel", NULL),
                         .threads = cli_thread_counts(args, ONE_THREAD)};
    if (plan.solver) plan.solver = cli_solver_word(plan.solver);
    const double threshold = cli_threshold(args);
    cli_exclude(args, "solver", "kernel");
    if (cli_given(args, "find") && !cli_prints_document(args))
        cli_refuse(args, "--find prints a table and a commit; --out saves its rows");
    g_auto(cli_timing) self = cli_timing_new(args, 1, RESULTS_BENCH, 1.5);
    self.all->threshold = threshold;
    self.all->history = plan.range;
    plan.options = self.solvers.options;
    plan.measuring = self.plan;

    gm_error error;
    g_autoptr(history) range = NULL;
    if (cli_check_out(args, results_file_kind(self.all), &error))
        range = history_open(plan, self.all, &error);
    const bool finished = range && time_range(&self, range, plan.threads, &error);
    GPtrArray *faults = self.plan.faults;
    g_ptr_array_set_size(faults, MIN(faults->len, 1)); /* later commits mostly repeat the fault */
    return cli_finish_results(&self, show_history, finished ? NULL : &error);
}

const cli_command cli_history_command = {
    .name = "history",
    .summary = "Time a range of commits, or find the one that changed the speed",
    .usage = "A..B [WORKLOAD... | --input FILE] [--solver FILE] [--find]",
    .details = "Builds A and each commit up to B, and times them in shared rounds. They are\n"
               "commits of gridmill, or with --solver of the repository that holds your file.\n"
               "A commit that does not build is skipped. One that answers wrongly exits 1.\n",
    .examples = "gridmill history HEAD~5..HEAD --solver v2.c\n"
                "gridmill history HEAD~5..HEAD light-contest --out history.json\n"
                "gridmill history HEAD~20..HEAD forklift --find\n",
    .options =
        (const cli_option[]){
            {"solver", "FILE", "time this source file as it was at each commit"},
            {"find", NULL, "bisect to the commit that made it faster or slower"},
            CLI_TIMING_OPTIONS,
            {"threshold", "PERCENT", "the least change that is marked (default 3)"},
            {"kernel", "NAME", "the kernel to time (default auto)"},
            {"threads", "N,...", "the thread counts (default 1)"},
            {"seconds", "S", "how long to time each row (default 1.5)"},
            CLI_LIMIT_OPTIONS,
            {0}},
    .takes_workload = true,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
