#include "profile/profile.h"
#include "profile/samples.h"
#include "report/show.h"
#include "os/counters.h"
#include "os/program.h"
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum { COUNTERS = CACHE_MISSES + 1 };

typedef struct profile {
    const profile_plan *plan;
    const input *input;
    session *session;
    solver_task task;
    solver_result checked, got;
    uint64_t checked_instances;
    check *result;
    counter counters[COUNTERS];
    double counts[COUNTERS];
    gm_error *error;
} profile;

/* ---- Showing ---- */

static double all_ns(const profile *self) {
    return self->got.outcome.ns * (double)self->got.passes;
}

static double all_cells(const profile *self) {
    return (double)self->checked.cells * (double)self->got.passes;
}

static double busy_ns(const gm_phase_clock *clock) {
    uint64_t ns = 0;
    for (gm_phase phase = GM_PHASE_READ; phase < GM_PHASES; phase++) ns += clock->ns[phase];
    return (double)ns;
}

static void show_phases(const profile *self, const gm_phase_clock *clocks, size_t threads,
                        gm_buffer *out) {
    const char *const names[GM_PHASES] = {
        "idle", *self->input->source.workload ? "generate" : "read", "pack", "solve", "finish",
        "write"};
    const double all = all_ns(self) * (double)threads;
    double ns[GM_PHASES] = {[GM_PHASE_IDLE] = all};
    for (const gm_phase_clock *clock = clocks; clock < clocks + threads; clock++) {
        for (gm_phase phase = GM_PHASE_READ; phase < GM_PHASES; phase++)
            ns[phase] += (double)clock->ns[phase];
        ns[GM_PHASE_IDLE] -= busy_ns(clock);
    }
    table grid = {0};
    table_text_column(&grid, "phase");
    table_number_column(&grid, "thread seconds");
    table_number_column(&grid, "share");
    table_number_column(&grid, "ns/cell");
    for (size_t i = 1; i <= GM_PHASES; i++) { /* idle last */
        const size_t phase = i % GM_PHASES;
        table_cell(&grid, "%s", names[phase]);
        table_cell(&grid, "%.3f", ns[phase] / 1e9);
        table_cell(&grid, "%.1f%%", 100 * ns[phase] / all);
        table_cell(&grid, "%.3f", ns[phase] / all_cells(self));
    }
    table_finish(&grid, TABLE_TEXT, out);
}

static void show_threads(const profile *self, const gm_phase_clock *clocks, size_t threads,
                         gm_buffer *out) {
    table grid = {0};
    table_number_column(&grid, "thread");
    table_number_column(&grid, "busy seconds");
    table_number_column(&grid, "share");
    for (size_t i = 0; i < threads; i++) {
        table_cell(&grid, "%zu", i);
        table_cell(&grid, "%.3f", busy_ns(&clocks[i]) / 1e9);
        table_cell(&grid, "%.1f%%", 100 * busy_ns(&clocks[i]) / all_ns(self));
    }
    table_finish(&grid, TABLE_TEXT, out);
}

static void show_counters(const profile *self, gm_buffer *out) {
    static const char *const names[COUNTERS] = {"cycles", "instructions", "branch misses",
                                                "cache misses"};
    const double *counts = self->counts;
    for (size_t i = 0; i < COUNTERS; i++) {
        gm_buffer_printf(out, "%-14s ", names[i]);
        if (self->counters[i].failure)
            gm_buffer_printf(out, "not counted: %s", counter_failure(&self->counters[i]));
        else
            gm_buffer_printf(out, "%s, or %s a cell", figure_of(counts[i]).text,
                             figure_of(counts[i] / all_cells(self)).text);
        if (i == INSTRUCTIONS && counts[i] > 0 && counts[CYCLES] > 0)
            gm_buffer_printf(out, " and %.2f a cycle", counts[i] / counts[CYCLES]);
        gm_buffer_printf(out, "\n");
    }
}

