/* The manual's v2.c, which then spins for EXTRA per cent of the time that the call has taken. */
#include <time.h>

#define solution v2
#include "../../../docs/examples/v2.c"
#undef solution

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int solution(const char *storage[], size_t storage_len, const char *requests[],
             size_t requests_len) {
    const double start = now();
    const int left = v2(storage, storage_len, requests, requests_len);
    const double end = now();
    while (now() < end + (end - start) * EXTRA / 100) continue;
    return left;
}
