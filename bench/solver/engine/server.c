#include "solver/engine/server.h"
#include "os/machine.h"
#include "os/tasks.h"
#include "output/names.h"
#include "solver/engine/block.h"
#include "solver/engine/engine.h"
#include "solver/engine/protocol.h"
#include "solver/engine/stopwatch.h"
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <unistd.h>

typedef gm_status result_sink(void *context, const gm_result *results, size_t count);

typedef struct server {
    block loaded;
    uint64_t resident; /* once it was loaded */
    gm_runner *runner;
} server;

/* A request for passes, and what they have found so far. */
typedef struct job {
    const server *server;
    const char *kernel;
    size_t instances;
    bool write_answers;
    gm_phase_clock *clocks; /* NULL, or one a thread */
    gm_error *error;        /* its status is GM_OK until something fails */

    uint64_t digest, passes, cells, containers_left, unexpected_line, in_turn_ns;
    unsigned threads;
    bool steady, impossible;
    GPtrArray *kernels;
    const gm_kernel *last_kernel; /* spares a look-up for each answer */
    gm_buffer text;
} job;

static void job_clear(job *self) {
    if (self->kernels) g_ptr_array_unref(self->kernels);
    g_free(self->clocks);
    gm_buffer_free(&self->text);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)

/* ---- Passes ---- */

static gm_status inspect(void *context, const gm_result *results, size_t count) {
    job *self = context;
    for (const gm_result *result = results; result < results + count; result++) {
        if (result->error) {
            *self->error = *result->error;
            return result->error->status;
        }
        if (result->kernel != self->last_kernel) add_once(self->kernels, result->kernel->name);
        self->last_kernel = result->kernel;
        const bool is_unexpected =
            result->expected.count && !gm_answers_equal(result->answer, result->expected);
        if (is_unexpected && !self->unexpected_line) self->unexpected_line = result->place.line;
        if (!result->problem->is_possible(result->answer, result->rows * result->cols))
            self->impossible = true;
        self->containers_left += containers_left(result->problem, result->answer);
    }
    return GM_OK;
}

static bool drop_piece(void *text) {
    check_buffer(text);
    gm_buffer_clear(text);
    return true;
}

static gm_status write_answers(void *context, const gm_result *results, size_t count) {
    gm_buffer *text = &((job *)context)->text;
    for (const gm_result *result = results; result < results + count; result++) {
        if (!result->error) write_answer_in_pieces(text, result, drop_piece, text);
        drop_piece(text);
    }
    return GM_OK;
}

static bool format_answers(const void *context, const gm_result *results, size_t count,
                           gm_buffer *text) {
    (void)context;
    return write_answer_lines(text, results, count);
}

static gm_status drop_text(void *context, const gm_buffer *text, const gm_totals *totals) {
    (void)context;
    (void)text;
    (void)totals;
    return GM_OK;
}

static gm_totals run_span(job *self, gm_span which, result_sink *sink) {
    gm_run run = {.kernel = self->kernel, .sink = sink, .context = self, .clocks = self->clocks};
    if (sink == write_answers) { /* as `solve` does it */
        run.format = format_answers;
        run.write = drop_text;
    }
    gm_totals totals = {0};
    block_run(&self->server->loaded, self->server->runner, which, &run, &totals, self->error);
    self->threads = MAX(self->threads, totals.threads);
    return totals;
}

static void solving_pass(void *context) {
    job *self = context;
    const gm_span all = {.count = self->instances};
    const gm_totals totals = run_span(self, all, self->write_answers ? write_answers : NULL);
    if (totals.failed && !self->error->status) run_span(self, all, inspect); /* to learn why */
    if (totals.failed && !self->error->status) gm_fail_memory(self->error);
    if (!self->passes) self->digest = totals.digest;
    if (totals.digest != self->digest) self->steady = false;
    self->in_turn_ns += totals.in_turn_ns;
    self->passes++;
}

static void reading_pass(void *context) {
    const job *self = context;
    block_scan(&self->server->loaded, self->instances);
}

/* ---- Requests. Each returns its reply, unless it fills the error. ---- */

static json_t *refuse(const json_error_t *flaw, gm_error *error) {
    fail(error, GM_BAD_INPUT, "a bad request: %s", flaw->text);
    return NULL;
}

