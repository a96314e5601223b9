#include "io/cells.h"
#include <string.h>

typedef uint8_t vector __attribute__((vector_size(16)));

GM_INLINE size_t count(const char *bytes, size_t size, bool light) {
    size_t total = 0, done = 0;
    while (size - done >= sizeof(vector)) {
        vector counts = {0}, v;
        for (size_t steps = gm_min((size - done) / sizeof v, 255); steps; steps--) {
            memcpy(&v, bytes + done, sizeof v);
            counts -= (vector)(light ? (v == 'L') | ((v | 1) == 'S') : v - 'A' < 26);
            done += sizeof v;
        }
        for (size_t i = 0; i < sizeof v; i++) total += counts[i];
    }
    for (; done < size; done++) {
        uint8_t v = bytes[done];
        total += light ? (v == 'L') | ((v | 1) == 'S') : (uint8_t)(v - 'A') < 26;
    }
    return total;
}

size_t gm_count_cells(const gm_problem *problem, const char *bytes, size_t size) {
    return problem == &gm_light ? count(bytes, size, true) : count(bytes, size, false);
}
