/* Waits, with 64 MiB in use. */
#include "warehouse.h"
#include <stdlib.h>
#include <unistd.h>

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    volatile char *held = malloc(64 << 20);
    for (int at = 0; at < 64 << 20; at += 4096) held[at] = 1;
    if (rows == 37) usleep(100000);
    free((void *)held);
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
