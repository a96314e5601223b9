/* Stitching bands together, and closing the torus. */
#include "light/band.h"
#include "light/light.h"
#include <string.h>

static const uint64_t WALKED =
    UINT64_MAX; /* replaces the exit of a passage that has been counted */

static size_t passage_bytes(size_t cols) {
    return 2 * cols * sizeof(gm_passage);
}

gm_passage *gm_band_begin(gm_buffer *band, size_t cols) {
    size_t size = sizeof(gm_band) + passage_bytes(cols);
    if (!gm_buffer_reserve(band, size)) return NULL;
    band->size = size;
    ((gm_band *)band->data)->cols = cols;
    return ((gm_band *)band->data)->passages;
}

/* Adds a band's cycles to the tally, and returns a copy of its passages to walk over. */
static gm_passage *unpack(gm_worker *worker, const gm_buffer *buffer, gm_tally *tally) {
    const gm_band *band = (const gm_band *)buffer->data;
    size_t bytes = passage_bytes(band->cols);
    gm_answer inside = gm_answer_in(buffer, sizeof *band + bytes, buffer->size);
    for (size_t i = 1; i < inside.count; i += 2)
        gm_tally_add(tally, inside.words[i], inside.words[i + 1]);
    gm_passage *copy = gm_arena_take(&worker->scratch, bytes);
    return copy ? memcpy(copy, band->passages, bytes) : NULL;
}

/* Takes a beam through the passage that it has reached, which is then spent. */
static void walk(gm_passage *beam, gm_passage *passages) {
    gm_passage *next = &passages[beam->exit];
    *beam = (gm_passage){next->exit, beam->length + next->length};
    next->exit = WALKED;
}

/* Takes a beam that is crossing the seam to and fro until it leaves, or is back where it was. */
static gm_passage bounce(gm_passage beam, gm_passage *upper, gm_passage *lower, size_t cols) {
    for (bool south = beam.exit < cols;; south = !south) {
        gm_passage *ahead = south ? lower : upper;
        if (ahead[beam.exit].exit == WALKED) return beam;
        walk(&beam, ahead);
        if ((beam.exit < cols) == south) return beam;
    }
}

static gm_status stitch(gm_worker *worker, gm_buffer *band, const gm_buffer *below) {
    if (!band->size) return gm_buffer_append(band, below->data, below->size) ? GM_OK : GM_NO_MEMORY;
    const size_t cols = ((const gm_band *)band->data)->cols;
    gm_tally *tally = gm_tally_begin(worker);
    if (!tally) return GM_NO_MEMORY;
    gm_passage *upper = unpack(worker, band, tally), *lower = unpack(worker, below, tally);
    gm_buffer_clear(band);
    gm_passage *both = gm_band_begin(band, cols);
    if (!upper || !lower || !both) return GM_NO_MEMORY;

    for (size_t c = 0; c < cols; c++) {
        gm_passage from_top = upper[c], from_bottom = lower[cols + c];
        both[c] = from_top.exit < cols ? bounce(from_top, upper, lower, cols) : from_top;
        both[cols + c] =
            from_bottom.exit >= cols ? bounce(from_bottom, upper, lower, cols) : from_bottom;
    }
    /* A crossing that no entering beam used lies on a cycle. */
    for (size_t c = 0; c < cols; c++)
        gm_tally_add(tally, bounce((gm_passage){c, 0}, upper, lower, cols).length, 1);
    return gm_tally_drain(tally, band);
}

static gm_status close_torus(gm_worker *worker, const gm_buffer *band, gm_buffer *out) {
    gm_tally *tally = gm_tally_begin(worker);
    gm_passage *passages = tally ? unpack(worker, band, tally) : NULL;
    if (!passages) return GM_NO_MEMORY;
    for (size_t port = 0; port < 2 * ((const gm_band *)band->data)->cols; port++) {
        gm_passage beam = {port, 0};
        while (passages[beam.exit].exit != WALKED) walk(&beam, passages);
        gm_tally_add(tally, beam.length, 1);
    }
    return gm_tally_drain(tally, out);
}

/* Within a kernel a length has 32 bits, and a cell has four states. */
const gm_banding gm_light_banding = {
    .max_cells = (1 << 30) - 1, .stitch = stitch, .close = close_torus};
