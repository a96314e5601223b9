#include "check/checker.h"
#include "measure/timer.h"

static void free_fault(void *found) {
    instance_clear(&((fault *)found)->instance);
    g_free(found);
}

GPtrArray *faults_new(void) {
    return g_ptr_array_new_with_free_func(free_fault);
}

/* ---- Timers ---- */

static row_timer timer_for(const measurement *self, row_request request) {
    const solver_info *info = solver_about(request.solver);
    result_row row = row_for(self->input);
    row.role = info->role;
    row.solver = info->word;
    row.label = g_intern_string(request.label);
    row.build = info->build;
    row.threads = request.threads;
    row.method = self->fresh ? info->fresh_method : info->method;
    row.paired = true;
    return (row_timer){.request = request, .row = row, .active = true};
}

static void free_timers(measurement *self) {
    for (row_timer *timer = self->timers; timer < self->end; timer++) {
        timer_close(timer);
        timing_clear(&timer->last);
    }
    g_free(self->timers);
}

static void make_timers(measurement *self, const row_request *requests, size_t count) {
    free_timers(self);
    self->timers = self->end = g_new(row_timer, count);
    for (size_t i = 0; i < count; i++) *self->end++ = timer_for(self, requests[i]);
}

/* ---- Warnings ---- */

static void warn_of_conditions(const measurement *self) {
    if (self->input->cells < FEW_CELLS)
        results_warn(self->all,
                     "%s is small enough for the branch predictor to memorise, so its times may be "
                     "too low",
                     self->input->name);
    for (const row_timer *timer = self->timers; timer < self->end; timer++)
        if (timer->row.repetitions && row_met_load(&timer->row, self->all->machine))
            results_warn(self->all, "the machine was busy with other programs, so times by the "
                                    "wall clock are too high");
}

/* ---- Measuring ---- */

static bool time_rows(measurement *self) {
    for (row_timer *timer = self->timers; timer < self->end; timer++)
        if (self->plan->latency && timer->active && !measure_latency(self, timer)) return false;
    return play_rounds(self);
}

static bool attempt(measurement *self, const row_request *requests, size_t count, bool timed) {
    make_timers(self, requests, count);
    self->began = gm_now_ns();
    cpus_choose_first();
    const load_meter meter = load_meter_start(); /* the rounds alone may be too brief for it */
    if (!run_trial(self)) return false;
    if (!timed) return true;
    if (!time_rows(self)) return false;
    const double load = load_meter_read(meter);
    for (row_timer *timer = self->timers; timer < self->end; timer++) timer->row.other_load = load;
    return true;
}

/* Starts again if warm timing or samples prove misleading. Each can do so only once. */
static bool attempt_until_sound(measurement *self, const row_request *requests, size_t count,
                                bool timed) {
    for (;;) {
        if (attempt(self, requests, count, timed)) {
            if (samples_were_fair(self)) return true;
            self->takes_whole = true;
        } else {
            if (!self->needs_fresh) return false;
            results_warn(self->all,
                         "%s. So solutions are timed from fresh state. To have it timed warm, "
                         "reset its globals at the start of each call, and free what it allocates",
                         g_steal_pointer(&self->needs_fresh));
            self->fresh = true;
        }
    }
}

/* Leaves the timers for the caller to free. */
static bool run(measurement *self, input *in, const row_request *requests, size_t count,
                bool timed) {
    enum { BYTES_A_CELL = 4 }; /* the block, and what a kernel needs beside it */
    if (!checker_answer_input(in, self->error)) return false;
    self->input = in;
    self->fresh = self->plan->fresh;
    self->one_at_a_time = count * in->cells * BYTES_A_CELL > memory_available() / 2;
    if (!attempt_until_sound(self, requests, count, timed)) return false;
    if (!input_check_unchanged(in, self->error)) return false;
    warn_of_conditions(self);
    for (row_timer *timer = self->timers; timer < self->end; timer++) {
        row_summarise(&timer->row);
        if (!timer->is_duplicate) results_add(self->all, &timer->row);
    }
    return true;
}

bool measure(const measure_plan *plan, input *in, const row_request *requests, size_t count,
             results *all, gm_error *error) {
    measurement self = {.plan = plan, .all = all, .error = error};
    const bool done = !count || run(&self, in, requests, count, true);
    free_timers(&self);
    return done;
}

bool measure_prepare(const measure_plan *plan, input *in, row_request request, input **sample,
                     results *all, gm_error *error) {
    measurement self = {.plan = plan, .all = all, .error = error};
    bool done = run(&self, in, &request, 1, false);
    if (done && self.timers->active) {
        *sample = input_sample(in, self.timers->sample_size, 0, error);
        done = *sample != NULL;
    }
    free_timers(&self);
    return done;
}
