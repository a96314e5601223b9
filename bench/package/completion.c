/* Writes the shell completion: a function made from the command tables, then the script that uses
 * it, which is the only argument. Runs during the build. */
#include "cli/cli.h"
#include <ctype.h>
#include <string.h>

static void print_workloads(void) {
    for (size_t i = 0; gm_workload_name(i); i++) printf(" %s", gm_workload_name(i));
}

static void print_values(const cli_option *option) {
    if (islower(*option->value) && strchr(option->value, '|')) {
        putchar(' ');
        for (const char *c = option->value; *c; c++) putchar(*c == '|' ? ' ' : *c);
    }
    if (!strcmp(option->value, "WORKLOAD")) print_workloads();
    if (!strcmp(option->name, "kernel")) printf(" auto");
    for (const gm_problem *const *problem = gm_problems; *problem; problem++) {
        if (!strcmp(option->name, "kernel"))
            for (const gm_kernel *k = (*problem)->kernels; k->name; k++) printf(" %s", k->name);
        if (!strcmp(option->name, "family"))
            for (size_t i = 0; gm_family_name(*problem, i); i++)
                printf(" %s", gm_family_name(*problem, i));
    }
}

static void print_operands(const char *usage) {
    const char *workload = strstr(usage, "WORKLOAD");
    if (workload && !strstr(usage, "--generate WORKLOAD")) print_workloads();
    if (strstr(usage, "PROBLEM"))
        for (const gm_problem *const *problem = gm_problems; *problem; problem++)
            printf(" %s", (*problem)->name);
}

static void print_command(const cli_command *command) {
    const cli_option *tables[] = {command->options,
                                  command->takes_workload ? cli_workload_options : NULL};
    printf("    '%s -') echo '--help", command->name);
    for (size_t t = 0; t < GM_COUNT(tables); t++)
        for (const cli_option *o = tables[t]; o && o->name; o++) printf(" --%s", o->name);
    puts("' ;;");
    for (size_t t = 0; t < GM_COUNT(tables); t++)
        for (const cli_option *o = tables[t]; o && o->name; o++) {
            if (!o->value) continue;
            printf("    '%s --%s') echo '", command->name, o->name);
            print_values(o);
            puts("' ;;");
        }
    printf("    '%s '*) echo '", command->name);
    print_operands(command->usage);
    puts("' ;;");
}

int main(int argc, char **argv) {
    if (argc != 2) return complain(EXIT_BAD_INPUT, "usage: %s SCRIPT", argv[0]);
    printf("#compdef gridmill\n\n_gridmill_words() {\n    case \"$1 $2\" in\n"
           "    ' -') echo '--help --version' ;;\n    ' '*) echo '");
    for (const cli_command *const *command = cli_commands; *command; command++)
        if ((*command)->summary) printf(" %s", (*command)->name);
    puts("' ;;");
    for (const cli_command *const *command = cli_commands; *command; command++)
        if ((*command)->summary) print_command(*command);
    puts("    esac\n}\n");

    gm_buffer script = {0};
    gm_error error;
    int status = file_load(argv[1], &script, &error) ? complain_of(&error) : EXIT_DONE;
    if (script.size) fwrite(script.data, 1, script.size, stdout);
    gm_buffer_free(&script);
    return finish_output(status);
}
