/* Where the time goes when instances are made or read, solved and written, as `solve` does it. */
#ifndef PROFILE_H
#define PROFILE_H

#include "gen.h"
#include "measure/counters.h"

enum { CYCLES, INSTRUCTIONS, BRANCH_MISSES, CACHE_MISSES, COUNTERS };

typedef struct profile {
    const gm_workload *workload; /* or NULL, for the file */
    const char *file, *kernel;
    unsigned threads;
    bool write_answers; /* they are formatted, then dropped */
    double seconds;     /* whole passes are repeated for at least so long */

    /* The rest starts zeroed, and is summed over the passes. */
    uint64_t passes, instances, cells, wall_ns;
    uint64_t digest;          /* of one pass */
    uint64_t unexpected_line; /* of the first instance whose `expected` differs, or 0 */
    gm_buffer kernels;        /* that ran */
    gm_phase_clock *clocks;   /* one a thread */
    uint64_t peak_bytes, minor_faults, major_faults;
    counter counters[COUNTERS];
} profile;

gm_status profile_run(profile *self, gm_error *error);
/* Appends its tables to `out`. */
void profile_show(const profile *self, const char *name, gm_buffer *out);
void profile_free(profile *self);

#endif
