// Calls a C++ solution.
#include "gridmill_call.h"
#include <string>
#include <vector>

// Not bits/stdc++.h, whose std::visit would clash with a favourite name for a global.
#ifdef GRIDMILL_PRELUDE
#include <algorithm>
#include <array>
#include <bitset>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <numeric>
#include <queue>
#include <set>
#include <sstream>
#include <stack>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
using namespace std;
#endif

using gridmill_words = std::vector<std::string>;

template <class Number>
void gridmill_answer(const gridmill_case *in, const std::vector<Number> &numbers) {
    in->gridmill_stop();
    std::vector<int> copy(numbers.begin(), numbers.end());
    const int none = 0;
    in->gridmill_list(copy.empty() ? &none : copy.data(), copy.size());
}

inline void gridmill_answer(const gridmill_case *in, long long number) {
    in->gridmill_stop();
    in->gridmill_number(number);
}

#ifdef GRIDMILL_LISTS
#define main gridmill_unused_main
#include "solution.cpp" // NOLINT(bugprone-suspicious-include)
#else
#define GRIDMILL_LISTS 1
#define GRIDMILL_SPACE
std::vector<int> solution(const gridmill_words &grid);
#endif

#ifdef GRIDMILL_OWNER
#define GRIDMILL_SOLUTION GRIDMILL_SPACE::GRIDMILL_OWNER().solution
#else
#define GRIDMILL_SOLUTION GRIDMILL_SPACE::solution
#endif
#if GRIDMILL_LISTS == 2
#define GRIDMILL_CALL(rows, requests) GRIDMILL_SOLUTION(rows, requests)
#else
#define GRIDMILL_CALL(rows, requests) GRIDMILL_SOLUTION(rows)
#endif

// Lists are moved where `solution` allows it, so that copying them is not part of its time.
template <class Gridmill, class = decltype(GRIDMILL_CALL(Gridmill(), Gridmill()))>
Gridmill &&gridmill_passing(Gridmill *);
gridmill_words &gridmill_passing(...);

void gridmill_call(const gridmill_case *gridmill_in) {
    gridmill_words gridmill_rows(gridmill_in->gridmill_rows,
                                 gridmill_in->gridmill_rows + gridmill_in->gridmill_row_count);
    gridmill_words gridmill_requests(gridmill_in->gridmill_requests,
                                     gridmill_in->gridmill_requests +
                                         gridmill_in->gridmill_request_count);
    using gridmill_passed = decltype(gridmill_passing(&gridmill_rows));
    gridmill_in->gridmill_start();
    gridmill_answer(gridmill_in, GRIDMILL_CALL(static_cast<gridmill_passed>(gridmill_rows),
                                               static_cast<gridmill_passed>(gridmill_requests)));
}
