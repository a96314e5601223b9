/* Cutting the feed into jobs. */
#include "core/pipeline.h"

enum {
    SHARED_CELLS = 1 << 22,    /* a smaller grid is not worth sharing among threads */
    BAND_CELLS = 1 << 26,      /* finer bands report progress sooner, */
    CHEAP_BAND_ROWS = 1024,    /* but a seam costs as much as a hundred rows */
    TAPERED_CELLS = 1 << 25,   /* for each thread: from here on the last bands grow thinner */
    HELD_BAND_CELLS = 1 << 22, /* a band that is read in turn is held whole, best in cache */
    THINNEST_BAND_ROWS = 128,
    THINNEST_TAPER_ROWS = 512,
    BAND_ALIGNMENT = 64,         /* whole tiles */
    ROOM_BYTES_PER_COLUMN = 192, /* a kernel's state and rows, and the band */
    ROOMS_BUDGET = 160 << 20,    /* bytes; a grid of over 10^10 cells gets more: */
    CELLS_PER_BUDGET_BYTE = 64
};

static bool must_read_in_turn(const gm_pipeline *p, const gm_instance *instance) {
    return p->runner->threads > 1 && gm_is_streamed(instance) && instance->source.sequential;
}

static size_t whole_tiles(size_t rows) {
    return gm_ceil_div(gm_max(rows, THINNEST_BAND_ROWS), BAND_ALIGNMENT) * BAND_ALIGNMENT;
}

/* The greatest height of the bands in which to solve `rows` rows. */
static size_t band_height(const gm_pipeline *p, const gm_instance *instance, size_t rows) {
    const size_t cols = instance->cols, threads = p->runner->threads;
    size_t height = p->run->band_rows ? p->run->band_rows : rows;
    if (!p->run->band_rows && threads > 1 && rows * cols >= SHARED_CELLS) {
        const size_t most = must_read_in_turn(p, instance)
                                ? HELD_BAND_CELLS / cols
                                : gm_max(BAND_CELLS / cols, CHEAP_BAND_ROWS);
        height = whole_tiles(gm_min(gm_ceil_div(rows, threads), most));
    }
    return gm_min(height, instance->problem->banding->max_cells / cols);
}

void gm_split_start(gm_pipeline *p, const gm_instance *instance, const gm_kernel *kernel,
                    gm_span span) {
    const size_t height = band_height(p, instance, span.count), cols = instance->cols;
    const size_t room =
        cols * (ROOM_BYTES_PER_COLUMN + (must_read_in_turn(p, instance) ? height : 0));
    const size_t budget = gm_max(ROOMS_BUDGET, span.count * cols / CELLS_PER_BUDGET_BYTE);
    const size_t threads = p->runner->threads;
    p->split = (gm_split){*instance,
                          kernel,
                          span,
                          height,
                          .tapers = threads > 1 && !p->run->band_rows &&
                                    span.count * cols >= threads * TAPERED_CELLS,
                          .most_rooms = gm_min(gm_max(budget / room, 2), p->runner->room_count)};
    p->splits++;
}

/* Splits `instance`, if it is better solved in bands and can be. */
static bool try_split(gm_pipeline *p, gm_lane *lane, gm_instance *instance) {
    const bool is_small = !p->run->band_rows && instance->rows * instance->cols < SHARED_CELLS;
    if (is_small || !instance->problem->banding ||
        band_height(p, instance, instance->rows) >= instance->rows)
        return false;
    /* Looking up a named kernel reads no cells. */
    const char *name = p->run->kernel;
    const gm_kernel *named = name ? gm_kernel_find(instance->problem, name) : NULL;
    if (named && !named->reduce) return false;
    gm_feed_complete(p->feed, &lane->input, instance);
    const gm_kernel *kernel =
        instance->error ? NULL : gm_kernel_for(instance, name, &lane->worker.error);
    if (!kernel || !kernel->reduce) return false;
    gm_split_start(p, instance, kernel, (gm_span){0, instance->rows});
    p->split.input = lane->input;
    lane->input = (gm_arena){0};
    return true;
}

static void take_instances(gm_pipeline *p, gm_lane *lane, gm_job *job) {
    const size_t most = p->run->range_size ? 1 : GM_JOB_INSTANCES;
    for (size_t work = 0; job->count < most && work < GM_JOB_WORK;) {
        gm_instance *instance = &lane->instances[job->count];
        *instance = (gm_instance){0};
        p->drained = !p->feed->next(p->feed, &lane->input, instance);
        if (p->drained || (!instance->error && try_split(p, lane, instance))) return;
        job->count++;
        if (instance->error) continue;
        if (must_read_in_turn(p, instance) &&
            gm_instance_load(instance, &lane->input, &lane->worker.error))
            instance->error = gm_error_keep(&lane->input, &lane->worker.error);
        if (gm_is_streamed(instance)) return; /* its rows come before the next instance */
        work += instance->rows * instance->cols + instance->request_count;
    }
}