static json_t *load(server *self, json_t *request, gm_error *error) {
    const char *workload, *file, *problem;
    int stream = false;
    json_int_t only_count = 0;
    json_error_t flaw;
    block_clear(&self->loaded);
    if (json_unpack_ex(request, &flaw, 0, "{ss ss ss s?b s?I}", "workload", &workload, "file",
                       &file, "problem", &problem, "stream", &stream, "only_count",
                       &only_count) != 0)
        return refuse(&flaw, error);
    const input_source source = {.workload = g_intern_string(workload),
                                 .file = g_intern_string(file),
                                 .problem = g_intern_string(problem),
                                 .only_count = (uint64_t)only_count,
                                 .stream = stream};
    if (!block_load(&self->loaded, source, error)) return NULL;
    /* The stopwatch's own memory is not the kernel's. */
    job nothing = {.server = self};
    if (!stopwatch_time(reading_pass, &nothing, 0, &(repetition){0}, 1)) out_of_memory();
    self->resident = task_reset_peak(getpid());
    return json_pack("{sI}", "instances", (json_int_t)block_count(&self->loaded));
}

static bool start_job(server *self, json_t *request, job *started, gm_error *error) {
    json_int_t threads, instances;
    json_error_t flaw;
    *started = (job){
        .server = self, .error = error, .threads = 1, .steady = true, .kernels = g_ptr_array_new()};
    if (json_unpack_ex(request, &flaw, 0, "{ss sI sI}", "kernel", &started->kernel, "threads",
                       &threads, "instances", &instances) != 0)
        return refuse(&flaw, error);
    const size_t count = block_count(&self->loaded);
    const bool has_instances = self->loaded.source.stream || instances <= (json_int_t)count;
    if (instances < 1 || !has_instances || threads < 1 || threads > GM_MAX_THREADS)
        return fail(error, GM_BAD_INPUT,
                    "a request takes 1 to %d threads and some of the %zu loaded instances",
                    GM_MAX_THREADS, count);
    started->instances = (size_t)instances;
    started->write_answers = json_is_true(json_object_get(request, "write_answers"));
    self->runner = runner_with_threads(self->runner, (unsigned)threads);
    return true;
}

static json_t *digest_as_json(uint64_t digest) {
    return json_sprintf("%016" PRIx64, digest);
}

static json_t *solve(server *self, json_t *request, gm_error *error) {
    g_auto(job) work = {0};
    if (!start_job(self, request, &work, error)) return NULL;
    const bool each = json_is_true(json_object_get(request, "each"));
    /* After a wait the CPU is cold, and the first instance would always be the slowest. */
    if (each) run_span(&work, (gm_span){.count = 1}, NULL);
    json_t *times = json_array();
    uint64_t all_ns = 0;
    gm_span which = {.count = each ? 1 : work.instances};
    for (; which.first < work.instances && !error->status; which.first += which.count) {
        const uint64_t start = gm_now_ns();
        const gm_totals totals = run_span(&work, which, inspect);
        const uint64_t ns = gm_now_ns() - start;
        if (each) json_array_append_new(times, json_integer((json_int_t)ns));
        all_ns += ns;
        work.digest += totals.digest;
        work.cells += totals.cells;
    }
    g_ptr_array_add(work.kernels, NULL);
    g_autofree char *kernels = g_strjoinv("+", (char **)work.kernels->pdata);
    const double share_left = (double)work.containers_left / (double)MAX(work.cells, 1);
    return json_pack("{so sI sf ss sf sI si sb sb so}", "digest", digest_as_json(work.digest),
                     "cells", (json_int_t)work.cells, "ns", (double)all_ns, "kernels", kernels,
                     "share_left", share_left, "unexpected_line", (json_int_t)work.unexpected_line,
                     "threads", (int)work.threads, "screened", true, "impossible", work.impossible,
                     "each_ns", times);
}

/* Each thread's time in each phase. */
static json_t *phases_as_json(const job *work) {
    json_t *threads = json_array();
    for (size_t i = 0; work->clocks && i < work->threads; i++) {
        json_t *phases = json_array();
        for (size_t phase = 0; phase < GM_PHASES; phase++)
            json_array_append_new(phases, json_integer((json_int_t)work->clocks[i].ns[phase]));
        json_array_append_new(threads, phases);
    }
    return threads;
}

