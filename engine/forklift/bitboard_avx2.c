/*
 * bitboard: the forklift kernel for grids up to 64x64.
 *
 * Idea: a row is a 64-bit word, so a request is a few ANDs over the whole grid. With k vectors,
 * word j of vector i is row j * k + i. The rows above and below are then whole neighbouring
 * vectors, and one sweep carries a flood through k rows. Set bits are not outside, so shifts supply
 * the border.
 *
 * Invariant: between requests, `inside` is the containers and the sealed holes, `solid` is the
 * containers, and `buried` is the inside cells whose four neighbours are inside.
 */
#include "forklift/plan.h"
#include "forklift/slices.h"
#include <string.h>

enum { WORDS = 4, VECTORS = GM_BITBOARD_SIDE / WORDS };

typedef struct board {
    __m256i inside[VECTORS], solid[VECTORS], buried[VECTORS];
} board;

/* Fills `letters` and `real`, the cells that exist. */
static void pack(const gm_instance *instance, int k, gm_decoder *letters, __m256i *real) {
    const gm_rows grid = instance->grid;
    const size_t rows = instance->rows, cols = instance->cols,
                 size = (rows - 1) * grid.stride + cols;
    /* A row is read 64 bytes at a time, so the last ones are read from a padded copy. */
    char tail[2 * GM_BITBOARD_SIDE] = {0};
    const size_t tail_start = size - gm_min(size, GM_BITBOARD_SIDE);
    memcpy(tail, grid.cells + tail_start, size - tail_start);

    _Alignas(32) uint32_t planes[VECTORS][CODE_BITS][WORDS][2];
    for (size_t word = 0, y = 0; word < WORDS; word++)
        for (int i = 0; i < k; i++, y++) {
            size_t start = gm_min(y, rows - 1) * grid.stride;
            const __m256i *row =
                (const __m256i *)(start < tail_start ? grid.cells + start
                                                     : tail + (start - tail_start));
            GM_UNROLLED for (int half = 0; half < 2; half++)
                GM_UNROLLED for (int bit = 0; bit < CODE_BITS; bit++) planes[i][bit][word][half] =
                    gm_slice(_mm256_loadu_si256(row + half), bit);
        }
    const __m256i whole_row =
        _mm256_set1_epi64x((long long)(UINT64_MAX >> (GM_BITBOARD_SIDE - cols)));
    for (int i = 0; i < k; i++) {
        __m256i y = _mm256_setr_epi64x(i, k + i, 2 * k + i, 3 * k + i);
        real[i] = whole_row & (y < (long long)rows);
        gm_decode(&letters[i], (const __m256i *)planes[i], real[i]);
    }
}

/* Goes down the rows (step 1) or up (-1), finding `buried`. With `flood` it also opens the holes
 * that are not buried, and returns whether there were any; `buried` is exact only if not. */
GM_INLINE bool sweep(board *b, int k, int step, bool flood) {
    const __m256i none = {0};
    const __m256i above =
        _mm256_blend_epi32(_mm256_permute4x64_epi64(b->inside[k - 1], 0x90), none, 0x03);
    const __m256i below =
        _mm256_blend_epi32(_mm256_permute4x64_epi64(b->inside[0], 0xF9), none, 0xC0);
    __m256i behind = step > 0 ? above : below, opened = none;
    GM_UNROLLED for (int n = 0; n < k; n++) {
        const int i = step > 0 ? n : k - 1 - n;
        const __m256i here = b->inside[i];
        const __m256i ahead = n < k - 1 ? b->inside[i + step] : step > 0 ? below : above;
        __m256i flanked = here & ahead & _mm256_add_epi64(here, here) & _mm256_srli_epi64(here, 1);
        b->buried[i] = flanked & behind;
        behind = flood ? _mm256_or_si256(b->solid[i], b->buried[i]) : here;
        opened |= here ^ behind;
        b->inside[i] = behind;
    }
    return gm_any(opened);
}

GM_INLINE size_t containers_left(const gm_instance *instance, gm_plan plan, gm_worker *worker,
                                 int k) {
    gm_decoder letters[VECTORS];
    __m256i real[VECTORS];
    gm_enter(worker, GM_PHASE_PACK);
    pack(instance, k, letters, real);
    gm_enter(worker, GM_PHASE_SOLVE);
    board b;
    GM_UNROLLED for (int i = 0; i < k; i++) b.inside[i] = b.solid[i] = real[i];
    sweep(&b, k, 1, false);

    uint32_t craned = 0;
    for (size_t r = 0; r < plan.requests; r++) {
        const unsigned request = instance->requests[r], letter = request & GM_LETTER_MASK;
        if (craned >> letter & 1) continue;
        GM_UNROLLED for (int i = 0; i < k; i++) {
            __m256i lifted = gm_cells_of(&letters[i], letter) & ~b.buried[i];
            b.inside[i] &= ~lifted;
            b.solid[i] &= ~lifted;
        }
        if (request & GM_CRANE) {
            craned |= 1U << letter;
            GM_UNROLLED for (int i = 0; i < k; i++) b.solid[i] &= ~gm_cells_of(&letters[i], letter);
        }
        if (!craned)
            sweep(&b, k, 1, false);
        else
            do sweep(&b, k, 1, true);
            while (sweep(&b, k, -1, true));
    }
    size_t left = 0;
    GM_UNROLLED for (int i = 0; i < k; i++) {
        for (uint32_t late = plan.doomed & ~craned; late; late &= late - 1)
            b.solid[i] &= ~gm_cells_of(&letters[i], _tzcnt_u32(late));
        left += gm_count_bits(b.solid[i]);
    }
    return left;
}

gm_status gm_forklift_bitboard(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    const gm_plan plan = gm_plan_requests(instance);
    if (!plan.requests) return gm_plan_answer(instance, plan, 0, out);
        /* A copy for each height, so that its loops unroll and the board can stay in registers. */
#define HEIGHT(k)                                                                                  \
    case k:                                                                                        \
        return gm_forklift_answer(out, containers_left(instance, plan, worker, k));
#define FOUR_HEIGHTS(k) HEIGHT(k) HEIGHT((k) + 1) HEIGHT((k) + 2) HEIGHT((k) + 3)
    switch (gm_ceil_div(instance->rows, WORDS)) {
        FOUR_HEIGHTS(1)
        FOUR_HEIGHTS(5) FOUR_HEIGHTS(9) FOUR_HEIGHTS(13) default : return GM_BAD_KERNEL;
    }
}
