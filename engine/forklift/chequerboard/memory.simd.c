/* One grid past 64x64, turned so that it is no wider than high. Its board is in memory. */
#include "forklift/chequerboard/alone.h"

/* The shape whose sweeps cost least. */
static shape shape_for(size_t rows, size_t cols) {
    shape best = {0};
    size_t least = SIZE_MAX;
    for (int wide = 2; wide <= WIDEST; wide *= 2) {
        const size_t pitch = gm_ceil_div(cols, (size_t)wide);
        if (pitch >= 64) continue;
        const size_t high = 2 * gm_ceil_div(rows, 64 / pitch * QWORDS * 2);
        const size_t cost = (6 * high + 16) * (size_t)wide + 3 * high; /* with the edges' shifts */
        if (cost >= least) continue;
        least = cost;
        best = (shape){.layout = IN_MEMORY, .wide = wide, .high = high, .pitch = pitch};
    }
    uint64_t ends = 0;
    for (size_t bit = best.pitch - 1; bit < 64; bit += best.pitch) ends |= UINT64_C(1) << bit;
    best.has_right = ~((qwords){0} + ends);
    return best;
}

static bool pack(gm_arena *scratch, area grid, const shape *s, planes *sliced) {
    if (grid.cols > grid.rows) {
        const size_t stride = gm_ceil_div(grid.rows, LANE) * LANE;
        char *turned = gm_arena_take(scratch, grid.cols * stride);
        if (!turned) return false;
        grid = gm_transpose_area(&grid, turned, stride);
    }
    void *space = gm_arena_take(scratch, CANVAS_SIZE(s->high, s->wide));
    if (!space) return false;
    const canvas page = gm_canvas_open(space, s->high, s->wide);
    for (size_t band = 0; band * s->high < grid.rows; band++) {
        const size_t block = band % QWORDS * 64 + band / QWORDS * s->pitch;
        const area rows = rows_from(grid, band * s->high, s->high);
        gm_copy_area(&rows, page.cells + block * (size_t)s->wide, page.stride);
    }
    gm_canvas_slice(&page, s->wide, sliced);
    return true;
}

static void find_factors(const planes *sliced, size_t squares, qwords *others, size_t pitch) {
    for (size_t at = 0; at < squares; at++) {
        decoder codes;
        decode(&codes, sliced[at].code, 1);
        qwords *to = others + at;
        EACH (i, FACTORS) {
            *to = ~(i < LOW_FACTORS ? codes.low[i] : codes.high[i - LOW_FACTORS]);
            to += pitch;
        }
    }
}

/* The same shape, with what the compiler must know. */
GM_INLINE shape of_width(shape s, int wide) {
    s.layout = IN_MEMORY;
    s.wide = wide;
    s.has_rim = false;
    return s;
}

gm_status GM_VARIANT(gm_forklift_in_memory)(gm_worker *worker, const gm_instance *instance,
                                            gm_plan plan, gm_buffer *out) {
    const shape s =
        shape_for(gm_max(instance->rows, instance->cols), gm_min(instance->rows, instance->cols));
    /* The spare vectors keep the planes from competing for the same cache sets. */
    const size_t squares = squares_of(s), pitch = squares + 2;
    square *board = gm_arena_take(&worker->scratch, squares * sizeof *board);
    qwords *others = gm_arena_take(&worker->scratch, FACTORS * pitch * sizeof *others);
    planes *sliced = gm_arena_take(&worker->scratch, squares * sizeof *sliced);
    gm_enter(worker, GM_PHASE_PACK);
    if (!board || !others || !sliced) return GM_NO_MEMORY;
    if (!pack(&worker->scratch, area_of(instance), &s, sliced)) return GM_NO_MEMORY;
    find_factors(sliced, squares, others, pitch);
    for (size_t at = 0; at < squares; at++) board[at].solid = sliced[at].real;

    gm_enter(worker, GM_PHASE_SOLVE);
    const solver self = {.instance = instance, .others = others, .pitch = pitch};
    size_t left;
    if (s.wide == 2)
        left = containers_left(of_width(s, 2), board, self, plan);
    else if (s.wide == 4)
        left = containers_left(of_width(s, 4), board, self, plan);
    else
        left = containers_left(of_width(s, WIDEST), board, self, plan);
    if (left == GAVE_UP) return gm_forklift_take_over(worker, instance, out);
    return gm_forklift_answer(out, left);
}
