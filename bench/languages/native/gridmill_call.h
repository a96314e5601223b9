/* What serve.c needs from call.c or call.cc, which are compiled together with the user's file. Our
 * names are long because the user's macros and globals are in scope. */
#ifndef GRIDMILL_CALL_H
#define GRIDMILL_CALL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GRIDMILL_MAX_GROUP = 256 }; /* calls between two readings of the clocks */

enum { GRIDMILL_REQUEST_BYTES = 3 };

/* Each row takes `cols + 1` bytes of the text, and then each request takes GRIDMILL_REQUEST_BYTES.
 * The spare bytes are NULs. */
struct gridmill_instance {
    const char *text;
    size_t rows, cols, requests;
    int has_requests;
};

/* A count is a list of one. It is valid until the next call. */
struct gridmill_answer {
    const int *numbers;
    size_t count;
};

/* The user's own names stay hidden in the shared object, so that a global called `time` or `write`
 * is not confused with the C library's. */
#pragma GCC visibility push(default)
/* 1 if `solution` takes one list, 2 if it takes two, 3 if either. */
unsigned gridmill_takes(void);
/* C: gives what `solution` returns, a count or a pointer. */
long gridmill_call_c(const char **rows, size_t row_count, const char **requests,
                     size_t request_count);
/* C++: builds a call's arguments in one of GRIDMILL_MAX_GROUP slots, and makes that call. */
void gridmill_prepare(size_t slot, const struct gridmill_instance *given);
struct gridmill_answer gridmill_call(size_t slot);
#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
