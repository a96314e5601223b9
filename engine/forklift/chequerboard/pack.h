/* What the chequerboard does before it serves a request. */
#ifndef GM_PACK_H
#define GM_PACK_H

#include "forklift/letters.h"
#include "forklift/plan.h"

enum { BLOCKS = 8 * WIDTH, WIDEST = 8 }; /* of a board, and the most columns of one */
enum { IDLE = GM_LETTERS };              /* a forklift for a letter that no cell has */

/* A board's letters, or 0 where it has no cell. Cell (k, j) of block n is in row k, at byte
 * n * wide + j. So a band of blocks is a plain copy of some rows of its grid. */
typedef struct canvas {
    char *cells;
    size_t stride, rows;
} canvas;

/* The spare line keeps rows from competing for the same cache sets. */
#define CANVAS_SIZE(rows, wide) ((rows) * ((size_t)(wide)*BLOCKS + 64))

/* The cells of a square that exist, and the bits of their letters' codes. */
typedef struct planes {
    qwords real, code[CODE_BITS];
} planes;

/* Some rows in memory. */
typedef struct area {
    const char *cells;
    size_t stride, rows, cols;
} area;

GM_INLINE area area_of(const gm_instance *instance) {
    return (area){.cells = instance->grid.cells,
                  .stride = instance->grid.stride,
                  .rows = instance->rows,
                  .cols = instance->cols};
}

/* At most `count` rows from `first` on, which exists. */
GM_INLINE area rows_from(area all, size_t first, size_t count) {
    all.cells += first * all.stride;
    all.rows = gm_min(count, all.rows - first);
    return all;
}

/* Room to turn a grid of up to 64x64 in. */
typedef struct turntable {
    char padded[GM_SMALL_SIDE][GM_SMALL_SIDE], turned[GM_SMALL_SIDE][GM_SMALL_SIDE];
} turntable;

#define gm_canvas_open GM_VARIANT(gm_canvas_open)
#define gm_canvas_slice GM_VARIANT(gm_canvas_slice)
#define gm_copy_area GM_VARIANT(gm_copy_area)
#define gm_transpose_area GM_VARIANT(gm_transpose_area)
#define gm_turn_small GM_VARIANT(gm_turn_small)
#define gm_keep_live GM_VARIANT(gm_keep_live)

/* An empty canvas in `space`. */
canvas gm_canvas_open(void *space, size_t rows, int wide);
/* Fills in the planes of each square. */
void gm_canvas_slice(const canvas *from, int wide, planes *to);
/* Reads and writes only the cells themselves. */
void gm_copy_area(const area *from, char *to, size_t stride);
/* Column x becomes row x, padded to whole lanes with any letters. There are at least WIDTH. */
area gm_transpose_area(const area *from, char *to, size_t stride);
/* The same for any grid of up to 64x64. */
area gm_turn_small(const area *from, turntable *table);
/* Copies all requests but forklifts for a letter that is `craned` by then, and returns how many. */
size_t gm_keep_live(const uint8_t *requests, size_t count, uint8_t *live, uint32_t *craned);

#endif
