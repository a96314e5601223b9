#include "cli/timing.h"
#include "measure/peer.h"
#include "measure/show.h"
#include <string.h>

static const char *kernel_list(const cli_args *args) {
    const char *list = cli_text(args, "kernel", "auto");
    for (const char *at = list;; at++) {
        char name[64];
        const int length = (int)strcspn(at, ",");
        snprintf(name, sizeof name, "%.*s", length, at);
        bool known = !strcmp(name, "auto") || !strcmp(name, "all");
        for (const gm_problem *const *problem = gm_problems; *problem; problem++)
            known |= gm_kernel_find(*problem, name) != NULL;
        if (!known)
            cli_refuse(args, "no kernel '%s' on this CPU; 'gridmill kernels' lists them", name);
        at += length;
        if (!*at) return list;
    }
}

static bench_plan read_plan(const cli_args *args) {
    const unsigned cores = gm_default_threads();
    thread_counts doubling = {0};
    for (unsigned threads = 1; threads < cores; threads *= 2)
        doubling.list[doubling.count++] = threads;
    doubling.list[doubling.count++] = cores;
    return (bench_plan){
        .program = THIS_PROGRAM,
        .kernels = kernel_list(args),
        .threads = cli_thread_counts(args, (thread_counts){{1, cores}, cores > 1 ? 2 : 1}),
        .sweep_threads = cli_thread_counts(args, doubling),
        .seconds = cli_real(args, "seconds", 0.001, 3600, 0.4),
        .budget = cli_real(args, "budget", 0, 86400, 4),
        .user_name = cli_text(args, "solution", NULL),
    };
}

/* A file that does not load is a failed check, and leaves `plan->user` NULL. */
static gm_status open_solution(bench_plan *plan, gm_error *error) {
    outcome result = {0};
    gm_buffer text = {0};
    gm_status status =
        solution_open(&plan->user, plan->user_name, SOLUTION_DEFAULT_LIMITS, &result, error);
    if (status == GM_OK && !plan->user) {
        outcome_describe(&result, &text);
        complain(EXIT_CHECK_FAILED, "%s: %s", plan->user_name, text.failed ? "" : text.data);
    }
    gm_buffer_free(&text);
    outcome_free(&result);
    return status;
}

static gm_status choose_subjects(const cli_args *args, const bench_plan *plan, bool chosen,
                                 subjects *todo, gm_error *error) {
    const unsigned threads = plan->threads.list[plan->threads.count - 1];
    cli_args widened = *args;
    if (plan->user && !chosen) { /* a problem's name is short for its contest workload */
        widened.operands = &solution_problem(plan->user)->name;
        widened.operand_count = 1;
    }
    gm_status status = cli_subjects(&widened, 0, threads, todo, error);
    if (status == GM_OK && !strcmp(cli_text(args, "suite", ""), "full"))
        status = subjects_add_sweeps(todo, todo->list->seed, threads, error);
    bool fits = !plan->user;
    for (size_t i = 0; i < todo->count && !fits; i++)
        fits = todo->list[i].problem == solution_problem(plan->user);
    if (status == GM_OK && !fits)
        return gm_fail(error, GM_BAD_INPUT,
                       "%s solves %s, but the instances are of another problem", plan->user_name,
                       solution_problem(plan->user)->name);
    return status;
}

/* Whether any kernel that was asked for could be tried. */
static bool tried_a_kernel(const bench_plan *plan, const results *all) {
    for (const bench_row *row = all->rows; row < all->rows + all->count; row++)
        if (row->role == ROLE_ENGINE ? *row->chosen : names_include(plan->kernels, row->kernel))
            return true;
    return false;
}

static gm_status time_subjects(const cli_args *args, const bench_plan *plan, const subjects *todo,
                               results *all, gm_error *error) {
    gm_status status = GM_OK;
    for (size_t i = 0; i < todo->count && status == GM_OK; i++) {
        const size_t first = all->count;
        status = bench_subject(plan, &todo->list[i], all, error);
        if (cli_prints_json(args) || all->count == first) continue;
        gm_buffer text = {0};
        if (first == 0) show_origin(all, cli_table_style(args), &text);
        show_workload(all, first, cli_table_style(args), &text);
        if (cli_print(&text, error)) return error->status;
    }
    return status;
}

static int run(const cli_args *args) {
    bench_plan plan = read_plan(args);
    const bool chosen = cli_check_subjects(args, 0);
    subjects todo = {0};
    results all;
    results_start(&all, RESULTS_BENCH);
    gm_error error;
    gm_status status = cli_check_out(args, &error);
    if (status == GM_OK && plan.user_name) status = open_solution(&plan, &error);
    bool wrong = plan.user_name && !plan.user;
    if (status == GM_OK && !wrong) status = choose_subjects(args, &plan, chosen, &todo, &error);
    if (status == GM_OK && !wrong) status = time_subjects(args, &plan, &todo, &all, &error);
    for (size_t i = 0; i < all.count; i++) wrong |= row_failed(&all.rows[i]);
    if (status == GM_OK && !wrong && !tried_a_kernel(&plan, &all))
        status = gm_fail(&error, GM_BAD_KERNEL, "--kernel %s timed none of these instances",
                         plan.kernels);
    const int exit_status = cli_finish_results(args, &all, status, &error, wrong);
    solution_close(plan.user);
    subjects_free(&todo);
    results_free(&all);
    return exit_status;
}

const cli_command cli_bench_command = {
    .name = "bench",
    .summary = "Time the engine against the naive reference",
    .usage = "[WORKLOAD... | --input FILE | --suite quick|full] [--out FILE.json]",
    .details = "Every row is checked by digest against an independent kernel; a mismatch exits 1.\n"
               "A speed-up comes with its 95% interval, and memory is the peak beyond the input.\n"
               "The full suite has every named workload, a size sweep and a thread sweep.\n",
    .examples = "gridmill bench\n"
                "gridmill bench --suite full --out results.json\n"
                "gridmill bench light --size 2000x2000 --kernel all --threads 1 --budget 0\n"
                "gridmill bench --input mine.txt\n"
                "gridmill bench --solution solution.py\n",
    .options =
        (const cli_option[]){
            CLI_TIMING_OPTIONS,
            {"kernel", "NAME,...", "the kernels to time, or all (default auto)"},
            {"threads", "N,...", "the thread counts (default 1 and every core)"},
            {"solution", "FILE", "also time this solution, by default on its contest workload"},
            {"seconds", "S", "how long to time each row (default 0.4)"},
            {"budget", "S", "a baseline's limit for one instance (default 4); 0 skips them"},
            {0}},
    .takes_workload = true,
    .max_operands = SIZE_MAX,
    .run = run,
};
