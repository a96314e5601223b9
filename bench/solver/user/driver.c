#include "solver/user/driver.h"
#include "input/instance.h"
#include "solver/user/watch.h"
#include "os/program.h"
#include "os/tasks.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { START_SECONDS = 60, USUAL_STACK_MIB = 8, MOST_SKIPPED_TEXT = 60 };

/* ---- The folder and the variables ---- */

void driver_set(solver *self, const char *name, const char *value) {
    const char *setting = solver_keep(self, "%s=%s", name, value);
    const char **place = ((driver *)self->state)->environment;
    while (*place && strncmp(*place, setting, strlen(name) + 1) != 0) place++;
    if (*setting) *place = setting;
}

gm_status driver_save(solver *self, const char *name, const char *text, gm_error *error) {
    const char *path = solver_keep(self, "%s/%s", ((const driver *)self->state)->folder.data, name);
    if (self->out_of_memory) return gm_fail_memory(error);
    return file_save(path, text, strlen(text), error);
}

static solver_limits limits_of(const solver *self) {
    const language *chosen = ((const driver *)self->state)->language;
    solver_limits limits = self->options.limits;
    if (!chosen->is_native)
        limits.stack_mib = chosen->stack_mib ? chosen->stack_mib : USUAL_STACK_MIB;
    return limits;
}

gm_status driver_open(solver *self, const language *chosen, gm_error *error) {
    driver *state = self->state = calloc(1, sizeof *state);
    if (!state) return gm_fail_memory(error);
    state->language = chosen;
    const solver_limits limits = limits_of(self);
    state->load_seconds = fmax(limits.seconds, 1);
    interrupts_catch();
    if (folder_make_temporary(&state->folder, error)) return error->status;
    const char *folder = state->folder.data;
    driver_set(self, "WORK", folder);
    driver_set(self, "TMPDIR", folder);
    driver_set(self, "LC_ALL", "C.UTF-8");   /* we read compilers' messages */
    driver_set(self, "PYTHONHASHSEED", "0"); /* so that a failure replays */
    driver_set(self, "MEMORY_MIB", solver_keep(self, "%" PRIu64, limits.memory_mib));
    const char *run_folder = solver_keep(self, "%s/run/", folder);
    if (self->out_of_memory) return gm_fail_memory(error);
    if (folders_make(run_folder, error)) return error->status;
    for (const stub *file = stubs; file->name; file++)
        if (language_uses(chosen, file) && driver_save(self, file->name, file->text, error))
            return error->status;
    return GM_OK;
}

void driver_unload(session *loaded) {
    process_close(&((driver *)loaded->solver->state)->child);
}

void driver_close(solver *self) {
    driver *state = self->state;
    if (!state) return;
    process_close(&state->child);
    if (state->folder.size) folder_remove(state->folder.data);
    gm_buffer_free(&state->folder);
    gm_buffer_free(&state->question);
    gm_buffer_free(&state->skipped);
    free(state);
    self->state = NULL;
}

/* ---- Replies ---- */

typedef struct reply {
    char *kind, *text;
    uint64_t number;
} reply;

static reply parse_reply(char *line) {
    reply parsed = {.kind = line, .text = line + strcspn(line, " ")};
    if (*parsed.text) *parsed.text++ = '\0';
    parsed.number = strtoull(parsed.text, &parsed.text, 10);
    parsed.text += *parsed.text == ' ';
    return parsed;
}

static bool is(reply said, const char *kind) {
    return !strcmp(said.kind, kind);
}

/* A runtime that serves many cases keeps its heap, so its peak counts from before the first. */
static void measure(driver *state, reply said, outcome *result) {
    if (is(said, "start")) {
        const pid_t caller = said.number ? (pid_t)said.number : state->child.pid;
        const uint64_t resident = task_peak(caller, true);
        if (caller != state->caller) state->caller = caller, state->caller_bytes = resident;
        result->cpu_ns = -task_cpu_ns(caller);
    } else {
        result->ns = (double)said.number;
        result->cpu_ns = fmax(result->cpu_ns + task_cpu_ns(state->caller), 0);
        result->peak_bytes =
            gm_max(task_peak(state->caller, false), state->caller_bytes) - state->caller_bytes;
    }
    process_send(&state->child, "\n", 1);
}

/* The user's line at the first of some addresses that has one, or 0. */
static unsigned line_of_frames(const driver *state, const char *addresses) {
    const process_options options = {
        PROCESS_WORDS("/bin/sh", "-c", "exec addr2line -i -e solution.so $0", addresses),
        .folder = state->folder.data};
    gm_buffer places = {0};
    gm_error ignored;
    const bool found = *addresses && process_run(&options, &places, &ignored) == GM_OK;
    const unsigned line = found ? language_line_in(state->language, places.data) : 0;
    gm_buffer_free(&places);
    return line;
}

