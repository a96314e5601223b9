/* The forklift kernels. Each is a row of the table in forklift.c. */
#ifndef GM_FORKLIFT_H
#define GM_FORKLIFT_H

#include "core/problem.h"

enum {
    GM_FORKLIFT_TAG = 2,
    GM_SMALL_SIDE = 64,         /* up to here the chequerboard is in registers, or in lanes */
    GM_CHEQUERBOARD_SIDE = 500, /* the shorter side of a grid that it keeps in memory */
    GM_ABREAST_REQUESTS = 256   /* in lanes no request is skipped, however futile */
};

gm_solve_fn gm_forklift_reference, gm_forklift_plain, gm_forklift_frontier;
/* Solves instances of one group, which is not GM_ALONE. */
GM_VARIANTS(gm_solve_several_fn, gm_forklift_abreast, );
GM_VARIANTS(gm_solve_fn, gm_forklift_strips, );
GM_VARIANTS(gm_solve_fn, gm_forklift_tiles, );
/* Starts afresh on an instance that `strips` or `chequerboard` gave up. Loads it if need be. */
gm_solve_fn gm_forklift_take_over;

/* The kernels that `auto` chooses from. */
typedef enum gm_tuned { GM_FRONTIER, GM_CHEQUERBOARD, GM_STRIPS, GM_TILES, GM_TUNED } gm_tuned;
/* The one that should be fastest, of those that have a bit in `allowed`. */
gm_tuned gm_forklift_cheapest(const gm_instance *instance, unsigned features, unsigned allowed);

/* Fills left[r] with the containers left after request r, and removed[row * cols + col] with 1 +
 * the request that took each cell, or 0. `sealed` marks the empty cells that the outside has not
 * reached at the end. Any of the three may be NULL. The instance is in memory. */
gm_status gm_forklift_trace(const gm_instance *instance, uint64_t *left, uint32_t *removed,
                            bool *sealed);

static inline bool gm_is_small(const gm_instance *instance) {
    return instance->rows <= GM_SMALL_SIDE && instance->cols <= GM_SMALL_SIDE;
}

/* With nothing behind the border, a forklift is as good as a crane. */
static inline bool gm_is_all_border(const gm_instance *instance) {
    return instance->rows <= 2 || instance->cols <= 2;
}

/* How the chequerboard solves an instance of a batch. */
enum { GM_ALONE, GM_IN_BYTES, GM_IN_LANES };

static inline size_t gm_forklift_group(const gm_instance *instance) {
    enum { LANE_SIDE = 32 }; /* the columns that a lane holds */
    const size_t narrow = gm_min(instance->rows, instance->cols);
    if (narrow > LANE_SIDE || !gm_is_small(instance)) return GM_ALONE;
    if (instance->request_count > GM_ABREAST_REQUESTS) return GM_ALONE;
    const bool is_near_square = gm_max(instance->rows, instance->cols) <= LANE_SIDE;
    const size_t break_even = is_near_square ? 20 : 16;
    return narrow <= break_even ? GM_IN_BYTES : GM_IN_LANES;
}

static inline bool gm_lists_failed(const gm_buffer *lists, size_t count) {
    bool failed = false;
    for (size_t i = 0; i < count; i++) failed |= lists[i].failed;
    return failed;
}

static inline gm_status gm_forklift_answer(gm_buffer *out, uint64_t left) {
    const uint64_t answer[] = {GM_FORKLIFT_TAG, left};
    return gm_buffer_append(out, answer, sizeof answer) ? GM_OK : GM_NO_MEMORY;
}

#endif
