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

#ifdef GRIDMILL_LISTS
#define main gridmill_unused_main
#include "solution.c" /* NOLINT(bugprone-suspicious-include) */
#undef int
#else
#define GRIDMILL_LISTS 1
int *solution(const char *grid[], size_t grid_len);
#endif

void gridmill_call(const struct gridmill_case *gridmill_in) {
    gridmill_in->gridmill_start();
#if GRIDMILL_LISTS == 2
    long long gridmill_left =
        solution((void *)gridmill_in->gridmill_rows, gridmill_in->gridmill_row_count,
                 (void *)gridmill_in->gridmill_requests, gridmill_in->gridmill_request_count);
    gridmill_in->gridmill_stop();
    gridmill_in->gridmill_number(gridmill_left);
#else
    const int *gridmill_lengths =
        solution((void *)gridmill_in->gridmill_rows, gridmill_in->gridmill_row_count);
    gridmill_in->gridmill_stop();
    gridmill_in->gridmill_list(gridmill_lengths, gridmill_in->gridmill_length);
#endif
}
