/* The CPU's performance counters, through perf_event_open(2). */
#ifndef COUNTERS_H
#define COUNTERS_H

#include <stdint.h>

typedef struct counter {
    const char *name;
    uint32_t type;
    uint64_t event;
    int file;    /* private */
    int failure; /* an errno value if it could not count */
    double total;
} counter;

/* Counts in user space, on this thread and on those that start later. */
void counter_start(counter *meter);
/* Sets `total`, scaled up if the counter had to share its hardware. */
void counter_stop(counter *meter);
/* Why it could not count, in words. */
const char *counter_excuse(const counter *meter);

#endif
