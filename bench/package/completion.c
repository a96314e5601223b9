/* Writes the shell completion: a function made from the command tables, then the script that uses
 * it, which is the only argument. Runs during the build. */
#include "cli/cli.h"
#include "os/files.h"
#include <string.h>

static void print_workloads(void) {
    for (size_t i = 0; gm_workload_name(i); i++) printf(" %s", gm_workload_name(i));
}

static void print_kernels(void) {
    printf(" auto");
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        for (const gm_kernel *kernel = (*problem)->kernels; kernel->name; kernel++)
            printf(" %s", kernel->name);
}

static void print_families(void) {
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        for (size_t i = 0; gm_family_name(*problem, i); i++)
            printf(" %s", gm_family_name(*problem, i));
}

static void print_values(const cli_option *option) {
    g_auto(GStrv) choices = cli_choices_of(option);
    for (char **choice = choices; choice && *choice; choice++) printf(" %s", *choice);
    if (g_str_equal(option->value, "WORKLOAD")) print_workloads();
    if (g_str_equal(option->name, "kernel")) print_kernels();
    if (g_str_equal(option->name, "family")) print_families();
}

static void print_operands(const char *usage) {
    if (strstr(usage, "WORKLOAD") && !strstr(usage, "--generate WORKLOAD")) print_workloads();
    if (!strstr(usage, "PROBLEM")) return;
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        printf(" %s", (*problem)->name);
}

static void print_command(const cli_command *command) {
    g_autoptr(GPtrArray) options = cli_options_of(command);
    g_autoptr(GString) names = g_string_new("--help");
    for (unsigned i = 0; i < options->len; i++) {
        const cli_option *option = options->pdata[i];
        g_string_append_printf(names, " --%s", option->name);
        if (!option->value) continue;
        printf("    '%s --%s') echo '", command->name, option->name);
        print_values(option);
        puts("' ;;");
    }
    printf("    '%s -') echo '%s' ;;\n", command->name, names->str);
    printf("    '%s '*) echo '", command->name);
    print_operands(command->usage);
    puts("' ;;");
}

static int write_completion(const char *script_path) {
    gm_error error;
    g_autoptr(GString) script = file_load(script_path, &error);
    if (!script) return complain_of(&error);
    printf("#compdef gridmill\n\n_gridmill_words() {\n    case \"$1 $2\" in\n"
           "    ' -') echo '--help --version' ;;\n    ' '*) echo '");
    for (const cli_command *const *command = cli_commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("' ;;");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_command(*command);
    printf("    esac\n}\n\n%s", script->str);
    return EXIT_DONE;
}

int main(int argc, char **argv) {
    if (argc != 2) return complain(EXIT_BAD_INPUT, "usage: %s SCRIPT", argv[0]);
    program_start();
    return program_finish(write_completion(argv[1]));
}
