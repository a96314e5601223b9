/*
 * The batch runner: a pipeline in which every thread does every stage.
 *
 *   take     one thread at a time cuts the next job from the feed
 *   solve    all threads at once (job.c)
 *   deliver  one thread at a time passes solved jobs on, oldest first
 *
 * Job n lives in slot n of a small ring, so threads can run ahead of a slow job, but only so far:
 * memory does not grow with the batch. The bands of a large grid are jobs like any other, and
 * delivering a band means stitching it to those above. No thread ever waits at a barrier.
 */
#include "batch/job.h"
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOTS_PER_THREAD = 8,
    JOB_WORK = 1 << 17,     /* cells and requests: enough to hide the locks, and within L2 */
    SHARED_CELLS = 1 << 22, /* a smaller grid is not worth sharing among threads */
    BAND_CELLS = 1 << 24,   /* finer bands balance better, */
    CHEAP_BAND_ROWS = 1024, /* but a seam costs as much as some tens of rows */
    THINNEST_BAND_ROWS = 128,
    BAND_ALIGNMENT = 32,   /* whole tiles */
    READ_AHEAD = 64 << 20, /* bytes of sequential rows that all threads hold together */
    LOCK_SPINS = 20000     /* being put to sleep costs more than the usual wait */
};

struct gm_runner {
    unsigned threads;
    size_t slots;
    gm_lane *lanes;
    gm_job *ring;
    gm_buffer stitched;
};

/* A grid that is being handed out in bands. */
typedef struct split {
    gm_instance instance;
    const gm_kernel *kernel;
    gm_span left;
    size_t band_rows;
    gm_arena input;
} split;

typedef struct pipeline {
    gm_runner *runner;
    const gm_run *run;
    _Atomic gm_status stopped;

    pthread_mutex_t taking; /* guards this group */
    gm_feed *feed;          /* NULL for gm_runner_reduce() */
    bool drained;
    split split;
    size_t taken;

    pthread_mutex_t ordering; /* guards this group and each job's `solved` */
    pthread_cond_t slot_freed;
    size_t delivered;
    bool delivering;

    gm_totals totals; /* the rest belongs to the thread that is delivering */
    gm_error band_error;
} pipeline;

static void lock(pthread_mutex_t *mutex) {
    for (int spin = 0; spin < LOCK_SPINS; spin++)
        if (!pthread_mutex_trylock(mutex)) return;
    pthread_mutex_lock(mutex);
}

/* ---- Taking ---- */

static bool must_read_in_turn(const pipeline *p, const gm_instance *instance) {
    return p->runner->threads > 1 && gm_is_streamed(instance) && instance->source.sequential;
}

/* The height of the bands in which to solve `rows` rows. */
static size_t band_height(const pipeline *p, const gm_instance *instance, size_t rows) {
    const size_t cols = instance->cols, threads = p->runner->threads;
    size_t height = p->run->band_rows ? p->run->band_rows : rows;
    if (!p->run->band_rows && threads > 1 && rows * cols >= SHARED_CELLS) {
        height = gm_min(gm_ceil_div(rows, threads), gm_max(BAND_CELLS / cols, CHEAP_BAND_ROWS));
        height = gm_max(height, THINNEST_BAND_ROWS);
        if (must_read_in_turn(p, instance))
            height = gm_min(height, READ_AHEAD / threads / cols + 1);
        height = gm_ceil_div(height, BAND_ALIGNMENT) * BAND_ALIGNMENT;
    }
    return gm_min(height, instance->problem->banding->max_cells / cols);
}

/* Makes `instance` the pipeline's split, if it is better solved in bands and can be. */
static bool start_split(pipeline *p, gm_lane *lane, gm_instance *instance) {
    if (!instance->problem->banding) return false;
    size_t height = band_height(p, instance, instance->rows);
    if (height >= instance->rows) return false;
    /* Only a named kernel can lack `reduce`, and looking one up reads no cells. */
    const char *name = p->run->kernel;
    const gm_kernel *named = name ? gm_kernel_find(instance->problem, name) : NULL;
    if (named && !named->reduce) return false;
    if (p->feed->complete && !instance->source.pull)
        p->feed->complete(p->feed, &lane->input, instance);
    if (instance->error) return false;
    const gm_kernel *kernel = gm_kernel_for(instance, name, &lane->worker.error);
    if (!kernel) return false;
    p->split = (split){*instance, kernel, {0, instance->rows}, height, lane->input};
    lane->input = (gm_arena){0};
    return true;
}

