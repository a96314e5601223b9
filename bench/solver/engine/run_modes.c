/*
 * All that is run follows from the one instance, its batches too. So a fault that needs threads or
 * neighbours is still shrunk and replayed as an instance alone.
 */
#include "solver/engine/run_modes.h"
#include "input/reader.h"
#include "solver/engine/engine.h"
#include "solver/engine/variants.h"
#include <string.h>

enum {
    LARGE_CELLS = 90000,
    MAX_TEXT_CELLS = 300000000, /* enough for a file that is too large to load */
    MAX_THREADS = 16,
    MANY_THREADS = 4 /* or more, up to MAX_THREADS, as the grid's size has it */
};

#define MAX_REFERENCE_SECONDS 0.01 /* "all" leaves the reference out where it would take longer */

/* A string is read as a pipe is: in order, and only once. */
typedef enum source { IN_MEMORY, IN_WINDOWS, IN_ORDER, IN_FILE, IN_STRING } source;

static const char *const source_names[] = {[IN_MEMORY] = "",
                                           [IN_WINDOWS] = ", streamed",
                                           [IN_ORDER] = ", streamed in order",
                                           [IN_FILE] = ", from a file",
                                           [IN_STRING] = ", from a string"};

/* A large instance costs too much for every mode. A giant comes streamed, and has no variants. */
typedef enum instance_size { SIZE_SMALL, SIZE_LARGE, SIZE_GIANT } instance_size;

/* A batch goes round the members, and ends when it has `batch` instances or `cells` cells. */
typedef struct run_mode {
    instance_size up_to;
    unsigned threads;
    source source;
    size_t batch, cells;
    size_t band_rows;  /* if set, even a small grid is cut into parts; a different width for each */
    size_t range_size; /* if set, a text is read in ranges of so few bytes */
} run_mode;

/* The first is the plain one, which gives the outcome its time. */
static const run_mode modes[] = {
    {SIZE_GIANT, .threads = 1, .batch = 1},
    {SIZE_SMALL, .threads = 1, .batch = 80, .cells = 10000}, /* fills every lane of a vector */
    {SIZE_SMALL, .threads = 1, .batch = 1, .source = IN_ORDER},
    {SIZE_SMALL, .threads = 1, .batch = MEMBERS, .source = IN_FILE, .range_size = 97},
    {SIZE_SMALL, .threads = 1, .batch = 1, .band_rows = 1},
    {SIZE_SMALL, .threads = 1, .batch = 2, .source = IN_WINDOWS, .band_rows = 17},
    {SIZE_SMALL, .threads = 2, .batch = 600, .cells = 300000}, /* several jobs */
    {SIZE_LARGE, .threads = 2, .batch = 2, .source = IN_ORDER},
    {SIZE_LARGE, .threads = 2, .batch = 2, .source = IN_WINDOWS, .band_rows = 16},
    {SIZE_SMALL, .threads = 2, .batch = 80, .cells = 10000, .source = IN_FILE, .range_size = 61},
    {SIZE_SMALL, .threads = 2, .batch = 80, .cells = 10000, .source = IN_STRING, .range_size = 61},
    {SIZE_GIANT, .threads = 3, .batch = 1},
    {SIZE_SMALL, .threads = 3, .batch = 3, .source = IN_ORDER, .band_rows = 3},
    {SIZE_LARGE, .threads = 3, .batch = 600, .cells = 300000, .source = IN_STRING},
    {SIZE_SMALL, .threads = 3, .batch = 600, .cells = 300000, .source = IN_FILE},
    {SIZE_GIANT, .threads = 3, .batch = 1, .source = IN_FILE},
    {SIZE_LARGE, .threads = MANY_THREADS, .batch = 1, .source = IN_WINDOWS},
    {SIZE_SMALL, .threads = MANY_THREADS, .batch = MEMBERS, .band_rows = 6},
};

struct run_modes {
    variants batch;
    gm_runner *runners[MANY_THREADS + 1]; /* by their modes' threads */
};

/* All the runs of one instance. */
typedef struct trial {
    gm_feed feed;
    run_modes *memory;
    bool skip_threads;
    outcome *result;
    const gm_instance *members; /* the instance first */
    bool answered;              /* some kernel took the instance */

    const char *kernel; /* these are of the current run */
    run_mode mode;
    size_t fed, judged;
} trial;

/* ---- Feeding ---- */

