/*
 * The asking end of the block protocol.
 *
 * A process of its own gives each measurement fresh memory and its own peak, and lets us abandon a
 * slow kernel, survive one that crashes, and stop at once on Ctrl-C.
 */
#include "solver/engine/client.h"
#include "os/machine.h"
#include "os/tasks.h"
#include "solver/engine/protocol.h"
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { GREETING_SECONDS = 20 };

/* A session's state. */
typedef struct connection {
    process *child;
    const char *kernels; /* NULL until the first pass has named them */
    double pass_seconds;
} connection;

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? g_intern_string(text) : "";
}

/* ---- The process ---- */

/* Its threads sleep while another process is timed, and go wherever the system likes. But Linux may
 * wake two on one CPU and leave them there for a whole turn, so if they need every CPU, each gets
 * its own. */
static GStrv environment_of(const engine *self, unsigned threads) {
    static const char *const unwanted[] = {"OMP_PROC_BIND",  "OMP_PLACES",   "GOMP_CPU_AFFINITY",
                                           "GOMP_SPINCOUNT", "KMP_AFFINITY", "KMP_BLOCKTIME"};
    GStrv environment = g_get_environ();
    for (size_t i = 0; i < GM_COUNT(unwanted); i++)
        environment = g_environ_unsetenv(environment, unwanted[i]);
    environment = g_environ_setenv(environment, "OMP_WAIT_POLICY", "passive", true);
    environment = g_environ_setenv(environment, "OMP_DYNAMIC", "false", true);
    if (threads > 1 && threads == cpus_count())
        environment = g_environ_setenv(environment, "OMP_PROC_BIND", "true", true);
    return solver_apply_settings(self->solver, environment);
}

static process *start(const engine *self, const char *const *argv, unsigned threads,
                      gm_error *error) {
    g_auto(GStrv) environment = environment_of(self, threads);
    const process_options options = {
        .argv = argv, .environment = environment, .cores = threads == 1 ? 1 : 0};
    return process_start(&options, error);
}

/* Starts the process, and reads its greeting. */
static process *connect_to(const engine *self, unsigned threads, gm_error *error) {
    g_autoptr(process) child = start(self, PROCESS_WORDS(self->path, "block"), threads, error);
    if (!child) return NULL;
    child->name = "a timed process";
    char *greeting;
    const process_event event = process_read_line(child, 0, &greeting);
    if (event == PROCESS_LINE) return g_steal_pointer(&child);
    process_fail(child, event, error);
    return NULL;
}

static bool is_host_failure(const process *child, process_event event) {
    return event == PROCESS_INTERRUPTED || child->exit_code == EXIT_SYSTEM ||
           process_could_not_run(child);
}

bool engine_identify(engine *self, gm_error *error) {
    g_autoptr(process) child = start(self, PROCESS_WORDS(self->path, "block"), 0, error);
    if (!child) return false;
    /* With no input, a gridmill greets and ends, and so do most other programs. */
    const process_event event = process_wait(child, GREETING_SECONDS);
    if (is_host_failure(child, event)) return process_fail(child, event, error);
    json_auto_t *greeting = json_loads(child->out->str, JSON_DISABLE_EOF_CHECK, NULL);
    if (number_in(greeting, PROTOCOL_KEY) < PROTOCOL_VERSION)
        return fail(error, GM_BAD_INPUT,
                    "not a gridmill. To run a program that reads an instance and prints its "
                    "answer, write cmd:%s",
                    self->path);
    build_info build = unknown_build;
    if (!record_from_json(build_columns, &build, greeting, error) || !*build.instruction_set)
        return fail(error, GM_BAD_INPUT, "only builds from gridmill 1.1.0 on can be timed");
    self->solver->info.build = build;
    return true;
}

/* ---- One request ---- */

/* LLVM's OpenMP aborts if it is refused a thread, which is no crash. */
static bool has_crashed(const process *child) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    if (strstr(child->err->str, "OMP: Error")) return false;
    for (size_t i = 0; i < GM_COUNT(signals); i++)
        if (child->signal == signals[i]) return true;
    return false;
}

