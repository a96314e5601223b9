/* One grid of up to 64x64. A block's height is a constant, so the board can stay in registers. */
#define UNROLLED_BOARD
#include "forklift/chequerboard/alone.h"
#include "forklift/chequerboard/words.h"

enum { MOST_ROWS = GM_SMALL_SIDE / DWORDS, MOST_SQUARES = 2 * MOST_ROWS };

static void pack(const gm_instance *instance, size_t high, bool has_rim, qwords *others) {
    row_table rows;
    find_rows(area_of(instance), high * DWORDS + (has_rim ? 2 : 0), &rows);
    /* In a batch of instances, the next grid usually lies just past this one. */
    uintptr_t ahead = (uintptr_t)instance->grid.cells + instance->rows * instance->grid.stride;
    ROLLED for (size_t k = 0; k < high + has_rim; k++) {
        EACH (band, DWORDS) {
            __builtin_prefetch((const void *)ahead);
            ahead += instance->cols;
        }
        const char *cells[WORDS];
        EACH (band, DWORDS) {
            const char *row = rows.at[band * high + k + has_rim];
            if (band == 0 && k == high) row = rows.at[DWORDS * high + 1];
            if (band == DWORDS - 1 && k == high) row = rows.at[0];
            EACH (half, 2) cells[2 * band + half] = row + half * WORD_COLUMNS;
        }
        find_others(cells, MOST_SQUARES, others + 2 * k);
    }
}

GM_INLINE void fill(shape s, square *board, const gm_instance *instance) {
    const dwords bands = (dwords)IOTA / 4 % 64;
    EACH_UP_TO (k, (int)s.high + s.has_rim, MOST_ROWS) {
        dwords rows = bands * (uint32_t)s.high + (uint32_t)(k + s.has_rim);
        if (k == (int)s.high) {
            rows = (dwords)(bands != DWORDS - 1);
            rows[0] = (uint32_t)s.high * DWORDS + 1;
        }
        const dwords exist = (dwords)(rows < (uint32_t)instance->rows);
        EACH (j, 2) board[2 * k + j].solid = (qwords)(exist & columns_in(instance->cols, j));
    }
}

GM_INLINE size_t solve(gm_worker *worker, const gm_instance *instance, gm_plan plan, size_t high,
                       bool has_rim) {
    const shape s = {.layout = IN_REGISTERS, .wide = 2, .high = high, .has_rim = has_rim};
    qwords others[(IDLE + 1) * MOST_SQUARES];
    gm_enter(worker, GM_PHASE_PACK);
    pack(instance, high, has_rim, others);
    gm_enter(worker, GM_PHASE_SOLVE);
    square board[MOST_SQUARES];
    fill(s, board, instance);
    const solver self = {.instance = instance, .others = others, .pitch = MOST_SQUARES};
    return containers_left(s, board, self, plan);
}

size_t GM_VARIANT(gm_forklift_in_registers)(gm_worker *worker, const gm_instance *instance,
                                            gm_plan plan) {
    /* A copy for each height. The contest's limit of 50 rows is just past one, and gets a rim.
     * With the widest vectors a flood waits for its results, and a row less would not help. */
    enum { STEP = MOST_ROWS > 8 ? 2 : 1, RIMMED = 48 };
    const size_t rows = instance->rows;
    if (WIDTH < 64 && rows > RIMMED && rows <= RIMMED + 2)
        return solve(worker, instance, plan, RIMMED / DWORDS, true);
#define HEIGHT(n)                                                                                  \
    if ((n)*STEP < MOST_ROWS && rows <= (n)*STEP * DWORDS)                                         \
    return solve(worker, instance, plan, (n)*STEP, false)
    HEIGHT(1);
    HEIGHT(2);
    HEIGHT(3);
    HEIGHT(4);
    HEIGHT(5);
    HEIGHT(6);
    HEIGHT(7);
    return solve(worker, instance, plan, MOST_ROWS, false);
}
