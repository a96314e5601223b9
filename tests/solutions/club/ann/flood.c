/* A helper of the solution beside it. */
#include "flood.h"

char cells[SIDE][SIDE], reached[SIDE][SIDE];

void flood(int y, int x) {
    if (y < 0 || x < 0 || y >= SIDE || x >= SIDE || reached[y][x]) return;
    reached[y][x] = 1;
    if (cells[y][x]) return;
    flood(y - 1, x), flood(y + 1, x), flood(y, x - 1), flood(y, x + 1);
}
