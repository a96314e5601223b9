/*
 * Noise comes at two scales. The machine drifts from moment to moment, so the rows take short turns
 * on one CPU, in a shuffled order and then in its reverse, which cancels a steady drift. And a
 * process is steadily a little fast or slow, by where its memory fell or what its JIT compiler
 * chose, which no amount of timing it would reveal. So each round starts fresh processes, on a
 * fresh sample of the instances, and gives each row one repetition. Ratios are taken within a
 * round, and their intervals over the rounds.
 */
#include "measure/timer.h"
#include <math.h>

#define SHORTEST_TURN 0.001 /* seconds */
#define QUICK_PASS 0.02     /* one so short never holds up the rounds */

typedef struct round_plan {
    size_t turns;
    double turn_seconds;
} round_plan;

/* ---- A turn ---- */

static bool take_turn(measurement *self, row_timer *timer, size_t turn, double seconds) {
    if (!timer_time(self, timer, seconds)) return false;
    if (!timer->active) return true;
    const outcome *got = &timer->last.outcome;
    result_row *row = &timer->row;
    timer->wall[turn] = fmax(got->ns, 1) / (double)timer->sample->cells;
    timer->cpu[turn] = fmax(got->cpu_ns, 1) / (double)timer->sample->cells;
    row->passes = timer->last.passes;
    row->peak_bytes = MAX(row->peak_bytes, got->peak_bytes);
    const bool is_seen_busy = !timer->terms.may_wait || got->cpu_ns > 0.9 * got->ns;
    if (row->threads == 1 && is_seen_busy) row->never_waits = true;
    return true;
}

bool time_apart_if_slow(measurement *self, row_timer *timer) {
    const double passes = self->plan->seconds / timer->pass_seconds;
    if (passes >= 3 * MIN_ROUNDS || timer->pass_seconds < QUICK_PASS) return true;
    result_row *row = &timer->row;
    const size_t count = (size_t)CLAMP(passes, 1, MIN_ROUNDS);
    for (size_t i = 0; i < count; i++) {
        if (!take_turn(self, timer, 0, 0)) return false;
        if (!timer->active) return true;
        row->wall[i] = timer->wall[0];
        row->cpu[i] = timer->cpu[0];
    }
    row->repetitions = count;
    row->paired = false;
    timer->active = false;
    return true;
}

/* ---- A round ---- */

static bool start(measurement *self, row_timer *timer, size_t round) {
    if (!timer->active || timer->session) return true;
    const timer_setup setup = {.sample_size = timer->sample_size, .draw = round};
    return timer_open(self, timer, setup) && timer_warm_up(self, timer);
}

static void shuffle(measurement *self, GPtrArray *order) {
    for (size_t i = 1; i < order->len; i++) {
        const size_t other = gm_random_below(&self->random, i + 1);
        void *moved = order->pdata[other];
        order->pdata[other] = order->pdata[i];
        order->pdata[i] = moved;
    }
}

static bool take_turns(measurement *self, GPtrArray *order, size_t round, round_plan plan) {
    for (size_t turn = 0; turn < plan.turns; turn++) {
        const bool is_reversed = turn % 2 == 1;
        if (!is_reversed) shuffle(self, order);
        for (size_t i = 0; i < order->len; i++) {
            row_timer *timer = g_ptr_array_index(order, is_reversed ? order->len - 1 - i : i);
            if (!start(self, timer, round)) return false;
            if (timer->active && !take_turn(self, timer, turn, plan.turn_seconds)) return false;
            if (self->one_at_a_time) timer_close(timer);
        }
    }
    return true;
}

/* A row's repetition is the median of its turns, once each turn's common level is taken out. So the
 * ratio of two rows' repetitions is the median of their ratios turn by turn. `turns` has a list of
 * times for each row. */
