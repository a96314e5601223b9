#include "profile/profile.h"
#include "languages/language.h"
#include "os/counters.h"
#include "profile/perf.h"
#include <math.h>
#include <string.h>

/* Rates are in samples a second. A sample may take 64 KiB of $TMPDIR. */
enum { USUAL_RATE = 1997, MAX_RATE = 19997, MAX_SAMPLES = 8000, SAMPLES_A_PROCESS = 8 };

typedef struct profile_run {
    const profile_plan *plan;
    solver *solver;
    session *session;
    timing *failed; /* gets the passes that ended in a verdict */
    profile *out;
} profile_run;

/* ---- Timing ---- */

/* A solver that passed its check may still fail in a later pass. */
static void note_verdict(const profile_run *run, timing *timed) {
    if (timed->outcome.verdict == VERDICT_RIGHT) return;
    *run->failed = *timed;
    *timed = (timing){0};
}

static bool has_verdict(const profile_run *run) {
    return run->failed->outcome.verdict != VERDICT_RIGHT;
}

static bool warm_up_and_time(const profile_run *run, counter meters[COUNTED_EVENTS],
                             gm_error *error) {
    profile *out = run->out;
    g_auto(timing) warming = {0};
    if (!session_warm_up(run->session, &warming, error)) return false;
    note_verdict(run, &warming);
    if (has_verdict(run)) return true;

    for (size_t i = 0; i < COUNTED_EVENTS; i++) out->events[i].count = -counter_read(&meters[i]);
    if (!session_time(run->session, run->plan->measuring.seconds, &out->timed, error)) return false;
    for (size_t i = 0; i < COUNTED_EVENTS; i++) out->events[i].count += counter_read(&meters[i]);
    note_verdict(run, &out->timed);
    return true;
}

/* The session's process starts after the counters, and so inherits them. */
static bool time_with_counters(const profile_run *run, gm_error *error) {
    static const struct {
        const char *name;
        uint64_t event;
    } events[COUNTED_EVENTS] = {
        [CYCLES] = {.name = "cycles", .event = PERF_COUNT_HW_CPU_CYCLES},
        [INSTRUCTIONS] = {.name = "instructions", .event = PERF_COUNT_HW_INSTRUCTIONS},
        [BRANCH_MISSES] = {.name = "branch misses", .event = PERF_COUNT_HW_BRANCH_MISSES},
        [CACHE_MISSES] = {.name = "cache misses", .event = PERF_COUNT_HW_CACHE_MISSES}};
    counter meters[COUNTED_EVENTS];
    for (size_t i = 0; i < COUNTED_EVENTS; i++)
        meters[i] = counter_open(PERF_TYPE_HARDWARE, events[i].event);
    const bool timed = warm_up_and_time(run, meters, error);
    for (size_t i = 0; i < COUNTED_EVENTS; i++) {
        run->out->events[i].name = events[i].name;
        if (meters[i].failure) run->out->events[i].failure = counter_failure(&meters[i]);
        counter_close(&meters[i]);
    }
    return timed;
}

/* ---- Sampling ---- */

/* A new process's first sample comes only after a whole period, so short ones need a high rate. An
 * odd rate does not beat with anything periodic. */
static unsigned sampling_rate(const profile *self, double seconds) {
    double rate = USUAL_RATE;
    if (method_starts_each_call(self->method))
        rate = CLAMP(SAMPLES_A_PROCESS * 1e9 / profile_cpu_ns(self), rate, MAX_RATE);
    const double thread_seconds = MAX(seconds, self->timed.outcome.ns / 1e9) * self->timed.threads;
    return (unsigned)MIN(rate, MAX_SAMPLES / thread_seconds) | 1;
}

/* perf can unwind neither what a JIT compiler makes nor Go, but both keep frame pointers. */
static bool has_frame_pointers(const language *row) {
    if (!row || row->is_native) return false;
    return row->jit_seconds > 0 || row->runs_built_code;
}

static sampled_code code_of(const solver_info *about, timing_method method) {
    const language *row = about->stub;
    if (!row) return (sampled_code){0};
    const bool starts_for_each_call = row->serves_one_case && method == METHOD_FRESH;
    sampled_code code = {.is_called = true,
                         .is_named_by_runtime = !row->is_native && !row->runs_built_code,
                         .has_runtime_threads = !row->is_native && !starts_for_each_call,
                         .object = about->object,
                         .file = basename(solver_word_target(about->word))};
    if (row->runs_built_code && !code.object)
        code.object = "/serve"; /* it is linked with the stub */
    return code;
}

static bool check_samples(const samples *taken, const solver_info *about, gm_error *error) {
    if (taken->code.is_named_by_runtime && !taken->named)
        return fail(error, GM_IO_ERROR,
                    "%s named no function to perf. That takes Java 17, or Python 3.12 timed warm. "
                    "A setting chooses another runtime, as in 'PYTHON=python3.12 f.py'",
                    about->build.compiler);
    if (!taken->count)
        return fail(error, GM_IO_ERROR, "perf took no sample in %s; try more --seconds",
                    about->label);
    return true;
}

