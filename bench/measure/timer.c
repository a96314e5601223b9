#include "measure/timer.h"
#include <inttypes.h>
#include <stdio.h>

void timer_unload(timer *row) {
    solver_unload(row->session);
    row->session = NULL;
}

void timer_drop(rounds *self, timer *row, const char *note) {
    row->active = false;
    row->row.samples = 0;
    row->row.note = results_keep(self->all, note);
    timer_unload(row);
}

void timer_fail(rounds *self, timer *row, const char *cause) {
    timer_drop(self, row, cause);
    row->row.failed = true;
    results_warn(self->all, "%s: %s failed its check on %" PRIu64 " thread%s: %s",
                 self->input->name, row->row.solver, row->row.threads, plural(row->row.threads),
                 row->row.note);
    if (row->row.role == ROLE_SOLUTION)
        results_warn(self->all, "`gridmill stress %s` can find a small input that %s fails",
                     self->input->problem->name, row->row.solver);
}

bool timer_may_fail(const rounds *self, const timer *row) {
    return row->row.role == ROLE_SOLUTION && self->input->from_suite && self->input->beyond_contest;
}

static void take_verdict(rounds *self, timer *row) {
    const outcome *got = &row->got.outcome;
    check failure = {0};
    char note[sizeof failure.cause + 64];
    check_outcome(&failure, got);
    snprintf(note, sizeof note, "beyond the contest's limits: %s", failure.cause);
    if (got->verdict == VERDICT_DECLINED)
        timer_drop(self, row, got->detail.data);
    else if (got->verdict == VERDICT_TIME_LIMIT && row->task.limit > 0)
        timer_drop(self, row, "too slow for --budget");
    else if (timer_may_fail(self, row))
        timer_drop(self, row, note);
    else
        timer_fail(self, row, failure.cause);
}

gm_status timer_run(rounds *self, timer *row, task_mode mode, double seconds) {
    if (!row->session && !(row->session = solver_load(row->solver, self->input)))
        return gm_fail_memory(self->error);
    solver_task task = row->task;
    task.mode = row->row.role == ROLE_READ ? TASK_READ : mode;
    task.seconds = seconds;
    if (solver_run(row->session, task, &row->got, self->error)) {
        if (self->error->status != GM_STOPPED && !self->error->place.file &&
            !solver_about(row->solver)->is_own)
            self->error->place.file = row->row.solver;
        return self->error->status;
    }
    if (row->got.outcome.verdict) take_verdict(self, row);
    return GM_OK;
}
