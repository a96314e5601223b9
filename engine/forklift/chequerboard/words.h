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

/* The bit planes of a row's two squares. */
typedef union word_planes {
    qwords whole[2][CODE_BITS];
    uint16_t words[2][CODE_BITS][WORDS];
} word_planes;

/* Fills in LANES words from `first` on. */
GM_INLINE void slice_words(word_planes *to, size_t first, const char *const cells[LANES]) {
    const bytes even_first = (IOTA & 7) * 2 + (IOTA >> 3 & 1);
    const bytes left = shuffle(load_lanes(cells, 0), even_first);
    const bytes right = shuffle(load_lanes(cells, LANE), even_first);
    EACH (j, 2) {
        const words codes = (words)(j ? last_halves(left, right) : first_halves(left, right));
        EACH (bit, CODE_BITS) {
            const bits plane = top_bits((bytes)(codes << (7 - bit)));
            memcpy(&to->words[j][bit][first], &plane, sizeof plane);
        }
    }
}

/* Fills others[letter * squares + at] with the cells that are not of that letter, up to IDLE. */
GM_INLINE void find_others(const word_planes *rows, size_t squares, size_t pitch, qwords *others) {
    ROLLED for (size_t at = 0; at < squares; at++) {
        decoder codes;
        decode(&codes, rows[at / 2].whole[at % 2], 1);
        EACH (letter, IDLE + 1)
            others[letter * pitch + at] =
                ~codes.low[(letter + 1) % 8] | ~codes.high[(letter + 1) / 8];
    }
}

/* The bits of square j's words that hold one of `cols` columns. */
GM_INLINE uint32_t columns_in(size_t cols, int j) {
    return (uint32_t)((UINT64_C(1) << (cols + 1 - (size_t)j) / 2) - 1);
}

#endif
