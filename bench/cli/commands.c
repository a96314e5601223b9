#include "cli/cli.h"

extern const cli_command cli_gen_command;
extern const cli_command cli_solve_command;
extern const cli_command cli_kernels_command;
extern const cli_command cli_render_command;
extern const cli_command cli_bench_command;
extern const cli_command cli_stress_command;
extern const cli_command cli_report_command;
extern const cli_command cli_compare_command;
extern const cli_command cli_profile_command;
extern const cli_command cli_judge_command;
extern const cli_command cli_history_command;
extern const cli_command cli_block_command;

const char cli_program[] = "gridmill";
const cli_command *const cli_commands[] = {
    &cli_bench_command,
    &cli_compare_command,
    &cli_history_command,
    &cli_profile_command,
    &cli_report_command,
    &cli_stress_command,
    &cli_judge_command,
    &cli_gen_command,
    &cli_solve_command,
    &cli_render_command,
    &cli_kernels_command,
    &cli_block_command,
    NULL,
};

void cli_print_overview(FILE *out) {
    fputs("Usage: gridmill COMMAND [ARGUMENTS]\n\n"
          "Generates, solves, checks and benchmarks two grid problems: the cycles of a\n"
          "light beam on a torus, and a warehouse emptied by forklift and crane.\n\nCommands:\n",
          out);
    for (const cli_command *const *command = cli_commands; *command; command++)
        fprintf(out, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\nExamples:\n"
          "  gridmill bench\n"
          "  gridmill gen forklift --count 3 | gridmill solve\n"
          "  gridmill stress --solver solution.py\n\n"
          "'gridmill COMMAND --help' says more; 'gridmill --version' gives the version.\n"
          "Exit status: 0 done, 1 a check failed, 2 bad usage or input, 3 a system failure.\n",
          out);
}
