/* Takes the number of rows for the number of columns. */
#include "warehouse.h"

int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    return containers_left(storage, rows, rows, requests, count);
}
