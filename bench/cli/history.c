#include "measure/history.h"
#include "cli/timing.h"
#include "report/show.h"

static gm_status trace(const cli_args *args, history *self, gm_buffer *conclusion,
                       gm_error *error) {
    self->inputs.threads = self->threads.list[self->threads.count - 1];
    if (cli_check_out(args, error) || history_list(self, args->operands[0], error) ||
        cli_inputs(args, 1, NULL, 0, "quick", &self->inputs, error))
        return error->status;
    if (cli_given(args, "find")) return history_find(self, conclusion, error);
    for (size_t i = 0; i < self->inputs.count; i++)
        if (history_time(self, &self->inputs.list[i], error)) return error->status;
    return GM_OK;
}

static int run(const cli_args *args) {
    history self = {.options = {cli_text(args, "kernel", NULL), .limits = SOLVER_DEFAULT_LIMITS},
                    .seconds = cli_real(args, "seconds", 0.001, 3600, 1.5),
                    .threads = cli_thread_counts(args, (thread_counts){{1}, 1})};
    const double threshold = cli_real(args, "threshold", 0, 1000, 3) / 100;
    cli_check_inputs(args, 1);
    if (cli_given(args, "find") && !cli_prints_tables(args))
        cli_refuse(args, "--find prints a table and a commit; --out saves its rows");
    results *all = &self.all;
    results_start(all, RESULTS_BENCH);
    all->threshold = threshold;
    gm_buffer text = {0}, conclusion = {0};
    gm_error error = {0};
    gm_status status = trace(args, &self, &conclusion, &error);

    bool failed = false, timed = false;
    for (size_t i = 0; i < all->count; i++)
        failed |= all->rows[i].failed, timed |= all->rows[i].samples > 0;
    if (status == GM_OK && !failed && !timed)
        status = gm_fail(&error, GM_BAD_KERNEL, "no commit could time these instances");
    if (all->count && cli_prints_tables(args)) {
        show_origin(all, cli_table_style(args), &text);
        show_history(all, cli_table_style(args), &text);
    }
    if (cli_print(&text, &error)) status = error.status;
    int exit_status = cli_finish_results(args, all, status, &error, failed);
    if (cli_print(&conclusion, &error)) exit_status = complain_of(&error);
    history_free(&self);
    return exit_status;
}

const cli_command cli_history_command = {
    .name = "history",
    .summary = "Time a range of commits, or find the one that changed the speed",
    .usage = "A..B [WORKLOAD... | --input FILE | --suite NAME] [--find]",
    .details =
        "Builds A and each commit up to B in ~/.cache/gridmill, and times them in shared rounds.\n"
        "A commit that does not build is skipped. One that answers wrongly exits 1.\n",
    .examples = "gridmill history HEAD~5..HEAD light-contest --out history.json\n"
                "gridmill history HEAD~20..HEAD forklift --find\n",
    .options =
        (const cli_option[]){
            {"find", NULL, "bisect to the commit that made it faster or slower"},
            CLI_TIMING_OPTIONS,
            {"threshold", "PERCENT", "the least change that is marked (default 3)"},
            {"kernel", "NAME", "the kernel to time (default auto)"},
            {"threads", "N,...", "the thread counts (default 1)"},
            {"seconds", "S", "how long to time each row (default 1.5)"},
            {0}},
    .takes_workload = true,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
