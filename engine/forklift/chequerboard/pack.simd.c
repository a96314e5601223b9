/* From grids to a canvas, and from that to bit planes. */
#include "forklift/chequerboard/pack.h"

canvas gm_canvas_open(void *space, size_t rows, int wide) {
    return (canvas){.cells = memset(space, 0, CANVAS_SIZE(rows, wide)),
                    .stride = CANVAS_SIZE(1, wide),
                    .rows = rows};
}

/* In moves of `size` bytes, which a row has at least. Its last move may overlap another. */
GM_INLINE void copy_by(size_t size, area from, char *to, size_t stride) {
    for (size_t done = 0; done < from.cols; done += 2 * size) {
        const size_t x = gm_min(done, from.cols - size);
        const size_t next = gm_min(done + size, from.cols - size);
        ROLLED for (size_t y = 0; y < from.rows; y++) {
            memcpy(to + y * stride + x, from.cells + y * from.stride + x, size);
            memcpy(to + y * stride + next, from.cells + y * from.stride + next, size);
        }
    }
}

void gm_copy_area(const area *from, char *to, size_t stride) {
    if (from->cols >= 32)
        copy_by(32, *from, to, stride);
    else if (from->cols >= 16)
        copy_by(16, *from, to, stride);
    else if (from->cols >= 8)
        copy_by(8, *from, to, stride);
    else if (from->cols >= 4)
        copy_by(4, *from, to, stride);
    else
        copy_by(1, *from, to, stride);
}

area gm_transpose_area(const area *from, char *to, size_t stride) {
    const area a = *from;
    for (size_t y = 0; y < a.rows; y += LANE)
        for (size_t done = 0; done < a.cols; done += WIDTH) {
            const size_t x = gm_min(done, a.cols - WIDTH);
            bytes v[LANE];
            EACH (i, LANE) v[i] = load(a.cells + gm_min(y + i, a.rows - 1) * a.stride + x);
            transpose_bytes(v);
            EACH (i, LANE) store_lanes(to + (x + i) * stride + y, LANE * stride, v[i]);
        }
    return (area){.cells = to, .stride = stride, .rows = a.cols, .cols = a.rows};
}

area gm_turn_small(const area *from, turntable *table) {
    area wide = *from;
    if (from->cols < WIDTH) {
        gm_copy_area(from, (char *)table->padded, GM_SMALL_SIDE);
        wide.cells = (const char *)table->padded;
        wide.stride = GM_SMALL_SIDE;
        wide.cols = WIDTH;
    }
    area turned = gm_transpose_area(&wide, (char *)table->turned, GM_SMALL_SIDE);
    turned.rows = from->cols;
    return turned;
}

/* A byte of a vector is eight blocks, and so 8 * wide cells of a canvas row. Transposing gives a
 * vector for each of those cells; transposing the bits of every `wide`-th gives a square's planes.
 */
GM_INLINE void slice_row(int wide, const char *row, planes *to) {
    enum { LETTER_BIT = 6 }; /* is set in every letter */
    const size_t span = 8 * (size_t)wide;
    const char *lanes[LANES];
    EACH (lane, LANES) lanes[lane] = row + span * LANE * lane;
    bytes cells[8 * WIDEST];
    ROLLED for (size_t x = 0; x < span; x += LANE) {
        bytes v[LANE];
        EACH (i, LANE) v[i] = load_lanes(lanes, i * span + x);
        transpose_bytes(v);
        EACH (i, LANE) cells[x + i] = v[i];
    }
    ROLLED for (int j = 0; j < wide; j++) {
        qwords v[8];
        EACH (block, 8) v[block] = (qwords)cells[block * wide + j];
        transpose_bits(v);
        EACH (bit, CODE_BITS) to[j].code[bit] = v[bit];
        to[j].real = v[LETTER_BIT];
    }
}

void gm_canvas_slice(const canvas *from, int wide, planes *to) {
    for (size_t k = 0; k < from->rows; k++, to += wide) {
        const char *row = from->cells + k * from->stride;
        if (wide == 2)
            slice_row(2, row, to);
        else
            slice_row(wide, row, to);
    }
}

/* A branch on whether a request is live would often mispredict. */
size_t gm_keep_live(const uint8_t *requests, size_t count, uint8_t *live, uint32_t *craned) {
    size_t kept = 0;
    uint64_t gone = *craned;
    for (size_t r = 0; r < count; r++) {
        const unsigned request = requests[r];
        live[kept] = (uint8_t)request;
        kept += ~gone >> request & 1;
        gone |= UINT64_C(1) << request >> GM_CRANE;
    }
    *craned = (uint32_t)gone;
    return kept;
}
