/* Each call keeps 8 MiB. */
#include "warehouse.h"
#include <stdlib.h>

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    volatile char *kept = malloc(8 << 20);
    for (int at = 0; at < 8 << 20; at += 4096) kept[at] = 1;
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
