/* The runner's unit of work: a few whole instances, or one band of a large grid. */
#ifndef GM_JOB_H
#define GM_JOB_H

#include "internal.h"

enum { GM_JOB_INSTANCES = 256 };

/* A job's input, and the thread that works on it. Reused as soon as the job is solved. */
typedef struct gm_lane {
    _Alignas(64) gm_worker worker;
    gm_arena input;
    gm_instance instances[GM_JOB_INSTANCES];
    gm_span span; /* a band's rows in instances[0] */
} gm_lane;

/* A job's output, which waits here until all earlier jobs have been delivered. */
typedef struct gm_job {
    _Alignas(64) gm_result results[GM_JOB_INSTANCES]; /* a band has one, for its whole grid */
    size_t count;
    uint64_t cells;
    gm_buffer words; /* the answers, or the band */
    gm_arena kept;   /* errors and expected answers */
    bool is_band, is_last_band;
    gm_arena grid_input; /* the last band frees the input that all the bands shared */
    bool solved;
} gm_job;

static inline bool gm_is_streamed(const gm_instance *instance) {
    return instance->source.pull && !instance->grid.cells;
}

/* Solves the lane's `job->count` instances. */
void gm_job_solve(gm_job *job, gm_lane *lane, const gm_feed *feed, const char *kernel_name);
/* Reduces the lane's band. */
void gm_job_reduce(gm_job *job, gm_lane *lane, const gm_kernel *kernel);
/* Records a failure with this status: the worker's error if it has one, else lack of memory. */
const gm_error *gm_job_failure(gm_job *job, gm_worker *worker, gm_status status);

#endif