static void show_heading(const profile *self, gm_buffer *out) {
    const solver_info *about = solver_about(self->plan->solver);
    const solver_result *got = &self->got;
    gm_buffer_printf(out, "%s: %s", self->input->name, about->label);
    if (*self->checked.kernels) gm_buffer_printf(out, " (%s)", self->checked.kernels);
    gm_buffer_printf(out, " on %" PRIu64 " thread%s, digest %016" PRIx64 "\n", got->threads,
                     plural(got->threads), got->digest);
    show_build(about->build, out);
    gm_buffer_printf(out, "%schecked by %s", *about->build.compiler ? "\n" : "", self->result->by);
    if (*self->result->reference_on)
        gm_buffer_printf(out, " (the reference on %s)", self->result->reference_on);
    gm_buffer_printf(out, "\n%s instance%s, solved %s time%s in %.3f s: %s ns/cell\n\n",
                     figure_of_count(self->task.instances).text, plural(self->task.instances),
                     figure_of_count(got->passes).text, plural(got->passes), all_ns(self) / 1e9,
                     figure_of(all_ns(self) / all_cells(self)).text);
}

static void show(const profile *self, gm_buffer *out) {
    const solver_result *got = &self->got;
    const gm_phase_clock *clocks = (const gm_phase_clock *)got->clocks.data;
    const size_t threads = got->clocks.size / sizeof *clocks;
    show_heading(self, out);
    if (threads) {
        show_phases(self, clocks, threads, out);
        gm_buffer_printf(out, "\n");
        show_threads(self, clocks, threads, out);
        gm_buffer_printf(out, "\n");
    }
    gm_buffer_printf(out, "%-14s %.3f s\n", "CPU time",
                     got->outcome.cpu_ns * (double)got->passes / 1e9);
    gm_buffer_printf(out, "%-14s %s\n", "peak memory",
                     figure_of_bytes((double)got->outcome.peak_bytes).text);
    if (threads)
        gm_buffer_printf(out, "%-14s %s minor, %s major\n", "page faults",
                         figure_of_count(got->minor_faults).text,
                         figure_of_count(got->major_faults).text);
    show_counters(self, out);
}

/* ---- Running ---- */

static gm_status restart(profile *self) {
    solver_unload(self->session);
    self->session = solver_load(self->plan->solver, self->input);
    return self->session ? GM_OK : gm_fail_memory(self->error);
}

/* A gridmill takes every instance. Another solver takes as many as fit in the time. */
static gm_status check_answers(profile *self) {
    solver_result *got = &self->checked;
    solver_task *task = &self->task;
    if (restart(self)) return self->error->status;
    if (!solver_about(self->plan->solver)->kernel) {
        task->instances = 1;
        uint64_t start = 0;
        for (int run = 0; run < 2 && !got->outcome.verdict;
             run++) { /* the first starts its driver */
            start = gm_now_ns();
            if (solver_run(self->session, *task, got, self->error)) return self->error->status;
        }
        const double fitting = self->plan->seconds * 1e9 / (double)(gm_now_ns() - start + 1);
        task->instances = (uint64_t)fmax(fmin(fitting, (double)self->input->count), 1);
    }
    if (!got->outcome.verdict && solver_run(self->session, *task, got, self->error))
        return self->error->status;
    if (got->outcome.verdict == VERDICT_DECLINED)
        return gm_fail(self->error, GM_BAD_KERNEL, "%s", got->outcome.detail.data);
    checker checking = {.input = self->input};
    const gm_status status = checker_check(&checking, self->plan->solver, self->session, *task, got,
                                           self->result, self->error);
    checker_free(&checking);
    return status;
}

