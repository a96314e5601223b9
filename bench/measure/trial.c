/* The trial comes before the rounds. Its times are not reported: they only serve to plan them. */
#include "measure/timer.h"
#include <inttypes.h>
#include <math.h>

enum { MAX_GROWTH = 32, PASSES_A_ROUND = 8 };
enum { JIT_GAIN = 3 }; /* roughly, from a part of its warm-up to the whole */

/* Seconds. A pass of the first length has more branches than a predictor can memorise. One of the
 * second need not be made twice just to learn its time. */
#define SHORTEST_PASS 0.004
#define LONG_PASS 0.1

/* ---- How many instances ---- */

/* A part of a JIT compiler's warm-up is enough for a plan. But its threads must have finished
 * before the solver's own can be counted. */
static bool warm_up_roughly(measurement *self, timer *row, double jit_seconds) {
    if (row->request.threads > 1) return timer_warm_up(self, row);
    return timer_time(self, row, jit_seconds / 8);
}

/* Starts a session, and learns what that and a pass take. */
static bool try_sample(measurement *self, timer *row, timer_setup setup) {
    const double jit_seconds = self->fresh ? 0 : solver_about(row->request.solver)->jit_seconds;
    const uint64_t opened = gm_now_ns();
    if (!timer_open(self, row, setup) || !warm_up_roughly(self, row, jit_seconds)) return false;
    if (!row->active) return true;
    row->sample_size = row->sample->count;
    row->start_seconds = fmax(seconds_since(opened), jit_seconds);
    row->pass_seconds = row->last.outcome.ns / 1e9;
    /* A JIT compiler's threads may take most of any one pass, so there the mean is better. */
    if (row->pass_seconds >= LONG_PASS || jit_seconds > 0) return true;
    const uint64_t again = gm_now_ns();
    if (!timer_time(self, row, 0)) return false;
    row->pass_seconds = seconds_since(again);
    return true;
}

static double budget_of(const measurement *self, const timer *row) {
    const bool is_optional = row->row.role == ROLE_BASELINE || timer_may_fail(self, row);
    return is_optional ? self->plan->budget : 0;
}

/* Finds how many instances make a short pass, so that the rows can take many turns. It grows in
 * steps, because a few instances say little about the speed of many. */
static bool fit_sample(measurement *self, timer *row) {
    const measure_plan *plan = self->plan;
    const bool will_speed_up = !self->fresh && solver_about(row->request.solver)->jit_seconds > 0;
    const double shortest = will_speed_up ? JIT_GAIN * SHORTEST_PASS : SHORTEST_PASS;
    const double seconds =
        fmax(plan->seconds / (double)plan->max_rounds / PASSES_A_ROUND, shortest);
    const uint64_t threads = row->request.threads;
    timer_setup setup = {.sample_size = threads, .budget = budget_of(self, row)};
    for (;;) {
        if (!try_sample(self, row, setup)) return false;
        if (!row->active || row->sample_size == self->input->count) return true;
        const double growth = fmin(seconds / row->pass_seconds, MAX_GROWTH);
        if (growth < 1.5) return true;
        setup.sample_size = gm_ceil_div((uint64_t)ceil(growth * (double)row->sample_size), threads);
        setup.sample_size *= threads;
        if (!timer_may_fail(self, row)) setup.budget = 0;
    }
}

/* A process costs as much to start for a few instances as for all, so a sample would be unfair. */
static bool takes_all(const measurement *self, const timer *row) {
    if (row->row.method == METHOD_BATCH) return true;
    return row->row.role == ROLE_ENGINE && !self->plan->same_sample;
}

static bool shares_sample(const measurement *self, const timer *row) {
    return !takes_all(self, row) && (self->plan->same_sample || row->row.role == ROLE_SOLUTION);
}

/* ---- Checks ---- */

/* A solver that is asked for on several thread counts is checked on the first of them. */
static const timer *earlier_row(const measurement *self, const timer *row) {
    for (const timer *other = self->timers; other < row; other++)
        if (other->request.solver == row->request.solver) return other;
    return NULL;
}

