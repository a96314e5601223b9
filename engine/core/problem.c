/* The table of problems, and the choice of a kernel by name. */
#include "core/problem.h"
#include <string.h>

const gm_problem *const gm_problems[] = {&gm_light, &gm_forklift, NULL};

const gm_problem *gm_problem_find(const char *name) {
    const gm_problem *const *problem = gm_problems;
    while (*problem && strcmp((*problem)->name, name) != 0) problem++;
    return *problem;
}

bool gm_kernel_runs_here(const gm_kernel *kernel) {
    return !(kernel->needs & ~gm_cpu_features());
}

const gm_kernel *gm_kernel_find(const gm_problem *problem, const char *name) {
    for (const gm_kernel *kernel = problem->kernels; kernel->name; kernel++)
        if (!strcmp(kernel->name, name) && gm_kernel_runs_here(kernel)) return kernel;
    return NULL;
}

const gm_kernel *gm_kernel_for(const gm_instance *instance, const char *name, gm_error *error) {
    const gm_problem *problem = instance->problem;
    if (!name || !strcmp(name, "auto")) return problem->choose(instance, gm_cpu_features());
    const gm_kernel *kernel = gm_kernel_find(problem, name);
    if (kernel && (!kernel->accepts || kernel->accepts(instance))) return kernel;
    if (kernel)
        gm_fail(error, GM_BAD_KERNEL, "kernel '%s' cannot take a %s grid of %zux%zu", name,
                problem->name, instance->rows, instance->cols);
    else
        gm_fail(error, GM_BAD_KERNEL, "%s has no kernel '%s' on this CPU", problem->name, name);
    error->place = instance->place;
    return NULL;
}

void gm_write_answer(gm_buffer *out, const gm_problem *problem, gm_answer answer) {
    problem->write_answer(out, answer, &(gm_answer_progress){0}, SIZE_MAX / 2);
}
