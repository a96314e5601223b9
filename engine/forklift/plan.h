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
/* A bit for each letter that the plan's requests name. */
uint32_t gm_plan_letters(const gm_instance *instance, gm_plan plan);

/* Appends the answer, given how many containers the forklift took that were not doomed. */
gm_status gm_plan_answer(const gm_instance *instance, gm_plan plan, size_t lifted, gm_buffer *out);

/* How many of `count` cells, a multiple of 32, hold one of `letters`. */
size_t gm_count_letters_avx2(const char *cells, size_t count, uint32_t letters);

#endif
