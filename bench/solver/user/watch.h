/* Holds a user's process to its limits, and tells its faults from the machine's. */
#ifndef WATCH_H
#define WATCH_H

#include "os/process.h"
#include "solver/solver.h"

/* What a process has done with its time, as far as looks at it can tell. A zeroed one is ready. */
typedef struct time_spent {
    bool has_looked;
    double cpu_before, cpu; /* at the first look, and at the last */
    double all;             /* seconds by the wall clock, */
    double own;             /* those in which it did not wait for a core, */
    double asleep;          /* and those since it was last awake */
} time_spent;

/* Takes in a look that came `seconds` after the one before. */
void time_spent_add(time_spent *self, process_usage usage, double seconds);
/* Whether it has computed for longer than `cpu_seconds`, or slept for too long. */
bool time_spent_is_over(const time_spent *self, double cpu_seconds, double sleep_seconds);

/* One stretch of a process's work, such as a case. */
typedef struct watch {
    process *child;
    run_limits limits;
    /* These may be changed after watch_start(). */
    double cpu_seconds;   /* allowed; at first the limit's */
    uint64_t spare_bytes; /* of memory beyond the limit, for a runtime or the input */
    bool hides_overflow;  /* a stack overflow might show only as a segmentation fault */

    uint64_t start;
    uint64_t max_resident; /* that all its processes were seen to have at once */
    /* The rest is private. */
    uint64_t printed_before;
    uint64_t looked_at;
    time_spent spent;
    bool is_over_memory;
} watch;

watch watch_start(process *child, run_limits limits);
/* Gives the process its whole time again. */
void watch_renew(watch *self);
/* Waits for a line, or with no `line` for the end. PROCESS_LATE means that a limit's verdict is in
 * `result`. */
process_event watch_wait(watch *self, char **line, outcome *result);
/* Applies the limits to the cost in `result`, since much can happen between two looks. */
void watch_check_cost(watch *self, outcome *result);
/* What the process has printed meanwhile, or as much of its end as was kept. */
const char *watch_prints(const watch *self);
/* Completes the outcome. If the fault is the machine's, it gives an error instead of a verdict. */
bool watch_finish(const watch *self, outcome *result, gm_error *error);

/* Adds to the error of a tool that failed any `ulimit` that may be why. Returns false. */
bool mention_ulimit(gm_error *error);

#endif
