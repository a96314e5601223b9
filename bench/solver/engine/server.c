#include "solver/engine/server.h"
#include "input/block.h"
#include "measure/stats.h"
#include "solver/engine/protocol.h"
#include "os/program.h"
#include "solver/engine/stopwatch.h"
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TEXT_CHUNK = 1 << 16 };

typedef struct server {
    input_source source;
    block batch;       /* empty if the source is streamed */
    uint64_t resident; /* once the block was loaded */
    gm_runner *runner;
    gm_arena texts;
    gm_error error;

    /* The rest is about the request in hand. */
    solver_task task;
    solver_result result;
    gm_phase_clock *clocks;
    gm_buffer kernels, text;
    uint64_t passes, left;
    bool steady;
} server;

/* ---- Passes ---- */

static gm_status inspect(void *context, const gm_result *solved, size_t count) {
    server *self = context;
    solver_result *found = &self->result;
    for (const gm_result *result = solved; result < solved + count; result++) {
        if (result->error) return (self->error = *result->error).status;
        if (!self->kernels.size || !names_include(self->kernels.data, result->kernel->name))
            gm_buffer_printf(&self->kernels, "%s%s", self->kernels.size ? "+" : "",
                             result->kernel->name);
        if (result->expected.count && !found->unexpected_line &&
            !gm_answers_equal(result->answer, result->expected))
            found->unexpected_line = result->place.line;
        found->impossible |=
            !result->problem->is_possible(result->answer, result->rows * result->cols);
        if (result->problem == &gm_forklift) self->left += result->answer.words[1];
    }
    return self->kernels.failed ? gm_fail_memory(&self->error) : GM_OK;
}

static gm_status write_answers(void *context, const gm_result *solved, size_t count) {
    server *self = context;
    for (const gm_result *result = solved; result < solved + count; result++) {
        gm_answer_progress progress = {0};
        for (bool more = !result->error; more && !self->text.failed; self->text.size = 0)
            more =
                result->problem->write_answer(&self->text, result->answer, &progress, TEXT_CHUNK);
    }
    return self->text.failed ? gm_fail_memory(&self->error) : GM_OK;
}

static gm_totals run_span(server *self, gm_span which,
                          gm_status (*sink)(void *, const gm_result *, size_t)) {
    const gm_run run = {
        .kernel = self->task.kernel, .sink = sink, .context = self, .clocks = self->clocks};
    gm_totals totals = {0};
    if (self->source.stream) {
        source_feed made;
        if (!source_feed_open(&made, &self->source, which, &self->error))
            gm_runner_run(self->runner, &made.feed, &run, &totals);
        source_feed_close(&made);
    } else {
        gm_array_feed held = gm_feed_array(self->batch.instances + which.first, which.count);
        gm_runner_run(self->runner, &held.feed, &run, &totals); /* only a sink can stop it */
    }
    self->result.threads = gm_max(self->result.threads, totals.threads);
    return totals;
}

static void solving_pass(void *context) {
    server *self = context;
    const gm_span all = {0, self->task.instances};
    const gm_totals totals = run_span(self, all, self->task.write_answers ? write_answers : NULL);
    if (totals.failed && !self->error.status) run_span(self, all, inspect); /* to learn why */
    if (totals.failed && !self->error.status) gm_fail_memory(&self->error);
    if (self->passes++ == 0) self->result.digest = totals.digest;
    self->steady &= totals.digest == self->result.digest;
}

static void reading_pass(void *context) {
    const server *self = context;
    block_scan(&self->batch, gm_min(self->task.instances, self->batch.count));
}

/* ---- Requests. Each returns its reply, or fills `self->error`. ---- */

