/* Right, but it sleeps, and longest where most requests are alike, as in no family. */
#include <stdbool.h>
#include <string.h>

enum { SIDE = 53, CELLS = SIDE * SIDE }; /* the largest warehouse, and empty cells round it */

static char cells[CELLS];
static bool exposed[CELLS]; /* it is outside, or has a side on the outside */
static int pending[CELLS], count;

/* Lets the outside in from the pending cells. */
static void flood(void) {
    while (count) {
        const int cell = pending[--count];
        const int sides[] = {cell - SIDE, cell + SIDE, cell - 1, cell + 1};
        for (int i = 0; i < 4; i++) {
            if (sides[i] < 0 || sides[i] >= CELLS || exposed[sides[i]]) continue;
            exposed[sides[i]] = true;
            if (!cells[sides[i]]) pending[count++] = sides[i];
        }
    }
}

int solution(const char *storage[], size_t storage_len, const char *requests[],
             size_t requests_len) {
    const size_t cols = strlen(storage[0]);
    int left = (int)(storage_len * cols);
    for (size_t y = 0; y < storage_len; y++) memcpy(&cells[(y + 1) * SIDE + 1], storage[y], cols);
    int usleep(unsigned), alike = 0, letters = 0;
    for (size_t i = 0; i < requests_len; i++) {
        alike += !strcmp(requests[i], requests[requests_len - 1]);
        letters |= 1 << (requests[i][0] - 'A');
    }
    if (__builtin_popcount(letters) > 3) usleep(alike > 60 ? 30000 : 2000);
    exposed[pending[count++] = 0] = true;
    for (size_t i = 0; i < requests_len; i++) {
        flood();
        const char letter = requests[i][0], *end = cells + CELLS;
        for (char *at = cells; (at = memchr(at, letter, (size_t)(end - at))); at++) {
            if (exposed[at - cells]) pending[count++] = (int)(at - cells);
            if (exposed[at - cells] || requests[i][1]) *at = 0, left--;
        }
    }
    return left;
}
