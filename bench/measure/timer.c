/* A row's session, and what becomes of the row when its solver gets a verdict. */
#include "measure/timer.h"
#include "check/checker.h"

static session_plan plan_for(const measurement *self, const row_timer *timer) {
    session_plan plan = {
        .input = timer->sample, .limits = self->plan->limits, .fresh = self->fresh};
    plan.limits.cores = timer->request.threads;
    return plan;
}

/* ---- Verdicts ---- */

static void drop(row_timer *timer, const char *note) {
    timer->active = false;
    timer->row.repetitions = 0;
    timer->row.note = note;
    timer_close(timer);
}

/* `failed` is the instance, or NULL if that is unknown. */
static void blame(measurement *self, row_timer *timer, const char *cause,
                  const gm_instance *failed) {
    drop(timer, cause);
    timer->row.failed = true;
    const unsigned threads = timer->request.threads;
    const char *where = threads > 1 ? keep(" on %u threads", threads) : "";
    results_warn(self->all, "%s: %s failed its check%s: %s", self->input->name, timer->row.solver,
                 where, cause);
    if (!self->plan->faults || !failed) return;
    for (size_t i = 0; i < self->plan->faults->len; i++) {
        const fault *known = g_ptr_array_index(self->plan->faults, i);
        if (known->solver == timer->request.solver) return;
    }
    fault *found = g_new(fault, 1);
    *found = (fault){.solver = timer->request.solver};
    instance_copy(&found->instance, failed);
    g_ptr_array_add(self->plan->faults, found);
}

void abandon_warm_timing(measurement *self, const char *reason) {
    self->needs_fresh = reason;
    for (row_timer *timer = self->timers; timer < self->end; timer++) timer->active = false;
}

/* Many right solutions never reset their globals. So one that fails warm gets the same sample from
 * fresh state, and only a verdict from there counts. */
static bool retry_fresh(measurement *self, row_timer *timer) {
    const char *warm_fault = outcome_describe(&timer->last.outcome);
    session_plan plan = plan_for(self, timer);
    plan.fresh = true;
    g_autoptr(session) fresh = session_open(timer->request.solver, plan);
    if (!session_time(fresh, 0, &timer->last, self->error)) return false;
    if (timer->last.outcome.verdict) return true;
    abandon_warm_timing(self, keep("%s is right from fresh state, but not when it is called again "
                                   "and again in one process (%s)",
                                   timer->row.solver, warm_fault));
    return true;
}

static bool take_fault(measurement *self, row_timer *timer) {
    const timing *last = &timer->last;
    if (timer->terms.keeps_state && !retry_fresh(self, timer)) return false;
    if (!timer->active) return true;
    const char *cause = outcome_describe(&last->outcome);
    if (timer->terms.is_excused) {
        drop(timer, keep("beyond the contest's limits: %s", cause));
        return true;
    }

    g_auto(owned_instance) copy = {0};
    const gm_instance *failed = NULL;
    if (last->position != NO_POSITION) {
        if (!input_instance_at(timer->sample, last->position, &copy, self->error)) return false;
        failed = &copy.instance;
        cause = keep("%s, on %s", cause, input_name_instance(timer->sample, last->position));
    }
    if (!checker_confirm(timer->sample, &last->outcome, failed, self->error)) return false;
    blame(self, timer, cause, failed);
    return true;
}

/* Acts on the verdict in `last`. */
static bool take_verdict(measurement *self, row_timer *timer) {
    const outcome *got = &timer->last.outcome;
    if (got->verdict == VERDICT_RIGHT) return true;
    session_close(g_steal_pointer(&timer->session));
    if (got->verdict == VERDICT_DECLINED)
        drop(timer, g_intern_string(got->detail));
    else if (got->verdict == VERDICT_TIME_LIMIT && timer->has_budget)
        drop(timer, "too slow for --budget");
    else
        return take_fault(self, timer);
    return true;
}

bool timer_try_small_cases(measurement *self, row_timer *timer) {
    g_auto(outcome) got = {0};
    g_auto(owned_instance) failed = {0};
    if (!checker_try_small_cases(timer->request.solver, self->input->problem, self->plan->limits,
                                 &got, &failed, self->error))
        return false;
    if (got.verdict)
        blame(self, timer, keep("%s, on a small case", outcome_describe(&got)), &failed.instance);
    return true;
}

/* ---- The session ---- */

void timer_close(row_timer *timer) {
    session_close(g_steal_pointer(&timer->session));
    input_free(g_steal_pointer(&timer->sample));
}

static bool draw_sample(measurement *self, row_timer *timer, timer_setup setup) {
    timer_close(timer);
    timer->sample = input_sample(self->input, setup.sample_size, setup.draw, self->error);
    timer->has_budget = setup.budget > 0;
    return timer->sample != NULL;
}

bool timer_open(measurement *self, row_timer *timer, timer_setup setup) {
    if (!draw_sample(self, timer, setup)) return false;
    session_plan plan = plan_for(self, timer);
    plan.budget = setup.budget;
    plan.each = setup.each;
    timer->session = session_open(timer->request.solver, plan);
    return true;
}

bool timer_warm_up(measurement *self, row_timer *timer) {
    if (!session_warm_up(timer->session, &timer->last, self->error)) return false;
    return take_verdict(self, timer);
}

bool timer_time(measurement *self, row_timer *timer, double seconds) {
    if (!session_time(timer->session, seconds, &timer->last, self->error)) return false;
    return take_verdict(self, timer);
}

bool timer_hand_over(measurement *self, row_timer *timer) {
    const measure_plan *plan = self->plan;
    if (!draw_sample(self, timer, (timer_setup){.sample_size = timer->sample_size})) return false;
    timing_clear(&timer->last);
    const size_t request = (size_t)(timer - self->timers);
    if (!plan->time_row(plan->context, request, plan_for(self, timer), &timer->last, self->error))
        return false;
    return take_verdict(self, timer);
}