/* The phases' clocks must cover the very passes that are counted, so this times them itself. */
static repetition time_phases(job *work, double seconds) {
    const unsigned threads = gm_runner_threads(work->server->runner);
    work->clocks = g_new0(gm_phase_clock, threads);
    const double cpu_before = task_cpu_ns(getpid());
    const uint64_t start = gm_now_ns();
    do {
        solving_pass(work);
        /* A thread that ran out of work just after looking for more has left its clock running. */
        for (size_t i = 0; i < threads; i++) gm_phase_switch(&work->clocks[i], GM_PHASE_IDLE);
    } while (!work->error->status && seconds_since(start) < seconds);
    const double passes = (double)work->passes;
    return (repetition){.passes = work->passes,
                        .ns = (double)(gm_now_ns() - start) / passes,
                        .cpu_ns = (task_cpu_ns(getpid()) - cpu_before) / passes};
}

static json_t *laps_as_json(const repetition *laps, size_t count) {
    json_t *list = json_array();
    for (const repetition *lap = laps; lap < laps + count; lap++)
        json_array_append_new(list, json_pack("{sI sf sf}", "passes", (json_int_t)lap->passes, "ns",
                                              lap->ns, "cpu_ns", lap->cpu_ns));
    return list;
}

static json_t *time_passes(server *self, json_t *request, void (*pass)(void *), gm_error *error) {
    g_auto(job) work = {0};
    if (!start_job(self, request, &work, error)) return NULL;
    double seconds = -1;
    json_int_t count = 0;
    json_unpack(request, "{sF sI}", "seconds", &seconds, "laps", &count);
    if (count < 1 || count > PROTOCOL_MAX_LAPS || seconds < 0) {
        fail(error, GM_BAD_INPUT, "\"laps\" is from 1 to %d, and \"seconds\" is 0 or more",
             PROTOCOL_MAX_LAPS);
        return NULL;
    }
    repetition laps[PROTOCOL_MAX_LAPS];
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    if (json_is_true(json_object_get(request, "phases"))) {
        laps[0] = time_phases(&work, seconds);
        count = 1;
    } else if (!stopwatch_time(pass, &work, seconds, laps, (size_t)count)) {
        out_of_memory();
    }
    getrusage(RUSAGE_SELF, &after);
    const uint64_t peak = task_peak_above(getpid(), self->resident);
    return json_pack("{so sI si sI sI so sb so sI}", "digest", digest_as_json(work.digest),
                     "peak_bytes", (json_int_t)peak, "threads", (int)work.threads, "minor_faults",
                     (json_int_t)(after.ru_minflt - before.ru_minflt), "major_faults",
                     (json_int_t)(after.ru_majflt - before.ru_majflt), "laps",
                     laps_as_json(laps, (size_t)count), "steady", work.steady, "phase_ns",
                     phases_as_json(&work), "in_turn_ns", (json_int_t)work.in_turn_ns);
}

static json_t *dispatch(server *self, json_t *request, gm_error *error) {
    const char *verb = json_string_value(json_object_get(request, "do"));
    if (g_strcmp0(verb, "load") == 0) return load(self, request, error);
    if (g_strcmp0(verb, "solve") == 0) return solve(self, request, error);
    if (g_strcmp0(verb, "time") == 0) return time_passes(self, request, solving_pass, error);
    if (g_strcmp0(verb, "read") == 0) return time_passes(self, request, reading_pass, error);
    fail(error, GM_BAD_INPUT,
         "a request is a JSON object whose \"do\" is load, solve, time or read");
    return NULL;
}

static json_t *reply_to(server *self, const char *line) {
    gm_error error = {0};
    json_t *request = json_loads(line, JSON_REJECT_DUPLICATES, NULL);
    json_t *reply = dispatch(self, request, &error);
    json_decref(request);
    if (error.status == GM_OK) return reply;
    json_decref(reply);
    g_autofree char *cause = printable(error.cause);
    return json_pack("{ss si}", "error", cause, "status", (int)error.status);
}

/* Takes over the message. */
static bool send_line(json_t *message) {
    g_autoptr(GString) line = g_string_new(NULL);
    append_json(line, message, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(message);
    return write_all(STDOUT_FILENO, line->str, line->len);
}

static json_t *greeting(void) {
    const build_info build = this_build();
    return record_to_json(build_columns, &build, json_pack("{si}", PROTOCOL_KEY, PROTOCOL_VERSION));
}

bool server_run(gm_error *error) {
    die_with_parent(); /* one pass can take minutes */
    server self = {0};
    g_autofree char *line = NULL;
    size_t capacity = 0;
    bool sent = send_line(greeting());
    while (sent && getline(&line, &capacity, stdin) > 0) sent = send_line(reply_to(&self, line));
    block_clear(&self.loaded);
    gm_runner_destroy(self.runner);
    if (sent && feof(stdin)) return true;
    return fail(error, GM_IO_ERROR, "cannot go on answering");
}
