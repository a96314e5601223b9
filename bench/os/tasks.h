/* The machine's processes, as /proc lists them. */
#ifndef TASKS_H
#define TASKS_H

#include "os/program.h"
#include <sys/types.h>

typedef struct task {
    pid_t pid, parent, session;
    bool is_zombie, is_runnable; /* of its first thread */
    uint64_t ticks, pages;       /* of processor time, and of resident memory */
} task;

/* A `task` for each process. */
GArray *tasks_list(void);
/* Whether the process has this NAME=value in its environment. */
bool task_has_variable(pid_t pid, const char *variable);

/* Whether any of its threads is running, or waits only for a core. */
bool task_is_runnable(pid_t pid);
/* The processor time that all threads of a process have had. */
double task_cpu_ns(pid_t pid);
/* Its peak resident bytes, or 0 if it has gone. */
uint64_t task_peak(pid_t pid);
/* By how much that exceeds `base`, if at all. */
uint64_t task_peak_above(pid_t pid, uint64_t base);
/* Lowers the peak to what is in use now, and returns that. */
uint64_t task_reset_peak(pid_t pid);

#endif
