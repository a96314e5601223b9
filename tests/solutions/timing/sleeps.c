/* Every call takes at least 20 ms. */
#include "warehouse.h"
#include <unistd.h>

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    usleep(20000);
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
