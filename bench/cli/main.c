#include "cli/cli.h"

int main(int argc, char **argv) {
    program_start();
    return program_finish(cli_dispatch(argc, argv));
}
