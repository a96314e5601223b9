#include "search/judge.h"
#include "cli/timing.h"
#include "check/fixed.h"
#include <string.h>
#include <unistd.h>

static int export(const cli_args *args) {
    if (args->operand_count > 1) cli_refuse(args, "--export takes a problem, and no solvers");
    gm_error error;
    const char *folder = cli_text(args, "export", "");
    if (!*folder) cli_refuse(args, "--export needs a folder");
    return fixed_cases_export(cli_problem(args, args->operands[0]), folder, &error)
               ? complain_of(&error)
               : EXIT_DONE;
}

/* A solver's own fault comes first. Without one, a solver that we could not run is our failure. */
static int exit_status_of(const judging *all) {
    int exit_status = EXIT_DONE;
    for (const standing *row = all->standings; row < all->standings + all->count; row++) {
        if (!row->not_run.status && row->fault.result.verdict) return EXIT_CHECK_FAILED;
        if (row->not_run.status && exit_status != EXIT_SYSTEM)
            exit_status = exit_status_for(row->not_run.status);
    }
    return exit_status;
}

static int run(const cli_args *args) {
    if (cli_given(args, "export")) return export(args);
    judging all = {cli_solver_options(args),
                   .shrink_seconds = cli_real(args, "shrink-seconds", 0, 1000000, 3)};
    all.only = gm_problem_find(args->operands[0]);
    if (args->operand_count == 1 && all.only && access(args->operands[0], F_OK) != 0)
        cli_refuse(args, "name the solvers, or --export DIR");
    if (args->operand_count == 1) all.only = NULL;
    all.expected = args->operand_count - !!all.only;
    gm_error error;
    gm_status status = GM_OK;
    for (size_t i = !!all.only; i < args->operand_count && !status; i++)
        status = judge_solver(&all, args->operands[i], &error);
    judge_rank(&all);
    gm_buffer text = {0};
    if (!strcmp(cli_text(args, "output", ""), "json"))
        judge_write_json(&all, &text);
    else if (all.count)
        judge_show(&all, cli_table_style(args), &text);
    if (cli_print(&text, &error)) status = error.status;
    const int exit_status = status ? complain_of(&error) : exit_status_of(&all);
    judging_free(&all);
    return exit_status;
}

const cli_command cli_judge_command = {
    .name = "judge",
    .summary = "Run solutions on the same fixed cases, and rank them",
    .usage = "[PROBLEM] SOLVER... | PROBLEM --export DIR",
    .details =
        "Prints each solver's verdict, worst time and peak memory, and a small input for each\n"
        "failure. It exits 1 if a solver is at fault. This is not a sandbox.\n",
    .examples = "gridmill judge v1.c v2.c solution.py\n"
                "gridmill judge forklift --export package\n",
    .options =
        (const cli_option[]){
            {"output", "table|markdown|csv|json", "what to print (default table)"},
            {"export", "DIR", "write the cases and their answers as an ICPC problem package"},
            {"shrink-seconds", "S", "the longest to spend shrinking a failure (default 3)"},
            CLI_LIMIT_OPTIONS,
            {0}},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
