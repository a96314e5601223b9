#include "cli/timing.h"
#include "report/show.h"
#include <string.h>

enum { MOST_ROUNDS = 10 };

static bench_plan read_plan(const cli_args *args) {
    const unsigned cores = gm_default_threads();
    thread_counts doubling = {0};
    for (unsigned threads = 1; threads < cores; threads *= 2)
        doubling.list[doubling.count++] = threads;
    doubling.list[doubling.count++] = cores;
    return (bench_plan){
        .rounds = {cli_real(args, "seconds", 0.001, 3600, 0.4), RESULTS_RISK, MOST_ROUNDS,
                   .budget = cli_real(args, "budget", 0, 86400, 4),
                   .latency = cli_given(args, "latency")},
        .threads = cli_thread_counts(args, (thread_counts){{1, cores}, cores > 1 ? 2 : 1}),
        .sweep_threads = cli_thread_counts(args, doubling),
    };
}

/* Our own `auto` runs too, unless some gridmill was named. */
static gm_status open_solvers(const cli_args *args, cli_solvers *solvers, gm_error *error) {
    if (cli_open_solvers(args, true, solvers, error)) return error->status;
    for (size_t i = 0; i < solvers->count; i++)
        if (solver_about(solvers->list[i])->kernel) return GM_OK;
    if (solvers->broken && !solvers->count) return GM_OK;
    return cli_add_solver(solvers, "kernel:auto", cli_solver_options(args), error);
}

static gm_status choose_inputs(const cli_args *args, const bench_plan *plan, inputs *todo,
                               gm_error *error) {
    todo->threads = plan->threads.list[plan->threads.count - 1];
    if (cli_inputs(args, 0, plan->solvers, plan->solver_count, "quick", todo, error))
        return error->status;
    if (strcmp(cli_text(args, "suite", ""), "full") != 0) return GM_OK;
    const uint64_t seed = todo->list->seed;
    return inputs_add_suite(todo, "sizes", seed, error)
               ? error->status
               : inputs_add_suite(todo, "threads", seed, error);
}

/* A suite has workloads of each problem, and a solution skips those that are not its own. */
static bool is_wanted(const bench_plan *plan, const input *in) {
    bool solutions = false, taken = false;
    for (size_t i = 0; i < plan->solver_count; i++) {
        const bool is_solution = role_of(plan->solvers[i]) == ROLE_SOLUTION;
        solutions |= is_solution;
        taken |= is_solution && solver_takes(plan->solvers[i], in->problem);
    }
    return taken || !solutions || in->group != GROUP_SIZE_SWEEP;
}

static gm_status time_inputs(const cli_args *args, const bench_plan *plan, const inputs *todo,
                             results *all, gm_error *error) {
    gm_buffer text = {0};
    for (const input *in = todo->list; in < todo->list + todo->count; in++) {
        const size_t first = all->count;
        if (is_wanted(plan, in) && bench_input(plan, in, all, error)) return error->status;
        if (!cli_prints_tables(args) || all->count == first) continue;
        if (first == 0) show_origin(all, cli_table_style(args), &text);
        show_workload(all, first, cli_table_style(args), &text);
        if (cli_print(&text, error)) return error->status;
    }
    if (cli_prints_tables(args)) show_growth(all, cli_table_style(args), &text);
    return cli_print(&text, error);
}

/* A run that timed none of the solvers that were asked for has shown nothing. */
static gm_status check_timed(const bench_plan *plan, results *all, gm_error *error) {
    bool any = false;
    for (size_t i = 0; i < plan->solver_count; i++) {
        const char *word = results_keep(all, solver_about(plan->solvers[i])->word);
        for (const bench_row *row = all->rows; row < all->rows + all->count; row++)
            any |= (row->samples || row->failed) && row->role != ROLE_READ &&
                   !strcmp(row->solver, word);
    }
    return any ? GM_OK
               : gm_fail(error, GM_BAD_KERNEL, "%s timed none of these instances",
                         solver_about(*plan->solvers)->word);
}

static int run(const cli_args *args) {
    bench_plan plan = read_plan(args);
    cli_solver_options(args);
    cli_check_inputs(args, 0);
    cli_solvers solvers = {0};
    inputs todo = {0};
    results all;
    results_start(&all, RESULTS_BENCH);
    gm_error error;
    gm_status status = cli_check_out(args, &error);
    if (status == GM_OK) status = open_solvers(args, &solvers, &error);
    bool failed = cli_complain_of_broken(&solvers);
    plan.solvers = solvers.list;
    plan.solver_count = solvers.count;
    if (status == GM_OK && solvers.count) status = choose_inputs(args, &plan, &todo, &error);
    if (status == GM_OK) status = time_inputs(args, &plan, &todo, &all, &error);
    if (status == GM_OK && solvers.count) status = check_timed(&plan, &all, &error);
    for (size_t i = 0; i < all.count; i++) failed |= all.rows[i].failed;
    const int exit_status = cli_finish_results(args, &all, status, &error, failed);
    cli_close_solvers(&solvers);
    inputs_free(&todo);
    results_free(&all);
    return exit_status;
}

const cli_command cli_bench_command = {
    .name = "bench",
    .summary = "Time our kernels or your solvers against the naive reference",
    .usage = "[WORKLOAD... | --input FILE | --suite NAME] [--solver SOLVER]...",
    .details =
        "The rows of a workload take turns, and every answer is checked: a wrong one exits 1.\n"
        "A speed-up comes with its 95% interval, and memory is the peak beyond the input.\n"
        "Each workload flag takes a list. The default is the quick suite, or a solution's\n"
        "contest workload.\n",
    .examples = "gridmill bench\n"
                "gridmill bench --suite full --out full.json\n"
                "gridmill bench light --size 2000x2000 --kernel all --threads 1 --budget 0\n"
                "gridmill bench --solver v1.c --solver v2.c --latency\n"
                "gridmill bench forklift --letters 4,8,26 --output csv\n",
    .options =
        (const cli_option[]){
            CLI_SOLVER_OPTIONS,
            {"kernel", "NAME,...", "the kernels to time, or all (default auto)"},
            CLI_TIMING_OPTIONS,
            {"threads", "N,...", "the thread counts (default 1 and every core)"},
            {"seconds", "S", "how long to time each row (default 0.4)"},
            {"budget", "S", "a baseline's limit for one instance (default 4); 0 skips them"},
            {"latency", NULL, "also time each instance by itself, and name the slowest"},
            CLI_LIMIT_OPTIONS,
            {0}},
    .takes_workload = true,
    .takes_solvers = true,
    .max_operands = SIZE_MAX,
    .run = run,
};
