#include <stdlib.h>
int *solution(const char *grid[], size_t grid_len) {
    int *all = malloc(sizeof *all); all[grid_len] = 1;
    return all;
}
