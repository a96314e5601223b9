/*
 * What the requests say before any is served. A letter that is ever craned ends with no containers,
 * so a tuned kernel only has to find how many of the other letters the forklift takes.
 */
#ifndef GM_PLAN_H
#define GM_PLAN_H

#include "forklift/forklift.h"

typedef struct gm_plan {
    uint32_t doomed; /* a bit for each letter that is gone in the end */
    size_t requests; /* the later ones cannot change the answer */
} gm_plan;

gm_plan gm_plan_requests(const gm_instance *instance);
/* A bit for each letter that some requests name. */
uint32_t gm_letters_in(const uint8_t *requests, size_t count);

/* The requests that cannot do anything, as a set in which a request's value numbers its bit. The
 * forklift has found no container of a `futile` letter, and nothing has changed since. */
static inline uint64_t gm_pointless(uint32_t craned, uint32_t futile) {
    return (uint64_t)craned << GM_CRANE | craned | futile;
}

/* Counts the cells of a window that are not doomed. Fails with the instance's source. */
gm_status gm_plan_count_spared(gm_worker *worker, const gm_instance *instance, gm_plan plan,
                               gm_span rows, gm_span cols, uint64_t *spared);
/* Appends the answer, given how many containers the forklift took that were not doomed. */
gm_status gm_plan_answer(gm_worker *worker, const gm_instance *instance, gm_plan plan,
                         size_t lifted, gm_buffer *out);

/* The chequerboard on one grid, some of whose requests matter. The first gives the containers left.
 */
GM_VARIANTS(size_t, gm_forklift_in_registers,
            (gm_worker * worker, const gm_instance *instance, gm_plan plan));
GM_VARIANTS(gm_status, gm_forklift_in_memory,
            (gm_worker * worker, const gm_instance *instance, gm_plan plan, gm_buffer *out));

/* The place of the first request from `from` on that is not in `set`, or `to`. */
GM_VARIANTS(size_t, gm_skip_requests,
            (const uint8_t *requests, size_t from, size_t to, uint64_t set));
/* A bit for each letter that some requests crane. */
GM_VARIANTS(uint32_t, gm_cranes_in, (const uint8_t *requests, size_t count));
/* How many cells hold one of `letters`. */
GM_VARIANTS(size_t, gm_count_letters, (const char *cells, size_t count, uint32_t letters));

#endif
