/* The runner's memory and threads. pipeline.h has the idea. */
#include "core/pipeline.h"
#include <omp.h>
#include <stdlib.h>

enum { SLOTS_PER_THREAD = 8 };

static gm_lane *lane_of(const gm_pipeline *p, int thread, gm_team *team) {
    gm_lane *lane = &p->runner->lanes[thread];
    lane->worker.clock = p->run->clocks ? &p->run->clocks[thread] : NULL;
    lane->worker.team = team;
    lane->worker.part_size = p->run->band_rows;
    return lane;
}

static void work(gm_pipeline *p, gm_lane *lane, gm_job *job) {
    for (; job; job = gm_job_take(p, lane)) {
        gm_job_solve(p, lane, job);
        gm_job_hand_in(p, lane, job);
    }
}

static gm_status run_pipeline(gm_pipeline *p) {
    pthread_mutex_init(&p->taking, NULL);
    pthread_mutex_init(&p->ordering, NULL);
    pthread_cond_init(&p->job_delivered, NULL);
    pthread_cond_init(&p->range_settled, NULL);
    gm_buffer_clear(&p->runner->stitched.band);
    /* Input that fits one job starts no thread, unless it is to be cut up. */
    gm_job *first = gm_job_take(p, lane_of(p, 0, NULL));
    if (p->runner->threads == 1 || (p->drained && !p->split.left.count && !p->run->band_rows)) {
        work(p, p->runner->lanes, first);
    } else {
        p->team.clocks = p->run->clocks;
#pragma omp parallel num_threads(p->runner->threads)
        {
            gm_lane *lane = lane_of(p, omp_get_thread_num(), &p->team);
            atomic_store_explicit(&p->team.threads, omp_get_num_threads(), memory_order_relaxed);
            work(p, lane, lane == p->runner->lanes ? first : gm_job_take(p, lane));
        }
    }
    const bool all_could_work = p->team.threads && (p->jobs_with_work > 1 || p->team.shared);
    p->totals.threads = all_could_work ? p->team.threads : 1;
    p->totals.in_turn_ns = p->in_turn_ns;
    if (p->ranges_claimed) gm_ranges_finish(p, p->runner->lanes);
    gm_arena_free(&p->split.input);
    pthread_cond_destroy(&p->range_settled);
    pthread_cond_destroy(&p->job_delivered);
    pthread_mutex_destroy(&p->ordering);
    pthread_mutex_destroy(&p->taking);
    return p->stopped;
}

gm_status gm_runner_run(gm_runner *runner, gm_feed *feed, const gm_run *run, gm_totals *totals) {
    gm_pipeline p = {.runner = runner, .run = run, .feed = feed};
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
    gm_pipeline p = {.runner = runner, .run = run, .drained = true};
    gm_split_start(&p, instance, kernel, span);
    gm_status status = run_pipeline(&p);
    if (status) return gm_fail(error, status, "stopped");
    gm_buffer stitched = runner->stitched.band;
    runner->stitched.band = *band;
    *band = stitched;
    *error = p.band_error;
    return error->status;
}

gm_runner *gm_runner_create(unsigned threads) {
    gm_runner *runner = calloc(1, sizeof *runner);
    if (!runner) return NULL;
    threads = (unsigned)gm_min(threads ? threads : gm_default_threads(), GM_MAX_THREADS);
    runner->threads = threads;
    runner->slots = threads > 1 ? (size_t)SLOTS_PER_THREAD * threads : 1;
    runner->room_count = threads + threads / 2; /* some bands wait for an earlier one */
    runner->lanes = calloc(threads, sizeof *runner->lanes);
    runner->ring = calloc(runner->slots, sizeof *runner->ring);
    runner->unsettled = (gm_range **)calloc(threads, sizeof(gm_range *));
    runner->rooms = runner->free_rooms = calloc(runner->room_count, sizeof *runner->rooms);
    if (!runner->lanes || !runner->ring || !runner->unsettled || !runner->rooms) {
        gm_runner_destroy(runner);
        return NULL;
    }
    for (size_t i = 1; i < runner->room_count; i++)
        runner->rooms[i - 1].next_free = &runner->rooms[i];
    return runner;
}

static void free_room(gm_room *room) {
    gm_worker_free(&room->worker);
    gm_buffer_free(&room->band);
}

void gm_runner_destroy(gm_runner *runner) {
    if (!runner) return;
    for (size_t i = 0; runner->lanes && i < runner->threads; i++) {
        gm_worker_free(&runner->lanes[i].worker);
        gm_arena_free(&runner->lanes[i].input);
        gm_buffer_free(&runner->lanes[i].range.text);
    }
    for (size_t i = 0; runner->ring && i < runner->slots; i++) {
        gm_buffer_free(&runner->ring[i].words);
        gm_buffer_free(&runner->ring[i].text);
        gm_arena_free(&runner->ring[i].kept);
    }
    for (size_t i = 0; runner->rooms && i < runner->room_count; i++) free_room(&runner->rooms[i]);
    free_room(&runner->stitched);
    free(runner->lanes);
    free(runner->ring);
    free((void *)runner->unsettled);
    free(runner->rooms);
    free(runner);
}

unsigned gm_runner_threads(const gm_runner *runner) {
    return runner->threads;
}
