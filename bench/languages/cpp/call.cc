// Calls a C++ solution.
#include "gridmill_call.h"
#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>
#include <exception>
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

// All that can stands before the user's code, out of reach of its macros.
namespace gridmill_stub {

using words = std::vector<std::string>;

struct arguments {
    words rows, requests;
    bool has_requests;
};

static arguments slots[GRIDMILL_MAX_GROUP];
static std::vector<int> last_answer;

// Nothing catches an exception, so its stack is still there when the stub looks for the line.
[[noreturn]] static void tell_exception() {
    const std::type_info *type = abi::__cxa_current_exception_type();
    if (!type) std::abort();
    const char *name = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
    std::string word = name ? name : type->name();
    for (char &letter : word)
        if (letter == ' ') letter = '_';
    std::string message;
#ifdef __cpp_exceptions
    try {
        throw;
    } catch (const std::exception &thrown) {
        message = thrown.what();
    } catch (...) {
        message.clear();
    }
#endif
    dprintf(4, "\nexception 0 %s %s\n", word.c_str(),
            message.substr(0, message.find('\n')).c_str());
    std::abort();
}

__attribute__((unused)) static const auto usual_handler = std::set_terminate(tell_exception);

inline gridmill_answer gridmill_keep(std::vector<int> &&numbers) {
    static const int none = 0;
    last_answer.swap(numbers);
    return {last_answer.empty() ? &none : last_answer.data(), last_answer.size()};
}

template <class Number> gridmill_answer gridmill_keep(const std::vector<Number> &numbers) {
    return gridmill_keep(std::vector<int>(numbers.begin(), numbers.end()));
}

inline gridmill_answer gridmill_keep(long long number) {
    static int count;
    count = static_cast<int>(number);
    return {&count, 1};
}

// The first of these that compiles is taken. Lists are moved where `solution` allows it, so that
// copying them is no part of its time.
struct last_choice {};
struct second_choice : last_choice {};
struct first_choice : second_choice {};
struct no_answer : gridmill_answer {};

template <class Entry, class... Lists>
auto gridmill_pass(first_choice, Lists &...lists)
    -> decltype(gridmill_keep(Entry::gridmill_enter(std::move(lists)...))) {
    return gridmill_keep(Entry::gridmill_enter(std::move(lists)...));
}

template <class Entry, class... Lists>
auto gridmill_pass(second_choice, Lists &...lists)
    -> decltype(gridmill_keep(Entry::gridmill_enter(lists...))) {
    return gridmill_keep(Entry::gridmill_enter(lists...));
}

template <class Entry, class... Lists> no_answer gridmill_pass(last_choice, Lists &...) {
    return {};
}

template <class Entry> unsigned gridmill_count_lists() {
    words list;
    const bool takes_one =
        !std::is_same<decltype(gridmill_pass<Entry>(first_choice(), list)), no_answer>();
    const bool takes_two =
        !std::is_same<decltype(gridmill_pass<Entry>(first_choice(), list, list)), no_answer>();
    return (takes_one ? 1 : 0) + (takes_two ? 2 : 0);
}

template <class Entry> gridmill_answer gridmill_call_slot(size_t slot) {
    arguments &given = slots[slot];
    if (given.has_requests) return gridmill_pass<Entry>(first_choice(), given.rows, given.requests);
    return gridmill_pass<Entry>(first_choice(), given.rows);
}

} // namespace gridmill_stub

// The constructors are inlined, and a request's length costs no branch, which could not be
// predicted.
__attribute__((flatten)) void gridmill_prepare(size_t slot, const gridmill_instance *given) {
    gridmill_stub::arguments &made = gridmill_stub::slots[slot];
    const char *text = given->text;
    made.rows.clear();
    made.rows.reserve(given->rows);
    for (size_t i = 0; i < given->rows; i++, text += given->cols + 1)
        made.rows.emplace_back(text, given->cols);
    made.requests.clear();
    made.requests.reserve(given->requests);
    for (size_t i = 0; i < given->requests; i++, text += GRIDMILL_REQUEST_BYTES) {
        made.requests.emplace_back(text, text + 2);
        made.requests.back().erase(text[1] ? 2 : 1);
    }
    made.has_requests = given->has_requests != 0;
}

#ifdef GRIDMILL_CODE
#define main gridmill_unused_main
#include GRIDMILL_CODE
#else // for linters
std::vector<int> solution(const gridmill_stub::words &grid);
#endif

#if defined(GRIDMILL_CLASS)
#define GRIDMILL_SOLUTION GRIDMILL_CLASS().solution
#elif defined(GRIDMILL_NAMESPACE)
#define GRIDMILL_SOLUTION GRIDMILL_NAMESPACE::solution
#else
#define GRIDMILL_SOLUTION solution
#endif
#define GRIDMILL_CALL GRIDMILL_SOLUTION(static_cast<GridmillLists &&>(gridmill_given)...)

// The call is not optimised, so that `solution` is not inlined and a profile names it.
#ifdef __clang__
#define GRIDMILL_UNOPTIMISED __attribute__((optnone))
#else
#define GRIDMILL_UNOPTIMISED __attribute__((optimize("O0")))
#endif

struct gridmill_entry {
    template <class... GridmillLists>
    GRIDMILL_UNOPTIMISED static auto gridmill_enter(GridmillLists &&...gridmill_given)
        -> decltype(GRIDMILL_CALL) {
        return GRIDMILL_CALL;
    }
};

unsigned gridmill_takes() {
    return gridmill_stub::gridmill_count_lists<gridmill_entry>();
}

gridmill_answer gridmill_call(size_t gridmill_slot) {
    return gridmill_stub::gridmill_call_slot<gridmill_entry>(gridmill_slot);
}
