/*
 * All that is run follows from the one instance, its batches too. So a fault that needs threads or
 * neighbours is still shrunk and replayed as an instance alone.
 */
#include "solver/engine/run_modes.h"
#include "core/runner.h"
#include "input/instance.h"
#include <stdlib.h>
#include <string.h>

enum { SMALL_CELLS = 5000, BATCH_CELLS = 100000, VARIANTS = 9 };
enum { MANY_THREADS = 4 }; /* or more, up to WAYS_MAX_THREADS, as the grid's size has it */

#define REFERENCE_SECONDS 0.1 /* the reference is not tried on an instance that takes longer */

typedef struct way {
    unsigned threads;
    bool streamed, sequential;
    size_t batch; /* instances, where they are small */
    size_t band_rows;
} way;

static const way all_ways[] = {
    {1, .batch = 1},
    {1, .batch = VARIANTS},
    {1, .batch = 1, .streamed = true, .sequential = true},
    {1, .batch = 1, .band_rows = 1},
    {1, .batch = 2, .band_rows = 17, .streamed = true},
    {2, .batch = 600}, /* enough for the runner to share out */
    {2, .batch = 2, .band_rows = 16, .streamed = true},
    {3, .batch = 3, .band_rows = 3, .streamed = true, .sequential = true},
    {MANY_THREADS, .batch = VARIANTS, .band_rows = 7},
};

struct ways {
    gm_worker worker;
    sample variants[VARIANTS];
    gm_buffer answers[VARIANTS];
    gm_runner *runners[MANY_THREADS + 1]; /* by their ways' threads */
};

typedef struct trial {
    gm_feed feed;
    ways *memory;
    outcome *result;
    gm_error *error;
    gm_status status;
    bool one_thread, answered;
    const char *kernel;
    way how;
    gm_instance members[VARIANTS]; /* the instance, then its variants */
    size_t member_count, fed, judged;
} trial;

/* ---- Batches ---- */

/* A variant has another answer, so that mixing up two neighbours shows. Most keep the size, to
 * share a vector with the instance; every fourth loses a row or a column. */
static bool add_variant(trial *self) {
    const size_t number = self->member_count++;
    const gm_instance *from = &self->members[number - 1];
    sample *variant = &self->memory->variants[number];
    axis along = number % 8 ? AXIS_ROWS : AXIS_COLS;
    gm_span cut = {0, number % 4 == 0 && axis_size(from, along) > 1};
    if (!sample_cut(variant, from, along, cut)) return false;
    const char *alphabet = from->problem->alphabet;
    for (size_t i = number % variant->cells.size; i < variant->cells.size; i += 7) {
        const char *next = strchr(alphabet, variant->cells.data[i]) + 1;
        variant->cells.data[i] = *(*next ? next : alphabet);
    }
    self->members[number] = variant->instance;
    return gm_solve_one(&self->memory->worker, from->problem->kernels, &variant->instance,
                        &self->memory->answers[number], &self->members[number].expected) == GM_OK;
}

/* Copies the rows, so that a kernel that keeps them too long reads others. */
static gm_status pull_copy(const gm_instance *instance, size_t first, size_t count,
                           gm_buffer *space, gm_rows *rows, gm_error *error) {
    const gm_rows *grid = instance->source.context;
    gm_buffer_clear(space);
    for (size_t row = first; row < first + count; row++)
        gm_buffer_append(space, grid->cells + row * grid->stride, instance->cols);
    *rows = (gm_rows){space->data, instance->cols};
    return space->failed ? gm_fail_memory(error) : GM_OK;
}

static bool feed_member(gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    (void)arena;
    trial *self = (trial *)feed;
    if (self->fed == self->how.batch) return false;
    gm_instance *member = &self->members[self->fed % self->member_count];
    *instance = *member;
    instance->index = self->fed++;
    if (self->how.streamed) {
        instance->grid = (gm_rows){0};
        instance->source = (gm_row_source){
            .pull = pull_copy, .context = &member->grid, .sequential = self->how.sequential};
    }
    return true;
}

/* ---- Verdicts ---- */

static void mark_wrong(const trial *self, const char *cause) {
    outcome *result = self->result;
    const way how = self->how;
    result->needs_threads = how.threads > 1;
    outcome_fail(result, VERDICT_WRONG_ANSWER, "%skernel %s on %u thread%s", cause, self->kernel,
                 how.threads, how.threads > 1 ? "s" : "");
    if (how.streamed) gm_buffer_printf(&result->detail, ", streamed");
    if (how.band_rows) gm_buffer_printf(&result->detail, ", in bands of %zu", how.band_rows);
    if (how.batch > 1)
        gm_buffer_printf(&result->detail, ", at index %zu of a batch of this input and variants",
                         self->judged);
    if (self->judged % self->member_count)
        gm_buffer_printf(&result->detail, "; the answers below are that variant's");
}

/* A wrong answer may claim any number of cycles, so only so much of it is written. */
static void write_answers(outcome *result, const gm_instance *member, gm_answer got) {
    gm_buffer_clear(&result->expected);
    gm_write_answer(&result->expected, member->problem, member->expected);
    if (got.count < 2)
        gm_buffer_printf(&result->actual, "a malformed answer");
    else
        member->problem->write_answer(&result->actual, got, &(gm_answer_progress){0},
                                      2 * result->expected.size + 100);
}

