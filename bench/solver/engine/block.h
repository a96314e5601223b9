/* A block: the instances that `gridmill block` has loaded, and passes over them. */
#ifndef BLOCK_H
#define BLOCK_H

#include "input/source.h"

/* A zeroed one is empty. */
typedef struct block {
    input_source source;
    GArray *instances; /* in memory, so that making them is never timed; NULL if streamed */
    gm_arena data;
} block;

bool block_load(block *self, input_source source, gm_error *error);
/* The instances in memory. */
size_t block_count(const block *self);
/* Has the runner solve some of them. Only a failure to open the source is an error. */
bool block_run(const block *self, gm_runner *runner, gm_span which, const gm_run *run,
               gm_totals *totals, gm_error *error);
/* Looks at every byte of the first `count` instances in memory, and does nothing else. */
void block_scan(const block *self, size_t count);
void block_clear(block *self);

#endif