static double repetition_of(const double *own, const GPtrArray *turns, size_t count) {
    double levels[MAX_TURNS], relative[MAX_TURNS];
    for (size_t turn = 0; turn < count; turn++) {
        double sum = 0;
        for (size_t i = 0; i < turns->len; i++) {
            const double *times = g_ptr_array_index(turns, i);
            sum += log(times[turn]);
        }
        levels[turn] = exp(sum / (double)turns->len);
        relative[turn] = log(own[turn] / levels[turn]);
    }
    return exp(stats_median(relative, count)) * stats_median(levels, count);
}

static void add_repetitions(measurement *self, size_t turns) {
    g_autoptr(GPtrArray) wall = g_ptr_array_new();
    g_autoptr(GPtrArray) cpu = g_ptr_array_new();
    for (row_timer *timer = self->timers; timer < self->end; timer++) {
        if (!timer->active) continue;
        g_ptr_array_add(wall, timer->wall);
        g_ptr_array_add(cpu, timer->cpu);
    }
    for (row_timer *timer = self->timers; timer < self->end; timer++) {
        if (!timer->active) continue;
        result_row *row = &timer->row;
        row->wall[row->repetitions] = repetition_of(timer->wall, wall, turns);
        row->cpu[row->repetitions] = repetition_of(timer->cpu, cpu, turns);
        row->repetitions++;
    }
}

static bool play_round(measurement *self, GPtrArray *order, size_t round, round_plan plan) {
    cpus_choose_first();
    shuffle(self, order);
    for (size_t i = 0; i < order->len && !self->one_at_a_time; i++)
        if (!start(self, g_ptr_array_index(order, i), round)) return false;
    if (!take_turns(self, order, round, plan)) return false;
    add_repetitions(self, plan.turns);
    for (row_timer *timer = self->timers; timer < self->end; timer++) timer_close(timer);
    return true;
}

/* ---- All the rounds ---- */

/* The slowest row sets the pace. A costly start is followed by enough turns to be worth it. */
static round_plan plan_round(const measurement *self, const GPtrArray *rows, size_t needed) {
    double start_seconds = 0, pass = SHORTEST_TURN;
    for (size_t i = 0; i < rows->len; i++) {
        const row_timer *timer = g_ptr_array_index(rows, i);
        start_seconds = fmax(start_seconds, timer->start_seconds);
        pass = fmax(pass, timer->pass_seconds);
    }
    const double seconds = self->plan->seconds;
    const bool has_time_for_two = 3 * pass * (double)needed < seconds || pass < QUICK_PASS;
    if (self->one_at_a_time || !has_time_for_two)
        return (round_plan){.turns = 1, .turn_seconds = 0};
    const double share = seconds / (double)self->plan->max_rounds;
    const double worth_the_start = fmin(start_seconds / 2, seconds / (double)needed);
    const double timed = fmax(share - start_seconds, worth_the_start);
    const size_t turns = (size_t)CLAMP(timed / pass, 2, MAX_TURNS);
    return (round_plan){.turns = turns - turns % 2, .turn_seconds = SHORTEST_TURN};
}

bool play_rounds(measurement *self) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (row_timer *timer = self->timers; timer < self->end; timer++)
        if (timer->active) g_ptr_array_add(rows, timer);
    if (!rows->len) return true;
    self->random = gm_random_seed(gm_now_ns());
    const size_t needed = MAX(stats_samples_needed(self->plan->risk), MIN_ROUNDS);
    const round_plan plan = plan_round(self, rows, needed);
    const double seconds = self->plan->seconds * (double)rows->len;
    for (size_t round = 0;; round++) {
        const double time_used = seconds_since(self->began) / seconds;
        const double rounds_used = (double)round / (double)self->plan->max_rounds;
        const double done = fmax(time_used, rounds_used);
        if (self->needs_fresh || (round >= needed && done >= 1)) return true;
        progress_bar(fmin(done, (double)round / (double)needed), self->input->name);
        if (!play_round(self, rows, round, plan)) return false;
    }
}
