/* Each call keeps 8 MiB. */
#include "warehouse.h"
#include <stdlib.h>

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    static char *volatile kept;
    kept = malloc(8 << 20);
    memset(kept, 1, 8 << 20);
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