/* A batch that is limited by its cells still has a large instance twice. */
static size_t batch_size(const trial *self, run_mode mode) {
    if (!mode.cells) return mode.batch;
    size_t count = 0;
    for (size_t cells = 0; count < mode.batch && cells < mode.cells; count++)
        cells += instance_cells(&self->members[count % MEMBERS]);
    return MAX(count, MEMBERS + 1);
}

static bool feed_member(gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    (void)arena;
    trial *self = (trial *)feed;
    if (self->fed == self->mode.batch) return false;
    const gm_instance *member = &self->members[self->fed % MEMBERS];
    *instance = *member;
    if (self->mode.source != IN_MEMORY)
        *instance = member_as_streamed(member, self->mode.source == IN_ORDER);
    instance->index = self->fed++;
    return true;
}

/* ---- Verdicts ---- */

static void mark_wrong(const trial *self, const char *remark) {
    const run_mode mode = self->mode;
    g_autoptr(GString) how = g_string_new(source_names[mode.source]);
    if (mode.band_rows) g_string_append_printf(how, ", in bands of %zu", mode.band_rows);
    if (mode.range_size) g_string_append_printf(how, " in ranges of %zu bytes", mode.range_size);
    if (mode.batch > 1)
        g_string_append_printf(how, ", at index %zu of a batch of this input and variants",
                               self->judged);
    if (remark) g_string_append_printf(how, "; %s", remark);
    outcome_fail(self->result, VERDICT_WRONG_ANSWER, "kernel %s on %u thread%s%s", self->kernel,
                 mode.threads, plural(mode.threads), how->str);
    self->result->needs_threads = mode.threads > 1;
}

static void judge_result(trial *self, const gm_result *got) {
    const gm_instance *member = &self->members[self->judged % MEMBERS];
    const bool is_variant = member != self->members;
    if (got->error) {
        if (got->error->status == GM_NO_MEMORY) out_of_memory();
        const bool declined = got->error->status == GM_BAD_KERNEL;
        if (!declined) mark_wrong(self, got->error->cause);
        return;
    }
    if (!is_variant) self->answered = true;
    if (got->index != self->judged) {
        mark_wrong(self, "the results are out of order");
    } else if (!gm_answers_equal(got->answer, member->expected)) {
        mark_wrong(self, is_variant ? "the answers below are that variant's" : NULL);
        outcome_set_answers(self->result, member->problem, member->expected, got->answer);
    }
}

static gm_status judge_results(void *context, const gm_result *results, size_t count) {
    trial *self = context;
    for (size_t i = 0; i < count; i++) {
        judge_result(self, &results[i]);
        if (outcome_is_fault(self->result)) return GM_STOPPED;
        self->judged++;
    }
    return GM_OK;
}

/* ---- Running ---- */

static gm_runner *runner_for(trial *self, unsigned threads) {
    gm_runner **runner = &self->memory->runners[threads];
    if (threads == MANY_THREADS) {
        const size_t choices = MAX_THREADS - MANY_THREADS + 1;
        threads += (unsigned)((self->members->rows + self->members->cols) / 16 % choices);
    }
    *runner = runner_with_threads(*runner, threads);
    return *runner;
}

static void run_feed(trial *self, gm_runner *runner, gm_feed *feed) {
    const gm_run run = {.kernel = self->kernel,
                        .sink = judge_results,
                        .context = self,
                        .band_rows = self->mode.band_rows,
                        .range_size = self->mode.range_size};
    const gm_status status = gm_runner_run(runner, feed, &run, &(gm_totals){0});
    if (status == GM_NO_MEMORY) out_of_memory();
    if (status == GM_OK && self->judged != self->mode.batch)
        mark_wrong(self, "the number of results is wrong");
}

static void run_reader(trial *self, gm_runner *runner, gm_reader *reader) {
    run_feed(self, runner, gm_reader_feed(reader));
    gm_reader_close(reader);
}

static bool run_from_text(trial *self, gm_runner *runner, gm_error *error) {
    g_autoptr(held_file) file = held_file_new("", 0, error);
    if (!file || !members_write(self->members, self->mode.batch, file, error)) return false;
    const char *path = file->path;
    if (self->mode.source == IN_FILE) {
        run_reader(self, runner, gm_reader_open(&path, 1, (gm_reader_options){0}));
        return true;
    }
    g_autoptr(GString) text = file_read(path, SIZE_MAX, error);
    if (!text) return false;
    run_reader(self, runner, gm_reader_open_text("", text->str, text->len, (gm_reader_options){0}));
    return true;
}

static bool is_text(source from) {
    return from == IN_FILE || from == IN_STRING;
}

