/* Holds a user's process to its limits, and tells its faults from the machine's. */
#ifndef WATCH_H
#define WATCH_H

#include "solver/solver.h"
#include "os/process.h"

/* One stretch of a process's work, such as a case. */
typedef struct watch {
    process *child;
    solver_limits limits;
    uint64_t runtime_mib; /* memory beyond the limit, for a runtime's own needs */
    uint64_t start, printed_before;
    uint64_t most_resident; /* that all its processes were seen to have at once */
    bool hides_overflow; /* set this if a stack overflow would show only as a segmentation fault */
    /* The rest is private. */
    double cpu_before, cpu;      /* at our first look, and at the last that saw it grow */
    uint64_t busy_at, looked_at; /* when that was, and the last look */
    bool over_memory;
} watch;

watch watch_start(process *child, solver_limits limits, uint64_t runtime_mib);
/* Waits for a line, or with no `line` for the end. PROCESS_LATE means that a limit's verdict is in
 * `result`. */
process_event watch_wait(watch *self, char **line, outcome *result);
/* What the process has printed meanwhile, or as much of its end as was kept. */
const char *watch_prints(const watch *self);
/* Gives the verdict on a process that ended without an answer. */
void watch_judge_death(const watch *self, int signal, int exit_code, outcome *result);
/* Completes the outcome. If the fault is the machine's, it gives a status instead of a verdict. */
gm_status watch_finish(const watch *self, outcome *result, gm_error *error);

/* Adds to the error of a tool that failed any `ulimit` that may be why, and returns `status`. */
gm_status watch_name_limits(gm_status status, gm_error *error);
/* The largest stack, up to `wanted_mib`, that the machine allows a child. */
uint64_t stack_allowed_kib(uint64_t wanted_mib);

#endif