/* perf watches a second run, so that sampling does not disturb the first one's figures. */
static bool take_samples(profile_run *run, gm_error *error) {
    const solver_info *about = solver_about(run->solver);
    const double seconds = run->plan->measuring.seconds;
    profile *out = run->out;
    const sampled_code code = code_of(about, out->method);
    if (code.is_named_by_runtime && !about->stub->perf_flags)
        return fail(error, GM_BAD_INPUT, "perf cannot name the functions of %s", about->language);
    const perf_plan plan = {.process = out->timed.process,
                            .rate = sampling_rate(out, seconds),
                            .frame_pointers = has_frame_pointers(about->stub)};
    g_autoptr(recording) recorded = recording_start(plan, error);
    if (!recorded) return false;
    g_auto(timing) timed = {0};
    if (!session_time(run->session, seconds, &timed, error)) return false;
    note_verdict(run, &timed);
    if (has_verdict(run)) return true;
    if (!recording_stop(recorded, error)) return false;
    g_clear_pointer(&run->session, session_close); /* Java names its functions only as it ends */

    g_autoptr(samples) taken = samples_new(code);
    if (!recording_visit(recorded, samples_add, taken, error)) return false;
    if (!check_samples(taken, about, error)) return false;
    out->samples = g_steal_pointer(&taken);
    return true;
}

static bool sample_if_wanted(profile_run *run, gm_error *error) {
    if (run->plan->perf == PERF_NEVER || has_verdict(run)) return true;
    if (take_samples(run, error)) return true;
    if (run->plan->perf == PERF_REQUIRED || interrupted()) return false;
    run->out->no_samples = describe_error(error);
    return true;
}

/* ---- One solver, or two ---- */

typedef struct profile_job {
    const profile_plan *plan;
    const row_request *requests;
    profile_pair *out;
} profile_job;

static void profile_clear(profile *self) {
    timing_clear(&self->timed);
    samples_free(self->samples);
}

static bool profile_solver(void *context, size_t request, session_plan plan, timing *failed,
                           gm_error *error) {
    const profile_job *job = context;
    profile_run run = {.plan = job->plan,
                       .solver = job->requests[request].solver,
                       .failed = failed,
                       .out = &job->out->sides[request]};
    const input *in = plan.input;
    profile_clear(run.out);
    *run.out = (profile){.method = solver_method(run.solver, plan.fresh),
                         .instances = in->count,
                         .cells = in->cells,
                         .digest = in->key.digest,
                         .is_generated = in->source.workload[0] != '\0'};
    progress_show("profiling %s", job->requests[request].label);
    plan.phases = true;
    plan.write_answers = job->plan->write_answers;
    run.session = session_open(run.solver, plan);
    const bool done = time_with_counters(&run, error) && sample_if_wanted(&run, error);
    session_close(run.session);
    return done;
}

bool profile_input(const profile_plan *plan, input *in, const row_request *requests, size_t count,
                   results *all, profile_pair *out, gm_error *error) {
    const size_t first_row = all->rows->len;
    profile_job job = {.plan = plan, .requests = requests, .out = out};
    measure_plan measuring = plan->measuring;
    measuring.time_row = profile_solver;
    measuring.context = &job;
    if (!measure(&measuring, in, requests, count, all, error)) return false;
    for (size_t i = 0; i < count; i++) {
        const result_row *row = results_row(all, first_row + i);
        if (*row->note) return true;
        out->sides[i].row = row;
    }
    out->count = count;
    return true;
}

void profile_pair_clear(profile_pair *self) {
    for (size_t i = 0; i < SIDES; i++) profile_clear(&self->sides[i]);
}

/* ---- Times by function ---- */

double profile_cpu_ns(const profile *self) {
    return self->timed.outcome.cpu_ns / (double)self->instances;
}

double profile_ns_of(const profile *self, uint64_t count) {
    return profile_cpu_ns(self) * (double)count / (double)self->samples->count;
}

bool profile_has_changes(const profile_pair *pair) {
    return pair->count == SIDES && pair->sides[BASE].samples && pair->sides[NEW].samples;
}

/* Where one side cannot tell its inlined functions, the other's would all look new. */
static const tally *comparable_functions(const profile_pair *pair, size_t side) {
    const samples *own = pair->sides[side].samples;
    const samples *other = pair->sides[side == BASE ? NEW : BASE].samples;
    if (tally_is_empty(other->lines)) return own->hosts;
    return own->functions;
}

function_change profile_change_of(const profile_pair *pair, const char *function) {
    function_change change = {.function = function};
    for (size_t i = 0; i < SIDES; i++) {
        const profile *side = &pair->sides[i];
        change.ns[i] = profile_ns_of(side, tally_count(comparable_functions(pair, i), function));
    }
    return change;
}

static int by_size(const void *a, const void *b) {
    const function_change *one = a, *other = b;
    const int order = compare_numbers(fabs(change_ns(other)), fabs(change_ns(one)));
    return order ? order : strcmp(one->function, other->function);
}

GArray *profile_changes(const profile_pair *pair) {
    GArray *changes = g_array_new(false, false, sizeof(function_change));
    for (size_t side = 0; side < SIDES; side++) {
        g_autoptr(GArray) functions = tally_sorted(comparable_functions(pair, side));
        for (size_t i = 0; i < functions->len; i++) {
            const char *name = g_array_index(functions, tally_entry, i).name;
            const function_change change = profile_change_of(pair, name);
            const bool is_listed = side == NEW && change.ns[BASE] > 0;
            if (!is_listed) g_array_append_val(changes, change);
        }
    }
    g_array_sort(changes, by_size);
    return changes;
}
