/*
 * Noise comes at two scales. The machine drifts from moment to moment, so the rows take short turns
 * in a shuffled order and then in its reverse, which cancels a steady drift. And a process is
 * steadily a little fast or slow by where its memory fell, which no amount of timing it would
 * reveal. So each round starts fresh processes and gives each row one sample. Ratios are taken
 * within a round, and their intervals over the rounds.
 */
#include "os/program.h"
#include "measure/timer.h"
#include <math.h>
#include <stdlib.h>

enum { FEWEST_ROUNDS = 7 }; /* with fewer, two saved runs of the full suite could give no verdict */

#define SHORTEST_TURN 0.001 /* seconds */

/* ---- A round ---- */

/* Kernels on one thread are pinned to the same core, so that they meet the same interference. */
static gm_status start_and_warm(rounds *self, timer *row) {
    if (row->task.threads == 1 && solver_about(row->solver)->kernel) cpus_pin();
    const gm_status status = timer_run(self, row, TASK_TIME, 0);
    cpus_unpin();
    return status;
}

static gm_status take_turn(rounds *self, timer *row, size_t turn, double seconds) {
    if (row->active && !row->session && start_and_warm(self, row)) return self->error->status;
    /* The stopwatch spends as long again finding out how many passes to make. */
    seconds = seconds >= 4 * row->pass ? seconds / 2 : 0;
    if (row->pass < SHORTEST_TURN) seconds = fmax(seconds, SHORTEST_TURN);
    if (row->active && timer_run(self, row, TASK_TIME, seconds)) return self->error->status;
    if (row->active && row->row.role != ROLE_READ && row->got.digest != row->row.digest)
        timer_fail(self, row, "its answers change from pass to pass");
    if (!row->active) return GM_OK;
    const outcome *got = &row->got.outcome;
    row->wall[turn] = fmax(got->ns, 1) / (double)row->row.cells;
    row->cpu[turn] = fmax(got->cpu_ns, 1) / (double)row->row.cells;
    row->row.passes = row->got.passes;
    row->row.peak_bytes =
        row->row.role == ROLE_READ ? 0 : gm_max(row->row.peak_bytes, got->peak_bytes);
    row->row.never_waits |=
        row->row.threads == 1 && (solver_about(row->solver)->kernel || got->cpu_ns > 0.9 * got->ns);
    if (self->one_at_a_time) timer_unload(row);
    return GM_OK;
}

/* A row's sample is the median of its turns, once each turn's common level is taken out. So the
 * ratio of two rows' samples is the median of their ratios turn by turn. */
static void add_samples(rounds *self, size_t turns, bool cpu) {
    double levels[MOST_TURNS], relative[MOST_TURNS];
    for (size_t turn = 0; turn < turns; turn++) {
        double sum = 0, count = 0;
        for (const timer *row = self->timers; row < self->end; row++)
            if (row->active) sum += log((cpu ? row->cpu : row->wall)[turn]), count++;
        levels[turn] = exp(sum / count);
    }
    for (timer *row = self->timers; row < self->end; row++) {
        if (!row->active) continue;
        for (size_t turn = 0; turn < turns; turn++)
            relative[turn] = log((cpu ? row->cpu : row->wall)[turn] / levels[turn]);
        (cpu ? row->row.cpu_ns_per_cell : row->row.ns_per_cell)[row->row.samples] =
            exp(stats_median(relative, turns)) * stats_median(levels, turns);
        row->row.samples += cpu;
    }
}

static void shuffle(rounds *self, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t other = gm_random_below(&self->random, i + 1);
        self->order[i] = self->order[other];
        self->order[other] = i;
    }
}

static gm_status play_round(rounds *self, size_t turns, double turn_seconds) {
    const size_t count = (size_t)(self->end - self->timers);
    shuffle(self, count);
    for (size_t i = 0; i < count && !self->one_at_a_time; i++) {
        timer *row = &self->timers[self->order[i]];
        if (row->active && !row->session && start_and_warm(self, row)) return self->error->status;
    }
    for (size_t turn = 0; turn < turns; turn++) {
        if (turn % 2 == 0) shuffle(self, count);
        for (size_t i = 0; i < count; i++)
            if (take_turn(self, &self->timers[self->order[turn % 2 ? count - 1 - i : i]], turn,
                          turn_seconds))
                return self->error->status;
    }
    add_samples(self, turns, false);
    add_samples(self, turns, true);
    for (timer *row = self->timers; row < self->end; row++)
        if (row->pass < LONG_PASS) timer_unload(row);
    return GM_OK;
}

