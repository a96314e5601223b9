/* What serve.c needs from call.c or call.cc, which are compiled together with the user's file. Our
 * names are long because the user's macros and globals are in scope. */
#ifndef GRIDMILL_CALL_H
#define GRIDMILL_CALL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct gridmill_case {
    const char **gridmill_rows, **gridmill_requests;
    size_t gridmill_row_count, gridmill_request_count;
    size_t gridmill_length; /* of the right answer */
    void (*gridmill_start)(void), (*gridmill_stop)(void);
    void (*gridmill_number)(long long);
    void (*gridmill_list)(const int *, size_t);
};

/* The user's own names stay hidden in the shared object, so that a global called `time` or `write`
 * is not confused with the C library's. The call is not optimised, so that `solution` is not
 * inlined and a profile names it. */
#ifdef __clang__
__attribute__((visibility("default"), optnone))
#else
__attribute__((visibility("default"), optimize("O0")))
#endif
void gridmill_call(const struct gridmill_case *gridmill_in);

#ifdef __cplusplus
}
#endif

#endif
