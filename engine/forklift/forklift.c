/* The forklift problem: its kernels, and which one `auto` runs. */
#include "forklift/plan.h"

enum { REFERENCE, PLAIN, FRONTIER, CHEQUERBOARD, STRIPS, TILES };

static bool fits_chequerboard(const gm_instance *instance) {
    return instance->rows <= GM_CHEQUERBOARD_SIDE && instance->cols <= GM_CHEQUERBOARD_SIDE;
}

/* Tiles have 32-bit numbers; the margin covers their ring. */
static bool fits_tiles(const gm_instance *instance) {
    return (instance->rows + 64) * (instance->cols + 64) / 256 <= UINT32_MAX;
}

static gm_status solve_by_chequerboard(gm_worker *worker, const gm_instance *instance,
                                       gm_buffer *out) {
    return GM_PICK(gm_forklift_chequerboard)(worker, instance, out);
}

static gm_status solve_by_strips(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    return GM_PICK(gm_forklift_strips)(worker, instance, out);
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
    [FRONTIER] = {.name = "frontier",
                  .summary = "lists each letter's exposed cells; linear on any input",
                  .solve = gm_forklift_frontier},
    [CHEQUERBOARD] = {.name = "chequerboard",
                      .summary = "the whole grid in a few vectors, for grids up to 64x64",
                      .accepts = fits_chequerboard,
                      .solve = solve_by_chequerboard},
    [STRIPS] = {.name = "strips",
                .summary = "dense bit planes along the front of each side, on every thread",
                .solve = solve_by_strips,
                .reads_windows = true},
#ifdef __x86_64__
    [TILES] = {.name = "tiles",
               .summary = "16x16 bit tiles along the front",
               .needs = GM_CPU_AVX2,
               .accepts = fits_tiles,
               .solve = gm_forklift_tiles},
#endif
    {0},
};

/* The best kernel for a front of any shape. A narrow grid leaves most of a tile empty, which costs
 * most in floods. */
static const gm_kernel *choose_general(const gm_instance *instance, unsigned features) {
    enum { NARROW = 4 };
    const bool narrow = gm_min(instance->rows, instance->cols) <= NARROW;
    const bool tiles = features & GM_CPU_AVX2 && fits_tiles(instance) &&
                       !(narrow && gm_plan_requests(instance).doomed);
    return &kernels[tiles ? TILES : FRONTIER];
}

static const gm_kernel *choose(const gm_instance *instance, unsigned features) {
    enum { COSTLY_TO_LOAD = 1 << 28 };
    const size_t rows = instance->rows, cols = instance->cols;
    if (!instance->grid.cells && (instance->source.sequential || rows * cols >= COSTLY_TO_LOAD))
        return &kernels[STRIPS];
    if (!features) return &kernels[FRONTIER];
    if (fits_chequerboard(instance)) return &kernels[CHEQUERBOARD];
    /* Strips read as many rows at once as a vector has bytes. */
    const bool deep = gm_min(rows, cols) >= (features & GM_CPU_AVX2 ? 32 : 4);
    const gm_favourite best = deep ? gm_forklift_favourite(instance, features) : GM_FAVOURS_TILES;
    if (best == GM_FAVOURS_TILES) return choose_general(instance, features);
    return &kernels[best == GM_FAVOURS_STRIPS ? STRIPS : FRONTIER];
}

gm_status gm_forklift_take_over(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    gm_instance loaded = *instance;
    gm_arena cells = {0};
    (instance->grid.cells ? gm_arena_reset : gm_arena_free)(&worker->scratch);
    gm_status status = gm_instance_load(&loaded, &cells, &worker->error);
    if (!status) status = choose_general(&loaded, gm_cpu_features())->solve(worker, &loaded, out);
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
