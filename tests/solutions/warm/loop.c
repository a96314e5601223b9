/* Reads a grid from each line, and prints the mean nanoseconds of a call in each of many passes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int *solution(const char *grid[], size_t grid_len);

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

int main(void) {
    static const char *grids[10000][64];
    static size_t rows[10000];
    size_t count = 0;
    for (char line[4096]; fgets(line, sizeof line, stdin); count++)
        for (char *row = strtok(line, " \n"); row; row = strtok(NULL, " \n"))
            grids[count][rows[count]++] = strdup(row);
    for (const double first = now(); now() - first < 1e9;) {
        const double start = now();
        for (size_t i = 0; i < count; i++) free(solution(grids[i], rows[i]));
        printf("%.0f\n", (now() - start) / count);
    }
}
