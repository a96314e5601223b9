#include <stddef.h>
int *solution(const char *grid[], size_t grid_len) {
    for (;;) continue;
}
