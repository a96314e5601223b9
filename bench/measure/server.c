/* The answering end of the protocol. Every figure of `bench` and `compare` is timed here. */
#include "measure/protocol.h"
#include "measure/resident.h"
#include "system/system.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

typedef struct server {
    block batch;
    uint64_t resident; /* once the block was loaded */
    gm_runner *runner;
    gm_arena texts;
    gm_error error;

    block_task task; /* the rest is about the request in hand */
    block_answer answer;
    block_timing timing;
    gm_buffer kernels;
    uint64_t passes, left;
} server;

/* ---- Passes ---- */

static gm_status inspect(void *context, const gm_result *solved, size_t count) {
    server *self = context;
    for (const gm_result *result = solved; result < solved + count; result++) {
        if (result->error) return (self->error = *result->error).status;
        result_note(result, &self->kernels, &self->answer.unexpected_line);
        if (!result->problem->has_histogram) self->left += result->answer.words[1];
    }
    return self->kernels.failed ? gm_fail_memory(&self->error) : GM_OK;
}

static gm_totals run_pass(server *self, bool inspecting) {
    gm_array_feed feed = gm_feed_array(self->batch.instances, self->task.instances);
    gm_run run = {
        .kernel = self->task.kernel, .sink = inspecting ? inspect : NULL, .context = self};
    gm_totals totals;
    gm_runner_run(self->runner, &feed.feed, &run, &totals); /* only `inspect` can stop it */
    return totals;
}

static void solving_pass(void *context) {
    server *self = context;
    gm_totals totals = run_pass(self, false);
    if (totals.failed && !self->error.status) run_pass(self, true); /* to learn why */
    if (totals.failed && !self->error.status) gm_fail_memory(&self->error);
    if (self->passes++ == 0) self->timing.digest = totals.digest;
    self->timing.steady &= totals.digest == self->timing.digest;
}

static void reading_pass(void *context) {
    const server *self = context;
    block_scan(&self->batch, self->task.instances);
}

/* ---- Requests. Each returns its reply, or fills `self->error`. ---- */

static json_t *load(server *self, const json_t *request) {
    block_source source;
    gm_error *error = &self->error;
    if (fields_read(request, source_fields, &source, &self->texts, error)) return NULL;
    block_free(&self->batch);
    if (block_load(&self->batch, &source, error)) return NULL;
    /* The stopwatch's own memory is not the kernel's. */
    self->task.instances = 0;
    if (!stopwatch_time(reading_pass, self, 0, self->timing.laps, 1)) return NULL;
    self->resident = resident_reset_peak();
    return json_pack("{sI}", "instances", (json_int_t)self->batch.count);
}

static gm_status take_task(server *self, const json_t *request) {
    block_task *task = &self->task;
    gm_status status = fields_read(request, task_fields, task, &self->texts, &self->error);
    if (status != GM_OK) return status;
    if (!task->instances || task->instances > self->batch.count || !task->threads ||
        task->threads > GM_MAX_THREADS)
        return gm_fail(&self->error, GM_BAD_INPUT,
                       "a task takes 1 to %d threads and some of the %zu loaded instances",
                       GM_MAX_THREADS, self->batch.count);
    if (!self->runner || gm_runner_threads(self->runner) != task->threads) {
        gm_runner_destroy(self->runner);
        self->runner = gm_runner_create((unsigned)task->threads);
    }
    gm_buffer_clear(&self->kernels);
    self->passes = self->left = 0;
    return self->runner ? GM_OK : gm_fail_memory(&self->error);
}

static json_t *solve(server *self, const json_t *request) {
    if (take_task(self, request)) return NULL;
    block_answer *answer = &self->answer;
    *answer = (block_answer){0};
    uint64_t start = gm_now_ns();
    gm_totals totals = run_pass(self, true);
    answer->ns = (double)(gm_now_ns() - start);
    if (self->error.status) return NULL;
    answer->digest = totals.digest;
    answer->cells = totals.cells;
    answer->kernels = self->kernels.data;
    answer->share_left = (double)self->left / (double)totals.cells;
    return fields_write(json_object(), answer_fields, answer);
}

static json_t *time_passes(server *self, const json_t *request, void (*pass)(void *)) {
    block_pace pace;
    if (take_task(self, request) ||
        fields_read(request, pace_fields, &pace, &self->texts, &self->error))
        return NULL;
    if (!pace.laps || pace.laps > STATS_MAX_SAMPLES) {
        gm_fail(&self->error, GM_BAD_INPUT, "\"laps\" is from 1 to %d", STATS_MAX_SAMPLES);
        return NULL;
    }
    block_timing *timing = &self->timing;
    *timing = (block_timing){.steady = true};
    if (!stopwatch_time(pass, self, pace.seconds, timing->laps, pace.laps) || self->error.status)
        return NULL;
    timing->peak_bytes = gm_max(resident_peak(), self->resident) - self->resident;
    json_t *laps = json_array();
    for (size_t i = 0; i < pace.laps; i++)
        laps = json_then(laps, fields_write(json_object(), lap_fields, &timing->laps[i]));
    return json_with(fields_write(json_object(), timing_fields, timing), "laps", laps);
}

static json_t *obey(server *self, const json_t *request) {
    const char *verb = json_string_value(json_object_get(request, "do"));
    if (verb && !strcmp(verb, "load")) return load(self, request);
    if (verb && !strcmp(verb, "solve")) return solve(self, request);
    if (verb && !strcmp(verb, "time")) return time_passes(self, request, solving_pass);
    if (verb && !strcmp(verb, "read")) return time_passes(self, request, reading_pass);
    gm_fail(&self->error, GM_BAD_INPUT,
            "a request is a JSON object whose \"do\" is load, solve, "
            "time or read");
    return NULL;
}

static json_t *reply_to(server *self, const char *line) {
    self->error.status = GM_OK;
    json_t *request = json_parse(line, strlen(line), "a request", &self->error);
    json_t *reply = request ? obey(self, request) : NULL;
    json_decref(request);
    if (reply) return reply;
    if (!self->error.status) gm_fail_memory(&self->error);
    return json_pack("{ss si}", "error", text_keep(&self->texts, self->error.cause), "status",
                     (int)self->error.status);
}

static bool send_line(json_t *message) {
    bool sent = json_dumpf(message, stdout, JSON_COMPACT) == 0 && puts("") >= 0 && !fflush(stdout);
    json_decref(message);
    return sent;
}

int protocol_serve(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* one pass can take minutes: do not outlive the asker */
    server self = {0};
    char *line = NULL;
    size_t capacity = 0;
    json_t *greeting = json_pack("{si}", PROTOCOL_KEY, PROTOCOL_VERSION);
    bool sent = send_line(fields_write(greeting, build_fields, &this_build));
    while (sent && getline(&line, &capacity, stdin) > 0) sent = send_line(reply_to(&self, line));
    free(line);
    block_free(&self.batch);
    gm_runner_destroy(self.runner);
    gm_arena_free(&self.texts);
    gm_buffer_free(&self.kernels);
    return sent && feof(stdin) ? EXIT_DONE : complain(EXIT_SYSTEM, "cannot go on answering");
}
