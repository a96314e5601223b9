/* The machine's processes, as /proc lists them. */
#ifndef TASKS_H
#define TASKS_H

#include "base/base.h"
#include <dirent.h>
#include <sys/types.h>

typedef struct task {
    pid_t pid, parent, session;
    bool is_zombie;
    uint64_t ticks, pages; /* of processor time, and of resident memory */
} task;

/* Takes opendir("/proc"), and closes it after the last. */
bool task_next(DIR *proc, task *found);

/* The processor time that all threads of a process have had. */
double task_cpu_ns(pid_t pid);
/* Its peak resident bytes. If `reset`, the peak is first lowered to what is in use now. */
uint64_t task_peak(pid_t pid, bool reset);

#endif
