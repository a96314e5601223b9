#include "answer.h"

static volatile unsigned sink;

static inline __attribute__((always_inline)) void spin(void) {
    for (int i = 0; i < 300000; i++) sink = sink * 3 + 1; /* the hottest line */
}

/* Its frame is larger than the part of the stack that perf copies by default. */
static __attribute__((noinline)) void descend(void) {
    volatile char frame[20000];
    for (int i = 0; i < 20000; i += 1000) frame[i] = 0;
    spin();
}

int solution(const char *storage[], size_t storage_len, const char *requests[],
             size_t requests_len) {
    descend();
    return containers_left(storage, storage_len, requests, requests_len);
}