static bool classify_no_reply(const process *child, process_event event, double limit,
                              outcome *result, gm_error *error) {
    if (event == PROCESS_LATE) {
        outcome_late(result, limit);
        return true;
    }
    if (has_crashed(child)) {
        outcome_crash(result, child->signal, 0);
        return true;
    }
    if (!check_not_killed(child->signal, error)) return false;
    return process_fail(child, event, error);
}

static bool classify_refusal(const json_t *reply, outcome *result, gm_error *error) {
    const char *cause = text_in(reply, "error");
    const int status = (int)number_in(reply, "status");
    if (status == GM_BAD_KERNEL) {
        outcome_fail(result, VERDICT_DECLINED, "%s", cause);
        return true;
    }
    if (status == GM_BAD_INPUT || status == GM_NO_MEMORY)
        return fail(error, (gm_status)status, "%s", cause);
    return fail(error, GM_IO_ERROR, "%s", cause);
}

typedef struct patience {
    double seconds; /* 0 for no end */
    bool is_budget; /* so that running out of it is no fault */
} patience;

/* Looking at a process would disturb its timing, so we first wait the whole time. One that then
 * wants a core, and has had less than that time of one, is only starved by a busy machine. */
static process_event await_reply(process *child, patience limit, char **line) {
    const double look_seconds = 0.05;
    const double due_ns = task_cpu_ns(child->pid) + 1e9 * limit.seconds;
    process_event event = process_read_line(child, limit.seconds, line);
    while (event == PROCESS_LATE && !limit.is_budget) {
        const bool is_starved = task_is_runnable(child->pid) && task_cpu_ns(child->pid) < due_ns;
        event = process_read_line(child, look_seconds, line);
        if (!is_starved) break;
    }
    return event;
}

/* Takes over `request`. The reply is of no use if there is a verdict. */
static bool ask(process *child, json_t *request, patience limit, json_t **reply, outcome *result,
                gm_error *error) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_json(text, request, JSON_COMPACT);
    json_decref(request);
    process_send(child, text->str, text->len);
    char *line;
    const process_event event = await_reply(child, limit, &line);
    if (event != PROCESS_LINE) return classify_no_reply(child, event, limit.seconds, result, error);
    *reply = json_loads(line, 0, NULL);
    if (!*reply) return fail(error, GM_IO_ERROR, "a timed process printed: %s", line);
    if (json_object_get(*reply, "error")) return classify_refusal(*reply, result, error);
    return true;
}

/* ---- Sessions ---- */

static unsigned threads_of(const session *loaded) {
    return loaded->plan.limits.cores ? loaded->plan.limits.cores : gm_default_threads();
}

static bool load(process *child, const input *in, outcome *result, gm_error *error) {
    const input_source source = in->source;
    json_t *request = json_pack("{ss ss ss ss sb sI}", "do", "load", "workload", source.workload,
                                "file", source.file, "problem", source.problem, "stream",
                                source.stream, "only_count", (json_int_t)source.only_count);
    json_auto_t *reply = NULL;
    return ask(child, request, (patience){0}, &reply, result, error);
}

static bool connect_session(session *loaded, outcome *result, gm_error *error) {
    if (loaded->state) return true;
    connection *state = g_new0(connection, 1);
    loaded->state = state;
    state->child = connect_to(loaded->solver->engine, threads_of(loaded), error);
    return state->child && load(state->child, loaded->plan.input, result, error);
}

void engine_end_session(session *loaded) {
    connection *state = loaded->state;
    if (state) process_close(state->child);
    g_free(state);
}

/* Kernels are linear, so one that takes hundreds of times its usual time a cell has hung. A
 * baseline may be as slow as it likes. */
static double wait_limit(const session *loaded, double seconds) {
    const session_plan *plan = &loaded->plan;
    if (plan->budget > 0) return plan->budget;
    if (loaded->solver->info.role == ROLE_BASELINE) return 0;
    return ceil(2 * plan->limits.seconds + 1 + 8 * seconds + 4e-6 * (double)plan->input->cells);
}

