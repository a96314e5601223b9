/*
 * Every kernel in a problem's table, run in every way that the runner can.
 *
 * All that is run follows from the one instance, its batches too. So a fault that needs threads or
 * neighbours is still shrunk and replayed as an instance alone.
 */
#include "io/io.h"
#include "stress/judge.h"
#include <string.h>

enum { SMALL_CELLS = 5000, BATCH_CELLS = 100000 };

typedef struct way {
    unsigned threads;
    bool streamed, sequential;
    size_t batch; /* instances, where they are small */
    size_t band_rows;
} way;

static const way ways[] = {
    {1, .batch = 1},
    {1, .batch = JUDGE_VARIANTS},
    {1, .batch = 1, .streamed = true, .sequential = true},
    {1, .batch = 1, .band_rows = 1},
    {1, .batch = 2, .band_rows = 17, .streamed = true},
    {2, .batch = 600}, /* enough for the runner to share out */
    {2, .batch = 2, .band_rows = 16, .streamed = true},
    {3, .batch = 3, .band_rows = 3, .streamed = true, .sequential = true},
    {JUDGE_MAX_THREADS, .batch = JUDGE_VARIANTS, .band_rows = 7},
};

typedef struct trial {
    gm_feed feed;
    judge *court;
    const char *kernel;
    way how;
    gm_instance members[JUDGE_VARIANTS]; /* the instance, then its variants */
    size_t member_count, fed, judged;
} trial;

/* ---- Batches ---- */

/* A variant has another answer, so that mixing up two neighbours shows. Most keep the size, to
 * share a vector with the instance; every fourth loses a row or a column. */
static void add_variant(trial *self) {
    const gm_instance *from = &self->members[self->member_count - 1];
    size_t number = self->member_count;
    sample *variant = &self->court->variants[number];
    axis along = number % 8 ? AXIS_ROWS : AXIS_COLS;
    gm_span cut = {0, number % 4 == 0 && axis_size(from, along) > 1};
    if (!judge_has(self->court, sample_cut(variant, from, along, cut))) return;
    const char *alphabet = variant->instance.problem->alphabet;
    for (size_t i = number % variant->cells.size; i < variant->cells.size; i += 7) {
        const char *next = strchr(alphabet, variant->cells.data[i]) + 1;
        variant->cells.data[i] = *(*next ? next : alphabet);
    }
    self->members[self->member_count++] = variant->instance;
    self->members[number].expected = judge_answer(self->court, &variant->instance, number);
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
        instance->source = (gm_row_source){pull_copy, &member->grid, self->how.sequential};
    }
    return true;
}

/* ---- Verdicts ---- */

static void blame(const trial *self, const char *cause) {
    outcome *result = &self->court->result;
    const way how = self->how;
    self->court->threaded = how.threads > 1; /* shrinking needs threads only if the fault did */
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

/* A wild count of cycles could not be written out. */
static bool is_plausible(const gm_instance *instance, gm_answer answer) {
    bool plausible = answer.count >= 2;
    for (size_t i = 2; i < answer.count; i += 2)
        plausible &= answer.words[i] <= 8 * instance->rows * instance->cols;
    return plausible;
}

static gm_status check_results(void *context, const gm_result *results, size_t count) {
    trial *self = context;
    outcome *result = &self->court->result;
    for (const gm_result *got = results; got < results + count; got++, self->judged++) {
        const gm_instance *member = &self->members[self->judged % self->member_count];
        if (got->error && got->error->status == GM_BAD_KERNEL) continue; /* it may decline */
        if (got->error) {
            *self->court->error = *got->error;
            return self->court->status = got->error->status;
        }
        if (got->index == self->judged && gm_answers_equal(got->answer, member->expected)) continue;
        blame(self, got->index == self->judged ? "" : "results out of order from ");
        gm_write_answer(&result->expected, member->problem, member->expected);
        if (is_plausible(member, got->answer))
            gm_write_answer(&result->actual, member->problem, got->answer);
        else
            gm_buffer_printf(&result->actual, "a malformed answer");
        return GM_STOPPED;
    }
    return GM_OK;
}

static void run_way(trial *self, way how) {
    judge *court = self->court;
    gm_runner **runner = &court->runners[how.threads];
    if (!*runner) *runner = gm_runner_create(how.threads);
    if (!judge_has(court, *runner)) return;
    const gm_instance *instance = &self->members[0];
    size_t cells = instance->rows * instance->cols;
    how.batch = cells > SMALL_CELLS ? 1 : gm_min(how.batch, BATCH_CELLS / (cells + 1));
    how.band_rows *= gm_ceil_div(instance->rows, 128); /* thousands of bands show nothing more */
    self->how = how;
    self->fed = self->judged = 0;
    gm_run run = {self->kernel, check_results, .context = self, .band_rows = how.band_rows};
    gm_totals totals;
    gm_status status = gm_runner_run(*runner, &self->feed, &run, &totals);
    if (status != GM_STOPPED && judge_has(court, status == GM_OK) && self->judged != how.batch)
        blame(self, "results missing from ");
}

static void run_ways(trial *self, const char *kernel, size_t count) {
    const judge *court = self->court;
    self->kernel = kernel;
    if (court->kernel && strcmp(court->kernel, kernel) != 0) return;
    for (size_t i = 0; i < count && !court->status && !court->result.verdict; i++)
        if (ways[i].threads == 1 || court->threaded) run_way(self, ways[i]);
}

void judge_kernels(judge *court, const gm_instance *instance, gm_answer expected) {
    trial self = {{.next = feed_member}, court, .member_count = 1};
    self.members[0] = *instance;
    self.members[0].expected = expected;
    if (instance->rows * instance->cols <= SMALL_CELLS)
        while (self.member_count < JUDGE_VARIANTS && !court->status) add_variant(&self);
    /* A baseline is slow and knows no tricks, so one way is enough for it. */
    const gm_kernel *reference = instance->problem->kernels;
    for (const gm_kernel *kernel = reference + !within_reference(instance); kernel->name; kernel++)
        if (gm_kernel_runs_here(kernel) && (!kernel->accepts || kernel->accepts(instance)))
            run_ways(&self, kernel->name, kernel->baseline ? 1 : GM_COUNT(ways));
    run_ways(&self, "auto", GM_COUNT(ways));
}

void judge_describe_kernels(const char *only, const gm_problem *problem, gm_buffer *out) {
    for (const gm_kernel *kernel = problem->kernels; kernel->name && !only; kernel++)
        gm_buffer_printf(out, "%s%s, ", kernel->name,
                         gm_kernel_runs_here(kernel) ? "" : " (skipped on this CPU)");
    gm_buffer_printf(out, "%s", only ? only : "auto");
}
