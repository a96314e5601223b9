/* From a grid's letters to the bricks of tiles. A letter of 0 means S, so padding is 0. */
#ifndef GM_TILES_CELLS_H
#define GM_TILES_CELLS_H

#include "base/lanes.h"
#include "core/instance.h"
#include "light/tiles/merge.h"

/* Some rows and columns of a grid. Any byte before `end` may be read. */
typedef struct window {
    const char *cells, *end;
    size_t stride, rows, cols;
} window;

GM_INLINE window window_on(gm_rows grid, size_t rows, size_t cols) {
    return (window){.cells = grid.cells,
                    .end = grid.cells + (rows - 1) * grid.stride + cols,
                    .stride = grid.stride,
                    .rows = rows,
                    .cols = cols};
}

/* At most `most` of its rows from y on. */
GM_INLINE window rows_of(window w, size_t y, size_t most) {
    w.cells += y * w.stride;
    w.rows = gm_min(w.rows - y, most);
    return w;
}

GM_INLINE window columns_of(window w, size_t x, size_t most) {
    w.cells += x;
    w.cols = gm_min(w.cols - x, most);
    return w;
}

/* A letter's low four bits give its digit. In a mirror, left is right. */
GM_INLINE void number_bricks(offsets *out, bytes upper, bytes lower, bool mirrored) {
    const bytes as_right = (bytes)(IOTA % LANE == (uint8_t)((mirrored ? 'L' : 'R') & 15));
    const bytes as_left = (bytes)(IOTA % LANE == (uint8_t)((mirrored ? 'R' : 'L') & 15));
    const bytes digit = (as_right & DIGIT_R) | (as_left & DIGIT_L);
    store(out->at, (bytes)offsets_of(shuffle(digit, upper) + shuffle(digit * 3, lower)));
}

/* Fills tiles that lie side by side and need no padding. Going along the rows of them all reads
 * longer runs of memory than going down each. */
GM_INLINE void fill_whole(tile *tiles, size_t count, gm_rows from, size_t rows) {
    ROLLED for (size_t y = 0; y < rows; y += 4) {
        const char *cells = from.cells + y * from.stride;
        ROLLED for (size_t n = 0; n < count; n++, cells += WIDTH) {
            EACH (i, 2) {
                const char *upper = cells + 2 * i * from.stride;
                number_bricks(&tiles[n].bricks[y / 2 + i], load(upper), load(upper + from.stride),
                              false);
            }
        }
    }
}

/* Copies `width` bytes of each row, whatever lies beside the window. */
GM_INLINE void copy_rows(char *to, size_t stride, window w, int width) {
    const size_t room = (size_t)(w.end - w.cells);
    size_t y = 0, at = 0;
    for (; y < w.rows && at + width <= room; y++, at += w.stride)
        memcpy(to + y * stride, w.cells + at, width);
    if (y == w.rows) return;
    char rest[2 * WIDTH];
    memcpy(rest, w.cells + at, room - at);
    for (at = 0; y < w.rows; y++, at += w.stride) memcpy(to + y * stride, rest + at, width);
}

/* Fills so many rows of a tile. Each column has `heights` real letters, and is padded below. */
GM_INLINE void fill_padded(tile *t, gm_rows from, bytes heights, size_t rows, bool mirrored) {
    signed_bytes left = (signed_bytes)heights;
    for (size_t y = 0; y < rows; y += 4, left -= 4) {
        bytes letters[4];
        EACH (i, 4)
            letters[i] = load(from.cells + (y + i) * from.stride) & (bytes)(left > (int8_t)i);
        EACH (i, 2)
            number_bricks(&t->bricks[y / 2 + i], letters[2 * i], letters[2 * i + 1], mirrored);
    }
}

GM_INLINE bytes heights_of(size_t rows, size_t cols) {
    return (bytes)(IOTA < (uint8_t)cols) & (uint8_t)rows;
}

/* The window's cells, or a copy of them in `space`, of which so many rows and columns can be read.
 */
GM_INLINE gm_rows readable(window w, size_t rows, int cols, char space[WIDTH * WIDTH]) {
    if ((rows - 1) * w.stride + cols <= (size_t)(w.end - w.cells))
        return (gm_rows){w.cells, w.stride};
    copy_rows(space, WIDTH, w, cols);
    return (gm_rows){space, WIDTH};
}

/* Fills tiles that lie side by side with all of a window, padded to so many rows. */
static inline void fill(tile *tiles, window w, size_t rows) {
    const size_t whole = w.rows == rows ? w.cols / WIDTH : 0;
    if (whole) fill_whole(tiles, whole, (gm_rows){w.cells, w.stride}, rows);
    for (size_t n = whole; n * WIDTH < w.cols; n++) {
        const window part = columns_of(w, n * WIDTH, WIDTH);
        _Alignas(WIDTH) char space[WIDTH * WIDTH];
        fill_padded(&tiles[n], readable(part, rows, WIDTH, space), heights_of(part.rows, part.cols),
                    rows, false);
    }
}

/* Fills a tile's first `rows` rows, at most LANE, with the columns of a window of at most WIDTH
 * rows. That mirrors it in its diagonal, so south becomes east and north becomes west. */
GM_INLINE void fill_transposed(tile *t, window w, int rows) {
    _Alignas(WIDTH) char space[WIDTH * WIDTH];
    const gm_rows from = readable(w, WIDTH, LANE, space);
    const char *lanes[LANES];
    bytes lines[LANE];
    EACH (i, LANES) lanes[i] = from.cells + i * LANE * from.stride;
    EACH (y, LANE) lines[y] = load_lanes(lanes, y * from.stride);
    transpose_bytes(lines);
    fill_padded(t, (gm_rows){(const char *)lines, WIDTH}, heights_of(w.cols, w.rows), rows, true);
}

#endif