/* Asks for passes over the session's input. `request` says which kind. */
static bool ask_for_passes(session *loaded, json_t *request, json_t **reply, outcome *result,
                           gm_error *error) {
    json_auto_t *owned = request;
    if (!connect_session(loaded, result, error)) return false;
    if (result->verdict) return true;
    g_autofree char *kernel = g_utf8_make_valid(loaded->solver->engine->kernel, -1);
    json_object_set_new(request, "kernel", json_string(kernel));
    json_object_set_new(request, "threads", json_integer(threads_of(loaded)));
    json_object_set_new(request, "instances", json_integer((json_int_t)loaded->plan.input->count));
    const patience limit = {.seconds = wait_limit(loaded, number_in(request, "seconds")),
                            .is_budget = loaded->plan.budget > 0};
    const connection *state = loaded->state;
    return ask(state->child, g_steal_pointer(&owned), limit, reply, result, error);
}

static void check_digest(const json_t *reply, const input *in, outcome *result) {
    const char *text = json_string_value(json_object_get(reply, "digest"));
    const uint64_t digest = text ? strtoull(text, NULL, 16) : 0;
    if (json_is_false(json_object_get(reply, "steady")))
        outcome_fail(result, VERDICT_WRONG_ANSWER, "its answers change from pass to pass");
    else if (digest != in->key.digest)
        outcome_fail(result, VERDICT_WRONG_ANSWER,
                     "its answers' digest is %016" PRIx64 ", not %016" PRIx64, digest,
                     in->key.digest);
}

static void read_each(const json_t *reply, const input *in, timing *result) {
    const json_t *times = json_object_get(reply, "each_ns");
    double *each_ns = timing_each(result, in);
    for (size_t i = 0; i < in->count; i++) each_ns[i] = json_number_value(json_array_get(times, i));
}

static void read_phases(const json_t *reply, timing *result) {
    const json_t *threads = json_object_get(reply, "phase_ns");
    GArray *clocks = g_array_new(false, false, sizeof(gm_phase_clock));
    for (size_t i = 0; i < json_array_size(threads); i++) {
        const json_t *times = json_array_get(threads, i);
        gm_phase_clock clock = {0};
        for (size_t phase = 0; phase < GM_PHASES; phase++)
            clock.ns[phase] = (uint64_t)json_number_value(json_array_get(times, phase));
        g_array_append_val(clocks, clock);
    }
    result->phases = (phase_times){.clocks = clocks,
                                   .minor_faults = (uint64_t)number_in(reply, "minor_faults"),
                                   .major_faults = (uint64_t)number_in(reply, "major_faults"),
                                   .in_turn_ns = (uint64_t)number_in(reply, "in_turn_ns")};
}

/* Takes the reply to "solve", which is one pass by the wall clock, or to "time". */
static void read_passes(session *loaded, const json_t *reply, timing *result) {
    connection *state = loaded->state;
    const json_t *lap = json_array_get(json_object_get(reply, "laps"), 0);
    outcome *got = &result->outcome;
    if (lap) {
        result->passes = (uint64_t)number_in(lap, "passes");
        got->ns = number_in(lap, "ns");
        got->cpu_ns = number_in(lap, "cpu_ns");
        got->peak_bytes = (uint64_t)number_in(reply, "peak_bytes");
        if (loaded->plan.phases) read_phases(reply, result);
    } else {
        result->passes = 1;
        got->ns = number_in(reply, "ns");
        got->cpu_ns = got->ns;
        state->kernels = text_in(reply, "kernels");
    }
    if (loaded->plan.each) read_each(reply, loaded->plan.input, result);
    state->pass_seconds = got->ns / 1e9;
    result->kernels = state->kernels ? state->kernels : "";
    result->threads = (unsigned)number_in(reply, "threads");
    result->process = state->child->pid;
    check_digest(reply, loaded->plan.input, got);
}

