/*
 * The asking end of the block protocol.
 *
 * A process of its own gives each measurement fresh memory and its own peak, and lets us abandon a
 * slow kernel, survive one that crashes, and stop at once on Ctrl-C.
 */
#include "solver/program.h"
#include "languages/language.h"
#include "solver/engine/protocol.h"
#include "os/program.h"
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { GREETING_SECONDS = 3 };

/* A timed process gets every CPU, and its threads sleep while another process is timed. */
static const char *const timing_environment[] = {"OMP_WAIT_POLICY=passive",
                                                 "OMP_DYNAMIC=false",
                                                 "OMP_PROC_BIND",
                                                 "OMP_PLACES",
                                                 "GOMP_CPU_AFFINITY",
                                                 "GOMP_SPINCOUNT",
                                                 "KMP_AFFINITY",
                                                 "KMP_BLOCKTIME",
                                                 "BENCHMARK_",
                                                 NULL};

static gm_status start(const solver *self, process *child, const char *const *argv,
                       gm_error *error) {
    const char *environment[MAX_SETTINGS + GM_COUNT(timing_environment)];
    size_t count = 0;
    for (; self->settings[count]; count++) environment[count] = self->settings[count];
    memcpy(environment + count, timing_environment, sizeof timing_environment);
    return process_start(child, &(process_options){argv, .environment = environment}, error);
}

/* ---- One request ---- */

/* SIGKILL is how the system answers a lack of memory, and LLVM's OpenMP aborts without a thread. */
static bool has_crashed(const process *child) {
    const int number = child->signal;
    return (number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
            number == SIGABRT || number == SIGTRAP) &&
           !strstr(child->err.data, "OMP: Error");
}

/* The process gave no reply, through its own fault or the system's. */
static gm_status judge_silence(process *child, process_event event, double limit, outcome *result,
                               gm_error *error) {
    gm_status status = GM_OK;
    snprintf(child->name, sizeof child->name, "a timed process");
    if (event == PROCESS_LATE)
        outcome_fail(result, VERDICT_TIME_LIMIT, "no answer after %.3g s", limit);
    else if (event == PROCESS_ENDED && has_crashed(child))
        outcome_fail(result, VERDICT_CRASH, "%s (signal %d)", strsignal(child->signal),
                     child->signal);
    else if (event == PROCESS_ENDED && child->signal == SIGKILL)
        status = gm_fail(error, GM_NO_MEMORY, "a timed process was killed, as when out of memory");
    else
        status = process_fail(child, event, error);
    process_close(child);
    return status;
}

/* Takes over `request`. Gives a reply to release, unless there is an error or a verdict. */
static gm_status ask(process *child, json_t *request, double limit, json_t **reply, outcome *result,
                     gm_error *error) {
    gm_buffer text = {0};
    json_finish(request, JSON_COMPACT, &text);
    const bool written = !text.failed;
    if (written) process_send(child, text.data, text.size);
    gm_buffer_free(&text);
    *reply = NULL;
    if (!written) return gm_fail_memory(error);

    char *line;
    const process_event event = process_read_line(child, limit, &line);
    if (event != PROCESS_LINE) return judge_silence(child, event, limit, result, error);
    if (!(*reply = json_parse(line, strlen(line), "a reply", error)))
        return error->status == GM_NO_MEMORY
                   ? GM_NO_MEMORY
                   : gm_fail(error, GM_IO_ERROR, "a timed process printed: %s", line);
    const char *cause = json_string_value(json_object_get(*reply, "error"));
    if (!cause) return GM_OK;
    const json_int_t said = json_integer_value(json_object_get(*reply, "status"));
    gm_status status = GM_OK;
    if (said == GM_BAD_KERNEL)
        outcome_fail(result, VERDICT_DECLINED, "%s", cause);
    else
        status = gm_fail(error, said > GM_OK && said < GM_STOPPED ? (gm_status)said : GM_IO_ERROR,
                         "%s", cause);
    json_decref(*reply);
    *reply = NULL;
    return status;
}

static json_t *request_to(const char *verb) {
    return json_with(json_object(), "do", json_string(verb));
}

