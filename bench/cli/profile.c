#include "profile/profile.h"
#include "cli/timing.h"
#include "os/process.h"
#include <string.h>

static gm_status profile_all(profile_plan plan, const inputs *todo, bool *failed, gm_error *error) {
    gm_status status = GM_OK;
    size_t done = 0;
    for (const input *in = todo->list; in < todo->list + todo->count && status == GM_OK; in++) {
        if (!solver_takes(plan.solver, in->problem)) {
            complain(EXIT_DONE, "warning: %s is left out: it is of another problem", in->name);
            continue;
        }
        gm_buffer text = {0};
        check result = {0};
        if (done++) gm_buffer_printf(&text, "\n");
        status = profile_input(&plan, in, &result, &text, error);
        if (cli_print(&text, error)) status = error->status;
        if (result.failed)
            complain(EXIT_CHECK_FAILED, "%s: %s failed its check: %s", in->name,
                     solver_about(plan.solver)->word, result.cause);
        *failed |= result.failed;
    }
    return status || done ? status
                          : gm_fail(error, GM_BAD_KERNEL, "%s cannot solve these instances",
                                    solver_about(plan.solver)->word);
}

static gm_status open_solver(const cli_args *args, cli_solvers *solvers, gm_error *error) {
    if (cli_open_solvers(args, true, solvers, error)) return error->status;
    if (solvers->count + solvers->broken > 1)
        return gm_fail(error, GM_BAD_INPUT, "profile takes one solver");
    return args->solver_count
               ? GM_OK
               : cli_add_solver(solvers, "kernel:auto", cli_solver_options(args), error);
}

static int run(const cli_args *args) {
    cli_check_inputs(args, 0);
    cli_solver_options(args);
    cli_exclude(args, "out", "no-perf");
    const char *path = cli_text(args, "out", NULL);
    gm_buffer stacks = {0};
    profile_plan plan = {.threads = cli_threads(args),
                         .write_answers = !strcmp(cli_text(args, "output", "answers"), "answers"),
                         .seconds = cli_real(args, "seconds", 0.001, 3600, 1),
                         .sample = !cli_given(args, "no-perf"),
                         .stacks = path ? &stacks : NULL};
    cli_solvers solvers = {0};
    inputs todo = {.threads = plan.threads, .stream = true};
    gm_error error;
    gm_status status = cli_check_out(args, &error);
    if (status == GM_OK && path && !process_can_start("perf"))
        status = gm_fail(&error, GM_IO_ERROR, "--out needs perf, which is not installed");
    if (status == GM_OK) status = open_solver(args, &solvers, &error);
    bool failed = cli_complain_of_broken(&solvers);
    if (status == GM_OK && !failed) {
        plan.solver = *solvers.list;
        status = cli_inputs(args, 0, solvers.list, 1, "light-contest", &todo, &error);
    }
    if (status == GM_OK && !failed) status = profile_all(plan, &todo, &failed, &error);
    if (status == GM_OK && !failed && path)
        status = stacks.failed ? gm_fail_memory(&error)
                               : file_save(path, stacks.data, stacks.size, &error);
    const int exit_status = status ? complain_of(&error) : failed ? EXIT_CHECK_FAILED : EXIT_DONE;
    gm_buffer_free(&stacks);
    inputs_free(&todo);
    cli_close_solvers(&solvers);
    return exit_status;
}

const cli_command cli_profile_command = {
    .name = "profile",
    .summary = "Show where the time goes: phases, threads, counters and functions",
    .usage = "[WORKLOAD | --input FILE] [--solver SOLVER]",
    .details =
        "Checks the answers, then runs what `solve` runs, or your solver. The default is\n"
        "light-contest, or a solution's contest workload. Hardware counters are shown where\n"
        "the machine has them, and the hottest functions where perf is installed.\n",
    .examples = "gridmill profile forklift-peel\n"
                "gridmill profile light-large --threads 1 --output digest --out stacks.folded\n"
                "gridmill profile --solver 'CFLAGS=-O1 -fno-inline v1.c'\n",
    .options =
        (const cli_option[]){
            CLI_SOLVER_OPTIONS,
            {"input", "FILE", "profile the instances in a file; - is standard input"},
            {"kernel", "NAME", "auto (the default), reference, or one that `kernels` lists"},
            {"threads", "N", "threads to use (default: every available core)"},
            {"output", "answers|digest", "what the write phase makes (default answers)"},
            {"seconds", "S", "repeat for at least so long (default 1)"},
            {"out", "FILE", "save folded stacks, for speedscope or a flame graph"},
            {"no-perf", NULL, "skip the second run, under perf"},
            CLI_LIMIT_OPTIONS,
            {0}},
    .takes_solvers = true,
    .takes_workload = true,
    .max_operands = 1,
    .run = run,
};
