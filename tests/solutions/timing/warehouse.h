/* A right answer to forklift that keeps no state, for the solutions beside this file. */
#include <string.h>

enum { SIDE = 53, CELLS = SIDE * SIDE };

static int containers_left(const char *storage[], size_t rows, size_t cols, const char *requests[],
                           size_t request_count) {
    char cells[CELLS] = {0}, exposed[CELLS] = {1};
    int pending[CELLS], count = 0, left = rows * cols;
    for (size_t y = 0; y < rows; y++) strncpy(cells + (y + 1) * SIDE + 1, storage[y], cols);
    pending[count++] = 0;
    for (size_t i = 0; i < request_count; i++) {
        while (count) {
            const int cell = pending[--count], sides[] = {cell - SIDE, cell + SIDE, cell - 1, cell + 1};
            for (int k = 0; k < 4; k++) {
                if (sides[k] < 0 || sides[k] >= CELLS || exposed[sides[k]]) continue;
                exposed[sides[k]] = 1;
                if (!cells[sides[k]]) pending[count++] = sides[k];
            }
        }
        for (char *at = cells; (at = memchr(at, requests[i][0], cells + CELLS - at)); at++) {
            if (exposed[at - cells]) pending[count++] = at - cells;
            if (exposed[at - cells] || requests[i][1]) *at = 0, left--;
        }
    }
    return left;
}
