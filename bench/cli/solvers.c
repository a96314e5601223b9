#include "cli/solvers.h"
#include "search/show.h"
#include <string.h>

solver_options cli_solver_options(const cli_args *args) {
    enum { MOST_SECONDS = 1000000, MOST_MIB = 1 << 24 };
    solver_limits limits = SOLVER_DEFAULT_LIMITS;
    limits.seconds = cli_real(args, "time-limit", 0.01, MOST_SECONDS, limits.seconds);
    limits.memory_mib = cli_integer(args, "memory-limit", 64, MOST_MIB, limits.memory_mib);
    limits.output_mib = cli_integer(args, "output-limit", 1, MOST_MIB, limits.output_mib);
    limits.stack_mib = cli_integer(args, "stack-limit", 1, MOST_MIB, limits.stack_mib);
    return (solver_options){.limits = limits,
                            .json = !strcmp(cli_text(args, "format", "text"), "json")};
}

gm_status cli_add_solver(cli_solvers *all, const char *word, solver_options options,
                         gm_error *error) {
    solver *opened;
    outcome loading = {0};
    gm_status status =
        word ? solver_open(&opened, word, &options, &loading, error) : gm_fail_memory(error);
    if (word && status == GM_OK) {
        if (loading.verdict) show_verdict(&all->report, word, &loading);
        const bool kept =
            !loading.verdict && gm_buffer_append(&all->storage, &opened, sizeof opened);
        if (!kept) solver_close(opened);
        all->list = (solver **)all->storage.data;
        all->count += kept;
        all->broken += loading.verdict != VERDICT_RIGHT;
        if (all->storage.failed || all->report.failed) status = gm_fail_memory(error);
    }
    outcome_free(&loading);
    return status;
}

static const char *join(cli_solvers *all, const char *prefix, const char *text, size_t length) {
    char *word = gm_arena_take(&all->words, strlen(prefix) + length + 1);
    if (word) sprintf(word, "%s%.*s", prefix, (int)length, text);
    return word;
}

typedef struct opening {
    const cli_args *args;
    cli_solvers *all;
    bool split_all;
    const char *build; /* whose kernels these are, or NULL for ours */
    gm_error *error;
} opening;

static gm_status add_kernel(const opening *self, const char *name, size_t length) {
    solver_options options = cli_solver_options(self->args);
    if (!self->build)
        return cli_add_solver(self->all, join(self->all, "kernel:", name, length), options,
                              self->error);
    options.kernel = join(self->all, "", name, length);
    return cli_add_solver(self->all, options.kernel ? self->build : NULL, options, self->error);
}

static bool is_first_of_its_name(const gm_problem *const *problem, const gm_kernel *kernel) {
    while (problem > gm_problems)
        if (gm_kernel_find(*--problem, kernel->name)) return false;
    return true;
}

static gm_status add_every_kernel(const opening *self) {
    gm_status status = add_kernel(self, "auto", strlen("auto"));
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        for (const gm_kernel *kernel = (*problem)->kernels; kernel->name && !status; kernel++)
            if (!kernel->baseline && gm_kernel_runs_here(kernel) &&
                is_first_of_its_name(problem, kernel))
                status = add_kernel(self, kernel->name, strlen(kernel->name));
    return status;
}

/* Each kernel of each --kernel list. */
static gm_status add_kernels(const opening *self) {
    for (const gm_setting *given = self->args->solvers;
         given < self->args->solvers + self->args->solver_count; given++)
        for (const char *name = given->value; !strcmp(given->flag, "kernel"); name++) {
            const size_t length = strcspn(name, ",");
            const bool every =
                self->split_all && length == strlen("all") && !strncmp(name, "all", length);
            if (every ? add_every_kernel(self) : add_kernel(self, name, length))
                return self->error->status;
            if (!*(name += length)) break;
        }
    return GM_OK;
}

gm_status cli_open_solvers(const cli_args *args, bool split_all, cli_solvers *all,
                           gm_error *error) {
    opening self = {args, all, split_all, .error = error};
    for (const gm_setting *given = args->solvers; given < args->solvers + args->solver_count;
         given++) {
        if (!strcmp(given->flag, "kernel")) continue;
        solver_options options = cli_solver_options(args);
        options.is_source = !strcmp(given->flag, "solution");
        const char *word = strcmp(given->flag, "command")
                               ? given->value
                               : join(all, "cmd:", given->value, strlen(given->value));
        const size_t before = all->count;
        if (cli_add_solver(all, word, options, error)) return error->status;
        if (all->count == before || !solver_about(all->list[before])->is_build ||
            !cli_given(args, "kernel"))
            continue;
        solver_close(all->list[--all->count]);
        all->storage.size -= sizeof(solver *);
        self.build = word;
        if (add_kernels(&self)) return error->status;
    }
    return self.build ? GM_OK : add_kernels(&self);
}

void cli_note_both_problems(const solver *asked) {
    const solver_info *about = solver_about(asked);
    if (about->is_command)
        complain(EXIT_DONE, "%s gets both problems. If it solves only one, add the word %s or %s",
                 about->word, gm_problems[0]->name, gm_problems[1]->name);
}

bool cli_complain_of_broken(const cli_solvers *all) {
    if (all->report.size)
        complain(EXIT_CHECK_FAILED, "%.*s", (int)all->report.size - 1, all->report.data);
    return all->broken;
}

void cli_close_solvers(cli_solvers *all) {
    for (size_t i = 0; i < all->count; i++) solver_close(all->list[i]);
    gm_buffer_free(&all->report);
    gm_buffer_free(&all->storage);
    gm_arena_free(&all->words);
    *all = (cli_solvers){0};
}
