/* The trial comes before the rounds. Its times are not reported: they only serve to plan them. */
#include "os/program.h"
#include "measure/latency.h"
#include "measure/timer.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { FASTEST_GROWTH = 16, PASSES_A_ROW = 100, PASSES_A_BUDGET = 32 };

static double seconds_since(uint64_t start) {
    return (double)gm_max(gm_now_ns() - start, 1) / 1e9;
}

static gm_status solve_first(rounds *self, timer *row, uint64_t instances) {
    const bool starting = !row->session;
    const uint64_t since = gm_now_ns();
    row->task.instances = instances;
    const gm_status status = timer_run(self, row, TASK_SOLVE, 0);
    /* Reported times leave out start-up and the cost of a call, but the plan needs both. */
    const double elapsed = seconds_since(since);
    row->pass = solver_about(row->solver)->kernel || starting ? fmax(row->got.outcome.ns, 1) / 1e9
                                                              : elapsed;
    if (starting) row->start = fmax(elapsed - row->pass, 0);
    return status;
}

/* Finds how many instances take about `seconds`. It grows in steps, because a few cold instances
 * say little about the speed of many. */
static gm_status fit(rounds *self, timer *row, double seconds) {
    const uint64_t most = self->input->count, threads = row->task.threads;
    /* So few that a branch predictor could learn them would flatter a solver. */
    const uint64_t fewest = gm_ceil_div(FEW_CELLS * threads, self->input->cells / most);
    uint64_t next = gm_min(threads, most);
    if (!solver_about(row->solver)->kernel && solve_first(self, row, next))
        return self->error->status;
    while (row->active) {
        if (solve_first(self, row, next)) return self->error->status;
        const double each = row->pass / (double)next;
        const double wanted = fmax(seconds / each, fmin((double)fewest, LONG_PASS / each));
        if (next == most || wanted < fmin(1.5 * (double)next, (double)most)) break;
        next = (uint64_t)fmin(wanted, (double)next * FASTEST_GROWTH);
        next = next < most ? gm_ceil_div(next, threads) * threads : most;
        next = gm_min(next, most);
    }
    return GM_OK;
}

static bool shares_instances(const rounds *self, const timer *row) {
    return self->plan->same_instances || row->row.role == ROLE_SOLUTION;
}

static gm_status choose_instances(rounds *self, timer *row) {
    const rounds_plan *plan = self->plan;
    progress_show("%s: trying %s", self->input->name, row->row.label);
    if (row->row.role == ROLE_BASELINE || timer_may_fail(self, row)) row->task.limit = plan->budget;
    gm_status status;
    if (shares_instances(self, row))
        status =
            fit(self, row,
                plan->seconds / (plan->same_instances ? PASSES_A_ROW : (double)plan->most_rounds));
    else if (row->row.role == ROLE_BASELINE && plan->budget > 0)
        status = fit(self, row, plan->budget / PASSES_A_BUDGET);
    else
        status = solve_first(self, row, self->input->count);
    if (!timer_may_fail(self, row)) row->task.limit = 0;
    if (self->one_at_a_time) timer_unload(row);
    return status;
}

static gm_status check_answers(rounds *self, timer *row) {
    bench_row *about = &row->row;
    about->instances = row->task.instances;
    about->cells = self->input->cells;
    if (about->role == ROLE_READ) return GM_OK;
    if (!row->session && !(row->session = solver_load(row->solver, self->input)))
        return gm_fail_memory(self->error);
    about->chosen = results_keep(self->all, row->got.kernels);
    about->threads = row->got.threads;
    about->cells = row->got.cells;
    about->digest = row->got.digest;
    check result;
    if (checker_check(&self->checker, row->solver, row->session, row->task, &row->got, &result,
                      self->error))
        return self->error->status;
    if (result.failed) {
        timer_fail(self, row, result.cause);
        return GM_OK;
    }
    about->share_left = row->got.share_left;
    about->checked_by = results_keep(self->all, result.by);
    about->reference_on = results_keep(self->all, result.reference_on);
    return self->plan->latency ? latency_measure(row->session, row->task, self->input, self->all,
                                                 about, self->error)
                               : GM_OK;
}

/* Where fewer threads ran than were asked for, an earlier row may be the very same. */
static void note_threads(rounds *self, timer *row) {
    if (!row->active || row->row.threads == row->task.threads) return;
    results_warn(self->all,
                 "%s: %" PRIu64 " threads were asked for, but only %" PRIu64 " ran: the instances "
                 "are too few to share, or OMP_THREAD_LIMIT is set",
                 self->input->name, row->task.threads, row->row.threads);
    for (const timer *other = self->timers; other < row; other++)
        if (other->row.label && !strcmp(other->row.label, row->row.label) &&
            other->row.threads == row->row.threads) {
            timer_drop(self, row, "");
            row->row.label = NULL;
            return;
        }
}

gm_status trial_run(rounds *self) {
    uint64_t shared = self->input->count;
    for (timer *row = self->timers; row < self->end; row++) {
        if (choose_instances(self, row)) return self->error->status;
        if (row->active && shares_instances(self, row))
            shared = gm_min(shared, row->task.instances);
    }
    for (timer *row = self->timers; row < self->end; row++) {
        if (row->active && shares_instances(self, row) && row->task.instances != shared &&
            solve_first(self, row, shared))
            return self->error->status;
        if (row->active && check_answers(self, row)) return self->error->status;
        note_threads(self, row);
        if (row->pass < LONG_PASS || self->one_at_a_time) timer_unload(row);
    }
    return GM_OK;
}
