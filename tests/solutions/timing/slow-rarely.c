/* Takes 0.3 s on a warehouse that starts with QQQ. */
#include "warehouse.h"
#include <time.h>

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    if (!strncmp(storage[0], "QQQ", 3)) {
        const clock_t end = clock() + 3 * CLOCKS_PER_SEC / 10;
        while (clock() < end) continue;
    }
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
