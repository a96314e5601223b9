#include "measure/bench.h"
#include "cli/timing.h"
#include "report/show.h"

static thread_counts doubling_up_to(unsigned cores) {
    thread_counts counts = {.count = 0};
    for (unsigned threads = 1; threads < cores; threads *= 2) counts.list[counts.count++] = threads;
    counts.list[counts.count++] = cores;
    return counts;
}

static bench_plan read_plan(const cli_args *args) {
    const unsigned cores = gm_default_threads();
    const thread_counts one_and_all = {.list = {1, cores}, .count = cores > 1 ? 2 : 1};
    return (bench_plan){.threads = cli_thread_counts(args, one_and_all),
                        .sweep_threads = cli_thread_counts(args, doubling_up_to(cores)),
                        .times_reading = true};
}

/* Our own `auto` runs too, unless some gridmill was named, or nothing that was named loads. */
static bool open_solvers(const cli_args *args, cli_solvers *solvers, gm_error *error) {
    if (!cli_open_solvers(solvers, args, true, error)) return false;
    for (size_t i = 0; i < solvers->list->len; i++)
        if (solver_engine(g_ptr_array_index(solvers->list, i))) return true;
    if (solvers->broken && !solvers->list->len) return true;
    return cli_add_kernel(solvers, "auto", error);
}

/* A run that timed none of the solvers that were asked for has shown nothing. */
static bool check_timed(const GPtrArray *solvers, const results *all, gm_error *error) {
    for (size_t i = 0; i < solvers->len; i++)
        if (results_have_finding(all, solver_about(g_ptr_array_index(solvers, i))->word))
            return true;
    return fail(error, GM_BAD_KERNEL,
                "%s timed none of these instances; a workload and --size choose others",
                solver_about(g_ptr_array_index(solvers, 0))->word);
}

static bool bench(cli_timing *self, const bench_plan *plan, gm_error *error) {
    if (!cli_check_out(self->args, results_file_kind(self->all), error)) return false;
    if (!open_solvers(self->args, &self->solvers, error)) return false;
    if (!plan->solvers->len) return true;
    if (!cli_add_inputs(self, plan->solvers, plan->threads, NULL, error)) return false;
    while (self->inputs.inputs->len) {
        g_autoptr(input) in = g_ptr_array_steal_index(self->inputs.inputs, 0);
        if (!bench_input(plan, in, self->all, error)) return false;
    }
    return check_timed(plan->solvers, self->all, error);
}

static int run(const cli_args *args) {
    bench_plan plan = read_plan(args);
    const double budget = cli_real(args, "budget", 0, 86400, 4);
    g_auto(cli_timing) self = cli_timing_new(args, 0, RESULTS_BENCH, 0.25);
    plan.solvers = self.solvers.list;
    plan.measuring = self.plan;
    plan.measuring.max_rounds = BENCH_MAX_ROUNDS;
    plan.measuring.budget = budget;
    plan.measuring.latency = cli_given(args, "latency");
    gm_error error;
    const bool finished = bench(&self, &plan, &error);
    return cli_finish_results(&self, show_bench, finished ? NULL : &error);
}

const cli_command cli_bench_command = {
    .name = "bench",
    .summary = "Time our kernels or your solvers against the naive reference",
    .usage = "[WORKLOAD... | --input FILE | --suite NAME] [OPTION...]",
    .details = "The rows of a workload take turns, and every answer is checked: a wrong one\n"
               "exits 1. Each workload flag takes a list. The default is the quick suite, or a\n"
               "solution's contest workload.\n",
    .examples = "gridmill bench\n"
                "gridmill bench --suite full --out full.json\n"
                "gridmill bench light --size 2000x2000 --kernel all --threads 1 --budget 0\n"
                "gridmill bench --solver v1.c --solver v2.c --latency\n"
                "gridmill bench forklift --letters 4,8,26 --output csv\n",
    .options =
        (const cli_option[]){
            CLI_SOLVER_OPTION,
            {"kernel", "NAME,...", "the kernels to time, or all (default auto)"},
            CLI_TIMING_OPTIONS,
            {"threads", "N,...", "the thread counts (default 1 and every core)"},
            {"seconds", "S", "how long to time each row (default 0.25)"},
            {"budget", "S", "a baseline's limit for one instance (default 4); 0 skips them"},
            {"latency", NULL, "also time each instance by itself, and name the slowest"},
            CLI_LIMIT_OPTIONS,
            {0}},
    .takes_workload = true,
    .takes_solvers = true,
    .max_operands = SIZE_MAX,
    .run = run,
};
