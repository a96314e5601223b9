#include "cli/cli.h"

extern const cli_command cli_solve_command;
extern const cli_command cli_kernels_command;

const cli_command *const cli_commands[] = {
    &cli_solve_command,
    &cli_kernels_command,
    NULL,
};
