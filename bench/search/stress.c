#include "search/stress.h"
#include "family.h"
#include "input/block.h"
#include "os/program.h"
#include <inttypes.h>

enum { THREADED_EVERY = 16, THREADED_CELLS = 20000 };

typedef struct search {
    const stress_plan *plan;
    stress_result *result;
    tester tester;
    sample made;
    uint64_t start, done;
} search;

static double seconds_since(uint64_t start) {
    return (double)(gm_now_ns() - start) / 1e9;
}

static void cover(coverage *covered, const gm_instance *instance, const gm_workload *origin) {
    for (axis along = 0; along < AXES; along++) {
        size_t size = axis_size(instance, along);
        covered->least[along] = covered->cases ? gm_min(covered->least[along], size) : size;
        covered->most[along] = gm_max(covered->most[along], size);
    }
    for (size_t i = 0; origin && gm_family_at(instance->problem, i); i++)
        covered->families |= (uint64_t)(gm_family_at(instance->problem, i) == origin->family) << i;
    const gm_limits most = instance->problem->contest;
    covered->reached_largest |= gm_min(instance->rows, instance->cols) >= most.max_side &&
                                instance->request_count >= most.max_requests;
    covered->past_reference += !within_reference(instance);
    covered->cases++;
}

static void run_case(search *self, size_t problem, const gm_instance *instance,
                     const gm_workload *origin) {
    const stress_plan *plan = self->plan;
    stress_result *result = self->result;
    progress_show("%" PRIu64 " cases in %.0f s; now %s %zux%zu", self->done, result->seconds,
                  instance->problem->name, instance->rows, instance->cols);
    /* On a busy machine, waking threads costs a hundred small cases. */
    solver_limits *limits = solver_limits_of(plan->solver);
    limits->one_thread = origin && result->number % THREADED_EVERY &&
                         result->number != plan->first &&
                         instance->rows * instance->cols <= THREADED_CELLS;
    const uint64_t start = gm_now_ns();
    const bool failed = tester_fails(&self->tester, instance, origin);
    result->seconds = seconds_since(self->start);
    if (self->tester.status) return;
    self->done++;
    if (self->tester.result.verdict == VERDICT_DECLINED) {
        result->covered[problem].declined++;
        outcome_swap(&self->tester.result, &result->fault.result);
        return;
    }
    cover(&result->covered[problem], instance, origin);
    result->cases++;
    if (!failed) return;
    limits->one_thread = !self->tester.result.needs_threads;
    shrink(&self->tester, instance,
           (shrink_plan){bounds_of(instance->problem, plan->contest), plan->shrink_seconds,
                         seconds_since(start)},
           &result->fault);
    result->failed = result->fault.input.cells.data;
}

static bool may_go_on(const search *self) {
    return !self->tester.status && !self->result->failed &&
           (!self->plan->cases || self->done < self->plan->cases);
}

/* How much of the run's cases or time is used, from 0 to 1. */
static double share_used(const search *self) {
    const stress_plan *plan = self->plan;
    return plan->cases         ? (double)self->done / (double)plan->cases
           : plan->seconds > 0 ? self->result->seconds / plan->seconds
                               : 0;
}

/* ---- Generated cases ---- */

static void run_number(search *self, uint64_t number) {
    const stress_plan *plan = self->plan;
    gm_workload origin;
    for (size_t i = 0; plan->problems[i] && may_go_on(self); i++) {
        self->result->number = number;
        self->tester.status = case_make(&self->made, &origin, plan->problems[i],
                                        bounds_of(plan->problems[i], plan->contest), plan->seed,
                                        number, self->tester.error);
        if (!self->tester.status) run_case(self, i, &self->made.instance, &origin);
        self->result->covered[i].extremes +=
            !self->tester.status && number - CASES_SMALL < CASES_EXTREME;
    }
}

/* A run that would not get as far as the extreme cases takes them a third of the way through. */
static void run_generated(search *self) {
    const stress_plan *plan = self->plan;
    bool extremes_done = plan->first > 0;
    for (uint64_t number = plan->first; may_go_on(self) && (share_used(self) < 1 || !extremes_done);
         number++) {
        if (!extremes_done && (number == CASES_SMALL || share_used(self) > 1.0 / 3)) {
            for (uint64_t i = 0;
                 i < CASES_EXTREME && (plan->needs_extremes || share_used(self) < 1); i++)
                run_number(self, CASES_SMALL + i);
            extremes_done = true;
        }
        if (number == CASES_SMALL && !plan->first) number += CASES_EXTREME;
        if (share_used(self) < 1) run_number(self, number);
    }
}

/* ---- Given cases ---- */

static gm_status run_given(void *context, const gm_instance *instance, gm_error *error) {
    search *self = context;
    const stress_plan *plan = self->plan;
    size_t problem = 0;
    while (plan->problems[problem] && plan->problems[problem] != instance->problem) problem++;
    if (!plan->problems[problem])
        self->tester.status =
            gm_fail(error, GM_BAD_INPUT, "this is a %s instance, which is not being stressed",
                    instance->problem->name);
    else if (instance->expected.count &&
             !gm_answers_equal(instance->expected, tester_answer(&self->tester, instance)) &&
             !self->tester.status)
        self->tester.status = gm_fail(error, GM_BAD_INPUT, "its expected answer is wrong");
    if (self->tester.status == GM_BAD_INPUT) error->place = instance->place;
    if (!self->tester.status) run_case(self, problem, instance, NULL);
    return may_go_on(self) && share_used(self) < 1 ? GM_OK : GM_STOPPED;
}

gm_status stress_run(const stress_plan *plan, stress_result *result, gm_error *error) {
    search self = {plan, result, {plan->solver, .error = error}, .start = gm_now_ns()};
    gm_status read = GM_OK;
    if (plan->input)
        read = feed_visit(plan->input, true, run_given, &self, error);
    else
        run_generated(&self);
    progress_clear();
    tester_free(&self.tester);
    sample_free(&self.made);
    return read && read != GM_STOPPED ? read : self.tester.status;
}
