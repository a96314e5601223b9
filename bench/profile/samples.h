/* A solver's samples, counted by stack, by function and by line. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include "profile/frames.h"

/* How many samples each name has. */
typedef struct tally tally;

typedef struct tally_entry {
    const char *name;
    uint64_t count;
} tally_entry;

bool tally_is_empty(const tally *self);
uint64_t tally_count(const tally *self, const char *name);
/* Every tally_entry, the commonest first. Free the array before the tally. */
GArray *tally_sorted(const tally *self);

/* How to tell a solver's frames from the rest. */
typedef struct sampled_code {
    bool is_called;           /* by our stub; otherwise whole stacks are the solver's */
    bool is_named_by_runtime; /* so that only the frames that the runtime names mean much */
    bool has_runtime_threads; /* which work for the solution, as a garbage collector's do */
    const char *object;       /* as in solver_info */
    const char *file;         /* the user's name for the solution */
} sampled_code;

typedef struct samples {
    sampled_code code;
    uint64_t count;    /* the solver's own, */
    uint64_t named;    /* and those of them in a call of the user's code */
    uint64_t left_out; /* taken outside our calls of it */
    tally *stacks;     /* "outer;inner" */
    tally *functions;  /* the innermost */
    tally *hosts;      /* the innermost that was not inlined */
    tally *lines;      /* "FILE:LINE in FUNCTION", the innermost that is not a library's */
} samples;

samples *samples_new(sampled_code code);
/* Takes NULL. */
void samples_free(samples *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(samples, samples_free)
/* A stack_visitor, with the samples as its context. */
void samples_add(void *context, long process, GArray *stack);

/* A name as a part of a folded stack, which it cannot break. Free it. */
char *folded_name(const char *name);

#endif
