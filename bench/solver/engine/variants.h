/* Batches made from one instance, for run_modes.c: the instance, and variants as its neighbours. */
#ifndef VARIANTS_H
#define VARIANTS_H

#include "input/instance.h"
#include "os/files.h"

enum { MEMBERS = 12 };

/* A zeroed one is ready, and may be used again. */
typedef struct variants {
    gm_instance members[MEMBERS]; /* the instance first; each has its `expected` answer */
    owned_instance owned[MEMBERS];
    gm_buffer answers[MEMBERS];
    gm_worker worker;
} variants;

/* Borrows the instance. One that is streamed gets no variants, and is the only member. */
void variants_make(variants *self, const gm_instance *instance);
void variants_clear(variants *self);

/* The same instance, with a source in place of its cells. It borrows `member`. */
gm_instance member_as_streamed(const gm_instance *member, bool sequential);
/* Writes `count` instances in the text format, going round the members. */
bool members_write(const gm_instance *members, size_t count, held_file *file, gm_error *error);

#endif
