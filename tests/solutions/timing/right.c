/* Right, and can be called again and again. */
#include "warehouse.h"

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
