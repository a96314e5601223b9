/* What timing has in common for every kind of solver. */
#include "solver/kind.h"
#include <math.h>

#define WARM_UP_WINDOW 0.025 /* seconds */
#define WARM_UP_GAIN 0.97    /* a window that is so much faster than all before is no plateau yet */

void timing_clear(timing *result) {
    outcome_clear(&result->outcome);
    g_free(result->each_ns);
    if (result->phases.clocks) g_array_unref(result->phases.clocks);
    *result = (timing){.position = NO_POSITION};
}

session *session_open(solver *self, session_plan plan) {
    if (plan.budget > 0) plan.limits.seconds = plan.budget;
    session *opened = g_new(session, 1);
    *opened = (session){.solver = self, .plan = plan, .method = solver_method(self, plan.fresh)};
    return opened;
}

void session_close(session *self) {
    if (!self) return;
    if (self->solver->kind->end_session) self->solver->kind->end_session(self);
    g_free(self);
}

/* ---- Passes ---- */

void timing_add(timing *result, outcome *got) {
    got->ns += result->outcome.ns;
    got->cpu_ns += result->outcome.cpu_ns;
    got->peak_bytes = MAX(got->peak_bytes, result->outcome.peak_bytes);
    outcome_move(&result->outcome, got);
}

double *timing_each(timing *result, const input *in) {
    if (!result->each_ns) result->each_ns = g_new0(double, in->count);
    return result->each_ns;
}

bool session_repeat(session *self, pass_maker *make_passes, double seconds, timing *result,
                    gm_error *error) {
    const uint64_t start = gm_now_ns();
    do {
        if (!make_passes(self, seconds - seconds_since(start), result, error)) return false;
    } while (!result->outcome.verdict && seconds_since(start) < seconds);
    result->outcome.ns /= (double)result->passes;
    result->outcome.cpu_ns /= (double)result->passes;
    return true;
}

typedef struct fresh_pass {
    session *session;
    timing *result;
    uint64_t position;
} fresh_pass;

static bool call_fresh(void *context, const gm_instance *instance, gm_error *error) {
    fresh_pass *self = context;
    const session_plan *plan = &self->session->plan;
    if (self->result->outcome.verdict) return true;
    g_auto(outcome) got = {0};
    if (!self->session->call(self->session, instance, &got, error)) return false;
    if (got.verdict) self->result->position = self->position;
    if (plan->each) timing_each(self->result, plan->input)[self->position] = got.ns;
    self->position++;
    timing_add(self->result, &got);
    return check_not_interrupted(error);
}

static bool make_fresh_pass(session *self, double seconds, timing *result, gm_error *error) {
    (void)seconds;
    fresh_pass pass = {.session = self, .result = result};
    result->passes++;
    return input_visit(self->plan.input, call_fresh, &pass, error);
}

bool session_time_calls(session *self, call_maker *call, double seconds, timing *result,
                        gm_error *error) {
    self->call = call;
    return session_repeat(self, make_fresh_pass, seconds, result, error);
}

/* ---- Timing ---- */

/* A runtime's own threads, such as a garbage collector's, may add a little to one. */
static unsigned threads_used(const outcome *times, unsigned cores) {
    const double busy = ceil(times->cpu_ns / fmax(times->ns, 1) - 0.25);
    return (unsigned)CLAMP(busy, 1, cores ? cores : gm_default_threads());
}

bool session_time(session *self, double seconds, timing *result, gm_error *error) {
    timing_clear(result);
    result->kernels = self->solver->info.language;
    if (!self->solver->kind->time(self, seconds, result, error))
        return solver_fail(self->solver, error);
    if (!result->threads) result->threads = threads_used(&result->outcome, self->plan.limits.cores);
    return check_not_interrupted(error);
}

/* A JIT compiler speeds code up in steps. So the time counts as steady once the last third of the
 * warm-up has brought no step. It is counted in the solver's own time, which a busy machine does
 * not shorten. */
bool session_warm_up(session *self, timing *result, gm_error *error) {
    enum { MAX_PATIENCE = 8 }; /* times the runtime's least */
    const double least = self->method == METHOD_WARM ? self->solver->info.jit_seconds : 0;
    if (least == 0) return session_time(self, 0, result, error);
    double spent = 0, last_step = 0, best = INFINITY;
    bool is_steady = false;
    while (!is_steady && spent < MAX_PATIENCE * least) {
        if (!session_time(self, WARM_UP_WINDOW, result, error)) return false;
        if (result->outcome.verdict) break;
        const double pass = outcome_own_ns(&result->outcome) / 1e9;
        spent += fmax(pass * (double)result->passes, WARM_UP_WINDOW / 4);
        if (pass < WARM_UP_GAIN * best) last_step = spent;
        best = fmin(best, pass);
        is_steady = spent >= least && spent >= 1.5 * last_step;
    }
    return true;
}
