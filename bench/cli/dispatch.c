/* From a program's first argument to its command. */
#include "cli/cli.h"

static const cli_command *find_command(const char *name) {
    for (const cli_command *const *command = cli_commands; *command; command++)
        if (g_str_equal((*command)->name, name)) return *command;
    return NULL;
}

int cli_dispatch(int argc, char **argv) {
    cli_invoked_as = argv[0];
    if (argc < 2) {
        cli_print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (g_str_equal(argv[1], "--version")) {
        printf("%s %s\n", cli_program, GRIDMILL_VERSION);
        return EXIT_DONE;
    }
    const bool wants_help =
        g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1]);
    if (wants_help && argc == 2) {
        cli_print_overview(stdout);
        return EXIT_DONE;
    }
    gm_error error;
    if (gm_cpu_check(&error) != GM_OK) return complain_of(&error);
    const char *name = wants_help ? argv[2] : argv[1];
    const cli_command *command = find_command(name);
    if (!command)
        return complain(EXIT_BAD_INPUT, "unknown command '%s'\nTry '%s --help'.", name,
                        cli_program);
    if (!wants_help) return cli_run(command, argc - 1, argv + 1);
    cli_print_help(stdout, command);
    return EXIT_DONE;
}
