#include "measure/history.h"
#include "cli/timing.h"
#include "report/show.h"

static bool check_timed(const results *all, gm_error *error) {
    for (size_t i = 0; i < all->rows->len; i++)
        if (row_is_timed(results_row(all, i)) || results_row(all, i)->failed) return true;
    return fail(error, GM_BAD_KERNEL, "no commit could time these instances: %s",
                results_row(all, 0)->note);
}

static bool time_range(const cli_args *args, history *range, thread_counts threads,
                       document *conclusion, gm_error *error) {
    g_auto(input_list) list = input_list_new(threads.list[threads.count - 1]);
    g_autoptr(GPtrArray) solvers = g_ptr_array_new();
    g_ptr_array_add(solvers, history_newest(range));
    if (!cli_inputs(args, 1, solvers, NULL, &list, error)) return false;
    if (cli_given(args, "find")) return history_find(range, &list, conclusion, error);
    return history_time(range, &list, error);
}

static int run(const cli_args *args) {
    history_plan plan = {.range = args->operands[0],
                         .solver = cli_text(args, "solver", NULL),
                         .kernel = cli_text(args, "kernel", NULL),
                         .options = cli_solver_options(args),
                         .measuring = cli_measure_plan(args, 1.5),
                         .threads = cli_thread_counts(args, ONE_THREAD)};
    const double threshold = cli_real(args, "threshold", 0, 1000, 3) / 100;
    cli_check_inputs(args, 1);
    cli_exclude(args, "solver", "kernel");
    if (cli_given(args, "find") && !cli_prints_document(args))
        cli_refuse(args, "--find prints a table and a commit; --out saves its rows");
    g_autoptr(GPtrArray) faults = faults_new();
    g_autoptr(results) all = results_new(RESULTS_BENCH);
    all->threshold = threshold;
    all->history = plan.range;
    plan.measuring.faults = faults;

    gm_error error;
    g_autoptr(document) conclusion = document_new();
    g_autoptr(history) range = NULL;
    if (cli_check_out(args, all, &error)) range = history_open(plan, all, &error);
    const bool finished = range && time_range(args, range, plan.threads, conclusion, &error) &&
                          check_timed(all, &error);

    g_autoptr(document) shown = document_new();
    if (all->rows->len && cli_prints_document(args))
        show_history(shown, all, cli_given(args, "verbose"));
    g_ptr_array_set_size(faults, MIN(faults->len, 1)); /* later commits mostly repeat the fault */
    cli_show_faults(shown, faults, plan.measuring.limits);
    document_append(shown, conclusion);
    return cli_finish_results(args, all, shown, finished ? NULL : &error, false);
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
