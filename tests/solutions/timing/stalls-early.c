/* Its first few calls in a process lose the CPU for a while, as they might to another program. */
#include "warehouse.h"
#include <unistd.h>

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    static int calls;
    if (calls++ < 2) usleep(4000);
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
