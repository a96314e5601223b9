/* The CPU's performance counters, through perf_event_open(2). */
#ifndef COUNTERS_H
#define COUNTERS_H

#include <linux/perf_event.h>
#include <stdint.h>

typedef struct counter {
    int with_children, alone; /* descriptors */
    int failure;              /* an errno value if it cannot count */
} counter;

/* Counts, in user space, for the threads and processes that this thread starts from now on. The
 * event is such as PERF_TYPE_HARDWARE and PERF_COUNT_HW_CPU_CYCLES. */
counter counter_open(uint32_t type, uint64_t event);
/* The count so far, scaled up if the counter has had to share its hardware. */
double counter_read(counter *meter);
void counter_close(counter *meter);
/* Why it cannot count, in words. */
const char *counter_failure(const counter *meter);

#endif