/* Takes in a reply that does not end the exchange. */
static void take_reply(driver *state, reply said, outcome *result) {
    if (is(said, "start") || is(said, "stop")) {
        measure(state, said, result);
    } else if (is(said, "cost")) {
        result->ns = (double)said.number;
        result->cpu_ns = strtod(said.text, &said.text);
        result->peak_bytes = strtoull(said.text, NULL, 10);
    } else if (is(said, "answer")) {
        gm_buffer_append(&result->actual, said.text, strlen(said.text));
        outcome_compare(result);
    } else if (is(said, "skipped") && state->skipped.size < MOST_SKIPPED_TEXT) {
        gm_buffer_printf(&state->skipped, "%s%" PRIu64, state->skipped.size ? ", " : "",
                         said.number);
        if (state->skipped.size >= MOST_SKIPPED_TEXT) gm_buffer_printf(&state->skipped, "...");
    } else if (is(said, "frames")) {
        if (said.number) outcome_fail(result, VERDICT_CRASH, "stack overflow");
        result->line = line_of_frames(state, said.text);
    } else if (is(said, "exception") || is(said, "compile")) {
        outcome_fail(result, is(said, "compile") ? VERDICT_COMPILE_ERROR : VERDICT_EXCEPTION, "%s",
                     said.text);
        result->line = (unsigned)said.number;
    }
}

/* Listens until the stub has loaded the solution or finished a case. One that cannot go on is
 * closed. */
static gm_status listen_to_stub(driver *state, solver_limits limits, outcome *result,
                                gm_error *error) {
    process *child = &state->child;
    watch watched = watch_start(child, limits, state->language->runtime_mib);
    watched.hides_overflow = !state->language->is_native;
    reply said = {.kind = ""};
    process_event event;
    for (char *line; (event = watch_wait(&watched, &line, result)) == PROCESS_LINE;) {
        said = parse_reply(line);
        if (is(said, "ready") || is(said, "done") || is(said, "signal") || is(said, "missing"))
            break;
        take_reply(state, said, result);
    }
    const bool replied = event == PROCESS_LINE;
    if (replied && is(said, "ready")) {
        state->lists = (unsigned)said.number;
    } else if ((replied || event == PROCESS_ENDED) && !result->actual.size) {
        const int number = (int)said.number;
        watch_judge_death(&watched, replied ? number * is(said, "signal") : child->signal,
                          replied ? number : child->exit_code, result);
        if (!result->line) result->line = language_line_in(state->language, watch_prints(&watched));
    }
    result->cpu_ns = fmax(result->cpu_ns, 0);
    const gm_status status =
        replied && is(said, "missing")
            ? gm_fail(error, GM_IO_ERROR, "it cannot run on this machine: %s", said.text)
            : watch_finish(&watched, result, error);
    if (!replied || status) process_close(child);
    return status;
}

/* ---- Asking ---- */

gm_status driver_start(solver *self, outcome *result, gm_error *error) {
    driver *state = self->state;
    solver_limits limits = limits_of(self);
    if (state->stack_mib != limits.stack_mib)
        driver_set(self, "STACK_KIB",
                   solver_keep(self, "%" PRIu64, stack_allowed_kib(limits.stack_mib)));
    state->stack_mib = limits.stack_mib;
    const process_options options = {
        PROCESS_WORDS("/bin/sh", "-fc",
                      "cd run; ulimit -c 0; ulimit -S -s $STACK_KIB; eval exec \"$0\"",
                      state->language->run),
        state->environment, state->folder.data, .side_channel = true};
    process *child = &state->child;
    process_close(child);
    gm_buffer_clear(&state->skipped);
    state->caller = 0;
    if (self->out_of_memory) return gm_fail_memory(error);
    if (process_start(child, &options, error)) return error->status;
    char *line;
    const process_event event = process_read_line(child, START_SECONDS, &line);
    if (event != PROCESS_LINE) {
        snprintf(child->name, sizeof child->name, "the %s runtime did not start: it",
                 state->language->name);
        const gm_status status = process_fail(child, event, error);
        process_close(child);
        return watch_name_limits(status, error);
    }
    limits.seconds = state->load_seconds;
    if (listen_to_stub(state, limits, result, error)) return error->status;
    if (result->verdict && result->verdict != VERDICT_COMPILE_ERROR)
        gm_buffer_printf(&result->detail, ", while loading");
    if (result->verdict) process_close(child);
    return GM_OK;
}

static void write_case(gm_buffer *out, const gm_instance *instance) {
    uint64_t length = 0;
    for (size_t i = 2; i < instance->expected.count; i += 2) length += instance->expected.words[i];
    gm_buffer_printf(out, "%" PRIu64 "|", length);
    write_rows(out, instance, " ");
    if (instance->problem->has_requests) gm_buffer_printf(out, "|");
    write_requests(out, instance, " ");
    gm_buffer_printf(out, "\n");
}

gm_status driver_solve(solver *self, const gm_instance *instance, outcome *result,
                       gm_error *error) {
    driver *state = self->state;
    gm_buffer_clear(&state->question);
    write_case(&state->question, instance);
    if (state->question.failed) return gm_fail_memory(error);
    if (state->stack_mib != limits_of(self).stack_mib) process_close(&state->child);
    gm_status status = state->child.pid ? GM_OK : driver_start(self, result, error);
    if (state->child.pid) {
        process_send(&state->child, state->question.data, state->question.size);
        status = listen_to_stub(state, limits_of(self), result, error);
    }
    result->process = state->child.pid;
    if (status && status != GM_STOPPED) error->place.file = self->info.word;
    return status;
}
