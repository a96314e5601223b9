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
#define COLD_SECONDS 0.02 /* that page faults and cold caches may add to a first pass */

/* ---- How many instances ---- */

/* A part of a JIT compiler's warm-up is enough for a plan. But its threads must have finished
 * before the solver's own can be counted. */
static bool warm_up_roughly(measurement *self, row_timer *timer, double jit_seconds) {
    if (!timer_time(self, timer, 0)) return false;
    timer->first_pass_ns = outcome_own_ns(&timer->last.outcome);
    if (!timer->active || jit_seconds == 0) return true;
    if (timer->request.threads > 1) return timer_warm_up(self, timer);
    return timer_time(self, timer, jit_seconds / 8);
}

/* A pass may only seem long because another program took a turn. The sample would then stay so
 * small that the CPU memorised it, so a long pass with little processor time is made again. */
static bool time_quickest_pass(measurement *self, row_timer *timer) {
    const uint64_t first_start = gm_now_ns();
    timer->pass_seconds = INFINITY;
    bool is_in_doubt;
    do {
        const uint64_t start = gm_now_ns();
        if (!timer_time(self, timer, 0)) return false;
        timer->pass_seconds = fmin(timer->pass_seconds, seconds_since(start));
        const double busy_seconds = timer->last.outcome.cpu_ns / 1e9;
        is_in_doubt = timer->pass_seconds > SHORTEST_PASS / 2 && busy_seconds < SHORTEST_PASS / 2;
    } while (timer->active && is_in_doubt && seconds_since(first_start) < LONG_PASS);
    return true;
}

/* Starts a session, and learns what that and a pass take. */
static bool try_sample(measurement *self, row_timer *timer, timer_setup setup) {
    const double jit_seconds = timer->terms.jit_seconds;
    const uint64_t opened = gm_now_ns();
    if (!timer_open(self, timer, setup) || !warm_up_roughly(self, timer, jit_seconds)) return false;
    if (!timer->active) return true;
    timer->sample_size = timer->sample->count;
    timer->start_seconds = fmax(seconds_since(opened), jit_seconds);
    timer->pass_seconds = timer->last.outcome.ns / 1e9;
    /* A JIT compiler's threads may take most of any one pass, so there the mean is better. */
    if (jit_seconds > 0) return true;
    if (timer->pass_seconds >= LONG_PASS && !timer->terms.keeps_state) return true;
    return time_quickest_pass(self, timer);
}

/* A solution that remembers its answers would be timed on looking them up. `set_up_ns` is the most
 * that its first call may have spent on what it does only once. */
static bool seems_to_cache(const row_timer *timer, double set_up_ns) {
    enum { SUSPECT_GAIN = 10 };
    if (!timer->terms.keeps_state) return false;
    const double cold_ns = 1e9 * (COLD_SECONDS + 2 * timer->terms.jit_seconds);
    const double unseen_ns = timer->first_pass_ns - set_up_ns - cold_ns;
    return unseen_ns > SUSPECT_GAIN * outcome_own_ns(&timer->last.outcome);
}

/* Finds how many instances make a short pass, so that the rows can take many turns. It grows in
 * steps, because a few instances say little about the speed of many. */
static bool fit_sample(measurement *self, row_timer *timer) {
    const measure_plan *plan = self->plan;
    const bool will_speed_up = timer->terms.jit_seconds > 0;
    const double shortest = will_speed_up ? JIT_GAIN * SHORTEST_PASS : SHORTEST_PASS;
    const double seconds =
        fmax(plan->seconds / (double)plan->max_rounds / PASSES_A_ROUND, shortest);
    const uint64_t threads = timer->request.threads;
    timer_setup setup = {.sample_size = threads, .budget = timer->terms.budget};
    double set_up_ns = INFINITY;
    for (;;) {
        if (!try_sample(self, timer, setup)) return false;
        if (!timer->active) return true;
        set_up_ns = fmin(set_up_ns, timer->first_pass_ns);
        if (seems_to_cache(timer, set_up_ns)) {
            abandon_warm_timing(
                self,
                keep("%s is far faster on an instance that it has seen before", timer->row.solver));
            return true;
        }
        if (timer->sample_size == self->input->count) return true;
        const double growth = fmin(seconds / timer->pass_seconds, MAX_GROWTH);
        if (growth < 1.5) return true;
        setup.sample_size =
            gm_ceil_div((uint64_t)ceil(growth * (double)timer->sample_size), threads);
        setup.sample_size *= threads;
        if (!timer->terms.is_excused) setup.budget = 0;
    }
}

/* ---- Checks ---- */

/* A solver that is asked for on several thread counts is checked on the first of them. */
static const row_timer *earlier_row(const measurement *self, const row_timer *timer) {
    for (const row_timer *other = self->timers; other < timer; other++)
        if (other->request.solver == timer->request.solver) return other;
    return NULL;
}

static bool try_row(measurement *self, row_timer *timer) {
    progress_show("%s: trying %s", self->input->name, timer->row.label);
    const row_timer *earlier = earlier_row(self, timer);
    if (earlier && !earlier->active) {
        timer->active = false;
        timer->is_duplicate = true;
        return true;
    }
    const bool needs_small_cases = timer->terms.tries_small_cases && !earlier;
    if (needs_small_cases && !timer_try_small_cases(self, timer)) return false;
    if (!timer->active) return true;
    if (timer->terms.sampling == SAMPLE_ALL)
        return try_sample(self, timer, (timer_setup){.sample_size = self->input->count});
    return fit_sample(self, timer);
}