static size_t clamp(double value, size_t least, size_t most) {
    return (size_t)fmax(fmin(value, (double)most), (double)least);
}

/* The slowest row sets the pace. */
static gm_status play(rounds *self) {
    const rounds_plan *plan = self->plan;
    double start = 0, pass = SHORTEST_TURN;
    for (const timer *row = self->timers; row < self->end; row++)
        if (row->active) start = fmax(start, row->start + row->pass), pass = fmax(pass, row->pass);
    if (!start) return GM_OK;
    const size_t needed = gm_max(stats_samples_needed(plan->risk), FEWEST_ROUNDS);
    const size_t count =
        clamp(plan->seconds / (start + 2 * pass), needed, gm_max(plan->most_rounds, needed));
    const double share = plan->seconds / (double)count;
    const size_t turns = self->one_at_a_time || pass > LONG_PASS / 4
                             ? 1
                             : 2 * clamp((share - start) / pass / 2, 1, MOST_TURNS / 2);
    for (size_t i = 0; i < count; i++) {
        progress_bar((double)i / (double)count, self->input->name);
        if (play_round(self, turns, share / (double)turns)) return self->error->status;
    }
    return GM_OK;
}

/* ---- Rows ---- */

row_role role_of(const solver *timed) {
    const solver_info *about = solver_about(timed);
    for (const gm_problem *const *problem = gm_problems; about->is_own && *problem; problem++) {
        const gm_kernel *kernel = gm_kernel_find(*problem, about->kernel);
        if (kernel && kernel->baseline) return ROLE_BASELINE;
    }
    return about->kernel ? ROLE_ENGINE : ROLE_SOLUTION;
}

static bench_row describe(results *all, const input *in, row_request request) {
    const solver_info *about = solver_about(request.solver);
    bench_row row = {in->group,
                     in->name,
                     in->problem->name,
                     in->sweep,
                     in->seed,
                     in->rows,
                     in->cols,
                     in->count,
                     request.role,
                     about->word,
                     request.label,
                     "",
                     about->build,
                     "",
                     request.threads,
                     .checked_by = "",
                     .reference_on = "",
                     .note = "",
                     .latency.slowest = "",
                     .paired = true};
    const char **texts[] = {
        &row.workload,       &row.sweep.flag,  &row.sweep.value,          &row.sweep.series,
        &row.solver,         &row.label,       &row.build.version,        &row.build.commit,
        &row.build.compiler, &row.build.flags, &row.build.instruction_set};
    for (size_t i = 0; i < GM_COUNT(texts); i++) *texts[i] = results_keep(all, *texts[i]);
    return row;
}

gm_status rounds_run(const rounds_plan *plan, const input *in, const row_request *requests,
                     size_t count, results *all, gm_error *error) {
    enum { BYTES_A_CELL = 4 }; /* the block, and what a kernel needs beside it */
    if (!count) return GM_OK;
    if (in->cells < FEW_CELLS)
        results_warn(all, "%s is so small that the CPU may learn it by heart", in->name);
    size_t commands = 0;
    for (size_t i = 0; i < count; i++) commands += solver_about(requests[i].solver)->is_command;
    if (commands && commands < count)
        results_warn(all, "only a command's time includes starting, reading and printing");
    rounds self = {plan,
                   in,
                   all,
                   error,
                   calloc(count, sizeof(timer)),
                   .order = calloc(count, sizeof(size_t)),
                   .checker.input = in,
                   .random = gm_random_seed(gm_now_ns()),
                   .one_at_a_time = count * in->cells * BYTES_A_CELL > memory_installed() / 2};
    if (!self.timers || !self.order) {
        free(self.timers);
        free(self.order);
        return gm_fail_memory(error);
    }
    self.end = self.timers;
    for (size_t i = 0; i < count; i++)
        *self.end++ = (timer){requests[i].solver, .task.threads = requests[i].threads,
                              .row = describe(all, in, requests[i]), .active = true};
    gm_status status = trial_run(&self);
    if (status == GM_OK) status = play(&self);
    for (timer *row = self.timers; row < self.end; row++) {
        if (status == GM_OK && row->row.label) results_add_row(all, &row->row);
        timer_unload(row);
        solver_result_free(&row->got);
    }
    checker_free(&self.checker);
    free(self.timers);
    free(self.order);
    return status == GM_OK && all->out_of_memory ? gm_fail_memory(error) : status;
}
