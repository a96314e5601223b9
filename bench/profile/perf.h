/* Call stacks, sampled by Linux's perf. */
#ifndef PERF_H
#define PERF_H

#include "profile/frames.h"

typedef struct perf_plan {
    /* It is followed with its threads and the processes that it starts. 0 stands for this one and
     * its children. */
    long process;
    unsigned rate;       /* samples a second, on each thread */
    bool frame_pointers; /* follow those, rather than unwind a copy of the stack */
} perf_plan;

typedef struct recording recording;

/* Returns once perf is sampling. */
recording *recording_start(perf_plan plan, gm_error *error);
bool recording_stop(recording *self, gm_error *error);
/* `stack` has a sample's frames, the innermost first, and may be changed. */
typedef void stack_visitor(void *context, long process, GArray *stack);
bool recording_visit(recording *self, stack_visitor *visit, void *context, gm_error *error);
/* Takes NULL. */
void recording_free(recording *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(recording, recording_free)

#endif