/* A verdict rests on all that was asked for, however few instances are timed. */
static bool check_all_instances(measurement *self, row_timer *timer) {
    const input *in = self->input;
    const bool was_asked = in->is_explicit && !in->from_suite && !timer->request.is_extra;
    if (!timer->active || !was_asked || timer->sample_size == in->count) return true;
    progress_show("%s: checking %s on every instance", in->name, timer->row.label);
    if (!timer_open(self, timer, (timer_setup){.sample_size = in->count})) return false;
    if (!timer_warm_up(self, timer)) return false;
    if (!timer->active) return true;
    timer->whole_wall = timer->last.outcome.ns / (double)in->cells;
    timer->whole_cpu = timer->last.outcome.cpu_ns / (double)in->cells;
    return true;
}

/* A row's cost on all the instances over that on its samples, both by the row's own clock. */
static double whole_over_sampled(const row_timer *timer) {
    const result_row *row = &timer->row;
    const double wall = stats_median(row->wall, row->repetitions);
    const double cpu = stats_median(row->cpu, row->repetitions);
    return cost_by_clock(timer->whole_wall, timer->whole_cpu, row->never_waits) /
           cost_by_clock(wall, cpu, row->never_waits);
}

/* Samples are alike in size, but may all miss the few instances on which a solver is slow. */
bool samples_were_fair(const measurement *self) {
    const double max_error = 1.25, max_error_of_ratio = 1.1;
    double least = INFINITY, most = 0;
    for (const row_timer *timer = self->timers; timer < self->end; timer++) {
        if (!timer->row.repetitions || timer->whole_wall == 0) continue;
        const double ratio = whole_over_sampled(timer);
        least = fmin(least, ratio);
        most = fmax(most, ratio);
    }
    const bool times_agree = most <= max_error && least >= 1 / max_error;
    const bool ratios_agree = most <= max_error_of_ratio * least;
    return times_agree && ratios_agree;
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

static void describe_sample(const measurement *self, row_timer *timer) {
    result_row *row = &timer->row;
    row->instances = timer->sample->count;
    row->cells = timer->sample->cells;
    row->digest = timer->sample->key.digest;
    row->share_left = share_left(timer->sample);
    row->chosen = timer->last.kernels;
    row->threads = timer->last.threads;
    row->checked_by =
        self->input->key.by_reference ? "reference+verifier+invariants" : "verifier+invariants";
    row->reference_on = reference_share(self->input);
}

/* Where fewer threads ran than were asked for, an earlier row may be the very same. */
static void note_threads(measurement *self, row_timer *timer) {
    if (timer->row.threads == timer->request.threads) return;
    if (!timer->terms.may_ignore_threads)
        results_warn(self->all,
                     "%s: %u threads were asked for, but only %" PRIu64 " ran: the instances are "
                     "too few to share, or OMP_THREAD_LIMIT is set",
                     self->input->name, timer->request.threads, timer->row.threads);
    for (const row_timer *other = self->timers; other < timer; other++) {
        const bool is_same_solver = other->request.solver == timer->request.solver;
        if (!is_same_solver || other->row.threads != timer->row.threads) continue;
        timer->active = false;
        timer->is_duplicate = true;
    }
}

/* Solvers that are compared with each other get the same instances. More threads need more of them.
 */
static uint64_t shared_sample_size(const measurement *self, unsigned threads) {
    uint64_t size = self->input->count;
    for (const row_timer *timer = self->timers; timer < self->end; timer++) {
        const bool shares = timer->active && timer->terms.sampling == SAMPLE_SHARED;
        if (shares && timer->request.threads == threads) size = MIN(size, timer->sample_size);
    }
    return size;
}

/* A far faster solver keeps its own sample, since the CPU would memorise so few instances. */
static bool should_shrink(const row_timer *timer, uint64_t shared_size) {
    if (timer->terms.sampling != SAMPLE_SHARED || timer->sample_size == shared_size) return false;
    const double share = (double)shared_size / (double)timer->sample_size;
    return share * timer->pass_seconds >= SHORTEST_PASS / 2;
}

static bool settle_row(measurement *self, row_timer *timer) {
    const uint64_t shared_size = shared_sample_size(self, timer->request.threads);
    const bool must_shrink = should_shrink(timer, shared_size);
    if (must_shrink && !try_sample(self, timer, (timer_setup){.sample_size = shared_size}))
        return false;
    if (must_shrink && timer->active) describe_sample(self, timer);
    return check_all_instances(self, timer);
}

bool run_trial(measurement *self) {
    for (row_timer *timer = self->timers; timer < self->end; timer++) {
        if (timer->active && !try_row(self, timer)) return false;
        if (timer->active) describe_sample(self, timer);
        if (timer->active) note_threads(self, timer);
        const bool may_stand_apart = timer->active && timer->request.is_extra;
        if (may_stand_apart && !time_apart_if_slow(self, timer)) return false;
        timer_close(timer);
    }

    for (row_timer *timer = self->timers; timer < self->end; timer++) {
        if (timer->active && !settle_row(self, timer)) return false;
        timer_close(timer);
    }
    return true;
}
