#include "cli/solvers.h"
#include "os/pattern.h"
#include "output/names.h"
#include "search/fault.h"
#include "solver/engine/engine.h"

const cli_option cli_limit_options[] = {CLI_LIMIT_OPTIONS, {0}};

solver_options cli_solver_options(const cli_args *args) {
    enum { MAX_SECONDS = 1000000, MAX_MIB = 1 << 24 };
    run_limits limits = DEFAULT_LIMITS;
    limits.seconds = cli_real(args, "time-limit", 0.01, MAX_SECONDS, limits.seconds);
    limits.memory_mib = cli_integer(args, "memory-limit", 64, MAX_MIB, limits.memory_mib);
    limits.output_mib = cli_integer(args, "output-limit", 1, MAX_MIB, limits.output_mib);
    limits.stack_mib = cli_integer(args, "stack-limit", 1, MAX_MIB, limits.stack_mib);
    return (solver_options){.limits = limits, .json = cli_chose(args, "format", "json")};
}

cli_solvers cli_solvers_new(const cli_args *args) {
    const solver_options options = cli_solver_options(args);
    return (cli_solvers){.options = options, .list = solver_list_new(), .verdicts = document_new()};
}

void cli_solvers_clear(cli_solvers *all) {
    g_ptr_array_unref(all->list);
    document_free(all->verdicts);
}

/* solver_open() itself prefers a file that it can find to settings and to REVISION:FILE. */
const char *cli_solver_word(const char *typed) {
    const bool exists = g_file_test(typed, G_FILE_TEST_EXISTS);
    const bool is_broken_link = !exists && g_file_test(typed, G_FILE_TEST_IS_SYMLINK);
    const bool has_prefix = exists && pattern_matches("\\A[a-z]+:", typed);
    if (g_path_is_absolute(typed)) return typed;
    return is_broken_link || has_prefix ? keep("./%s", typed) : typed;
}

static bool add_solver(cli_solvers *all, const char *word, solver_options options,
                       gm_error *error) {
    g_auto(outcome) loading = {0};
    g_autoptr(solver) opened = solver_open(word, options, &loading, error);
    if (!opened) return false;
    if (loading.verdict) {
        show_loading_fault(all->verdicts, word, &loading);
        all->broken++;
    } else {
        g_ptr_array_add(all->list, g_steal_pointer(&opened));
    }
    return true;
}

bool cli_add_solver(cli_solvers *all, const char *typed, gm_error *error) {
    const char *word = cli_solver_word(typed);
    solver_options options = all->options;
    /* Whoever types kernel:auto does not mean a stranger's program of that name. */
    if (!g_str_equal(word, typed)) options.refuses_executables = true;
    return add_solver(all, word, options, error);
}

bool cli_add_kernel(cli_solvers *all, const char *name, gm_error *error) {
    return add_solver(all, keep("kernel:%s", name), all->options, error);
}

/* ---- --kernel ---- */

static void list_every_kernel(GPtrArray *names) {
    add_once(names, "auto");
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        for (const gm_kernel *kernel = (*problem)->kernels; kernel->name; kernel++)
            if (!kernel->baseline && gm_kernel_runs_here(kernel)) add_once(names, kernel->name);
}

/* Each kernel of each --kernel list. */
static GPtrArray *list_kernels(const cli_args *args, bool split_all) {
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < args->solver_count; i++) {
        if (!g_str_equal(args->solvers[i].flag, "kernel")) continue;
        g_auto(GStrv) listed = g_strsplit(args->solvers[i].value, ",", -1);
        if (!*listed) add_once(names, "");
        for (char **name = listed; *name; name++) {
            if (split_all && g_str_equal(*name, "all"))
                list_every_kernel(names);
            else
                add_once(names, *name);
        }
    }
    return names;
}

bool cli_choose_kernels(cli_solvers *all, const char *const *kernels, size_t count) {
    bool has_build = false;
    for (size_t i = all->list->len; i-- > 0;) {
        const engine *build = solver_engine(g_ptr_array_index(all->list, i));
        if (!build || !engine_is_build(build)) continue;
        for (size_t k = 0; k < count; k++)
            g_ptr_array_insert(all->list, (int)(i + 1 + k), engine_with_kernel(build, kernels[k]));
        g_ptr_array_remove_index(all->list, i);
        has_build = true;
    }
    return has_build;
}

bool cli_open_solvers(cli_solvers *all, const cli_args *args, bool split_all, gm_error *error) {
    for (size_t i = 0; i < args->solver_count; i++) {
        const gm_setting given = args->solvers[i];
        if (g_str_equal(given.flag, "solver") && !cli_add_solver(all, given.value, error))
            return false;
    }
    g_autoptr(GPtrArray) names = list_kernels(args, split_all);
    const char *const *kernels = (const char *const *)names->pdata;
    if (!names->len || cli_choose_kernels(all, kernels, names->len)) return true;
    for (size_t i = 0; i < names->len; i++)
        if (!cli_add_kernel(all, kernels[i], error)) return false;
    return true;
}

void cli_note_both_problems(const solver *asked) {
    const solver_info *about = solver_about(asked);
    if (about->role == ROLE_SOLUTION && !about->problem)
        notify("%s gets both problems. If it solves only one, add the word %s or %s", about->word,
               gm_problems[0]->name, gm_problems[1]->name);
}
