/* Calls a C solution. */
#include "gridmill_call.h"

#ifdef GRIDMILL_PRELUDE
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

/* The judge's compiler only warns of these. GCC 14 and Clang 16 refuse them. */
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wdeclaration-missing-parameter-type"
#pragma GCC diagnostic ignored "-Wimplicit-function-declaration"
#pragma GCC diagnostic ignored "-Wimplicit-int"
#pragma GCC diagnostic ignored "-Wincompatible-function-pointer-types"
#pragma GCC diagnostic ignored "-Wincompatible-pointer-types"
#pragma GCC diagnostic ignored "-Wint-conversion"
#pragma GCC diagnostic ignored "-Wreturn-mismatch"
#pragma GCC diagnostic ignored "-Wreturn-type"

#ifdef GRIDMILL_CODE
#define main gridmill_unused_main
#include GRIDMILL_CODE
#undef int
#undef long
#else /* for linters */
#define GRIDMILL_TAKES 1
int *solution(const char *grid[], size_t grid_len);
#endif

#pragma GCC diagnostic error "-Wint-conversion"

unsigned gridmill_takes(void) {
    return GRIDMILL_TAKES;
}

#if GRIDMILL_TAKES
/* Through this pointer it cannot be inlined, so a profile names it. */
static __typeof__(solution) *volatile gridmill_entry = solution;

long gridmill_call_c(const char **gridmill_rows, size_t gridmill_row_count,
                     const char **gridmill_requests, size_t gridmill_request_count) {
#if GRIDMILL_TAKES == 1
    (void)gridmill_requests;
    (void)gridmill_request_count;
    return (long)gridmill_entry((void *)gridmill_rows, gridmill_row_count);
#else
    return (long)gridmill_entry((void *)gridmill_rows, gridmill_row_count,
                                (void *)gridmill_requests, gridmill_request_count);
#endif
}
#endif
