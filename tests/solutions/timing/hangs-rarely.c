/* Never returns from a warehouse that starts with QQ. */
#include "warehouse.h"

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    while (!strncmp(storage[0], "QQ", 2)) __asm__ volatile("");
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
