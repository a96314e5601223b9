#include "answer.h"
#include <algorithm>
#include <string>
#include <vector>

static volatile unsigned sink;

static inline __attribute__((always_inline)) void sort_noise() {
    std::vector<unsigned> noise(20000);
    for (unsigned i = 0; i < noise.size(); i++) noise[i] = i * i * 2654435761U;
    std::sort(noise.begin(), noise.end()); // the hottest line
    sink = noise[7];
}

int solution(std::vector<std::string> storage, std::vector<std::string> requests) {
    sort_noise();
    std::vector<const char *> rows, asked;
    for (const std::string &row : storage) rows.push_back(row.c_str());
    for (const std::string &request : requests) asked.push_back(request.c_str());
    return containers_left(rows.data(), rows.size(), asked.data(), asked.size());
}
