#include "stress/judge.h"
#include "stress/invariants.h"

bool within_reference(const gm_instance *instance) {
    /* Forklift's searches once a request; a search costs a cell a tenth of what light's walk does.
     */
    double work =
        (double)(instance->rows * instance->cols) * (double)(instance->request_count + 10);
    return work <= 1e7;
}

/* The reference, or past its reach the next kernel in the table, which is the plainest. */
static const gm_kernel *oracle_for(const gm_instance *instance) {
    const gm_kernel *reference = instance->problem->kernels;
    if (within_reference(instance)) return reference;
    for (const gm_kernel *kernel = reference + 1; kernel->name; kernel++)
        if (gm_kernel_runs_here(kernel) && !kernel->accepts) return kernel;
    return reference;
}

bool judge_has(judge *court, bool memory) {
    if (!memory && court->status == GM_OK) court->status = gm_fail_memory(court->error);
    return court->status == GM_OK;
}

gm_answer judge_answer(judge *court, const gm_instance *instance, size_t slot) {
    gm_answer answer = {0};
    judge_has(court, gm_solve_one(&court->worker, oracle_for(instance), instance,
                                  &court->answers[slot], &answer) == GM_OK);
    return answer;
}

/* An oracle other than the reference has to earn its trust. */
static void check_oracle(judge *court, const gm_instance *instance, gm_answer answer,
                         const gm_workload *origin) {
    const gm_kernel *oracle = oracle_for(instance);
    judge_has(court, invariants_check(&court->worker, oracle, instance, answer, origin,
                                      &court->result) == GM_OK);
    if (court->result.verdict)
        gm_buffer_printf(&court->result.detail, " (kernel %s)", oracle->name);
}

bool judge_fails(judge *court, const gm_instance *instance, const gm_workload *origin) {
    outcome *result = &court->result;
    if (court->status) return false;
    outcome_clear(result);
    gm_answer expected = judge_answer(court, instance, 0);
    if (!court->status && !within_reference(instance))
        check_oracle(court, instance, expected, origin);
    if (!court->status && !result->verdict) {
        if (court->user)
            court->status = solution_run(court->user, instance, expected, result, court->error);
        else
            judge_kernels(court, instance, expected);
    }
    if (!court->status) court->status = outcome_status(result, court->error);
    return !court->status && result->verdict;
}

void judge_free(judge *court) {
    outcome_free(&court->result);
    gm_worker_free(&court->worker);
    for (size_t i = 0; i < JUDGE_VARIANTS; i++) {
        gm_buffer_free(&court->answers[i]);
        sample_free(&court->variants[i]);
    }
    for (size_t i = 0; i < GM_COUNT(court->runners); i++)
        if (court->runners[i]) gm_runner_destroy(court->runners[i]);
}
