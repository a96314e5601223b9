/* Runs a solver that takes one instance at a time over an input. Only its calls are timed. */
#include "input/block.h"
#include "solver/kind.h"
#include "os/program.h"

typedef struct pass {
    solver *solver;
    task_mode mode;
    solver_result *result;
    gm_worker worker;
    gm_buffer words[2];
    double ns, cpu_ns;
    uint64_t peak_bytes;
} pass;

/* Our fastest kernel says what to expect. If the solver disagrees, the reference decides. */
static gm_status call(pass *self, gm_instance *instance, gm_error *error) {
    const gm_problem *problem = instance->problem;
    outcome *got = &self->result->outcome;
    const gm_kernel *fastest = gm_kernel_for(instance, NULL, error);
    if (!fastest) return error->status;
    if (gm_solve_one(&self->worker, fastest, instance, &self->words[0], &instance->expected))
        return gm_fail_memory(error);
    const uint64_t cells = instance->rows * instance->cols;
    if (problem->is_possible(instance->expected, cells)) {
        const gm_status status = solver_solve(self->solver, instance, got, error);
        if (status || !got->verdict || got->verdict == VERDICT_TIME_LIMIT ||
            problem->reference_seconds(cells, instance->request_count) > DISPUTE_SECONDS)
            return status;
    }
    gm_answer right;
    if (gm_solve_one(&self->worker, problem->kernels, instance, &self->words[1], &right))
        return gm_fail_memory(error);
    if (gm_answers_equal(right, instance->expected)) return GM_OK;
    instance->expected = right;
    return solver_solve(self->solver, instance, got, error);
}

static gm_status visit(void *context, const gm_instance *given, gm_error *error) {
    pass *self = context;
    solver_result *result = self->result;
    const outcome *got = &result->outcome;
    gm_instance instance = *given;
    if (call(self, &instance, error)) return error->status;
    if (got->verdict) return GM_STOPPED;
    if (given->expected.count && !result->unexpected_line &&
        !gm_answers_equal(given->expected, instance.expected))
        result->unexpected_line = given->place.line;
    result->digest += gm_digest_term(instance.index, gm_digest_answer(instance.expected));
    result->cells += instance.rows * instance.cols;
    if (self->mode == TASK_EACH) gm_buffer_append(&result->each_ns, &got->ns, sizeof got->ns);
    self->ns += got->ns;
    self->cpu_ns += got->cpu_ns;
    self->peak_bytes = gm_max(self->peak_bytes, got->peak_bytes);
    return GM_OK;
}

gm_status calls_run(session *loaded, solver_task task, solver_result *result, gm_error *error) {
    pass self = {loaded->solver, task.mode, .result = result};
    solver_limits *limits = solver_limits_of(loaded->solver), usual = *limits;
    if (task.limit > 0) limits->seconds = task.limit;
    outcome *got = &result->outcome;
    gm_status status;
    const uint64_t start = gm_now_ns();
    for (result->passes = 1;; result->passes++) {
        result->digest = result->cells = 0;
        status = source_visit(&loaded->input->source, (gm_span){0, task.instances}, true, visit,
                              &self, error);
        if (status || (double)(gm_now_ns() - start) >= task.seconds * 1e9) break;
    }
    *limits = usual;
    got->ns = self.ns / (double)result->passes;
    got->cpu_ns = self.cpu_ns / (double)result->passes;
    got->peak_bytes = self.peak_bytes;
    gm_worker_free(&self.worker);
    gm_buffer_free(&self.words[0]);
    gm_buffer_free(&self.words[1]);
    return status == GM_STOPPED && got->verdict && !interrupted() ? GM_OK : status;
}
