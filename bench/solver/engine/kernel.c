/* `kernel:NAME`: a kernel of this program. It is timed in a child, as any gridmill is. */
#include "solver/program.h"
#include "solver/engine/run_modes.h"
#include <string.h>

#define PREFIX "kernel:"

static bool claims(const char *target) {
    return !strncmp(target, PREFIX, strlen(PREFIX));
}

static gm_status open_kernel(solver *self, const char *target, outcome *loading, gm_error *error) {
    (void)loading;
    const char *name = self->info.label = self->info.kernel = target + strlen(PREFIX);
    /* Settings such as GRIDMILL_CPU take effect only in another process. */
    self->info.is_own = !*self->settings;
    self->options.kernel = NULL;
    size_t problems = 0, having = 0;
    for (; gm_problems[problems]; problems++)
        if (!strcmp(name, "auto") || !strcmp(name, "all") ||
            gm_kernel_find(gm_problems[problems], name))
            self->info.problem = having++ ? NULL : gm_problems[problems];
    if (!having)
        return gm_fail(error, GM_BAD_KERNEL,
                       "no kernel '%s' on this CPU; 'gridmill kernels' lists them", name);
    return program_open(self, this_program(), error);
}

static void close_kernel(solver *self) {
    const program *state = self->state;
    if (state) ways_free(state->ways);
    program_close(self);
}

static gm_status solve(solver *self, const gm_instance *instance, outcome *result,
                       gm_error *error) {
    if (!self->info.is_own) return program_solve(self, instance, result, error);
    program *state = self->state;
    return ways_solve(&state->ways, self->info.kernel, instance, self->options.limits.one_thread,
                      result, error);
}

const solver_kind kernel_kind = {claims, open_kernel, close_kernel,
                                 solve,  program_run, program_unload};
