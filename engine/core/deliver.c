/* Passing solved jobs on in order. */
#include "core/pipeline.h"

/* Adds a band to those above it. The last band's job receives the whole grid's result. */
static void stitch(gm_pipeline *p, gm_job *job) {
    gm_result *result = job->results;
    const gm_banding *banding = result->problem->banding;
    gm_room *above = &p->runner->stitched;
    gm_error *error = &p->band_error;
    gm_arena_reset(&above->worker.scratch);
    if (result->error && !error->status) *error = *result->error;
    if (!error->status && banding->stitch(&above->worker, &above->band, &job->room->band))
        gm_fail_memory(error);
    if (error->status) p->failed_split = job->grid;
    if (!job->is_last_band || !p->feed) {
        job->count = 0;
        return;
    }
    gm_arena_reset(&above->worker.scratch);
    if (!error->status && banding->close(&above->worker, &above->band, &job->words))
        gm_fail_memory(error);
    if (error->status)
        result->error = gm_error_keep(&job->kept, error);
    else
        gm_job_record(job, result, 0, job->words.size);
    error->status = GM_OK;
    gm_buffer_clear(&above->band);
}

static gm_status deliver(gm_pipeline *p, gm_worker *worker, gm_job *job) {
    gm_enter(worker, GM_PHASE_FINISH);
    p->jobs_with_work += job->count > 0;
    if (job->room) stitch(p, job);
    p->totals.solved += job->totals.solved;
    p->totals.failed += job->count - job->totals.solved;
    p->totals.cells += job->totals.cells;
    p->totals.digest += job->totals.digest;
    gm_enter(worker, GM_PHASE_WRITE);
    const gm_run *run = p->run;
    gm_status status = GM_OK;
    if (job->formatted)
        status = run->write(run->context, &job->text, &job->totals);
    else if (run->sink && job->count)
        status = run->sink(run->context, job->results, job->count);
    if (run->advance && !status) status = run->advance(run->context, job->cells);
    return status;
}

static bool format(const gm_run *run, gm_worker *worker, gm_job *job) {
    if (!run->format || !job->count || job->room) return false;
    gm_enter(worker, GM_PHASE_WRITE);
    gm_buffer_clear(&job->text);
    return run->format(run->context, job->results, job->count, &job->text) && !job->text.failed;
}

void gm_job_hand_in(gm_pipeline *p, gm_lane *lane, gm_job *job) {
    gm_runner *runner = p->runner;
    job->formatted = format(p->run, &lane->worker, job);
    gm_lock(&p->ordering);
    job->solved = true;
    while (!p->delivering && runner->ring[p->delivered % runner->slots].solved) {
        gm_job *oldest = &runner->ring[p->delivered % runner->slots];
        p->delivering = true;
        pthread_mutex_unlock(&p->ordering);
        const uint64_t start = gm_busy_ns(&lane->worker);
        if (!p->stopped) p->stopped = deliver(p, &lane->worker, oldest);
        gm_arena_free(&oldest->grid_input);
        gm_count_turn(p, &lane->worker, start);
        gm_lock(&p->ordering);
        if (oldest->room) {
            oldest->room->next_free = runner->free_rooms;
            runner->free_rooms = oldest->room;
            p->rooms_in_use--;
        }
        p->delivering = oldest->solved = false;
        p->delivered++;
        pthread_cond_signal(&p->job_delivered); /* only the thread that is taking can be waiting */
    }
    pthread_mutex_unlock(&p->ordering);
}
