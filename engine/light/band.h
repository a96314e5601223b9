/*
 * A band: some whole rows, already wrapped from side to side, reduced to what the other rows can
 * see of them. That is where each entering beam leaves, after how many cells, and the cycles
 * inside.
 *
 * With C columns there are 2C ports. Port c is column c going south, and port C + c is column c
 * going north, for entries and exits alike. So one band's exit is its neighbour's entry of the same
 * number, and a band of all the rows is a permutation whose cycles complete the answer.
 */
#ifndef GM_BAND_H
#define GM_BAND_H

#include "light/tally.h"

typedef struct gm_passage {
    uint64_t exit, length;
} gm_passage;

/* The words of an answer, for the cycles inside, follow the passages. */
typedef struct gm_band {
    uint64_t cols;
    gm_passage passages[];
} gm_band;

/* Starts a band in an empty buffer; the caller fills its passages, then drains a tally after it. */
gm_passage *gm_band_begin(gm_buffer *band, size_t cols);

#endif
