#include "search/tester.h"
#include "check/invariants.h"

#define QUICK_SECONDS 0.05

static double reference_seconds(const gm_instance *instance) {
    return instance->problem->reference_seconds(instance->rows * instance->cols,
                                                instance->request_count);
}

bool within_reference(const gm_instance *instance) {
    return reference_seconds(instance) <= QUICK_SECONDS;
}

/* The reference, or past its reach the next kernel in the table, which is the plainest. */
static const gm_kernel *checking_kernel(const gm_instance *instance) {
    const gm_kernel *reference = instance->problem->kernels;
    return reference + !within_reference(instance);
}

bool tester_ok(tester *self, bool allocated) {
    if (!allocated && self->status == GM_OK) self->status = gm_fail_memory(self->error);
    return self->status == GM_OK;
}

static gm_answer answer_of(tester *self, const gm_kernel *kernel, const gm_instance *instance,
                           gm_buffer *words) {
    gm_answer answer = {0};
    tester_ok(self, gm_solve_one(&self->worker, kernel, instance, words, &answer) == GM_OK);
    return answer;
}

gm_answer tester_answer(tester *self, const gm_instance *instance) {
    return answer_of(self, checking_kernel(instance), instance, &self->words[0]);
}

static void attempt(tester *self, const gm_instance *instance) {
    if (!self->status)
        self->status = solver_solve(self->solver, instance, &self->result, self->error);
}

/* A kernel that stands in for the reference must keep the invariants, and may be overruled. */
static void attempt_large(tester *self, gm_instance *instance, const gm_workload *origin) {
    const gm_kernel *kernel = checking_kernel(instance);
    outcome *result = &self->result;
    tester_ok(self, invariants_check(&self->worker, kernel, instance, instance->expected, origin,
                                     result) == GM_OK);
    const bool suspect = result->verdict;
    if (!suspect) attempt(self, instance);
    if (self->status || !result->verdict || result->verdict > VERDICT_CRASH) return;
    if (reference_seconds(instance) <= DISPUTE_SECONDS) {
        const gm_answer right =
            answer_of(self, instance->problem->kernels, instance, &self->words[1]);
        const bool overruled = !gm_answers_equal(right, instance->expected);
        instance->expected = right;
        if (overruled || (suspect && !solver_about(self->solver)->is_own)) {
            attempt(self, instance);
            return;
        }
    }
    if (suspect) gm_buffer_printf(&result->detail, " (kernel %s)", kernel->name);
    if (suspect && !solver_about(self->solver)->is_own)
        self->status =
            gm_fail(self->error, GM_IO_ERROR, "our own kernel %s is faulty", kernel->name);
}

bool tester_fails(tester *self, const gm_instance *instance, const gm_workload *origin) {
    outcome *result = &self->result;
    if (self->status) return false;
    outcome_clear(result);
    gm_instance answered = *instance;
    answered.expected = tester_answer(self, instance);
    if (self->status || within_reference(instance))
        attempt(self, &answered);
    else
        attempt_large(self, &answered, origin);
    if (!self->status) self->status = outcome_status(result, self->error);
    return !self->status && result->verdict && result->verdict != VERDICT_DECLINED;
}

void tester_free(tester *self) {
    outcome_free(&self->result);
    gm_worker_free(&self->worker);
    for (size_t i = 0; i < GM_COUNT(self->words); i++) gm_buffer_free(&self->words[i]);
}
