/* Right, with a helper file. */
#include "flood.h"
#include <string.h>

int solution(const char *storage[], size_t storage_len, const char *requests[],
             size_t requests_len) {
    int left = storage_len * strlen(storage[0]);
    for (size_t y = 0; y < storage_len; y++) strcpy(cells[y + 1] + 1, storage[y]);
    for (size_t i = 0; i < requests_len; i++) {
        memset(reached, 0, sizeof reached);
        flood(0, 0);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                if (cells[y][x] == requests[i][0] && (reached[y][x] || requests[i][1]))
                    cells[y][x] = 0, left--;
    }
    return left;
}
