/* The forklift problem: its kernels, and which one `auto` runs. */
#include "forklift/plan.h"

enum { REFERENCE, PLAIN, TUNED }; /* the rest follow in the order of gm_tuned */

static bool fits_chequerboard(const gm_instance *instance) {
    return gm_min(instance->rows, instance->cols) <= GM_CHEQUERBOARD_SIDE;
}

/* Tiles have at least 128 cells, and 32-bit numbers; the margin covers their ring. */
static bool fits_tiles(const gm_instance *instance) {
    return (instance->rows + 64) * (instance->cols + 64) / 128 <= UINT32_MAX;
}

static gm_status solve_by_chequerboard(gm_worker *worker, const gm_instance *instance,
                                       gm_buffer *out) {
    const gm_plan plan = gm_plan_requests(instance);
    if (!plan.requests) return gm_plan_answer(worker, instance, plan, 0, out);
    if (!gm_is_small(instance)) return GM_PICK(gm_forklift_in_memory)(worker, instance, plan, out);
    return gm_forklift_answer(out, GM_PICK(gm_forklift_in_registers)(worker, instance, plan));
}

static size_t solve_abreast(gm_worker *worker, const gm_instance *instances, size_t count,
                            gm_buffer *out, size_t *ends) {
    if (count == 1 || gm_forklift_group(instances) == GM_ALONE) return 0;
    return GM_PICK(gm_forklift_abreast)(worker, instances, count, out, ends);
}

static gm_status solve_by_strips(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    return GM_PICK(gm_forklift_strips)(worker, instance, out);
}

static gm_status solve_by_tiles(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    return GM_PICK(gm_forklift_tiles)(worker, instance, out);
}

static const gm_kernel kernels[] = {
    [REFERENCE] = {.name = "reference",
                   .summary = "searches afresh from the outside for every request",
                   .baseline = true,
                   .solve = gm_forklift_reference},
    [PLAIN] = {.name = "plain",
               .summary = "the textbook incremental solution",
               .baseline = true,
               .solve = gm_forklift_plain},
    [TUNED + GM_FRONTIER] = {.name = "frontier",
                             .summary = "lists each letter's exposed cells; linear on any input",
                             .solve = gm_forklift_frontier},
    [TUNED +
        GM_CHEQUERBOARD] = {.name = "chequerboard",
                            .summary = "the whole grid as bits, for a shorter side of up to 500",
                            .accepts = fits_chequerboard,
                            .solve = solve_by_chequerboard,
                            .solve_several = solve_abreast,
                            .group = gm_forklift_group},
    [TUNED +
        GM_STRIPS] = {.name = "strips",
                      .summary = "dense bit planes along the front of each side, on every thread",
                      .solve = solve_by_strips,
                      .reads_windows = true},
    [TUNED + GM_TILES] = {.name = "tiles",
                          .summary = "tiles of bits, wherever the front goes",
                          .accepts = fits_tiles,
                          .solve = solve_by_tiles},
    {0},
};

/* The kernels that are linear on a front of any shape, at least by handing over to each other. */
static unsigned general_kernels(const gm_instance *instance) {
    return 1U << GM_FRONTIER | (fits_tiles(instance) ? 1U << GM_TILES : 0);
}

static const gm_kernel *choose(const gm_instance *instance, unsigned features) {
    enum { COSTLY_TO_LOAD = 1 << 28 };
    const size_t cells = instance->rows * instance->cols;
    if (!instance->grid.cells && (instance->source.sequential || cells >= COSTLY_TO_LOAD))
        return &kernels[TUNED + GM_STRIPS];
    /* A look at the cells or requests would cost more than any other kernel could gain. */
    const bool is_only_counted = instance->grid.cells && gm_is_all_border(instance);
    if (gm_is_small(instance) || is_only_counted) return &kernels[TUNED + GM_CHEQUERBOARD];
    unsigned allowed = general_kernels(instance) | 1U << GM_STRIPS;
    if (fits_chequerboard(instance)) allowed |= 1U << GM_CHEQUERBOARD;
    return &kernels[TUNED + gm_forklift_cheapest(instance, features, allowed)];
}

gm_status gm_forklift_take_over(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    gm_instance loaded = *instance;
    gm_arena cells = {0};
    (instance->grid.cells ? gm_arena_reset : gm_arena_free)(&worker->scratch);
    gm_status status = gm_instance_load(&loaded, &cells, &worker->error);
    if (!status) {
        const gm_tuned best =
            gm_forklift_cheapest(&loaded, gm_cpu_features(), general_kernels(&loaded));
        status = kernels[TUNED + best].solve(worker, &loaded, out);
    }
    gm_arena_free(&cells);
    if (status != GM_NO_MEMORY || instance->grid.cells) return status;
    return gm_fail(&worker->error, status,
                   "out of memory: the front of this warehouse does not stay thin, so all its "
                   "%zux%zu cells must be loaded, and they do not fit",
                   instance->rows, instance->cols);
}

/* ---- An answer is the tag, then the containers left ---- */

static bool write_answer(gm_buffer *out, gm_answer answer, gm_answer_progress *progress,
                         size_t limit) {
    (void)progress, (void)limit;
    gm_write_number(out, answer.words[1]);
    return false;
}

static gm_status parse_answer(gm_buffer *out, const char *text, gm_error *error) {
    uint64_t words[2] = {GM_FORKLIFT_TAG};
    if (!gm_take_number(&text, &words[1]) || *text)
        return gm_fail(error, GM_BAD_INPUT, "an answer of forklift must be one whole number");
    return gm_buffer_append(out, words, sizeof words) ? GM_OK : gm_fail_memory(error);
}

static void write_members(gm_buffer *out, gm_answer answer) {
    gm_buffer_printf(out, ",\"remaining\":");
    gm_write_number(out, answer.words[1]);
}

static bool is_possible(gm_answer answer, uint64_t cells) {
    return answer.count == 2 && answer.words[1] <= cells;
}

/* It searches the outside once a request. */
static double reference_seconds(uint64_t cells, uint64_t requests) {
    return 2e-9 * (double)cells * (double)(requests + 1);
}

const gm_problem gm_forklift = {.name = "forklift",
                                .tag = GM_FORKLIFT_TAG,
                                .alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
                                .grid_key = "storage",
                                .has_requests = true,
                                .contest = {2, 50, 1, 100},
                                .write_answer = write_answer,
                                .parse_answer = parse_answer,
                                .write_members = write_members,
                                .is_possible = is_possible,
                                .reference_seconds = reference_seconds,
                                .kernels = kernels,
                                .choose = choose,
                                .reads_windows = true};
