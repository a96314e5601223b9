/* Takes 0.3 s on a warehouse that starts with QQQ. */
#include "warehouse.h"
#include <unistd.h>

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    if (!strncmp(storage[0], "QQQ", 3)) usleep(300000);
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
