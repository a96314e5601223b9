/* Reading a feed's ranges on every thread, and settling them in order. ranges.h has the idea. */
#include "core/pipeline.h"

/* The earlier ranges were begun earlier, so the usual wait is shorter than being put to sleep. */
static void await_settled(gm_pipeline *p, gm_lane *lane, size_t count) {
    enum { SPIN_NS = 50000 };
    if (p->ranges_settled >= count) return;
    gm_enter(&lane->worker, GM_PHASE_IDLE);
    const uint64_t deadline = gm_now_ns() + SPIN_NS;
    while (p->ranges_settled < count && gm_now_ns() < deadline) continue;
    if (p->ranges_settled < count) {
        gm_lock(&p->ordering);
        while (p->ranges_settled < count) pthread_cond_wait(&p->range_settled, &p->ordering);
        pthread_mutex_unlock(&p->ordering);
    }
    gm_enter(&lane->worker, GM_PHASE_READ);
}

/* Whoever finishes the oldest range settles all that are ready, so no sleeper holds up another. */
static void hand_in(gm_pipeline *p, gm_lane *lane, size_t number) {
    gm_range **unsettled = p->runner->unsettled;
    const size_t threads = p->runner->threads;
    gm_lock(&p->ordering);
    const uint64_t start = gm_busy_ns(&lane->worker);
    unsettled[number % threads] = &lane->range;
    for (gm_range **oldest; *(oldest = &unsettled[p->ranges_settled % threads]);) {
        p->feed->ranges->settle(p->feed, *oldest);
        *oldest = NULL;
        p->ranges_settled++;
    }
    gm_count_turn(p, &lane->worker, start);
    pthread_mutex_unlock(&p->ordering);
    pthread_cond_broadcast(&p->range_settled);
}

void gm_range_read(gm_pipeline *p, gm_lane *lane, gm_job *job, size_t number) {
    gm_range *range = &lane->range;
    p->feed->ranges->read(p->feed, range, &lane->input, lane->instances);
    if (p->feed->ranges->settle) {
        hand_in(p, lane, number);
        await_settled(p, lane, number + 1);
        for (size_t i = 0; i < range->count; i++) {
            lane->instances[i].index += range->index;
            lane->instances[i].place.line += range->line;
        }
    }
    job->count = range->count;
}

void gm_ranges_finish(gm_pipeline *p, gm_lane *lane) {
    if (!p->feed->ranges->settle) return;
    await_settled(p, lane, p->ranges_claimed);
    p->feed->ranges->resume(p->feed);
}
