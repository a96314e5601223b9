/*
 * Packing an unrolled board. A 16-bit word of a row's two squares is 32 cells of one row of a grid,
 * so these are read where they lie, with no canvas.
 */
#ifndef GM_WORDS_H
#define GM_WORDS_H

#include "forklift/chequerboard/board.h"

enum { WORD_COLUMNS = 32 };

/* Where each row of a grid can be read as 64 bytes. So the last ones are in a padded copy. */
typedef struct row_table {
    const char *at[GM_SMALL_SIDE];
    char tail[2 * GM_SMALL_SIDE];
} row_table;

/* Of `count` rows, those past the grid's last hold anything. */
GM_INLINE void find_rows(area grid, size_t count, row_table *rows) {
    const size_t size = (grid.rows - 1) * grid.stride + grid.cols;
    const size_t start = size - gm_min(size, GM_SMALL_SIDE);
    EACH (i, 2 * GM_SMALL_SIDE / WIDTH) store(rows->tail + i * WIDTH, splat(0));
    if (start)
        memcpy(rows->tail, grid.cells + start, GM_SMALL_SIDE);
    else
        memcpy(rows->tail, grid.cells, size);
    size_t y = 0;
    ROLLED for (; y * grid.stride < start; y++) rows->at[y] = grid.cells + y * grid.stride;
    ROLLED for (; y < grid.rows; y++) rows->at[y] = rows->tail + (y * grid.stride - start);
    ROLLED for (; y < count; y++) rows->at[y] = rows->tail;
}

/* Fills others[letter * pitch] with the cells that are not of that letter, up to IDLE. Each is one
 * OR, as long as the compiler does not move the complement past it. */
GM_INLINE void store_others(const decoder *codes, size_t pitch, qwords *others) {
    qwords not_high[4];
    EACH (high, 4) not_high[high] = computed(~codes->high[high]);
    EACH (low, 8) {
        const qwords not_low = computed(~codes->low[low]);
        EACH (high, 4) {
            const int letter = 8 * high + low - 1;
            if (letter >= 0 && letter <= IDLE) others[letter * pitch] = not_low | not_high[high];
        }
    }
}

/* The same for both squares of a row, whose word i is the 32 cells from cells[i] on. A byte of a
 * square is every other one of 16 cells. Transposing the bytes gives a vector for each of those 16,
 * and transposing the bits of every other vector gives a square's planes. */
GM_INLINE void find_others(const char *const cells[WORDS], size_t pitch, qwords *others) {
    bytes columns[LANE];
    EACH (word, LANE / 2) {
        const char *lanes[LANES];
        EACH (lane, LANES) lanes[lane] = cells[lane * LANE / 2 + word];
        EACH (half, 2) columns[2 * word + half] = load_lanes(lanes, half * LANE);
    }
    transpose_bytes(columns);
    EACH (j, 2) {
        qwords code[8];
        EACH (bit, 8) code[bit] = (qwords)columns[2 * bit + j];
        transpose_bits(code);
        decoder codes;
        decode(&codes, code, 1);
        store_others(&codes, pitch, others + j);
    }
}

/* The bits of square j's words that hold one of `cols` columns. */
GM_INLINE uint32_t columns_in(size_t cols, int j) {
    return (uint32_t)((UINT64_C(1) << (cols + 1 - (size_t)j) / 2) - 1);
}

#endif
