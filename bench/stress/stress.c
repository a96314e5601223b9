#include "stress/stress.h"
#include "family.h"
#include "system/system.h"
#include <inttypes.h>

enum { THREADED_EVERY = 16 };

typedef struct session {
    const stress_plan *plan;
    stress_result *result;
    judge court;
    uint64_t start, done;
} session;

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
    covered->past_reference += !within_reference(instance);
    covered->cases++;
}

static void run_case(session *self, size_t problem, const gm_instance *instance,
                     const gm_workload *origin) {
    const stress_plan *plan = self->plan;
    stress_result *result = self->result;
    progress_show("%" PRIu64 " cases in %.0f s; now %s %zux%zu", self->done, result->seconds,
                  instance->problem->name, instance->rows, instance->cols);
    /* On a busy machine, waking threads costs a hundred small cases. */
    self->court.threaded = !origin || result->number % THREADED_EVERY == 0 ||
                           result->number == plan->first || instance->rows * instance->cols > 20000;
    uint64_t start = gm_now_ns();
    bool failed = judge_fails(&self->court, instance, origin);
    result->seconds = seconds_since(self->start);
    if (self->court.status) return;
    cover(&result->covered[problem], instance, origin);
    self->done++;
    if (!failed) return;
    shrink_plan how = {bounds_of(instance->problem, plan->contest), plan->shrink_seconds,
                       plan->time_limit, seconds_since(start)};
    shrink(&self->court, instance, how, &result->fault);
    result->failed = result->fault.input.cells.data;
}

static bool may_go_on(const session *self) {
    return !self->court.status && !self->result->failed &&
           (!self->plan->cases || self->done < self->plan->cases);
}

static bool is_time_up(const session *self) {
    return self->plan->seconds > 0 && self->result->seconds >= self->plan->seconds;
}

static void run_generated(session *self) {
    const stress_plan *plan = self->plan;
    sample made = {0};
    gm_workload origin;
    for (uint64_t number = plan->first; may_go_on(self); number++) {
        if (is_time_up(self)) {
            if (!plan->needs_landmarks || number >= CASES_SMALL + CASES_LANDMARKS) break;
            number = gm_max(number, CASES_SMALL);
        }
        self->result->number = number;
        for (size_t i = 0; plan->problems[i] && may_go_on(self); i++) {
            bounds limits = bounds_of(plan->problems[i], plan->contest);
            self->court.status = case_make(&made, &origin, plan->problems[i], limits, plan->seed,
                                           number, self->court.error);
            if (!self->court.status) run_case(self, i, &made.instance, &origin);
        }
    }
    sample_free(&made);
}

/* Brings an instance from a feed into memory, and finds its place among the plan's problems. */
static gm_status admit(session *self, gm_instance *instance, gm_arena *arena, size_t *problem) {
    const stress_plan *plan = self->plan;
    gm_error *error = self->court.error;
    if (!instance->error && !instance->source.pull && plan->input->complete)
        plan->input->complete(plan->input, arena, instance);
    if (instance->error) return (*error = *instance->error).status;
    gm_status status = gm_instance_load(instance, arena, error);
    if (status != GM_OK) return status;
    while (plan->problems[*problem] && plan->problems[*problem] != instance->problem) ++*problem;
    if (!plan->problems[*problem])
        status = gm_fail(error, GM_BAD_INPUT, "this is a %s instance, which is not being stressed",
                         instance->problem->name);
    else if (instance->expected.count &&
             !gm_answers_equal(instance->expected, judge_answer(&self->court, instance, 0)))
        status = self->court.status ? self->court.status
                                    : gm_fail(error, GM_BAD_INPUT, "its expected answer is wrong");
    if (status == GM_BAD_INPUT) error->place = instance->place;
    return status;
}

static void run_given(session *self) {
    gm_feed *feed = self->plan->input;
    gm_arena arena = {0};
    for (gm_instance instance = {0};
         may_go_on(self) && !is_time_up(self) && feed->next(feed, &arena, &instance);
         instance = (gm_instance){0}, gm_arena_reset(&arena)) {
        size_t problem = 0;
        self->court.status = admit(self, &instance, &arena, &problem);
        if (!self->court.status) run_case(self, problem, &instance, NULL);
    }
    gm_arena_free(&arena);
}

gm_status stress_run(const stress_plan *plan, stress_result *result, gm_error *error) {
    session self = {plan, result, {plan->user, plan->kernel, .error = error}, .start = gm_now_ns()};
    (plan->input ? run_given : run_generated)(&self);
    progress_clear();
    judge_free(&self.court);
    return self.court.status;
}
