#include "cli/cli.h"
#include "solver/engine/server.h"

static int run(const cli_args *args) {
    (void)args;
    gm_error error;
    return server_run(&error) ? EXIT_DONE : complain_of(&error);
}

const cli_command cli_block_command = {
    .name = "block",
    .summary = "Time blocks of instances for bench, compare or a script",
    .usage = "< REQUESTS",
    .details = "Prints a greeting, then answers each JSON line with another. docs/formats.md\n"
               "has the messages.\n",
    .examples = "gridmill block < /dev/null\n",
    .run = run,
};
