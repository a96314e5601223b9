/* Writes the man page, gridmill(1), from the command tables. Runs during the build. */
#include "cli/cli.h"
#include <string.h>

/* Plain text as roff, which would take some characters as markup and make others typographic. */
static void print_text(const char *text) {
    static const char special[] = "\\-'`^~";
    static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ha", "\\(ti"};
    for (bool starts_line = true; *text; text++) {
        const char *found = strchr(special, *text);
        if (starts_line && *text == '.') fputs("\\&", stdout);
        if (starts_line && *text == '\n') fputs(".PP", stdout);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(*text);
        starts_line = *text == '\n';
    }
}

/* `markup` as it is, then `text` to the end of a line. */
static void print_line(const char *markup, const char *text) {
    fputs(markup, stdout);
    print_text(text);
    if (!g_str_has_suffix(text, "\n")) putchar('\n');
}

static void print_options(const cli_option *option) {
    for (; option && option->name; option++) {
        fputs(".TP\n\\fB\\-\\-", stdout);
        print_text(option->name);
        if (option->value)
            print_line("\\fR ", option->value);
        else
            puts("\\fR");
        print_line("", option->help);
    }
}

static void print_command(const cli_command *command) {
    printf(".SS gridmill %s\n\\fBgridmill %s\\fR ", command->name, command->name);
    print_line("", command->usage);
    print_line(".PP\n", command->summary);
    if (command->details) print_line(".PP\n", command->details);
    print_options(command->options);
    if (command->takes_workload) puts(".PP\nAlso takes the flags under \\fBWORKLOADS\\fR.");
    print_line(".PP\nExamples:\n.RS\n.EX\n", command->examples);
    puts(".EE\n.RE");
}

int main(void) {
    program_start();
    puts(".TH GRIDMILL 1 \"\" \"gridmill " GRIDMILL_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
         ".SH NAME\ngridmill \\- generate, solve, benchmark and stress\\-test two grid problems\n"
         ".SH SYNOPSIS\n\\fBgridmill\\fR COMMAND [ARGUMENTS]\n.br\n"
         "\\fBgridmill\\fR [COMMAND] \\fB\\-\\-help\\fR\n.br\n\\fBgridmill \\-\\-version\\fR\n"
         ".SH DESCRIPTION\n"
         "\\fBlight\\fR asks for the length of every cycle that a beam can follow on a torus of\n"
         "S, L and R cells. \\fBforklift\\fR asks how many containers a warehouse still holds\n"
         "after a series of requests.\n.PP\n"
         "Results go to standard output; progress and messages go to standard error.\n"
         ".SH COMMANDS");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_command(*command);

    puts(".SH WORKLOADS\nA workload is one of these names, then flags that override it:\n.PP");
    for (size_t i = 0; gm_workload_name(i); i++) {
        print_text(gm_workload_name(i));
        puts(gm_workload_name(i + 1) ? "," : ".");
    }
    print_options(cli_workload_options);

    puts(".SH ENVIRONMENT\n"
         ".TP\nGRIDMILL_CPU\nThe most that the kernels may use: portable, sse, avx2, avx512 or "
         "avx512vbmi.\n"
         ".TP\nNO_COLOR\nIf it is set, nothing is printed in colour.\n"
         ".TP\nXDG_CACHE_HOME\nWhere git revisions are built, in place of \\(ti/.cache.\n"
         ".SH EXIT STATUS\n"
         ".TP\n0\nDone, and every check held.\n"
         ".TP\n1\nA check failed: a wrong answer, a counterexample, a regression.\n"
         ".TP\n2\nBad usage or bad input, or there was nothing to check or compare.\n"
         ".TP\n3\nThe system failed: memory, disk, a missing compiler.\n"
         ".SH SEE ALSO\nThe full manual is in share/doc/gridmill under the installation prefix.");
    return program_finish(EXIT_DONE);
}