static json_t *load(server *self, const json_t *request) {
    gm_error *error = &self->error;
    self->source = (input_source){0};
    block_free(&self->batch);
    if (fields_read(request, source_fields, &self->source, &self->texts, error) ||
        (!self->source.stream && block_load(&self->batch, &self->source, error)))
        return NULL;
    /* The stopwatch's own memory is not the kernel's. */
    self->task.instances = 0;
    if (!stopwatch_time(reading_pass, self, 0, &(repetition){0}, 1)) return NULL;
    self->resident = memory_reset_peak();
    return json_pack("{sI}", "instances", (json_int_t)self->batch.count);
}

static gm_status take_task(server *self, const json_t *request) {
    solver_task *task = &self->task;
    *task = (solver_task){0};
    if (fields_read(request, task_fields, task, &self->texts, &self->error))
        return self->error.status;
    if (!task->instances || (task->instances > self->batch.count && !self->source.stream) ||
        !task->threads || task->threads > GM_MAX_THREADS)
        return gm_fail(&self->error, GM_BAD_INPUT,
                       "a task takes 1 to %d threads and some of the %zu loaded instances",
                       GM_MAX_THREADS, self->batch.count);
    if (!self->runner || gm_runner_threads(self->runner) != task->threads) {
        gm_runner_destroy(self->runner);
        self->runner = gm_runner_create((unsigned)task->threads);
    }
    gm_buffer_clear(&self->kernels);
    self->result = (solver_result){.threads = 1, .screened = true};
    self->passes = self->left = 0;
    self->steady = true;
    return self->runner ? GM_OK : gm_fail_memory(&self->error);
}

static json_t *solve(server *self, const json_t *request) {
    if (take_task(self, request)) return NULL;
    solver_result *result = &self->result;
    const bool each = json_is_true(json_object_get(request, "each"));
    /* After a wait the CPU is cold, and the first instance would always be the slowest. */
    if (each) run_span(self, (gm_span){0, 1}, inspect);
    self->left = 0;
    json_t *times = json_array();
    for (gm_span which = {0, each ? 1 : self->task.instances};
         which.first < self->task.instances && !self->error.status; which.first += which.count) {
        const uint64_t start = gm_now_ns();
        const gm_totals totals = run_span(self, which, inspect);
        const uint64_t ns = gm_now_ns() - start;
        if (each) times = json_then(times, json_integer((json_int_t)ns));
        result->outcome.ns += (double)ns;
        result->digest += totals.digest;
        result->cells += totals.cells;
    }
    result->kernels = self->kernels.size ? self->kernels.data : "";
    result->share_left = (double)self->left / (double)gm_max(result->cells, 1);
    return json_with(fields_write(json_object(), solved_fields, result), "each_ns", times);
}

/* Each thread's time in each phase. */
static json_t *write_phases(const server *self) {
    json_t *threads = json_array();
    for (size_t i = 0; self->clocks && i < self->result.threads; i++) {
        json_t *phases = json_array();
        for (gm_phase phase = 0; phase < GM_PHASES; phase++)
            phases = json_then(phases, json_integer((json_int_t)self->clocks[i].ns[phase]));
        threads = json_then(threads, phases);
    }
    return threads;
}

/* The phases' clocks must cover the very passes that are counted, so this times them itself. */
static bool time_phases(server *self, double seconds, repetition *whole) {
    if (!(self->clocks = calloc(self->task.threads, sizeof *self->clocks))) return false;
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    const uint64_t start = gm_now_ns();
    do {
        solving_pass(self);
        /* A thread that ran out of work just after looking for more has left its clock running. */
        for (size_t i = 0; i < self->task.threads; i++)
            gm_phase_switch(&self->clocks[i], GM_PHASE_IDLE);
    } while (!self->error.status && (double)(gm_now_ns() - start) < seconds * 1e9);
    const double ns = (double)(gm_now_ns() - start);
    getrusage(RUSAGE_SELF, &after);
    *whole = (repetition){self->passes, ns / (double)self->passes,
                          (cpu_ns_of(&after) - cpu_ns_of(&before)) / (double)self->passes};
    self->result.minor_faults = (uint64_t)(after.ru_minflt - before.ru_minflt);
    self->result.major_faults = (uint64_t)(after.ru_majflt - before.ru_majflt);
    return true;
}

