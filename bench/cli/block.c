#include "cli/cli.h"
#include "measure/protocol.h"

static int run(const cli_args *args) {
    (void)args;
    return protocol_serve();
}

const cli_command cli_block_command = {
    .name = "block",
    .summary = "Time blocks of instances for bench, compare or a script",
    .usage = "< REQUESTS",
    .details =
        "Prints a greeting, then answers each JSON line with another. docs/block.md has the\n"
        "messages.\n",
    .examples = "gridmill block < /dev/null\n",
    .run = run,
};
