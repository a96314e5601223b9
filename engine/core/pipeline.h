/*
 * The batch runner: a pipeline in which every thread does every stage.
 *
 *   take.c     one thread at a time cuts the next job from the feed
 *   read.c     all threads read their jobs at once, if the feed has ranges
 *   job.c      all threads solve at once
 *   deliver.c  one thread at a time passes solved jobs on, oldest first
 *
 * A job is a few whole instances, or one band of a large grid. Job n lives in slot n of a small
 * ring, so threads can run ahead of a slow job, but only so far: memory does not grow with the
 * batch. Delivering a band means stitching it to those above, so no thread waits at a barrier.
 */
#ifndef GM_PIPELINE_H
#define GM_PIPELINE_H

#include "core/runner.h"
#include <pthread.h>
#include <stdatomic.h>

/* One thread's memory, and the input of its job. Reused as soon as the job is solved. */
typedef struct gm_lane {
    gm_worker worker;
    gm_arena input;
    gm_range range;
    gm_instance instances[GM_JOB_INSTANCES];
} gm_lane;

/* A band's memory grows with the grid's width, so it belongs to no thread and no slot: bands borrow
 * it from a pool, of which a wide grid uses only so much. */
typedef struct gm_room {
    gm_worker worker;
    gm_buffer band;
    struct gm_room *next_free;
} gm_room;

/* A job's output, which waits here until all earlier jobs have been delivered. */
typedef struct gm_job {
    size_t count;
    uint64_t cells;   /* finished, for `advance` */
    gm_totals totals; /* of its results */
    gm_buffer words;  /* the answers */
    gm_arena kept;    /* errors and expected answers */
    gm_buffer text;   /* from the run's `format` */
    bool formatted, solved;

    gm_room *room; /* set if the job is a band, as is the rest of this group */
    gm_span span;
    size_t grid; /* which split it is from */
    bool is_last_band;
    gm_arena grid_input; /* the last band frees the input that all the bands shared */

    gm_result results[GM_JOB_INSTANCES]; /* a band has one, for its whole grid */
} gm_job;

struct gm_runner {
    unsigned threads;
    size_t slots, room_count;
    gm_lane *lanes;
    gm_job *ring;
    gm_range **unsettled; /* range n, once it is read, waits at n modulo the threads */
    gm_room *rooms, *free_rooms;
    gm_room stitched; /* the bands delivered so far */
};

/* A grid that is being handed out in bands. */
typedef struct gm_split {
    gm_instance instance;
    const gm_kernel *kernel;
    gm_span left;
    size_t band_rows, most_rooms;
    bool tapers;
    gm_arena input;
} gm_split;

typedef struct gm_pipeline {
    gm_runner *runner;
    const gm_run *run;
    gm_team team;
    _Atomic gm_status stopped;
    _Atomic uint64_t in_turn_ns;
    atomic_size_t failed_split; /* whose remaining bands are not worth solving */

    pthread_mutex_t taking; /* guards this group */
    gm_feed *feed;          /* NULL for gm_runner_reduce() */
    bool drained;
    gm_split split;
    size_t splits, taken, ranges_claimed;

    pthread_mutex_t ordering; /* guards this group, the free rooms and each job's `solved` */
    pthread_cond_t job_delivered, range_settled;
    atomic_size_t ranges_settled;
    size_t delivered, rooms_in_use;
    bool delivering;

    gm_totals totals; /* the rest belongs to the thread that is delivering */
    size_t jobs_with_work;
    gm_error band_error;
} gm_pipeline;

/* Spins first, because being put to sleep costs more than the usual wait. */
static inline void gm_lock(pthread_mutex_t *mutex) {
    for (int spin = 0; spin < 20000; spin++)
        if (!pthread_mutex_trylock(mutex)) return;
    pthread_mutex_lock(mutex);
}

/* The time that a profiled thread has spent other than waiting, or 0. */
static inline uint64_t gm_busy_ns(const gm_worker *worker) {
    return worker->clock ? gm_phase_busy_ns(worker->clock) : 0;
}

/* Counts the work since gm_busy_ns() gave `start` as done in turn. */
static inline void gm_count_turn(gm_pipeline *p, const gm_worker *worker, uint64_t start) {
    if (worker->clock) p->in_turn_ns += gm_busy_ns(worker) - start;
}

static inline bool gm_is_streamed(const gm_instance *instance) {
    return instance->source.pull && !instance->grid.cells;
}

/* Has the next jobs be the bands of `span`. */
void gm_split_start(gm_pipeline *p, const gm_instance *instance, const gm_kernel *kernel,
                    gm_span span);
/* The next job, which may be empty, or NULL at the end. Its input is in the lane. */
gm_job *gm_job_take(gm_pipeline *p, gm_lane *lane);
/* Fills the job from the lane's range, which was claimed as number `number`. */
void gm_range_read(gm_pipeline *p, gm_lane *lane, gm_job *job, size_t number);
/* Waits until every claimed range is settled, and returns the feed to its `next`. */
void gm_ranges_finish(gm_pipeline *p, gm_lane *lane);
/* Gives a solved result the answer between two offsets of the job's words, and counts it. */
void gm_job_record(gm_job *job, gm_result *result, size_t start, size_t end);
void gm_job_solve(gm_pipeline *p, gm_lane *lane, gm_job *job);
/* Marks a job solved, and delivers all that is ready unless another thread is doing so. */
void gm_job_hand_in(gm_pipeline *p, gm_lane *lane, gm_job *job);

#endif
