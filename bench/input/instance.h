/* Instances that can be edited. Every instance here is in memory. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "core/problem.h"

/* A zeroed one is ready. Its rows are contiguous. */
typedef struct sample {
    gm_instance instance;
    gm_buffer cells, requests;
} sample;

typedef enum axis { AXIS_REQUESTS, AXIS_ROWS, AXIS_COLS, AXES } axis;

size_t axis_size(const gm_instance *instance, axis along);

/* Copies `from`, which is not `to`'s own, leaving out the span `cut`. False if out of memory. */
bool sample_cut(sample *to, const gm_instance *from, axis along, gm_span cut);
bool sample_copy(sample *to, const gm_instance *from);
/* The first instance of a workload and its flags; or if the text starts with [, the one that it
 * spells. */
gm_status sample_from_text(sample *to, const char *text, gm_error *error);
void sample_swap(sample *one, sample *other);
void sample_free(sample *owned);

/* Appends the rows, or the requests as `A` and `AA`, with `separator` between them. */
void write_rows(gm_buffer *out, const gm_instance *instance, const char *separator);
void write_requests(gm_buffer *out, const gm_instance *instance, const char *separator);

static inline char cell_at(const gm_instance *instance, size_t row, size_t col) {
    return instance->grid.cells[row * instance->grid.stride + col];
}

#endif
