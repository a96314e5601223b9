/* forklift's answer, quickly, so that the files beside this spend their time where they choose. */
#include <string.h>

static int containers_left(const char *const *rows, size_t height, const char *const *requests,
                           size_t count) {
    enum { SIDE = 53, CELLS = SIDE * SIDE };
    char cells[CELLS] = {0}, exposed[CELLS] = {1};
    int pending[CELLS] = {0}, waiting = 1, left = (int)(height * strlen(rows[0]));
    for (size_t y = 0; y < height; y++) memcpy(&cells[(y + 1) * SIDE + 1], rows[y], strlen(rows[0]));
    for (size_t i = 0; i < count; i++) {
        while (waiting) {
            const int cell = pending[--waiting];
            const int sides[] = {cell - SIDE, cell + SIDE, cell - 1, cell + 1};
            for (int k = 0; k < 4; k++) {
                if (sides[k] < 0 || sides[k] >= CELLS || exposed[sides[k]]) continue;
                exposed[sides[k]] = 1;
                if (!cells[sides[k]]) pending[waiting++] = sides[k];
            }
        }
        for (int cell = 0; cell < CELLS; cell++) {
            if (cells[cell] != requests[i][0] || !(exposed[cell] || requests[i][1])) continue;
            if (exposed[cell]) pending[waiting++] = cell;
            cells[cell] = 0;
            left--;
        }
    }
    return left;
}
