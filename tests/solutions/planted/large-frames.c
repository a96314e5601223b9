/* Wrong: recursion overflows in C. */
#include <stdlib.h>
#include <string.h>

char seen[500][500][4];
int rows, cols, count;

inline int wrap(int position, int size) {
    return (position + size) % size;
}

int follow(const char *grid[], int y, int x, int heading, int length) {
    if (seen[y][x][heading]) return length;
    seen[y][x][heading] = 1;
    heading = (heading + (grid[y][x] == 'R') + 3 * (grid[y][x] == 'L')) % 4;
    y = wrap(y + (heading - 1) % 2, rows), x = wrap(x + (2 - heading) % 2, cols);
    volatile int all[600];
    all[0] = follow(grid, y, x, heading, length + 1);
    return all[0];
}

int ascending(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

int *solution(const char *grid[], size_t grid_len) {
    rows = grid_len, cols = strlen(grid[0]);
    int *lengths = calloc(4 * rows * cols, sizeof *lengths);
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < cols; x++)
            for (int heading = 0; heading < 4; heading++)
                if (!seen[y][x][heading]) lengths[count++] = follow(grid, y, x, heading, 0);
    qsort(lengths, count, sizeof *lengths, ascending);
    return lengths;
}