static void take_instances(pipeline *p, gm_lane *lane, gm_job *job) {
    for (size_t work = 0; job->count < GM_JOB_INSTANCES && work < JOB_WORK;) {
        gm_instance *instance = &lane->instances[job->count];
        *instance = (gm_instance){0};
        p->drained = !p->feed->next(p->feed, &lane->input, instance);
        if (p->drained || (!instance->error && start_split(p, lane, instance))) return;
        job->count++;
        if (instance->error) return;
        if (must_read_in_turn(p, instance) &&
            gm_instance_load(instance, &lane->input, &lane->worker.error))
            instance->error = gm_error_keep(&lane->input, &lane->worker.error);
        if (gm_is_streamed(instance)) return; /* its rows come before the next instance */
        work += instance->rows * instance->cols + instance->request_count;
    }
}

static void take_band(pipeline *p, gm_lane *lane, gm_job *job) {
    split *from = &p->split;
    gm_instance *instance = lane->instances;
    gm_worker *worker = &lane->worker;
    *instance = from->instance;
    lane->span = (gm_span){from->left.first, gm_min(from->band_rows, from->left.count)};
    from->left =
        (gm_span){from->left.first + lane->span.count, from->left.count - lane->span.count};
    if (must_read_in_turn(p, instance)) {
        if (gm_instance_rows(&from->instance, lane->span.first, lane->span.count, &worker->pulled,
                             &instance->grid, &worker->error)) {
            instance->error = gm_error_keep(&lane->input, &worker->error);
            from->left.count = 0;
        }
        lane->span.first = 0;
    }
    job->is_band = true;
    job->count = 1;
    job->is_last_band = !from->left.count;
    if (job->is_last_band) {
        job->grid_input = from->input;
        from->input = (gm_arena){0};
    }
}

/* The next slot, emptied, once its earlier job has been delivered. */
static gm_job *claim_slot(pipeline *p) {
    lock(&p->ordering);
    while (p->taken - p->delivered == p->runner->slots)
        pthread_cond_wait(&p->slot_freed, &p->ordering);
    pthread_mutex_unlock(&p->ordering);
    gm_job *job = &p->runner->ring[p->taken++ % p->runner->slots];
    job->count = job->cells = 0;
    job->is_band = false;
    gm_buffer_clear(&job->words);
    gm_arena_reset(&job->kept);
    return job;
}

/* The next job, which may be empty, or NULL at the end. For a band, also gives its kernel. */
static gm_job *take(pipeline *p, gm_lane *lane, const gm_kernel **band_kernel) {
    gm_arena_reset(&lane->input);
    lock(&p->taking);
    gm_job *job = NULL;
    if (!p->stopped && (p->split.left.count || !p->drained)) {
        job = claim_slot(p);
        gm_enter(&lane->worker, GM_PHASE_READ);
        if (!p->split.left.count) take_instances(p, lane, job);
        if (p->split.left.count && !job->count) take_band(p, lane, job);
        *band_kernel = p->split.kernel;
    }
    pthread_mutex_unlock(&p->taking);
    return job;
}

/* ---- Delivering ---- */

/* Adds a band to those above it. The last band's job receives the whole grid's result. */
static void stitch(pipeline *p, gm_worker *worker, gm_job *job) {
    gm_result *result = job->results;
    const gm_banding *banding = result->problem->banding;
    gm_buffer *stitched = &p->runner->stitched;
    gm_error *error = &p->band_error;
    gm_enter(worker, GM_PHASE_FINISH);
    gm_arena_reset(&worker->scratch);
    if (result->error && !error->status) *error = *result->error;
    if (!error->status && banding->stitch(worker, stitched, &job->words)) gm_fail_memory(error);
    if (!job->is_last_band || !p->feed) {
        job->count = 0;
        return;
    }
    gm_buffer_clear(&job->words);
    if (!error->status && banding->close(worker, stitched, &job->words)) gm_fail_memory(error);
    if (error->status) {
        result->error = gm_error_keep(&job->kept, error);
    } else {
        result->answer = gm_answer_in(&job->words, 0, job->words.size);
        result->digest = gm_digest_answer(result->answer);
    }
    error->status = GM_OK;
    gm_buffer_clear(stitched);
}

static gm_status deliver(pipeline *p, gm_worker *worker, gm_job *job) {
    if (job->is_band) stitch(p, worker, job);
    for (const gm_result *result = job->results; result < job->results + job->count; result++) {
        p->totals.failed += result->error != NULL;
        if (result->error) continue;
        p->totals.solved++;
        p->totals.cells += result->rows * result->cols;
        p->totals.digest += gm_digest_term(result->index, result->digest);
    }
    gm_enter(worker, GM_PHASE_WRITE);
    const gm_run *run = p->run;
    gm_status status = GM_OK;
    if (run->sink && job->count) status = run->sink(run->context, job->results, job->count);
    if (run->advance && !status) status = run->advance(run->context, job->cells);
    return status;
}