static bool run_in_mode(trial *self, run_mode mode, gm_error *error) {
    gm_runner *runner = runner_for(self, mode.threads);
    self->mode = mode;
    self->mode.threads = gm_runner_threads(runner);
    self->mode.batch = batch_size(self, mode);
    /* Thousands of bands or ranges would show nothing more. */
    self->mode.band_rows *= gm_ceil_div(self->members->rows, 128);
    self->mode.range_size *= gm_ceil_div(instance_cells(self->members), 256);
    self->fed = 0;
    self->judged = 0;
    if (is_text(mode.source)) return run_from_text(self, runner, error);
    run_feed(self, runner, &self->feed);
    return true;
}

static bool can_stream(const gm_kernel *kernel) {
    return kernel->reduce || kernel->reads_windows;
}

static instance_size size_of(const gm_instance *instance) {
    if (!instance->grid.cells) return SIZE_GIANT;
    return instance_cells(instance) < LARGE_CELLS ? SIZE_SMALL : SIZE_LARGE;
}

/* Whether a mode could show more than the plain one did. `kernel` is NULL for `auto`. */
static bool is_worth_running(const trial *self, const gm_kernel *kernel, run_mode mode) {
    if (size_of(self->members) > mode.up_to) return false;
    if (mode.threads > 1 && self->skip_threads) return false;
    if (is_text(mode.source)) return !kernel && instance_cells(self->members) <= MAX_TEXT_CELLS;
    if (!kernel) return true;
    if (kernel->baseline || size_of(self->members) == SIZE_GIANT) return false;
    const bool needs_streaming = mode.source != IN_MEMORY || mode.band_rows;
    return can_stream(kernel) || !needs_streaming;
}

const char *run_modes_describe(const gm_kernel *kernel) {
    if (kernel && kernel->baseline) return "alone, on one thread";
    if (kernel && !can_stream(kernel)) return "alone and in batches, on one thread and on several";
    return keep("alone, in batches, streamed and in bands, on 1 to %d threads", MAX_THREADS);
}

static bool run_kernel(trial *self, const char *name, gm_error *error) {
    const gm_kernel *kernel = gm_kernel_find(self->members->problem, name);
    const bool would_load_giant =
        kernel && !can_stream(kernel) && size_of(self->members) == SIZE_GIANT;
    if (would_load_giant) return true;
    self->kernel = name;
    const uint64_t start = gm_now_ns();
    if (!run_in_mode(self, modes[0], error)) return false;
    self->result->ns = (double)(gm_now_ns() - start);
    self->result->cpu_ns = self->result->ns;
    for (size_t i = 1; i < GM_COUNT(modes) && !outcome_is_fault(self->result); i++) {
        if (!is_worth_running(self, kernel, modes[i])) continue;
        if (!run_in_mode(self, modes[i], error)) return false;
    }
    return true;
}

static bool run_every_kernel(trial *self, gm_error *error) {
    const gm_instance *instance = self->members;
    const gm_kernel *kernel = instance->problem->kernels;
    if (reference_seconds(instance) > MAX_REFERENCE_SECONDS) kernel++;
    for (; kernel->name; kernel++) {
        if (!gm_kernel_for(instance, kernel->name, &(gm_error){0})) continue;
        if (!run_kernel(self, kernel->name, error)) return false;
        if (outcome_is_fault(self->result)) return true;
    }
    return run_kernel(self, "auto", error);
}

bool run_modes_solve(run_modes *memory, const char *kernel, const gm_instance *instance,
                     bool skip_threads, outcome *result, gm_error *error) {
    trial self = {.feed = {.next = feed_member},
                  .memory = memory,
                  .skip_threads = skip_threads,
                  .result = result,
                  .members = memory->batch.members};
    variants_make(&memory->batch, instance);

    bool ran;
    if (g_str_equal(kernel, "all"))
        ran = run_every_kernel(&self, error);
    else
        ran = run_kernel(&self, kernel, error);
    if (ran && !self.answered && !outcome_is_fault(result))
        outcome_fail(result, VERDICT_DECLINED, "kernel '%s' cannot take a %s grid of %zux%zu",
                     kernel, instance->problem->name, instance->rows, instance->cols);
    return ran;
}

run_modes *run_modes_new(void) {
    return g_new0(run_modes, 1);
}

void run_modes_free(run_modes *memory) {
    if (!memory) return;
    variants_clear(&memory->batch);
    for (size_t i = 0; i < GM_COUNT(memory->runners); i++) gm_runner_destroy(memory->runners[i]);
    g_free(memory);
}
