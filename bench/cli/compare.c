#include "measure/compare.h"
#include "cli/timing.h"
#include "measure/show.h"
#include <string.h>

static gm_status prepare(const cli_args *args, comparison *self, bool chosen, gm_error *error) {
    const char *kernel = cli_text(args, "kernel", "auto");
    gm_status status = cli_check_out(args, error);
    for (size_t side = 0; side < SIDES && status == GM_OK; side++)
        status = comparison_open_side(self, side, args->operands[side], kernel, error);
    if (status != GM_OK) return status;
    comparison_prepare(self);
    if (!chosen && !self->all.paired) return GM_OK;
    return cli_subjects(args, SIDES, self->threads.list[self->threads.count - 1], &self->todo,
                        error);
}

static int run(const cli_args *args) {
    comparison self = {.seconds = cli_real(args, "seconds", 0.001, 3600, 3),
                       .threads = cli_thread_counts(args, (thread_counts){.count = 0})};
    const double threshold = cli_real(args, "threshold", 0, 1000, 3) / 100;
    const bool chosen = cli_check_subjects(args, SIDES) || cli_given(args, "seed");
    results *all = &self.all;
    results_start(all, RESULTS_COMPARISON);
    all->threshold = threshold;
    gm_error error;
    gm_status status = prepare(args, &self, chosen, &error);
    if (status == GM_OK) status = comparison_run(&self, &error);

    gm_buffer text = {0};
    if (all->count && !cli_prints_json(args)) show_comparison(all, cli_table_style(args), &text);
    if (cli_print(&text, &error)) status = error.status;
    for (const char *line = all->warnings, *end; (end = strchr(line, '\n')); line = end + 1)
        complain(EXIT_DONE, "warning: %.*s", (int)(end - line), line);
    bool failed = false;
    for (size_t i = 0; i < all->count; i++)
        failed |=
            all->changes[i].verdict == CHANGE_SLOWER || all->changes[i].verdict == CHANGE_WRONG;
    const int exit_status = cli_finish_results(args, all, status, &error, failed);
    comparison_free(&self);
    return exit_status;
}

const cli_command cli_compare_command = {
    .name = "compare",
    .summary = "Tell whether a change made the engine faster or slower",
    .usage = "BASE NEW [WORKLOAD... | --input FILE | --suite quick|full]",
    .details =
        "A side is kernel:NAME, a gridmill executable, a git revision (. is the working tree)\n"
        "or a file from `bench --out`. Revisions are built in ~/.cache/gridmill.\n"
        "\n"
        "The verdict is faster, slower, no change, or too noisy to tell. Slower and a wrong\n"
        "answer exit 1.\n",
    .examples = "gridmill compare HEAD .\n"
                "gridmill compare kernel:sweep kernel:auto light-contest\n"
                "gridmill compare main . --output markdown --threshold 5\n"
                "gridmill compare before.json after.json\n",
    .options =
        (const cli_option[]){
            CLI_TIMING_OPTIONS,
            {"threshold", "PERCENT", "the least change that earns a verdict (default 3)"},
            {"kernel", "NAME", "the kernel of a side that names none (default auto)"},
            {"threads", "N,...", "the thread counts (default 1, or those of a saved file)"},
            {"seconds", "S", "how long to time each row (default 3)"},
            {0}},
    .takes_workload = true,
    .min_operands = SIDES,
    .max_operands = SIZE_MAX,
    .run = run,
};