/* Marks a job solved, and delivers all that is ready unless another thread is doing so. */
static void hand_in(pipeline *p, gm_worker *worker, gm_job *solved) {
    lock(&p->ordering);
    solved->solved = true;
    for (gm_job *job;
         !p->delivering && (job = &p->runner->ring[p->delivered % p->runner->slots])->solved;) {
        p->delivering = true;
        pthread_mutex_unlock(&p->ordering);
        if (!p->stopped) p->stopped = deliver(p, worker, job);
        gm_arena_free(&job->grid_input);
        lock(&p->ordering);
        p->delivering = job->solved = false;
        p->delivered++;
        pthread_cond_signal(&p->slot_freed);
    }
    pthread_mutex_unlock(&p->ordering);
}

/* ---- Running ---- */

static void work(pipeline *p, unsigned thread) {
    gm_lane *lane = &p->runner->lanes[thread];
    gm_worker *worker = &lane->worker;
    worker->clock = p->run->clocks ? &p->run->clocks[thread] : NULL;
    for (;;) {
        gm_enter(worker, GM_PHASE_IDLE);
        const gm_kernel *band_kernel;
        gm_job *job = take(p, lane, &band_kernel);
        if (!job) return;
        if (job->is_band)
            gm_job_reduce(job, lane, band_kernel);
        else
            gm_job_solve(job, lane, p->feed, p->run->kernel);
        hand_in(p, worker, job);
    }
}

static gm_status run_pipeline(pipeline *p) {
    pthread_mutex_init(&p->taking, NULL);
    pthread_mutex_init(&p->ordering, NULL);
    pthread_cond_init(&p->slot_freed, NULL);
    gm_buffer_clear(&p->runner->stitched);
    if (p->runner->threads == 1) {
        work(p, 0);
    } else {
#pragma omp parallel num_threads(p->runner->threads)
        work(p, (unsigned)omp_get_thread_num());
    }
    gm_arena_free(&p->split.input);
    pthread_cond_destroy(&p->slot_freed);
    pthread_mutex_destroy(&p->ordering);
    pthread_mutex_destroy(&p->taking);
    return p->stopped;
}

gm_status gm_runner_run(gm_runner *runner, gm_feed *feed, const gm_run *run, gm_totals *totals) {
    pipeline p = {.runner = runner, .run = run, .feed = feed};
    gm_status status = run_pipeline(&p);
    *totals = p.totals;
    return status;
}

gm_status gm_runner_reduce(gm_runner *runner, const gm_instance *instance, gm_span span,
                           const gm_run *run, gm_buffer *band, gm_error *error) {
    const gm_kernel *kernel = gm_kernel_for(instance, run->kernel, error);
    if (!kernel) return error->status;
    if (!kernel->reduce)
        return gm_fail(error, GM_BAD_KERNEL, "kernel '%s' cannot work in bands", kernel->name);
    pipeline p = {.runner = runner, .run = run, .drained = true};
    p.split = (split){*instance, kernel, span, band_height(&p, instance, span.count), {0}};
    gm_status status = run_pipeline(&p);
    if (status) return gm_fail(error, status, "stopped");
    gm_buffer stitched = runner->stitched;
    runner->stitched = *band;
    *band = stitched;
    *error = p.band_error;
    return error->status;
}

static void *allocate_lines(size_t count, size_t size) {
    void *memory = aligned_alloc(64, count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

gm_runner *gm_runner_create(unsigned threads) {
    gm_runner *runner = calloc(1, sizeof *runner);
    if (!runner) return NULL;
    runner->threads = (unsigned)gm_min(threads ? threads : gm_default_threads(), GM_MAX_THREADS);
    runner->slots = runner->threads == 1 ? 1 : (size_t)SLOTS_PER_THREAD * runner->threads;
    runner->lanes = allocate_lines(runner->threads, sizeof *runner->lanes);
    runner->ring = allocate_lines(runner->slots, sizeof *runner->ring);
    if (runner->lanes && runner->ring) return runner;
    gm_runner_destroy(runner);
    return NULL;
}

void gm_runner_destroy(gm_runner *runner) {
    if (!runner) return;
    for (size_t i = 0; runner->lanes && i < runner->threads; i++) {
        gm_worker_free(&runner->lanes[i].worker);
        gm_arena_free(&runner->lanes[i].input);
    }
    for (size_t i = 0; runner->ring && i < runner->slots; i++) {
        gm_buffer_free(&runner->ring[i].words);
        gm_arena_free(&runner->ring[i].kept);
    }
    gm_buffer_free(&runner->stitched);
    free(runner->lanes);
    free(runner->ring);
    free(runner);
}

unsigned gm_runner_threads(const gm_runner *runner) {
    return runner->threads;
}
