/*
 * The stub keeps the instances and their right answers. We ask it for a stretch of calls at a time,
 * which it makes in groups: it builds a group's arguments, reads both clocks, makes the calls and
 * compares each answer at once, and reads the clocks again.
 *
 * Reading the processor's clock is a system call, so a group must be long enough to hide that. A
 * stretch must be short, since the limits are for one instance and a leak is noticed only between
 * two. Both are therefore sized by the calls that came before.
 */
#include "solver/user/warm.h"
#include "languages/native/gridmill_call.h"
#include "os/tasks.h"
#include "solver/user/stub.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_GROUPS = 256, MAX_GROWTH = 8 };
static const double group_seconds = 400e-6, stretch_seconds = 0.02, keeping_seconds = 600;

typedef struct warm {
    stub stub;
    const session_plan *plan;
    GString *cases; /* the requests that make the stub keep them */
    GArray *sizes;  /* of each of those, as a size_t */

    uint64_t calls, last_stretch; /* made so far, and in the last stretch */
    double call_seconds;          /* of one call with the stub's work around it; 0 until known */
    size_t largest;               /* of the instances that were called */
    uint64_t peak_bytes;          /* in the first pass */
    uint64_t input_bytes;         /* that the stub may need to keep the instances */
    uint64_t settled_bytes;       /* resident after this process's first call, or 0 */
} warm;

/* ---- Loading ---- */

static bool add_case(void *context, const gm_instance *instance, gm_error *error) {
    enum { COPIES = 4, BYTES_FOR_WORD = 64 }; /* generous, since a runtime makes objects of them */
    warm *self = context;
    g_autofree char *answer = answer_as_text(instance->problem, instance->expected);
    const size_t before = self->cases->len;
    stub_write_case(self->cases, "keep", g_strstrip(g_strdelimit(answer, "[,]", ' ')), instance);
    const size_t size = self->cases->len - before;
    g_array_append_val(self->sizes, size);
    const size_t words = instance->rows + instance->request_count + strlen(answer) / 2;
    self->input_bytes += COPIES * size + BYTES_FOR_WORD * words;
    return check_not_interrupted(error);
}

static bool send_cases(warm *self, outcome *result, gm_error *error) {
    if (result->verdict) return true;
    run_limits limits = self->plan->limits;
    limits.seconds = keeping_seconds;
    exchange heard = {0};
    if (!stub_ask(&self->stub, self->cases, limits, &heard, result, error)) return false;
    if (self->stub.child) self->stub.idle_bytes = task_reset_peak(self->stub.child->pid);
    self->settled_bytes = 0;
    return true;
}

static bool load(warm *self, outcome *result, gm_error *error) {
    if (!input_visit(self->plan->input, add_case, self, error)) return false;
    g_string_append(self->cases, "time 0 0 1\n");
    self->stub.spare_bytes = self->input_bytes;
    return stub_start(&self->stub, self->plan->limits, result, error) &&
           send_cases(self, result, error);
}

/* Much right C never frees. Such a process starts afresh once it has grown by a quarter of the
 * limit, which meanwhile does not count against it. */
static bool shed_leaks(warm *self, outcome *result, gm_error *error) {
    if (!self->stub.home->language->is_native) return true;
    const pid_t pid = self->stub.child->pid;
    if (!self->settled_bytes) self->settled_bytes = task_peak(pid);
    const uint64_t grown = task_peak_above(pid, self->settled_bytes);
    self->stub.spare_bytes = self->input_bytes + grown;
    if (grown < (self->plan->limits.memory_mib << 20) / 4) return true;
    self->stub.spare_bytes = self->input_bytes;
    outcome restarting = {0};
    const bool went_well =
        stub_restart(&self->stub, &restarting, error) && send_cases(self, &restarting, error);
    if (restarting.verdict) outcome_move(result, &restarting);
    outcome_clear(&restarting);
    return went_well;
}

/* ---- Stretches ---- */

static uint64_t calls_within(const warm *self, double seconds, uint64_t max) {
    if (self->call_seconds == 0) return 1;
    return (uint64_t)CLAMP(seconds / self->call_seconds, 1, (double)max);
}

/* The calls so far say little of an instance that is far larger, so such a one is called alone. */
static uint64_t stop_at_larger(warm *self, uint64_t calls) {
    const size_t known = self->largest;
    for (uint64_t i = 0; i < calls && self->calls + i < self->sizes->len; i++) {
        const size_t size = g_array_index(self->sizes, size_t, self->calls + i);
        const bool is_far_larger = size > 2 * known;
        if (is_far_larger && i > 0) return i;
        self->largest = MAX(self->largest, size);
        if (is_far_larger) return 1;
    }
    return calls;
}

