/* Where a solver's time goes: phases, threads, counters, functions and lines. */
#ifndef PROFILE_H
#define PROFILE_H

#include "measure/measure.h"
#include "profile/samples.h"

typedef enum perf_use { PERF_NEVER, PERF_IF_POSSIBLE, PERF_REQUIRED } perf_use;

typedef struct profile_plan {
    measure_plan measuring;
    bool write_answers; /* a gridmill formats them, then drops them */
    perf_use perf;
} profile_plan;

typedef struct counted_event {
    const char *name;
    double count;
    const char *failure; /* why it was not counted, or NULL */
} counted_event;

enum { CYCLES, INSTRUCTIONS, BRANCH_MISSES, CACHE_MISSES, COUNTED_EVENTS };

/* One solver on one input. */
typedef struct profile {
    const result_row *row; /* who it is, and how it was checked */
    timing_method method;
    uint64_t instances, cells, digest; /* of one pass */
    bool is_generated;
    timing timed;
    counted_event events[COUNTED_EVENTS];
    samples *samples;       /* or NULL, */
    const char *no_samples; /* and then why, unless none were wanted */
} profile;

/* One solver, or two. Each ran on the instances that `bench` would time it on beside the other. */
typedef struct profile_pair {
    profile sides[SIDES];
    size_t count;
} profile_pair;

/* Checks and profiles one solver or two, and adds their rows to `all`. `out->count` stays 0 if one
 * failed or could not be timed, as its row then says. `out` starts zeroed. */
bool profile_input(const profile_plan *plan, input *in, const row_request *requests, size_t count,
                   results *all, profile_pair *out, gm_error *error);
void profile_pair_clear(profile_pair *self);

/* The processor time that an instance takes, on all threads together. */
double profile_cpu_ns(const profile *self);
/* The part of that which so many of its samples stand for. */
double profile_ns_of(const profile *self, uint64_t count);

typedef struct function_change {
    const char *function;
    double ns[SIDES]; /* an instance, in the function itself */
} function_change;

/* Whether there are two sides, and both have samples. */
bool profile_has_changes(const profile_pair *pair);
function_change profile_change_of(const profile_pair *pair, const char *function);
/* A function_change for each function of either side, the largest first. Free the array. */
GArray *profile_changes(const profile_pair *pair);

static inline double change_ns(const function_change *change) {
    return change->ns[NEW] - change->ns[BASE];
}

#endif
