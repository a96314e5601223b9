/* Google Benchmark, as C sees it. */
#ifndef STOPWATCH_H
#define STOPWATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The times are those of one pass, on the wall clock and over all threads. */
typedef struct repetition {
    uint64_t passes;
    double ns, cpu_ns;
} repetition;

/* Fills `count` repetitions, each of enough passes to last `seconds`, or of one pass if that is 0.
 * Returns false if out of memory. */
bool stopwatch_time(void (*pass)(void *context), void *context, double seconds,
                    repetition *repetitions, size_t count);

#ifdef __cplusplus
}
#endif

#endif