static bool judge_wrong(const warm *self, const char *text, timing *result, gm_error *error) {
    if (result->position != NO_POSITION) {
        g_auto(owned_instance) failed = {0};
        if (!input_instance_at(self->plan->input, result->position, &failed, error)) return false;
        outcome_check_answer(&result->outcome, &failed.instance, text);
    }
    if (!result->outcome.verdict)
        outcome_fail(&result->outcome, VERDICT_WRONG_ANSWER, "its answer is not of the right type");
    return true;
}

/* Makes some calls, and at most `wanted`. */
static bool run_stretch(warm *self, uint64_t wanted, timing *result, gm_error *error) {
    const uint64_t count = self->sizes->len;
    const uint64_t first = self->calls % count;
    const uint64_t max_group = self->plan->each ? 1 : GRIDMILL_MAX_GROUP;
    const uint64_t group = calls_within(self, group_seconds, max_group);
    uint64_t calls = calls_within(self, stretch_seconds, MIN(wanted, group * MAX_GROUPS));
    if (self->calls < count) calls = MIN(calls, MAX_GROWTH * self->last_stretch + 1);
    calls = stop_at_larger(self, calls);
    exchange heard = {.calls = calls, .is_one_by_one = group == 1 || calls == 1};
    if (self->plan->each) heard.each_ns = timing_each(result, self->plan->input) + first;

    g_autoptr(GString) request = g_string_new(NULL);
    g_string_printf(request, "time %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", first, calls, group);
    const uint64_t start = gm_now_ns();
    outcome *got = &result->outcome;
    const bool went_well = stub_ask(&self->stub, request, self->plan->limits, &heard, got, error);
    g_autofree char *wrong = heard.answer;
    if (!went_well) return false;
    if (wrong || got->verdict) {
        if (heard.position < count)
            result->position = heard.position;
        else if (calls == 1 || count == 1)
            result->position = first;
        if (got->verdict) return true;
        return judge_wrong(self, wrong, result, error);
    }

    if (self->calls < count) {
        self->call_seconds = seconds_since(start) / (double)calls;
        const uint64_t peak = task_peak_above(self->stub.child->pid, self->stub.idle_bytes);
        self->peak_bytes = MAX(self->peak_bytes, peak);
    }
    self->calls += calls;
    self->last_stretch = calls;
    return shed_leaks(self, got, error);
}

static bool run_passes(session *timed, double seconds, timing *result, gm_error *error) {
    warm *self = timed->state;
    const uint64_t fitting =
        calls_within(self, fmin(seconds, stretch_seconds), UINT32_MAX) / self->sizes->len;
    const uint64_t passes = self->plan->each ? 1 : MAX(fitting, 1);
    const uint64_t calls = passes * self->sizes->len;
    const uint64_t end = self->calls + calls;
    const uint64_t start = gm_now_ns();
    while (self->calls < end && !result->outcome.verdict)
        if (!run_stretch(self, end - self->calls, result, error)) return false;
    self->call_seconds = seconds_since(start) / (double)calls;
    result->passes += passes;
    return true;
}

/* ---- Sessions ---- */

static bool time_passes(session *timed, workspace *home, double seconds, timing *result,
                        gm_error *error) {
    outcome *got = &result->outcome;
    if (!timed->state) {
        warm *made = g_new(warm, 1);
        *made = (warm){.stub = {.home = home},
                       .plan = &timed->plan,
                       .cases = g_string_new(NULL),
                       .sizes = g_array_new(false, false, sizeof(size_t))};
        timed->state = made;
        if (!load(made, got, error)) return false;
        if (got->verdict) return true;
        got->cpu_ns = 0;
    }
    if (!session_repeat(timed, run_passes, seconds, result, error)) return false;
    const warm *self = timed->state;
    got->peak_bytes = self->peak_bytes;
    if (self->stub.child) result->process = self->stub.child->pid;
    return true;
}

/* A fault that follows our freeing its lists may be our doing, so it has to show again without. */
bool warm_time(session *timed, workspace *home, double seconds, timing *result, gm_error *error) {
    if (!time_passes(timed, home, seconds, result, error)) return false;
    const warm *self = timed->state;
    const bool may_be_harmed =
        result->outcome.verdict == VERDICT_CRASH || outcome_is_wrong(&result->outcome);
    if (!self->stub.has_freed || !may_be_harmed) return true;
    workspace_set(home, "KEEP_LISTS", "1");
    warm_end(timed);
    timing_clear(result);
    result->kernels = home->language->name;
    return time_passes(timed, home, seconds, result, error);
}

void warm_end(session *timed) {
    warm *self = timed->state;
    if (!self) return;
    stub_stop(&self->stub);
    g_string_free(self->cases, true);
    g_array_unref(self->sizes);
    g_free(self);
    timed->state = NULL;
}
