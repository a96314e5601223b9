/* Does not compile. */
#include "warehouse.h"

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    undeclared++;
    return containers_left(storage, rows, strlen(storage[0]), requests, count);
}
