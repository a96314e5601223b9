/* Waits, with 64 MiB in use. */
#include "warehouse.h"
#include <stdlib.h>
#include <unistd.h>

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    char *volatile held = malloc(64 << 20);
    memset(held, 1, 64 << 20);
    if (rows == 37) usleep(100000);
    free(held);
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
