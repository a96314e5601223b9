/* Showing what a solver did wrong. */
#ifndef FAULT_H
#define FAULT_H

#include "output/document.h"
#include "search/shrink.h"

/* The verdict on a solver that did not load, with what its toolchain said. */
void show_loading_fault(document *out, const char *name, const outcome *loading);
/* Shrinks an instance that the solver fails, for at most `seconds`, and shows the result with the
 * right answer and the solver's. */
bool show_counterexample(document *out, solver *failing, const gm_instance *instance,
                         run_limits limits, double seconds, gm_error *error);

/* The verdict and the evidence, how the input was found, and a picture of what went wrong. */
void show_finding(document *out, const char *name, const finding *fault);

/* What a reader needs of an outcome, cut to size. Each text may be "", and lasts. */
typedef struct evidence {
    const char *expected, *actual, *printed;
} evidence;

evidence evidence_of(const outcome *result);
/* "NAME: DESCRIPTION", and then the instance, which may be NULL, and the evidence. */
void show_fault(document *out, const char *name, const char *description,
                const gm_instance *instance, evidence seen);

/* ---- Instances ---- */

/* Such as "4x3 with 2 requests". */
const char *describe_size(const gm_instance *instance);
bool is_shown_whole(const gm_instance *instance);
/* The rows or the requests as a list, to be freed. It starts in column `indent`, as does each line
 * that it needs to stay within 80 columns. */
char *rows_as_list(const gm_instance *instance, size_t indent);
char *requests_as_list(const gm_instance *instance, size_t indent);
/* Takes over the picture's lines. */
void show_picture(document *out, text_picture picture);

#endif