static json_t *time_passes(server *self, const json_t *request, void (*pass)(void *)) {
    if (take_task(self, request)) return NULL;
    const json_t *seconds = json_object_get(request, "seconds");
    json_int_t count = json_integer_value(json_object_get(request, "laps"));
    if (count < 1 || count > STATS_MAX_SAMPLES || !json_is_number(seconds) ||
        json_number_value(seconds) < 0) {
        gm_fail(&self->error, GM_BAD_INPUT,
                "\"laps\" is from 1 to %d, and \"seconds\" is 0 or more", STATS_MAX_SAMPLES);
        return NULL;
    }
    repetition timed[STATS_MAX_SAMPLES];
    const bool phases = json_is_true(json_object_get(request, "phases"));
    if (phases) count = 1;
    if (!(phases ? time_phases(self, json_number_value(seconds), timed)
                 : stopwatch_time(pass, self, json_number_value(seconds), timed, (size_t)count)))
        return NULL;
    solver_result *result = &self->result;
    result->outcome.peak_bytes = gm_max(memory_peak(), self->resident) - self->resident;
    json_t *repetitions = json_array();
    for (const repetition *one = timed; one < timed + count; one++) {
        result->passes = one->passes, result->outcome.ns = one->ns,
        result->outcome.cpu_ns = one->cpu_ns;
        repetitions =
            json_then(repetitions, fields_write(json_object(), repetition_fields, result));
    }
    json_t *reply =
        json_with(fields_write(json_object(), timed_fields, result), "laps", repetitions);
    return json_with(json_with(reply, "steady", json_boolean(self->steady)), "phase_ns",
                     write_phases(self));
}

static json_t *obey(server *self, const json_t *request) {
    const char *verb = json_string_value(json_object_get(request, "do"));
    if (verb && !strcmp(verb, "load")) return load(self, request);
    if (verb && !strcmp(verb, "solve")) return solve(self, request);
    if (verb && !strcmp(verb, "time")) return time_passes(self, request, solving_pass);
    if (verb && !strcmp(verb, "read")) return time_passes(self, request, reading_pass);
    gm_fail(&self->error, GM_BAD_INPUT,
            "a request is a JSON object whose \"do\" is load, solve, time or read");
    return NULL;
}

static json_t *reply_to(server *self, const char *line) {
    self->error.status = GM_OK;
    json_t *request = json_parse(line, strlen(line), "a request", &self->error);
    json_t *reply = request ? obey(self, request) : NULL;
    json_decref(request);
    free(self->clocks);
    self->clocks = NULL;
    if (reply && !self->error.status) return reply;
    json_decref(reply);
    if (!self->error.status) gm_fail_memory(&self->error);
    return json_pack("{ss si}", "error", text_keep(&self->texts, self->error.cause), "status",
                     (int)self->error.status);
}

static bool send_line(json_t *message) {
    gm_buffer text = {0};
    json_finish(message, JSON_COMPACT, &text);
    const bool sent = !text.failed && write_all(STDOUT_FILENO, text.data, text.size);
    gm_buffer_free(&text);
    return sent;
}

gm_status server_run(gm_error *error) {
    die_with_parent(); /* one pass can take minutes */
    server self = {0};
    char *line = NULL;
    size_t capacity = 0;
    const build_info build = this_build();
    bool sent = send_line(
        fields_write(json_pack("{si}", PROTOCOL_KEY, PROTOCOL_VERSION), build_fields, &build));
    while (sent && getline(&line, &capacity, stdin) > 0) sent = send_line(reply_to(&self, line));
    free(line);
    block_free(&self.batch);
    gm_runner_destroy(self.runner);
    gm_arena_free(&self.texts);
    gm_buffer_free(&self.kernels);
    gm_buffer_free(&self.text);
    return sent && feof(stdin) ? GM_OK : gm_fail(error, GM_IO_ERROR, "cannot go on answering");
}
