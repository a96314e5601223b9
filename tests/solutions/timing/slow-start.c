/* Only the first call in a process is slow. */
#include "warehouse.h"
#include <unistd.h>

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    static int is_ready;
    if (!is_ready) usleep(30000);
    is_ready = 1;
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
