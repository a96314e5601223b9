/*
 * line: a grid of one row or one column, whose cycles can be read off.
 *
 * Idea: a beam that goes across the line comes straight back to its cell. So an S has two cycles of
 * length 1, and L and R are both mirrors that take one step more. From each mirror to the next,
 * over a run of k S, a beam goes to and fro in 2k + 4 steps. With no mirror, two beams go right
 * round.
 */
#include "light/light.h"
#include "light/tally.h"
#include "light/turning.h"

/* A bit for each of up to 64 cells that is a mirror. */
static uint64_t mirrors_in(const char *cells, size_t step, size_t count) {
    if (step == 1) return gm_turning(cells, count);
    uint64_t mirrors = 0;
    for (size_t i = count; i--;) mirrors = 2 * mirrors + (cells[i * step] != 'S');
    return mirrors;
}

gm_status gm_light_line(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    const char *cells = instance->grid.cells;
    const size_t length = instance->rows * instance->cols;
    const size_t step = instance->rows == 1 ? 1 : instance->grid.stride;
    gm_tally *tally = gm_tally_begin(worker);
    if (!tally) return GM_NO_MEMORY;

    /* The line is a ring, so the S after its last mirror belong to its first run. That run starts
     * before cell 0, and unsigned arithmetic still gives its length. */
    size_t end = length;
    while (end && cells[(end - 1) * step] == 'S') end--;
    size_t run_start = end - length, runs = 0, straight = 0;
    uint64_t follows_mirror = end == length;
    for (size_t first = 0; first < end; first += 64) {
        const uint64_t mirrors = mirrors_in(cells + first * step, step, gm_min(64, end - first));
        const uint64_t after_mirror = mirrors << 1 | follows_mirror;
        uint64_t starts = ~mirrors & after_mirror;
        for (uint64_t ends = mirrors & ~after_mirror; ends; ends &= ends - 1) {
            const size_t place = (size_t)__builtin_ctzll(ends);
            const uint64_t earlier = starts & ((UINT64_C(1) << place) - 1);
            if (earlier) run_start = first + 63 - (size_t)__builtin_clzll(earlier);
            const size_t run = first + place - run_start;
            gm_tally_add(tally, 2 * run + 4, 1);
            straight += run;
            runs++;
        }
        if (starts) run_start = first + 63 - (size_t)__builtin_clzll(starts);
        follows_mirror = mirrors >> 63;
    }
    if (!end) {
        straight = length;
        gm_tally_add(tally, length, 2);
    }
    if (straight) gm_tally_add(tally, 1, 2 * straight);
    const size_t empty_runs = length - straight - runs;
    if (empty_runs) gm_tally_add(tally, 4, empty_runs);
    return gm_tally_drain(tally, out);
}