/* Starts the process and reads its greeting, for at most `seconds` unless that is 0. */
static gm_status greet(solver *self, process *child, double seconds, gm_error *error) {
    enum { CANNOT_RUN = 126, NOT_FOUND = 127 }; /* as for a missing shared library */
    const program *state = self->state;
    if (start(self, child, PROCESS_WORDS(state->path, "block"), error)) return error->status;
    char *line;
    const process_event event = process_read_line(child, seconds, &line);
    const int code = child->exit_code;
    if (event != PROCESS_LINE && (!seconds || event == PROCESS_INTERRUPTED || child->out.failed ||
                                  code == EXIT_SYSTEM || code == CANNOT_RUN || code == NOT_FOUND))
        return process_fail(child, event, error);
    if (event != PROCESS_LINE) line = "";
    json_t *greeting = json_parse(line, strlen(line), "a greeting", error);
    if (!greeting && error->status == GM_NO_MEMORY) return GM_NO_MEMORY;
    const gm_status status =
        json_integer_value(json_object_get(greeting, PROTOCOL_KEY)) >= PROTOCOL_VERSION
            ? fields_read(greeting, build_fields, &self->info.build, &self->texts, error)
            : gm_fail(error, GM_BAD_INPUT,
                      "not a gridmill, or one too old to be paired. To run a program that reads an "
                      "instance and prints its answer, write cmd:%s",
                      state->path);
    json_decref(greeting);
    return status;
}

/* ---- Tasks ---- */

static gm_status load(session *loaded, outcome *result, gm_error *error) {
    if (!loaded->child.pid && greet(loaded->solver, &loaded->child, 0, error)) return error->status;
    json_t *reply,
        *request = fields_write(request_to("load"), source_fields, &loaded->input->source);
    const gm_status status = ask(&loaded->child, request, 0, &reply, result, error);
    json_decref(reply);
    return status;
}

static void read_lists(const json_t *reply, solver_result *result) {
    const json_t *each = json_object_get(reply, "each_ns"),
                 *threads = json_object_get(reply, "phase_ns");
    for (size_t i = 0; i < json_array_size(each); i++)
        gm_buffer_append(&result->each_ns, &(double){json_number_value(json_array_get(each, i))},
                         sizeof(double));
    for (size_t i = 0; i < json_array_size(threads); i++) {
        gm_phase_clock clock = {0};
        for (gm_phase phase = 0; phase < GM_PHASES; phase++)
            clock.ns[phase] =
                (uint64_t)json_number_value(json_array_get(json_array_get(threads, i), phase));
        gm_buffer_append(&result->clocks, &clock, sizeof clock);
    }
}

static gm_status read_reply(solver *self, const json_t *reply, bool timed, solver_result *result,
                            gm_error *error) {
    read_lists(reply, result);
    if (!timed) return fields_read(reply, solved_fields, result, &self->texts, error);
    if (json_is_false(json_object_get(reply, "steady")))
        outcome_fail(&result->outcome, VERDICT_WRONG_ANSWER,
                     "its answers change from pass to pass");
    if (fields_read(reply, timed_fields, result, NULL, error)) return error->status;
    return fields_read(json_array_get(json_object_get(reply, "laps"), 0), repetition_fields, result,
                       NULL, error);
}

/* Kernels are linear, so one that takes hundreds of times its usual time a cell has hung. The limit
 * is by the wall clock, and allows for a busy machine. A baseline may be as slow as it likes. */
static double hang_limit(const session *loaded, solver_task task) {
    const input *in = loaded->input;
    const gm_kernel *kernel = gm_kernel_find(in->problem, task.kernel);
    if (kernel && kernel->baseline) return 0;
    const double cells = (double)in->cells / (double)in->count * (double)task.instances;
    return 2 * loaded->solver->options.limits.seconds + 1 + 8 * task.seconds + 4e-6 * cells;
}

gm_status program_run(session *loaded, solver_task task, solver_result *result, gm_error *error) {
    solver *self = loaded->solver;
    if (!loaded->child.pid && load(loaded, &result->outcome, error)) return error->status;
    if (result->outcome.verdict) return GM_OK;
    if (!task.kernel) task.kernel = self->info.kernel;
    if (!task.limit) task.limit = hang_limit(loaded, task);
    const bool timed = task.mode != TASK_SOLVE && task.mode != TASK_EACH;
    json_t *reply, *request = request_to(!timed                   ? "solve"
                                         : task.mode == TASK_READ ? "read"
                                                                  : "time");
    request = fields_write(request, task_fields, &task);
    request =
        json_with(json_with(request, "seconds", json_real(task.seconds)), "laps", json_integer(1));
    request = json_with(request, "each", json_boolean(task.mode == TASK_EACH));
    request = json_with(request, "phases", json_boolean(task.mode == TASK_PHASES));
    /* Release 1 does not tell how many threads ran. */
    result->threads = gm_min(task.threads, (size_t)omp_get_thread_limit());
    gm_status status = ask(&loaded->child, request, task.limit, &reply, &result->outcome, error);
    result->outcome.process = loaded->child.pid;
    if (reply) status = read_reply(self, reply, timed, result, error);
    json_decref(reply);
    return status;
}

