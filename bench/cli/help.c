/* --help, from the command tables. */
#include "cli/cli.h"
#include "os/width.h"
#include <string.h>

enum { HELP_COLUMN = 24 };

void cli_print_entry(FILE *out, const char *lead, int indent, const char *text) {
    g_auto(GStrv) lines = text_wrap(text, (size_t)(PAGE_WIDTH - indent));
    if (*lead && (int)strlen(lead) >= indent) {
        fprintf(out, "%s\n", lead);
        lead = "";
    }
    for (size_t i = 0; lines[i]; i++)
        fprintf(out, "%-*s%s\n", indent, i == 0 ? lead : "", lines[i]);
}

static void print_options(FILE *out, const char *title, const cli_option *option) {
    fprintf(out, "\n%s:\n", title);
    for (; option->name; option++) {
        g_autofree char *lead = g_strjoin(" ", keep("  --%s", option->name), option->value, NULL);
        cli_print_entry(out, lead, HELP_COLUMN, option->help);
    }
}

static void print_workloads(FILE *out) {
    fputs("\nWorkloads (light and forklift are short for the contest ones):\n", out);
    g_autoptr(GString) names = g_string_new(gm_workload_name(0));
    for (size_t i = 1; gm_workload_name(i); i++)
        g_string_append_printf(names, " %s", gm_workload_name(i));
    cli_print_entry(out, "", 2, names->str);
}

static void print_lines(FILE *out, const char *margin, const char *text) {
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    g_auto(GStrv) lines = g_strsplit(trimmed, "\n", 0);
    for (char **line = lines; *line; line++) fprintf(out, "%s%s\n", margin, *line);
}

void cli_print_help(FILE *out, const cli_command *command) {
    const char *lead = keep("Usage: %s %s", cli_program, command->name);
    cli_print_entry(out, lead, (int)strlen(lead) + 1, command->usage);
    fputs("\n", out);
    cli_print_entry(out, "", 0, command->summary);
    if (command->details) {
        fputs("\n", out);
        print_lines(out, "", command->details);
    }
    if (command->options) print_options(out, "Options", command->options);
    if (command->takes_workload) {
        print_options(out, "Workload flags", cli_workload_options);
        print_workloads(out);
    }
    fputs("\nExamples:\n", out);
    print_lines(out, "  ", command->examples);
}