static gm_status run_passes(profile *self) {
    progress_show("profiling %s", self->input->name);
    if (solver_run(self->session, self->task, &self->got, self->error)) return self->error->status;
    /* A solution's answers are also checked call by call, so a shorter run is checked too. */
    if (!self->got.outcome.verdict && self->task.instances == self->checked_instances &&
        self->got.digest != self->checked.digest)
        outcome_fail(&self->got.outcome, VERDICT_WRONG_ANSWER,
                     "its answers change from pass to pass");
    check_outcome(self->result, &self->got.outcome);
    return GM_OK;
}

/* A fresh process, so that it inherits the counters and has a peak memory of its own. */
static gm_status measure(profile *self) {
    self->checked_instances = self->task.instances;
    self->task.mode = TASK_PHASES;
    self->task.seconds = self->plan->seconds;
    self->task.write_answers = self->plan->write_answers;
    for (size_t i = 0; i < COUNTERS; i++) self->counters[i] = counter_open((counter_event)i);
    gm_status status = restart(self);
    if (status == GM_OK) status = run_passes(self);
    for (size_t i = 0; i < COUNTERS; i++) {
        self->counts[i] = counter_read(&self->counters[i]);
        counter_close(&self->counters[i]);
    }
    return status;
}

static gm_status run_sampled(void *context) {
    return run_passes(context);
}

/* Each call of a solution is a new process, whose first sample comes only after a whole period. So
 * short calls need a high rate, and then a shorter run gives as many samples. */
static sampling plan_sampling(profile *self) {
    enum { SAMPLES_A_CALL = 8 };
    const bool is_called = !solver_about(self->plan->solver)->kernel;
    const double calls_a_second = 1e9 * (double)self->task.instances / self->got.outcome.ns;
    const double rate = is_called
                            ? fmax(fmin(SAMPLES_A_CALL * calls_a_second, HIGHEST_RATE), USUAL_RATE)
                            : USUAL_RATE;
    const double share = fmin(2 * USUAL_RATE / rate, 1);
    self->task.seconds *= share;
    self->task.instances = (uint64_t)ceil(share * (double)self->task.instances);
    /* A command has no process between its runs, so perf follows those that we start. */
    const long process = self->got.outcome.process ? self->got.outcome.process : getpid();
    return (sampling){process, (unsigned)rate, self->plan->stacks || is_called};
}

/* perf watches a second run, so that sampling does not disturb the first one's figures. */
static gm_status sample(profile *self, gm_buffer *out) {
    const solver_info *about = solver_about(self->plan->solver);
    gm_buffer script = {0}, unwanted = {0}, *stacks = self->plan->stacks;
    gm_error *error = self->error;
    gm_status status =
        about->is_native
            ? samples_record(plan_sampling(self), run_sampled, self, &script, error)
            : gm_fail(error, GM_BAD_INPUT, "perf cannot name the functions of %s", about->language);
    gm_buffer_printf(out, "\n");
    if (status == GM_OK && !(script.size && samples_summarise(script.data, about->object, out,
                                                              stacks ? stacks : &unwanted)))
        status = gm_fail(error, GM_IO_ERROR, "perf took no sample; try more --seconds");
    /* Unless stacks were asked for, perf is a bonus. */
    if ((status == GM_IO_ERROR || status == GM_BAD_INPUT) && !stacks) {
        gm_buffer_printf(out, "No hottest functions: %s\n", error->cause);
        status = GM_OK;
    }
    gm_buffer_free(&script);
    gm_buffer_free(&unwanted);
    return status;
}

gm_status profile_input(const profile_plan *plan, const input *in, check *result, gm_buffer *out,
                        gm_error *error) {
    profile self = {plan, in, .task = {TASK_SOLVE, plan->threads, .instances = in->count},
                    .result = result, .error = error};
    gm_status status = check_answers(&self);
    if (status == GM_OK && !result->failed) status = measure(&self);
    if (status == GM_OK && !result->failed) show(&self, out);
    if (status == GM_OK && !result->failed && plan->sample) status = sample(&self, out);
    solver_unload(self.session);
    solver_result_free(&self.checked);
    solver_result_free(&self.got);
    return status;
}