void program_unload(session *loaded) {
    process_close(&loaded->child);
}

/* ---- One instance ---- */

/* The protocol gives only a digest, so a wrong answer is asked for again in full. */
static gm_status fetch_answer(const solver *self, const input *in, outcome *result,
                              gm_error *error) {
    const program *state = self->state;
    process child;
    if (start(self, &child,
              PROCESS_WORDS(state->path, "solve", "--threads", "1", "--kernel", self->info.kernel,
                            in->source.file),
              error))
        return error->status;
    process_wait(&child, self->options.limits.seconds);
    gm_buffer_append(&result->actual, child.out.data, strcspn(child.out.data, "\n"));
    process_close(&child);
    result->verdict = VERDICT_WRONG_ANSWER;
    return GM_OK;
}

gm_status program_solve(solver *self, const gm_instance *instance, outcome *result,
                        gm_error *error) {
    program *state = self->state;
    inputs one = {0};
    gm_status status = inputs_add_instance(&one, instance, error);
    session loaded = {self, one.list, state->child};
    solver_result got = {.outcome = *result};
    /* This limit is by the wall clock, so it allows for a busy machine. */
    const solver_task task = {TASK_TIME, 1, 1, .limit = 2 * self->options.limits.seconds + 1};
    if (status == GM_OK) status = load(&loaded, &got.outcome, error);
    if (status == GM_OK && !got.outcome.verdict) status = program_run(&loaded, task, &got, error);
    state->child = loaded.child;
    *result = got.outcome;
    if (status == GM_OK && !result->verdict &&
        got.digest != gm_digest_term(0, gm_digest_answer(instance->expected)))
        status = fetch_answer(self, one.list, result, error);
    inputs_free(&one);
    return status;
}

/* ---- Opening ---- */

gm_status program_open(solver *self, const char *path, gm_error *error) {
    program *state = self->state = calloc(1, sizeof *state);
    if (!state) return gm_fail_memory(error);
    state->path = path;
    self->info.is_native = true;
    self->info.is_build = !self->info.kernel;
    if (self->info.is_build)
        self->info.kernel = self->options.kernel ? self->options.kernel : "auto";
    if (self->info.is_own) return self->info.build = this_build(), GM_OK;
    if (self->options.kernel && strcmp(self->options.kernel, "auto") != 0)
        self->info.label =
            solver_keep(self, "%s --kernel %s", self->info.word, self->options.kernel);
    const gm_status status = greet(self, &state->child, GREETING_SECONDS, error);
    process_close(&state->child);
    return status;
}

void program_close(solver *self) {
    program *state = self->state;
    if (state) process_close(&state->child);
    free(state);
}

static const char *path_of(char path[4096], const char *target) {
    const bool on_path = !strcmp(target, "gridmill") && !process_can_start("./gridmill");
    snprintf(path, 4096, "%s%s", on_path || strchr(target, '/') ? "" : "./", target);
    return path;
}

/* The executable bit alone would not do: some file systems give it to every file. */
static bool claims(const char *target) {
    char path[4096];
    if (!process_can_start(path_of(path, target)) || language_of_name(target)) return false;
    if (!strchr(path, '/')) return true;
    FILE *file = fopen(path, "re");
    const int first = file ? fgetc(file) : EOF;
    if (file) fclose(file);
    return first == 0x7F || first == '#';
}

static gm_status open_file(solver *self, const char *target, outcome *loading, gm_error *error) {
    (void)loading;
    char path[4096];
    if (file_declare_input(target, error)) return error->status;
    return program_open(self, solver_keep(self, "%s", path_of(path, target)), error);
}

const solver_kind program_kind = {claims,        open_file,   program_close,
                                  program_solve, program_run, program_unload};