static json_t *request_to_time(const char *verb, double seconds, size_t laps) {
    return json_pack("{ss sf si}", "do", verb, "seconds", seconds, "laps", (int)laps);
}

/* Only "solve" names the kernels, so it makes the first pass. */
static json_t *next_request(const session *loaded, double seconds) {
    const connection *state = loaded->state;
    if (!state || loaded->plan.each)
        return json_pack("{ss sb}", "do", "solve", "each", loaded->plan.each);
    if (loaded->plan.phases) {
        json_t *request = request_to_time("time", seconds, 1);
        json_object_set_new(request, "phases", json_true());
        json_object_set_new(request, "write_answers", json_boolean(loaded->plan.write_answers));
        return request;
    }
    /* The stopwatch spends as long again finding out how many passes to make. */
    const bool is_several = seconds >= 4 * state->pass_seconds;
    return request_to_time("time", is_several ? seconds / 2 : 0, 1);
}

bool engine_time(session *loaded, double seconds, timing *result, gm_error *error) {
    json_auto_t *reply = NULL;
    if (!ask_for_passes(loaded, next_request(loaded, seconds), &reply, &result->outcome, error))
        return false;
    if (!result->outcome.verdict) read_passes(loaded, reply, result);
    return true;
}

bool engine_time_reading(const input *in, double seconds, size_t count, double *ns, double *cpu_ns,
                         gm_error *error) {
    g_autoptr(solver) own = engine_open_own("auto");
    session_plan plan = {.input = in, .limits = DEFAULT_LIMITS};
    plan.limits.cores = 1;
    g_autoptr(session) loaded = session_open(own, plan);
    g_auto(outcome) got = {0};
    json_auto_t *reply = NULL;
    if (!ask_for_passes(loaded, request_to_time("read", seconds, count), &reply, &got, error))
        return false;
    if (got.verdict) return fail(error, GM_IO_ERROR, "reading %s failed: %s", in->name, got.detail);
    for (size_t i = 0; i < count; i++) {
        const json_t *lap = json_array_get(json_object_get(reply, "laps"), i);
        ns[i] = number_in(lap, "ns");
        cpu_ns[i] = number_in(lap, "cpu_ns");
    }
    return true;
}

/* ---- One instance ---- */

/* The protocol gives only a digest, so a wrong answer is asked for again in full. */
static bool fetch_answer(const engine *self, const input *in, const gm_instance *instance,
                         double seconds, outcome *result, gm_error *error) {
    const char *const *argv = PROCESS_WORDS(self->path, "solve", "--threads", "1", "--kernel",
                                            self->kernel, in->source.file);
    g_autoptr(process) child = start(self, argv, 0, error);
    if (!child) return false;
    process_wait(child, seconds);
    g_auto(outcome) again = {0};
    outcome_check_answer(&again, instance, child->out->str);
    if (again.verdict) outcome_move(result, &again);
    return true;
}

bool engine_solve(solver *self, const gm_instance *instance, run_limits limits, outcome *result,
                  gm_error *error) {
    engine *own = self->engine;
    if (own->modes)
        return run_modes_solve(own->modes, own->kernel, instance, limits.skip_threads, result,
                               error);

    g_autoptr(input) one = input_of_instance(instance, error);
    if (!one) return false;
    if (!own->child) own->child = connect_to(own, 0, error);
    if (!own->child || !load(own->child, one, result, error)) return false;
    limits.cores = 1;
    connection state = {.child = own->child};
    session loaded = {.solver = self, .plan = {.input = one, .limits = limits}, .state = &state};
    g_auto(timing) got = {0};
    if (!result->verdict) {
        if (!engine_time(&loaded, 0, &got, error)) return false;
        outcome_move(result, &got.outcome);
    }
    if (outcome_is_wrong(result))
        return fetch_answer(own, one, instance, limits.seconds, result, error);
    if (outcome_is_fault(result)) process_close(g_steal_pointer(&own->child));
    return true;
}
