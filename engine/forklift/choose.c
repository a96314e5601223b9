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

/* Holes join up across the grid once they are 59% of it, and sooner if they come in patches. Each
 * limit here lies between the workloads that were measured for two kinds. */
static front front_with_holes(uint32_t craned, size_t holes, bool has_patches) {
    if (holes / (size_t)__builtin_popcount(craned) > 35) return has_patches ? HALLS : MAZE;
    if (has_patches) return HOLLOW_PATCHES;
    if (holes < 27) return FEW_HOLES;
    if (holes < 45) return HOLES;
    return holes < 59 ? MANY_HOLES : JOINED_HOLES;
}

/* A letter that is never requested is a wall. Many walls stop the front, as does a whole row of
 * them. Fewer make it as ragged as patches do. */
static front front_of(const sample *found, const gm_instance *instance, gm_plan plan) {
    enum { LONG_LIST = 128, FEW = 8 };
    const uint32_t requested = gm_letters_in(instance->requests, plan.requests);
    const uint32_t unasked = ~requested & ((1U << GM_LETTERS) - 1);
    const bool is_long = plan.requests > LONG_LIST;
    const size_t walls = is_long ? percent_of(found->cells, SAMPLE, unasked) : 0;
    if (walls > 60 || (is_long && percent_of(found->cells, RUN, unasked) > 90)) return STOPPED;

    const bool has_patches = 100 * found->repeats / SAMPLE > 45;
    const uint32_t craned = plan.doomed & requested;
    const size_t holes = craned ? percent_of(found->cells, SAMPLE, craned) : 0;
    if (holes > 2) return front_with_holes(craned, holes, has_patches);
    const bool has_few_letters = __builtin_popcount(requested) <= FEW;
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
    enum { MEASURED_SIDE = 1024, EMPTYING = 16 };
    const size_t narrow = gm_min(instance->rows, instance->cols);
    const float scale = (float)MEASURED_SIDE / (float)gm_max(narrow, MEASURED_SIDE);
    const float rows = scale * (float)instance->rows, cols = scale * (float)instance->cols;
    /* After so many requests for each row, a grid is empty or the rest are skipped as futile. */
    const float requests = scale * (float)gm_min(plan.requests, EMPTYING * narrow);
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
