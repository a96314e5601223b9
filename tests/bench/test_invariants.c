#include "check/invariants.h"
#include "family.h"
#include "input/instance.h"
#include <inttypes.h>
#include <math.h>

/* ---- What a light histogram must look like ---- */

/* Chance alone strays this many standard deviations less than once in 10^14 grids. */
static const double sigmas = 8;

static void check_histogram(const gm_instance *instance, gm_answer answer,
                            const gm_workload *origin, outcome *result) {
    uint64_t cells = instance->rows * instance->cols, cycles = 0, squares = 0;
    for (size_t i = 1; i + 1 < answer.count; i += 2) {
        cycles += answer.words[i + 1];
        if (answer.words[i] == 4) squares = answer.words[i + 1];
    }
    /* These laws hold for large grids of independent cells: the first family's. */
    if (!origin || origin->family != gm_family_at(instance->problem, 0) ||
        gm_min(instance->rows, instance->cols) < 256)
        return;

    /* A cycle of 4 circles a square of like turns. Squares overlap 9 ways, hence the variance. */
    const uint32_t *mix = origin->mix;
    double weight = (double)mix[0] + mix[1] + mix[2];
    double likely = (double)cells * (pow(mix[1] / weight, 4) + pow(mix[2] / weight, 4));
    if (fabs((double)squares - likely) > sigmas * sqrt(9 * likely + 1)) {
        outcome_fail(result, VERDICT_WRONG_ANSWER,
                     "%" PRIu64 " cycles have length 4, not about %.0f", squares, likely);
        return;
    }

    /* With turns alone, cycles are the hulls of critical bond percolation. */
    bool critical = !mix[0] && mix[1] == mix[2] && (instance->rows | instance->cols) % 2 == 0;
    double density = (double)cycles / (double)cells, deviation = 0.47 / sqrt((double)cells);
    if (critical && fabs(density - (3 * sqrt(3) - 5)) > sigmas * deviation)
        outcome_fail(result, VERDICT_WRONG_ANSWER, "%.6f cycles a cell is not 3*sqrt(3) - 5",
                     density);
}

/* ---- Changes with a known effect ---- */

typedef struct change {
    const char *name;
    const gm_problem *problem;
    bool transpose, flip, shift;
    bool swap_turns, rename;
    bool crane; /* may lower the answer */
} change;

static const change changes[] = {
    {"shifting the torus", &gm_light, .shift = true},
    {"rotating the grid", &gm_light, .transpose = true, .flip = true},
    {"mirroring the grid", &gm_light, .flip = true, .swap_turns = true},
    {"transposing the grid", &gm_forklift, .transpose = true},
    {"flipping the grid", &gm_forklift, .flip = true},
    {"renaming the letters", &gm_forklift, .rename = true},
    {"sending a crane for the middle request", &gm_forklift, .crane = true},
};

static char change_letter(const change *how, char cell) {
    if (how->swap_turns && cell != 'S') return (char)('L' + 'R' - cell);
    return how->rename ? (char)('A' + 'Z' - cell) : cell;
}

static bool apply(const change *how, const gm_instance *from, sample *to) {
    if (!sample_copy(to, from)) return false;
    size_t rows = to->instance.rows = how->transpose ? from->cols : from->rows;
    size_t cols = to->instance.cols = how->transpose ? from->rows : from->cols;
    to->instance.grid.stride = cols;
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++) {
            size_t y = how->shift ? (row + 5) % rows : row;
            size_t x = how->shift ? (col + 3) % cols : how->flip ? cols - 1 - col : col;
            to->cells.data[row * cols + col] =
                change_letter(how, how->transpose ? cell_at(from, x, y) : cell_at(from, y, x));
        }
    for (size_t i = 0; i < from->request_count; i++) {
        int letter = change_letter(how, (char)('A' + (from->requests[i] & GM_LETTER_MASK))) - 'A';
        bool crane = from->requests[i] & GM_CRANE || (how->crane && i == from->request_count / 2);
        to->requests.data[i] = (char)(letter | GM_CRANE * crane);
    }
    return true;
}

gm_status invariants_check(gm_worker *worker, const gm_kernel *kernel, const gm_instance *instance,
                           gm_answer answer, const gm_workload *origin, outcome *result) {
    if (!instance->problem->is_possible(answer, instance->rows * instance->cols))
        outcome_fail(result, VERDICT_WRONG_ANSWER, "no grid of this size can have that answer");
    else if (instance->problem == &gm_light)
        check_histogram(instance, answer, origin, result);
    sample changed = {0};
    gm_buffer words = {0};
    gm_status status = GM_OK;
    for (size_t i = 0; i < GM_COUNT(changes) && !status && !result->verdict; i++) {
        const change *how = &changes[i];
        if (how->problem != instance->problem) continue;
        gm_answer other;
        status = apply(how, instance, &changed) ? GM_OK : GM_NO_MEMORY;
        if (status || (kernel->accepts && !kernel->accepts(&changed.instance))) continue;
        status = gm_solve_one(worker, kernel, &changed.instance, &words, &other);
        if (status || gm_answers_equal(answer, other)) continue;
        if (!how->crane || other.words[1] > answer.words[1])
            outcome_fail(result, VERDICT_WRONG_ANSWER, "%s %s the answer", how->name,
                         how->crane ? "raises" : "changes");
    }
    sample_free(&changed);
    gm_buffer_free(&words);
    return status;
}
