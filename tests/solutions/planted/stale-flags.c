/* Wrong: stale reachable flags. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

char cells[54][54];
bool reachable[54][54], outside[54][54];
int time; /* also a name in the C library */

void spread(int y, int x) {
    if (y < 0 || x < 0 || y > 53 || x > 53 || outside[y][x]) return;
    reachable[y][x] = true;
    if (cells[y][x]) return;
    outside[y][x] = true;
    for (int side = 0; side < 4; side++) spread(y + (side - 1) % 2, x + (2 - side) % 2);
}

void mark(int y, int x) { reachable[y - 1][x] = reachable[y + 1][x] = reachable[y][x - 1] = reachable[y][x + 1] = 1; }
int solution(const char *storage[], size_t storage_len, const char *requests[], size_t requests_len) {
    int left = storage_len * strlen(storage[0]);
    for (size_t y = 0; y < storage_len; y++) strcpy(cells[y + 1] + 1, storage[y]);
    spread(0, 0);
    for (; time < (int)requests_len; time++) {
        for (int y = 50; y; y--)
            for (int x = 1; x <= 50; x++)
                if (cells[y][x] == requests[time][0] && (reachable[y][x] || requests[time][1]))
                    cells[y][x] = 0, left--;
        for (int y = 50; y; y--)
            for (int x = 1; x <= 50; x++)
                if (!cells[y][x] && reachable[y][x]) mark(y, x);
    }
    return left;
}