static gm_status check_results(void *context, const gm_result *results, size_t count) {
    trial *self = context;
    for (const gm_result *got = results; got < results + count; got++, self->judged++) {
        const gm_instance *member = &self->members[self->judged % self->member_count];
        if (got->error && got->error->status == GM_BAD_KERNEL) continue; /* it may decline */
        if (got->error) return self->status = (*self->error = *got->error).status;
        self->answered |= member == self->members;
        if (got->index == self->judged && gm_answers_equal(got->answer, member->expected)) continue;
        mark_wrong(self, got->index == self->judged ? "" : "results out of order from ");
        write_answers(self->result, member, got->answer);
        return GM_STOPPED;
    }
    return GM_OK;
}

/* ---- Running ---- */

static void run_way(trial *self, way how) {
    const gm_instance *instance = &self->members[0];
    gm_runner **runner = &self->memory->runners[how.threads];
    if (how.threads == MANY_THREADS)
        how.threads +=
            (instance->rows + instance->cols) / 16 % (WAYS_MAX_THREADS - MANY_THREADS + 1);
    if (!*runner || gm_runner_threads(*runner) != how.threads) {
        gm_runner_destroy(*runner);
        *runner = gm_runner_create(how.threads);
    }
    size_t cells = instance->rows * instance->cols;
    how.batch = cells > SMALL_CELLS ? 1 : gm_min(how.batch, BATCH_CELLS / (cells + 1));
    how.band_rows *= gm_ceil_div(instance->rows, 128); /* thousands of bands show nothing more */
    self->how = how;
    self->fed = self->judged = 0;
    gm_run run = {self->kernel, check_results, .context = self, .band_rows = how.band_rows};
    gm_status status =
        *runner ? gm_runner_run(*runner, &self->feed, &run, &(gm_totals){0}) : GM_NO_MEMORY;
    if (status == GM_NO_MEMORY) self->status = gm_fail_memory(self->error);
    if (status == GM_OK && self->judged != how.batch) mark_wrong(self, "results missing from ");
}

/* A baseline is slow and has no fast paths, so the first way is enough for it. `kernel` is NULL for
 * `auto`. */
static bool is_worth_running(const trial *self, const gm_kernel *kernel, const way *how) {
    if (how->threads > 1 && self->one_thread) return false;
    if (!kernel || how == all_ways) return true;
    return !kernel->baseline && (!how->band_rows || kernel->reduce || kernel->reads_windows);
}

/* The first way is the plain one, and gives the outcome its time. */
static void run_ways(trial *self, const char *name) {
    const gm_kernel *kernel = gm_kernel_find(self->members->problem, name);
    self->kernel = name;
    for (size_t i = 0; i < GM_COUNT(all_ways) && !self->status && !self->result->verdict; i++) {
        const uint64_t start = gm_now_ns();
        if (is_worth_running(self, kernel, &all_ways[i])) run_way(self, all_ways[i]);
        if (i == 0) self->result->ns = self->result->cpu_ns = (double)(gm_now_ns() - start);
    }
}

static void run_every_kernel(trial *self) {
    const gm_instance *instance = self->members;
    const gm_problem *problem = instance->problem;
    const bool slow = problem->reference_seconds(instance->rows * instance->cols,
                                                 instance->request_count) > REFERENCE_SECONDS;
    for (const gm_kernel *kernel = problem->kernels + slow; kernel->name; kernel++)
        if (gm_kernel_runs_here(kernel) && (!kernel->accepts || kernel->accepts(instance)))
            run_ways(self, kernel->name);
    run_ways(self, "auto");
}

gm_status ways_solve(ways **memory, const char *kernel, const gm_instance *instance,
                     bool one_thread, outcome *result, gm_error *error) {
    if (!*memory && !(*memory = calloc(1, sizeof **memory))) return gm_fail_memory(error);
    trial self = {{.next = feed_member}, *memory, result, error, .one_thread = one_thread};
    self.members[self.member_count++] = *instance;
    while (instance->rows * instance->cols <= SMALL_CELLS && self.member_count < VARIANTS)
        if (!add_variant(&self)) return gm_fail_memory(error);
    if (!strcmp(kernel, "all"))
        run_every_kernel(&self);
    else
        run_ways(&self, kernel);
    if (!self.status && !self.answered && !result->verdict)
        outcome_fail(result, VERDICT_DECLINED, "kernel '%s' cannot take a %s grid of %zux%zu",
                     kernel, instance->problem->name, instance->rows, instance->cols);
    return self.status;
}

void ways_free(ways *memory) {
    if (!memory) return;
    gm_worker_free(&memory->worker);
    for (size_t i = 0; i < VARIANTS; i++) {
        gm_buffer_free(&memory->answers[i]);
        sample_free(&memory->variants[i]);
    }
    for (size_t i = 0; i < GM_COUNT(memory->runners); i++) gm_runner_destroy(memory->runners[i]);
    free(memory);
}
