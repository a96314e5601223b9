/* A row's session, and what becomes of the row when its solver gets a verdict. */
#include "measure/timer.h"
#include "check/checker.h"

static const solver_info *about(const timer *row) {
    return solver_about(row->request.solver);
}

static run_limits limits_of(const measurement *self, const timer *row) {
    run_limits limits = self->plan->limits;
    limits.cores = row->request.threads;
    return limits;
}

bool timer_may_fail(const measurement *self, const timer *row) {
    return row->row.role == ROLE_SOLUTION && self->input->from_suite && self->input->beyond_contest;
}

/* ---- Verdicts ---- */

static void drop(timer *row, const char *note) {
    row->active = false;
    row->row.repetitions = 0;
    row->row.note = note;
    timer_close(row);
}

static const char *describe(const outcome *got) {
    g_autofree char *text = outcome_describe(got);
    return g_intern_string(text);
}

/* Takes over the instance that it failed, which may be empty. */
static void blame(measurement *self, timer *row, const char *cause, owned_instance *failed) {
    drop(row, cause);
    row->row.failed = true;
    const unsigned threads = row->request.threads;
    const char *where = threads > 1 ? keep(" on %u threads", threads) : "";
    results_warn(self->all, "%s: %s failed its check%s: %s", self->input->name, row->row.solver,
                 where, cause);
    if (!self->plan->faults || !failed->instance.problem) return;
    for (size_t i = 0; i < self->plan->faults->len; i++) {
        const fault *known = g_ptr_array_index(self->plan->faults, i);
        if (known->solver == row->request.solver) return;
    }
    fault *found = g_new(fault, 1);
    *found = (fault){.solver = row->request.solver, .instance = *failed};
    *failed = (owned_instance){0};
    g_ptr_array_add(self->plan->faults, found);
}

static bool can_be_fresher(const timer *row) {
    return row->row.method != about(row)->fresh_method;
}

/* Many right solutions never reset their globals, or never free. */
static bool try_fresh(measurement *self, timer *row, const gm_instance *failed) {
    g_auto(outcome) fresh = {0};
    const bool is_known = failed->problem != NULL;
    if (is_known &&
        !checker_solve(row->request.solver, failed, limits_of(self, row), &fresh, self->error))
        return false;
    if (fresh.verdict)
        outcome_move(&row->last.outcome, &fresh);
    else
        self->needs_fresh = keep("%s is right from fresh state, but not when it is called again "
                                 "and again in one process (%s)",
                                 row->row.solver, describe(&row->last.outcome));
    return true;
}

static bool take_fault(measurement *self, timer *row) {
    const timing *last = &row->last;
    g_auto(owned_instance) failed = {0};
    const bool has_position = last->position != NO_POSITION;
    if (has_position && !input_instance_at(row->sample, last->position, &failed, self->error))
        return false;
    if (can_be_fresher(row) && !try_fresh(self, row, &failed.instance)) return false;
    if (self->needs_fresh) return false;

    const char *cause = describe(&last->outcome);
    if (timer_may_fail(self, row)) {
        drop(row, keep("beyond the contest's limits: %s", cause));
        return true;
    }
    if (!checker_confirm(row->sample, last, self->error)) return false;
    if (has_position)
        cause = keep("%s, on %s", cause, input_name_instance(row->sample, last->position));
    blame(self, row, cause, &failed);
    return true;
}

static bool take_verdict(measurement *self, timer *row) {
    const outcome *got = &row->last.outcome;
    session_close(g_steal_pointer(&row->session));
    if (got->verdict == VERDICT_DECLINED)
        drop(row, g_intern_string(got->detail));
    else if (got->verdict == VERDICT_TIME_LIMIT && row->has_budget)
        drop(row, "too slow for --budget");
    else
        return take_fault(self, row);
    return true;
}

bool timer_try_small_cases(measurement *self, timer *row) {
    g_auto(outcome) got = {0};
    g_auto(owned_instance) failed = {0};
    if (!checker_try_small_cases(row->request.solver, self->input->problem, self->plan->limits,
                                 &got, &failed, self->error))
        return false;
    if (got.verdict) blame(self, row, keep("%s, on a small case", describe(&got)), &failed);
    return true;
}

/* ---- The session ---- */

void timer_close(timer *row) {
    session_close(g_steal_pointer(&row->session));
    input_free(g_steal_pointer(&row->sample));
}

bool timer_open(measurement *self, timer *row, timer_setup setup) {
    timer_close(row);
    row->sample = input_sample(self->input, setup.sample_size, setup.draw, self->error);
    if (!row->sample) return false;
    const session_plan plan = {.input = row->sample,
                               .limits = limits_of(self, row),
                               .budget = setup.budget,
                               .fresh = self->fresh,
                               .each = setup.each};
    row->has_budget = setup.budget > 0;
    row->session = session_open(row->request.solver, plan);
    return true;
}

static bool finish_passes(measurement *self, timer *row, bool succeeded) {
    gm_error *error = self->error;
    if (!succeeded) {
        const bool needs_place = error->status != GM_STOPPED && !error->place.file;
        if (needs_place) error->place.file = row->row.solver;
        return false;
    }
    return !row->last.outcome.verdict || take_verdict(self, row);
}

bool timer_warm_up(measurement *self, timer *row) {
    return finish_passes(self, row, session_warm_up(row->session, &row->last, self->error));
}

bool timer_time(measurement *self, timer *row, double seconds) {
    return finish_passes(self, row, session_time(row->session, seconds, &row->last, self->error));
}
