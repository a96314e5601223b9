/*
 * Which kernel should be the fastest for an instance past 64x64.
 *
 * The requests and a sample of the cells tell what kind of front it will have. For each kind,
 * costs.h has what each kernel was measured to cost, as a few rates; bench/refit fits them. A wrong
 * guess costs only time, and no more than a constant factor: a kernel that meets a front that does
 * not suit it hands the instance over.
 */
#include "forklift/costs.h"
#include "forklift/plan.h"
#include <string.h>

enum { RUNS = 8, RUN = 64, SAMPLE = RUNS * RUN, SAMPLE_DEPTH = 48 };

typedef struct sample {
    char cells[SAMPLE];
    size_t repeats; /* cells that equal the next one in their row */
} sample;

/* Short runs of cells near the top and the bottom, where the front begins. Every other one is in an
 * odd row, lest a pattern hide between them. */
static bool take_sample(const gm_instance *instance, sample *found) {
    const size_t rows = instance->rows, depth = gm_min(SAMPLE_DEPTH, rows / 2);
    const size_t count = gm_min(RUN, instance->cols);
    gm_buffer space = {0};
    gm_error error;
    size_t filled = 0;
    for (size_t i = 0; filled < SAMPLE; i++) {
        const size_t inwards = gm_min((i * depth / RUNS & ~(size_t)1) + 1 - i / 2 % 2, rows - 1);
        const gm_span row = {i % 2 ? rows - 1 - inwards : inwards, 1},
                      run = {(instance->cols - count) * (i % RUNS + 1) / (RUNS + 1),
                             gm_min(count, SAMPLE - filled)};
        gm_rows window;
        if (gm_instance_window(instance, row, run, &space, &window, &error)) break;
        memcpy(found->cells + filled, window.cells, run.count);
        filled += run.count;
    }
    gm_buffer_free(&space);
    uint16_t repeats = 0;
    for (size_t i = 1; i < filled; i++) repeats += found->cells[i] == found->cells[i - 1];
    found->repeats = repeats;
    return filled == SAMPLE;
}

static size_t percent_of(const char *cells, size_t count, uint32_t letters) {
    return 100 * GM_PICK(gm_count_letters)(cells, count, letters) / count;
}

/* Whether the middle of a run is all one letter. The even runs are near the top. */
static bool is_solid(const sample *found, size_t run) {
    const char *middle = found->cells + run * RUN + RUN / 4;
    return !memcmp(middle, middle + 1, RUN / 2 - 1);
}

/* After so many, a grid is empty or the rest are skipped as futile. */
static size_t most_requests(const gm_instance *instance) {
    return 16 * gm_min(instance->rows, instance->cols);
}

/* Holes join up across the grid once they are 59% of it. Each limit here lies between the workloads
 * that were measured for two kinds. */
static front front_with_holes(size_t holes) {
    if (holes < 27) return FEW_HOLES;
    if (holes < 45) return HOLES;
    return holes < 59 ? MANY_HOLES : JOINED_HOLES;
}

static front front_of(const sample *found, const gm_instance *instance, gm_plan plan) {
    enum { LONG_LIST = 128, FEW = 8 };
    const uint32_t requested = gm_letters_in(instance->requests, plan.requests);
    const uint32_t unasked = ~requested & ((1U << GM_LETTERS) - 1);
    /* A letter that is never requested is a wall, unless a short list lacks it by chance. Many
     * walls stop the front, as does a row of one. */
    const size_t walls = plan.requests > LONG_LIST ? percent_of(found->cells, SAMPLE, unasked) : 0;
    const bool has_wall = is_solid(found, 0) && unasked >> (found->cells[RUN / 2] - 'A') & 1;
    if (walls > 60 || has_wall) {
        if (plan.requests > most_requests(instance)) return LONG_STOPPED;
        return plan.doomed ? HOLLOW_STOPPED : STOPPED;
    }

    const bool has_patches = 100 * found->repeats / SAMPLE > 45;
    const bool top_is_solid = is_solid(found, 0), bottom_is_solid = is_solid(found, 1);
    const bool is_half_solid = top_is_solid != bottom_is_solid && has_patches;
    const uint32_t craned = plan.doomed & requested;
    const size_t holes = craned ? percent_of(found->cells, SAMPLE, craned) : 0;
    if (holes > 2) {
        const bool is_one_crane = holes / (size_t)__builtin_popcount(craned) > 35;
        /* Runs do not show the corridors of a narrow grid, which go down it. */
        const bool may_be_straight = is_one_crane && instance->cols < RUN;
        if (may_be_straight || (top_is_solid && bottom_is_solid && holes > 35)) return HALLS;
        if (is_half_solid) return HOLLOW_HALF_SOLID;
        if (is_one_crane) return has_patches ? ROOMS : MAZE;
        return has_patches ? HOLLOW_PATCHES : front_with_holes(holes);
    }
    if (is_half_solid) return HALF_SOLID;
    const bool has_few_letters = __builtin_popcount(requested) <= FEW;
    /* Some walls make the front as ragged as patches do. */
    if (has_patches || walls > 33) return has_few_letters ? FEW_PATCHES : PATCHES;
    return has_few_letters ? FEW_LETTERS : THIN;
}

static float cost_of(const terms *rates, const terms *its) {
    return rates->once + rates->border * its->border + rates->cells * its->cells +
           rates->border_requests * its->border_requests +
           rates->cell_requests * its->cell_requests;
}

/* The rates hold up to the largest grid that was measured. One that is larger both ways is scaled
 * down to that, since no kernel's cost for a cell changes much from there on. */
static terms terms_of(const gm_instance *instance, gm_plan plan) {
    enum { MEASURED_SIDE = 1024 };
    const size_t narrow = gm_min(instance->rows, instance->cols);
    const float scale = (float)MEASURED_SIDE / (float)gm_max(narrow, MEASURED_SIDE);
    const float rows = scale * (float)instance->rows, cols = scale * (float)instance->cols;
    const float requests = scale * (float)gm_min(plan.requests, most_requests(instance));
    return (terms){.border = rows + cols,
                   .cells = rows * cols,
                   .border_requests = (rows + cols) * requests,
                   .cell_requests = rows * cols * requests};
}

gm_tuned gm_forklift_cheapest(const gm_instance *instance, unsigned features, unsigned allowed) {
    const gm_plan plan = gm_plan_requests(instance);
    sample found;
    /* Strips need not load a grid that they only count, and will report a source that fails. */
    if (!plan.requests || !take_sample(instance, &found))
        return allowed >> GM_STRIPS & 1 ? GM_STRIPS : GM_FRONTIER;
    const size_t set = gm_min((size_t)__builtin_popcount(features), GM_COUNT(rates_of) - 1);
    const terms *rates = rates_of[set][front_of(&found, instance, plan)];
    const terms its = terms_of(instance, plan);
    gm_tuned best = GM_FRONTIER;
    for (gm_tuned kernel = 0; kernel < GM_TUNED; kernel++) {
        const bool is_cheaper = cost_of(&rates[kernel], &its) < cost_of(&rates[best], &its);
        if (is_cheaper && allowed >> kernel & 1) best = kernel;
    }
    return best;
}