static bool try_row(measurement *self, timer *row) {
    progress_show("%s: trying %s", self->input->name, row->row.label);
    const timer *earlier = earlier_row(self, row);
    if (earlier && !earlier->active) {
        row->active = false;
        row->is_duplicate = true;
        return true;
    }
    const bool needs_small_cases = row->row.role == ROLE_SOLUTION && !earlier;
    if (needs_small_cases && !timer_try_small_cases(self, row)) return false;
    if (!row->active) return true;
    if (takes_all(self, row))
        return try_sample(self, row, (timer_setup){.sample_size = self->input->count});
    return fit_sample(self, row);
}

/* A verdict rests on all that was asked for, however few instances are timed. */
static bool check_all_instances(measurement *self, timer *row) {
    const input *in = self->input;
    const bool was_asked = in->is_explicit && !in->from_suite && !row->request.is_extra;
    if (!row->active || !was_asked || row->sample_size == in->count) return true;
    progress_show("%s: checking %s on every instance", in->name, row->row.label);
    return timer_open(self, row, (timer_setup){.sample_size = in->count}) &&
           timer_time(self, row, 0);
}

/* ---- The row ---- */

static double share_left(const input *in) {
    uint64_t left = 0;
    for (size_t i = 0; i < in->count; i++)
        left += containers_left(in->problem, g_array_index(in->key.answers, gm_answer, i));
    return (double)left / (double)in->cells;
}

static const char *reference_share(const input *in) {
    if (in->key.by_reference == in->count) return "";
    if (!in->key.by_reference) return "none of them";
    return keep("%" PRIu64 " of them", in->key.by_reference);
}

static void describe_sample(const measurement *self, timer *row) {
    result_row *about = &row->row;
    about->instances = row->sample->count;
    about->cells = row->sample->cells;
    about->digest = row->sample->key.digest;
    about->share_left = share_left(row->sample);
    about->chosen = row->last.kernels;
    about->threads = row->last.threads;
    about->checked_by =
        self->input->key.by_reference ? "reference+verifier+invariants" : "verifier+invariants";
    about->reference_on = reference_share(self->input);
}

/* Where fewer threads ran than were asked for, an earlier row may be the very same. Most solutions
 * have only one thread, so that is no news. */
static void note_threads(measurement *self, timer *row) {
    if (row->row.threads == row->request.threads) return;
    if (row->row.role != ROLE_SOLUTION)
        results_warn(self->all,
                     "%s: %u threads were asked for, but only %" PRIu64 " ran: the instances are "
                     "too few to share, or OMP_THREAD_LIMIT is set",
                     self->input->name, row->request.threads, row->row.threads);
    for (const timer *other = self->timers; other < row; other++) {
        const bool is_same_solver = other->request.solver == row->request.solver;
        if (!is_same_solver || other->row.threads != row->row.threads) continue;
        row->active = false;
        row->is_duplicate = true;
    }
}

/* Solvers that are compared with each other get the same instances. */
static uint64_t shared_sample_size(const measurement *self) {
    uint64_t size = self->input->count;
    for (const timer *row = self->timers; row < self->end; row++)
        if (row->active && shares_sample(self, row)) size = MIN(size, row->sample_size);
    return size;
}

static bool settle_row(measurement *self, timer *row, uint64_t shared_size) {
    const bool must_shrink = shares_sample(self, row) && row->sample_size != shared_size;
    if (must_shrink && !try_sample(self, row, (timer_setup){.sample_size = shared_size}))
        return false;
    if (must_shrink && row->active) describe_sample(self, row);
    return check_all_instances(self, row);
}

bool run_trial(measurement *self) {
    for (timer *row = self->timers; row < self->end; row++) {
        if (!try_row(self, row)) return false;
        if (row->active) describe_sample(self, row);
        if (row->active) note_threads(self, row);
        if (row->active && row->request.is_extra && !time_apart_if_slow(self, row)) return false;
        timer_close(row);
    }
    const uint64_t shared_size = shared_sample_size(self);
    for (timer *row = self->timers; row < self->end; row++) {
        if (row->active && !settle_row(self, row, shared_size)) return false;
        timer_close(row);
    }
    return true;
}
