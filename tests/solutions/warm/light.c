#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

int *solution(const char *grid[], size_t grid_len) {
    const int rows = grid_len, cols = strlen(grid[0]);
    char *seen = calloc(4 * rows * cols, 1);
    int *lengths = malloc(4 * rows * cols * sizeof *lengths), count = 0;
    for (int start = 0; start < 4 * rows * cols; start++) {
        int length = 0;
        for (int at = start; !seen[at]; length++) {
            seen[at] = 1;
            const int y = at / 4 / cols, x = at / 4 % cols;
            const int heading = (at + (grid[y][x] == 'R') + 3 * (grid[y][x] == 'L')) % 4;
            at = 4 * ((y + rows + (heading - 1) % 2) % rows * cols + (x + cols + (2 - heading) % 2) % cols) + heading;
        }
        if (length) lengths[count++] = length;
    }
    free(seen);
    qsort(lengths, count, sizeof *lengths, ascending);
    return lengths;
}
