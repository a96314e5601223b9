/*
 * bitboard: the forklift kernel for grids up to 64x64.
 *
 * Idea: a row is a 64-bit word, so a request is a few ANDs over the whole grid. With k vectors,
 * word j of vector i is row j * k + i. The rows above and below are then whole neighbouring
 * vectors, and one sweep carries a flood through k rows. Set bits are not outside, so shifts supply
 * the border.
 *
 * Invariant: between requests, `solid` is the containers, and `buried` is the cells that are
 * neither outside nor next to it. So solid | buried is all that is inside: containers and sealed
 * holes.
 */
#include "forklift/plan.h"
#include "forklift/slices.h"
#include <string.h>

enum { WORDS = 4, VECTORS = GM_BITBOARD_SIDE / WORDS, BATCH = 32, PREFETCH = 4096 };

typedef struct board {
    __m256i solid[VECTORS], buried[VECTORS];
    __m256i inside[VECTORS]; /* from a sweep down to the sweep up */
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
            /* In a batch the next grid usually lies just ahead. */
            __builtin_prefetch((const void *)((uintptr_t)grid.cells + start + PREFETCH));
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

GM_INLINE __m256i without(__m256i cells, __m256i removed) {
    return _mm256_andnot_si256(removed, cells);
}

/* The rows above those of the first vector, given the last; and the reverse. */
GM_INLINE __m256i above(__m256i last) {
    return _mm256_blend_epi32(_mm256_permute4x64_epi64(last, 0x90), _mm256_setzero_si256(), 0x03);
}

GM_INLINE __m256i below(__m256i first) {
    return _mm256_blend_epi32(_mm256_permute4x64_epi64(first, 0xF9), _mm256_setzero_si256(), 0xC0);
}

/* What is inside in vector i, once the forklift has taken `letter` from it, if there are `letters`.
 */
GM_INLINE __m256i lift(board *b, int i, const gm_decoder *letters, unsigned letter) {
    if (letters)
        b->solid[i] = without(b->solid[i], without(gm_cells_of(&letters[i], letter), b->buried[i]));
    return b->solid[i] | b->buried[i];
}

/* Goes down the rows, lifting a step ahead and opening the holes that touch the outside. */
GM_INLINE void sweep_down(board *b, int k, const gm_decoder *letters, unsigned letter) {
    __m256i behind = above(lift(b, k - 1, letters, letter)), here = lift(b, 0, letters, letter);
    const __m256i beyond = below(here);
    GM_UNROLLED for (int i = 0; i < k; i++) {
        __m256i ahead = beyond;
        if (i + 1 < k) ahead = lift(b, i + 1, letters, letter);
        /* In this sum a hole's bit is set if a run of holes joins it to the outside on its left. */
        const __m256i reached = _mm256_add_epi64(here, b->solid[i]);
        const __m256i sealed = without(here & ahead & _mm256_srli_epi64(here, 1), reached);
        b->inside[i] = behind = b->solid[i] | (sealed & behind);
        here = ahead;
    }
}

/* Goes up the rows, opening holes, and returns whether there were any. If not, `buried` is exact.
 */
GM_INLINE bool sweep_up(board *b, int k) {
    __m256i behind = below(b->inside[0]), opened = {0};
    GM_UNROLLED for (int i = k - 1; i >= 0; i--) {
        const __m256i here = b->inside[i];
        __m256i ahead = above(b->inside[k - 1]);
        if (i) ahead = b->inside[i - 1];
        b->buried[i] =
            here & ahead & _mm256_srli_epi64(here, 1) & _mm256_add_epi64(here, here) & behind;
        behind = b->solid[i] | b->buried[i];
        opened |= here ^ behind;
    }
    return gm_any(opened);
}

GM_INLINE void serve(board *b, int k, const gm_decoder *letters, uint8_t request) {
    const unsigned letter = request & GM_LETTER_MASK;
    if (request & GM_CRANE)
        GM_UNROLLED for (int i = 0; i < k; i++) b->solid[i] =
            without(b->solid[i], gm_cells_of(&letters[i], letter));
    sweep_down(b, k, letters, letter);
    while (sweep_up(b, k)) sweep_down(b, k, NULL, 0);
}

GM_INLINE bool has_containers(const board *b, int k) {
    __m256i any = {0};
    GM_UNROLLED for (int i = 0; i < k; i++) any |= b->solid[i];
    return gm_any(any);
}

/* Copies the requests whose letter has not been craned. A branch on that would often mispredict. */
static size_t keep_live(const uint8_t *requests, size_t count, uint8_t *live, uint32_t *craned) {
    size_t kept = 0;
    uint32_t gone = *craned;
    for (size_t r = 0; r < count; r++) {
        const unsigned request = live[kept] = requests[r], letter = request & GM_LETTER_MASK;
        kept += !(gone >> letter & 1);
        gone |= request / GM_CRANE << letter;
    }
    *craned = gone;
    return kept;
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
    sweep_up(&b, k);

    uint32_t craned = 0;
    for (size_t done = 0; done < plan.requests && has_containers(&b, k); done += BATCH) {
        uint8_t live[BATCH];
        const size_t count = keep_live(instance->requests + done,
                                       gm_min(BATCH, plan.requests - done), live, &craned);
        for (size_t r = 0; r < count; r++) serve(&b, k, letters, live[r]);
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