static gm_room *claim_room(gm_pipeline *p, gm_lane *lane) {
    gm_enter(&lane->worker, GM_PHASE_IDLE);
    gm_lock(&p->ordering);
    while (p->rooms_in_use >= p->split.most_rooms)
        pthread_cond_wait(&p->job_delivered, &p->ordering);
    gm_room *room = p->runner->free_rooms;
    p->runner->free_rooms = room->next_free;
    p->rooms_in_use++;
    pthread_mutex_unlock(&p->ordering);
    gm_enter(&lane->worker, GM_PHASE_READ);
    room->worker.clock = lane->worker.clock;
    return room;
}

/* Threads never run at quite the same speed. Ever thinner bands let them finish together. */
static size_t next_height(const gm_split *split, size_t threads) {
    const size_t left = split->left.count, height = gm_min(split->band_rows, left);
    if (!split->tapers) return height;
    return gm_min(height, whole_tiles(gm_max(2 * left / (3 * threads), THINNEST_TAPER_ROWS)));
}

static void take_band(gm_pipeline *p, gm_lane *lane, gm_job *job) {
    gm_split *from = &p->split;
    gm_instance *instance = lane->instances;
    *instance = from->instance;
    job->count = 1;
    job->results->kernel = from->kernel;
    job->grid = p->splits;
    job->room = claim_room(p, lane);
    job->span = (gm_span){from->left.first, next_height(from, p->runner->threads)};
    from->left = (gm_span){from->left.first + job->span.count, from->left.count - job->span.count};
    if (must_read_in_turn(p, instance)) {
        gm_worker *worker = &job->room->worker;
        if (gm_instance_rows(&from->instance, job->span.first, job->span.count, &worker->pulled,
                             &instance->grid, &worker->error))
            instance->error = gm_error_keep(&job->kept, &worker->error);
        job->span.first = 0;
    }
    if (instance->error || p->failed_split == p->splits) from->left.count = 0;
    job->is_last_band = !from->left.count;
    if (job->is_last_band) {
        job->grid_input = from->input;
        from->input = (gm_arena){0};
    }
}

/* The next slot, emptied, once its earlier job has been delivered. */
static gm_job *claim_slot(gm_pipeline *p) {
    gm_lock(&p->ordering);
    while (p->taken - p->delivered == p->runner->slots)
        pthread_cond_wait(&p->job_delivered, &p->ordering);
    pthread_mutex_unlock(&p->ordering);
    gm_job *job = &p->runner->ring[p->taken++ % p->runner->slots];
    job->count = job->cells = 0;
    job->totals = (gm_totals){0};
    job->room = NULL;
    gm_buffer_clear(&job->words);
    gm_arena_reset(&job->kept);
    return job;
}

/* The first job is read whole, so that a short input needs no second thread. */
static bool claim_range(gm_pipeline *p, gm_lane *lane) {
    if (p->split.left.count || p->run->band_rows || p->taken == 1) return false;
    const gm_ranges *ranges = p->feed->ranges;
    if (!ranges) return false;
    if (ranges->claim(p->feed, p->run->range_size, &lane->range)) return true;
    gm_ranges_finish(p, lane);
    return false;
}

gm_job *gm_job_take(gm_pipeline *p, gm_lane *lane) {
    gm_enter(&lane->worker, GM_PHASE_IDLE);
    gm_arena_reset(&lane->input);
    gm_lock(&p->taking);
    if (p->stopped || (p->drained && !p->split.left.count)) {
        pthread_mutex_unlock(&p->taking);
        return NULL;
    }
    const uint64_t start = gm_busy_ns(&lane->worker);
    gm_job *job = claim_slot(p);
    gm_enter(&lane->worker, GM_PHASE_READ);
    const size_t range_number = p->ranges_claimed;
    const bool has_range = claim_range(p, lane);
    if (has_range)
        p->ranges_claimed++;
    else if (!p->split.left.count)
        take_instances(p, lane, job);
    if (p->split.left.count && !job->count) take_band(p, lane, job);
    gm_count_turn(p, &lane->worker, start);
    pthread_mutex_unlock(&p->taking);

    if (has_range) gm_range_read(p, lane, job, range_number);
    return job;
}
