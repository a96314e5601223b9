#include "measure/bench.h"
#include "solver/engine/engine.h"

enum { LARGEST_SWEPT_BASELINE = 4096, READING_REPETITIONS = 7 };

#define READING_SECONDS 0.002 /* of each repetition */

typedef struct row_chooser {
    const bench_plan *plan;
    const input *input;
    const results *all;
    thread_counts threads;
    GArray *requests;
    GPtrArray *baselines; /* that we opened */
} row_chooser;

static solver *solver_at(const row_chooser *self, size_t position) {
    return g_ptr_array_index(self->plan->solvers, position);
}

/* A solver that was dropped at one size of the sweep is not tried on the larger ones. */
static bool was_dropped_earlier(const row_chooser *self, const char *label) {
    if (self->input->group != GROUP_SIZE_SWEEP) return false;
    for (size_t i = 0; i < self->all->rows->len; i++) {
        const result_row *row = results_row(self->all, i);
        const bool is_same_curve = row->group == GROUP_SIZE_SWEEP &&
                                   g_str_equal(row->label, label) &&
                                   g_str_equal(row->problem, self->input->problem->name);
        if (is_same_curve && !row_is_timed(row)) return true;
    }
    return false;
}

static void add_rows(row_chooser *self, row_request request, thread_counts threads) {
    if (!was_dropped_earlier(self, request.label)) requests_add(self->requests, request, threads);
}

static void add_solver(row_chooser *self, size_t position) {
    const row_request request = {.solver = solver_at(self, position),
                                 .label = unique_label(self->plan->solvers, position)};
    if (solver_takes(request.solver, self->input->problem)) add_rows(self, request, self->threads);
}

/* In the thread sweep and on giant grids, baselines would only spend time and memory. */
static bool wants_baselines(const row_chooser *self) {
    const input *in = self->input;
    if (self->plan->measuring.budget == 0 || in->group == GROUP_THREAD_SWEEP) return false;
    return in->group != GROUP_SIZE_SWEEP || in->rows <= LARGEST_SWEPT_BASELINE;
}

static void add_baseline(row_chooser *self, const char *kernel) {
    bool was_named = false;
    for (size_t i = 0; i < self->plan->solvers->len; i++) {
        const engine *named = solver_engine(solver_at(self, i));
        if (!named || !g_str_equal(engine_kernel(named), kernel)) continue;
        add_solver(self, i);
        was_named = true;
    }
    if (was_named || !wants_baselines(self)) return;
    const row_request request = {
        .solver = engine_open_own(kernel), .label = kernel, .is_extra = true};
    g_ptr_array_add(self->baselines, request.solver);
    add_rows(self, request, ONE_THREAD);
}

static void list_rows(row_chooser *self) {
    for (const gm_kernel *kernel = self->input->problem->kernels; kernel->name; kernel++)
        if (kernel->baseline) add_baseline(self, kernel->name);
    for (size_t i = 0; i < self->plan->solvers->len; i++) {
        const solver_role role = solver_about(solver_at(self, i))->role;
        const bool sits_out = role == ROLE_SOLUTION && self->input->group == GROUP_THREAD_SWEEP;
        if (role != ROLE_BASELINE && !sits_out) add_solver(self, i);
    }
}

static bool add_reading(const input *in, results *all, gm_error *error) {
    result_row row = row_for(in);
    if (!engine_time_reading(in, READING_SECONDS, READING_REPETITIONS, row.wall, row.cpu, error))
        return false;
    for (size_t i = 0; i < READING_REPETITIONS; i++) {
        row.wall[i] /= (double)in->cells;
        row.cpu[i] /= (double)in->cells;
    }
    row.role = ROLE_READ;
    row.solver = READ_LABEL;
    row.label = READ_LABEL;
    row.build = all->build;
    row.threads = 1;
    row.passes = 1;
    row.instances = in->count;
    row.cells = in->cells;
    row.repetitions = READING_REPETITIONS;
    row.never_waits = true;
    row.other_load = results_row(all, all->rows->len - 1)->other_load;
    row_summarise(&row);
    results_add(all, &row);
    return true;
}

bool bench_input(const bench_plan *plan, input *in, results *all, gm_error *error) {
    g_autoptr(GArray) requests = g_array_new(false, false, sizeof(row_request));
    g_autoptr(GPtrArray) baselines = solver_list_new();
    const thread_counts by_group[] = {[GROUP_WORKLOADS] = plan->threads,
                                      [GROUP_SIZE_SWEEP] = ONE_THREAD,
                                      [GROUP_THREAD_SWEEP] = plan->sweep_threads};
    row_chooser self = {.plan = plan,
                        .input = in,
                        .all = all,
                        .threads = by_group[in->group],
                        .requests = requests,
                        .baselines = baselines};
    list_rows(&self);
    if (!requests->len) return true;
    if (!measure(&plan->measuring, in, (const row_request *)requests->data, requests->len, all,
                 error))
        return false;
    if (!plan->times_reading || in->group == GROUP_THREAD_SWEEP) return true;
    return add_reading(in, all, error);
}
