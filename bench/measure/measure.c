#include "check/checker.h"
#include "measure/timer.h"
#include "output/names.h"

static void free_fault(void *found) {
    instance_clear(&((fault *)found)->instance);
    g_free(found);
}

GPtrArray *faults_new(void) {
    return g_ptr_array_new_with_free_func(free_fault);
}

/* ---- Requests ---- */

void requests_add(GArray *requests, row_request request, thread_counts threads) {
    for (size_t i = 0; i < threads.count; i++) {
        request.threads = threads.list[i];
        g_array_append_val(requests, request);
    }
}

/* Two files may share a name. */
static const char *label_or_word(const GPtrArray *solvers, const solver_info *own) {
    for (size_t i = 0; i < solvers->len; i++) {
        const solver_info *other = solver_about(solvers->pdata[i]);
        const bool shares_label = g_str_equal(other->label, own->label);
        if (shares_label && !g_str_equal(other->word, own->word)) return own->word;
    }
    return own->label;
}

/* A solver may be given twice. */
const char *unique_label(const GPtrArray *solvers, size_t position) {
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (size_t i = 0; i <= position; i++)
        add_numbered(labels, label_or_word(solvers, solver_about(solvers->pdata[i])), " #");
    return labels->pdata[position];
}

/* ---- Timers ---- */

/* No stage of measuring asks what kind of solver it has: all that differs is decided here. */
static row_terms terms_for(const measurement *self, row_request request) {
    const solver_info *info = solver_about(request.solver);
    row_terms terms = {.sampling = SAMPLE_SHARED};
    if (info->role == ROLE_SOLUTION) {
        terms.tries_small_cases = true;
        terms.may_wait = true;
        terms.may_ignore_threads = true;
        terms.is_excused = self->input->from_suite && self->input->beyond_contest;
        if (terms.is_excused) terms.budget = self->plan->budget;
    } else if (info->role == ROLE_BASELINE) {
        terms.budget = self->plan->budget;
        if (!self->plan->same_sample) terms.sampling = SAMPLE_OWN;
    } else if (!self->plan->same_sample) {
        terms.sampling = SAMPLE_ALL;
    }
    /* A process costs as much to start for a few instances as for all, so a sample is unfair. */
    if (info->method == METHOD_BATCH) terms.sampling = SAMPLE_ALL;
    if (self->takes_whole && !request.is_extra) terms.sampling = SAMPLE_ALL;
    terms.keeps_state = solver_method(request.solver, self->fresh) != info->fresh_method;
    terms.jit_seconds = self->fresh ? 0 : info->jit_seconds;
    return terms;
}

static row_timer timer_for(const measurement *self, row_request request) {
    const solver_info *info = solver_about(request.solver);
    result_row row = row_for(self->input);
    row.role = info->role;
    row.solver = info->word;
    row.label = g_intern_string(request.label);
    row.build = info->build;
    row.threads = request.threads;
    row.threads_asked = request.threads;
    row.method = solver_method(request.solver, self->fresh);
    row.paired = true;
    return (row_timer){
        .request = request, .terms = terms_for(self, request), .row = row, .active = true};
}

static void clear_timer(row_timer *timer) {
    timer_close(timer);
    timing_clear(&timer->last);
}

static void free_timers(measurement *self) {
    for (row_timer *timer = self->timers; timer < self->end; timer++) clear_timer(timer);
    g_free(self->timers);
}

static void make_timers(measurement *self, const row_request *requests, size_t count) {
    self->timers = g_new(row_timer, count);
    self->end = self->timers + count;
    for (size_t i = 0; i < count; i++) self->timers[i] = timer_for(self, requests[i]);
}

/* A row that failed stays so, since its fault may not show again. */
static void restart_timers(measurement *self) {
    for (row_timer *timer = self->timers; timer < self->end; timer++) {
        clear_timer(timer);
        if (!timer->row.failed) *timer = timer_for(self, timer->request);
    }
}

/* ---- Warnings ---- */

static void warn_of_conditions(const measurement *self) {
    if (self->input->cells < FEW_CELLS)
        results_warn(self->all,
                     "%s is small enough for the branch predictor to memorise, so its times may be "
                     "too low",
                     self->input->name);
    for (const row_timer *timer = self->timers; timer < self->end; timer++)
        if (timer->row.repetitions && row_surely_met_load(&timer->row, self->all->machine))
            results_warn(self->all, "the machine was busy with other programs, so times by the "
                                    "wall clock are too high");
}

/* ---- Measuring ---- */

static bool all_are_active(const measurement *self) {
    for (const row_timer *timer = self->timers; timer < self->end; timer++)
        if (!timer->active) return false;
    return true;
}

static bool hand_over_rows(measurement *self) {
    for (row_timer *timer = self->timers; timer < self->end && all_are_active(self); timer++)
        if (!timer_hand_over(self, timer)) return false;
    return true;
}

static bool attempt(measurement *self) {
    self->began = gm_now_ns();
    cpus_choose_first();
    const load_meter meter = load_meter_start(); /* the rounds alone may be too brief for it */
    if (!run_trial(self)) return false;
    if (self->plan->time_row) return hand_over_rows(self);
    for (row_timer *timer = self->timers; timer < self->end; timer++)
        if (self->plan->latency && timer->active && !measure_latency(self, timer)) return false;
    if (!play_rounds(self)) return false;
    const double load = load_meter_read(meter);
    for (row_timer *timer = self->timers; timer < self->end; timer++) timer->row.other_load = load;
    return true;
}

static void turn_to_fresh(measurement *self) {
    results_warn(self->all,
                 "%s. So solutions are timed from fresh state. To have it timed warm, "
                 "reset its globals at the start of each call, and free what it allocates",
                 g_steal_pointer(&self->needs_fresh));
    self->fresh = true;
}

/* Gives up warm timing or samples if they proved misleading, as each can only once. Returns whether
 * that calls for another attempt. */
static bool revise_method(measurement *self) {
    if (self->needs_fresh) {
        turn_to_fresh(self);
        return true;
    }
    if (samples_were_fair(self)) return false;
    self->takes_whole = true;
    return true;
}

/* Leaves the timers for the caller to free. */
static bool run(measurement *self, input *in, const row_request *requests, size_t count) {
    enum { BYTES_A_CELL = 4 }; /* the block, and what a kernel needs beside it */
    if (!checker_answer_input(in, self->error)) return false;
    self->input = in;
    self->fresh = self->plan->fresh;
    self->one_at_a_time = count * in->cells * BYTES_A_CELL > memory_available() / 2;
    make_timers(self, requests, count);
    for (;;) {
        if (!attempt(self)) return false;
        if (!revise_method(self)) break;
        restart_timers(self);
    }
    if (!input_check_unchanged(in, self->error)) return false;
    for (row_timer *timer = self->timers; timer < self->end; timer++) {
        row_summarise(&timer->row);
        if (!timer->is_duplicate) results_add(self->all, &timer->row);
    }
    warn_of_conditions(self);
    return true;
}

bool measure(const measure_plan *plan, input *in, const row_request *requests, size_t count,
             results *all, gm_error *error) {
    if (!count) return true;
    measurement self = {.plan = plan, .all = all, .error = error};
    const bool done = run(&self, in, requests, count);
    free_timers(&self);
    return done;
}
