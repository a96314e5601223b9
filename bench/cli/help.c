/* --help, from the command tables. */
#include "cli/cli.h"
#include "os/width.h"
#include <string.h>

enum { WIDTH = 80, HELP_COLUMN = 24 };

void cli_print_entry(const char *lead, int indent, const char *text) {
    g_auto(GStrv) lines = text_wrap(text, (size_t)(WIDTH - indent));
    if (*lead && (int)strlen(lead) >= indent) {
        puts(lead);
        lead = "";
    }
    for (size_t i = 0; lines[i]; i++) printf("%-*s%s\n", indent, i == 0 ? lead : "", lines[i]);
}

static void print_options(const char *title, const cli_option *option) {
    printf("\n%s:\n", title);
    for (; option->name; option++) {
        g_autofree char *lead = g_strjoin(" ", keep("  --%s", option->name), option->value, NULL);
        cli_print_entry(lead, HELP_COLUMN, option->help);
    }
}

static void print_workloads(void) {
    puts("\nWorkloads (light and forklift are short for the contest ones):");
    g_autoptr(GString) names = g_string_new(gm_workload_name(0));
    for (size_t i = 1; gm_workload_name(i); i++)
        g_string_append_printf(names, " %s", gm_workload_name(i));
    cli_print_entry("", 2, names->str);
}

static void print_lines(const char *margin, const char *text) {
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    g_auto(GStrv) lines = g_strsplit(trimmed, "\n", 0);
    for (char **line = lines; *line; line++) printf("%s%s\n", margin, *line);
}

void cli_print_help(const cli_command *command) {
    const char *lead = keep("Usage: %s %s", cli_program, command->name);
    cli_print_entry(lead, (int)strlen(lead) + 1, command->usage);
    putchar('\n');
    cli_print_entry("", 0, command->summary);
    if (command->details) {
        putchar('\n');
        print_lines("", command->details);
    }
    if (command->options) print_options("Options", command->options);
    if (command->takes_workload) {
        print_options("Workload flags", cli_workload_options);
        print_workloads();
    }
    puts("\nExamples:");
    print_lines("  ", command->examples);
}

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
