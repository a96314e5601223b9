#include "measure/bench.h"
#include <stdio.h>
#include <string.h>

enum { LARGEST_SWEPT_BASELINE = 4096, MOST_OWN_ROWS = 8 };

#define ONE_THREAD ((thread_counts){{1}, 1})

typedef struct row_list {
    const bench_plan *plan;
    const input *input;
    results *all;
    gm_buffer requests;
    solver *opened[MOST_OWN_ROWS]; /* for the baselines, and for reading */
    size_t opened_count;
} row_list;

/* A solver that gave out at one size of the sweep is not tried on the larger ones. */
static bool gave_out(const row_list *self, const char *label) {
    const results *all = self->all;
    for (size_t i = 0; i < all->count && self->input->group == GROUP_SIZE_SWEEP; i++) {
        const bench_row *row = &all->rows[i];
        if (row->group == GROUP_SIZE_SWEEP && !row->samples && !strcmp(row->label, label) &&
            !strcmp(row->problem, self->input->problem->name))
            return true;
    }
    return false;
}

static void add_rows(row_list *self, solver *timed, const char *label, row_role role,
                     thread_counts threads) {
    if (!solver_about(timed)->kernel) threads = ONE_THREAD;
    for (size_t i = 0; i < threads.count && !gave_out(self, label); i++)
        gm_buffer_append(&self->requests, &(row_request){timed, label, role, threads.list[i]},
                         sizeof(row_request));
}

static gm_status add_own_row(row_list *self, const char *kernel, row_role role, gm_error *error) {
    char word[80];
    snprintf(word, sizeof word, "kernel:%s", kernel);
    outcome loading = {0};
    solver **opened = &self->opened[self->opened_count++];
    const gm_status status =
        solver_open(opened, results_keep(self->all, word),
                    &(solver_options){.limits = SOLVER_DEFAULT_LIMITS}, &loading, error);
    if (status == GM_OK)
        add_rows(self, *opened, role == ROLE_READ ? "read" : kernel, role, ONE_THREAD);
    outcome_free(&loading);
    return status;
}

/* Two files may share a name, and a solver may be given twice. */
static const char *label_of(const row_list *self, size_t position) {
    solver *const *solvers = self->plan->solvers;
    const solver_info *own = solver_about(solvers[position]);
    size_t alike = 0, number = 1;
    for (size_t i = 0; i < self->plan->solver_count; i++) {
        const solver_info *other = solver_about(solvers[i]);
        if (strcmp(other->label, own->label) != 0) continue;
        alike += strcmp(other->word, own->word) != 0;
        number += i < position && !strcmp(other->word, own->word);
    }
    char label[1024];
    snprintf(label, sizeof label, number > 1 ? "%s #%zu" : "%s", alike ? own->word : own->label,
             number);
    return results_keep(self->all, label);
}

static void add_solvers(row_list *self, row_role role, const char *kernel, thread_counts threads) {
    for (size_t i = 0; i < self->plan->solver_count; i++) {
        solver *timed = self->plan->solvers[i];
        const row_role own = role_of(timed);
        if ((own == ROLE_BASELINE) == (role == ROLE_BASELINE) &&
            solver_takes(timed, self->input->problem) &&
            (!kernel || !strcmp(solver_about(timed)->kernel, kernel)) &&
            (own != ROLE_SOLUTION || self->input->group != GROUP_THREAD_SWEEP))
            add_rows(self, timed, label_of(self, i), own, threads);
    }
}

/* In the thread sweep and on giant grids, baselines would only spend time and memory. */
static gm_status add_baselines(row_list *self, thread_counts threads, gm_error *error) {
    const input *in = self->input;
    const bool wanted = self->plan->rounds.budget > 0 && in->group != GROUP_THREAD_SWEEP &&
                        (in->group != GROUP_SIZE_SWEEP || in->rows <= LARGEST_SWEPT_BASELINE);
    for (const gm_kernel *kernel = in->problem->kernels; kernel->name; kernel++) {
        const size_t before = self->requests.size;
        if (kernel->baseline) add_solvers(self, ROLE_BASELINE, kernel->name, threads);
        if (kernel->baseline && wanted && self->requests.size == before &&
            add_own_row(self, kernel->name, ROLE_BASELINE, error))
            return error->status;
    }
    return GM_OK;
}

gm_status bench_input(const bench_plan *plan, const input *in, results *all, gm_error *error) {
    row_list self = {plan, in, .all = all};
    const thread_counts threads = in->group == GROUP_SIZE_SWEEP     ? ONE_THREAD
                                  : in->group == GROUP_THREAD_SWEEP ? plan->sweep_threads
                                                                    : plan->threads;
    gm_status status = add_baselines(&self, threads, error);
    add_solvers(&self, ROLE_ENGINE, NULL, threads);
    if (status == GM_OK && in->group != GROUP_THREAD_SWEEP && !plan->only_solvers)
        status = add_own_row(&self, "auto", ROLE_READ, error);
    if (status == GM_OK && (self.requests.failed || all->out_of_memory))
        status = gm_fail_memory(error);
    if (status == GM_OK)
        status = rounds_run(&plan->rounds, in, (const row_request *)self.requests.data,
                            self.requests.size / sizeof(row_request), all, error);
    for (size_t i = 0; i < self.opened_count; i++) solver_close(self.opened[i]);
    gm_buffer_free(&self.requests);
    return status;
}
