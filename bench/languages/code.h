/*
 * The code in a solution's file.
 *
 * A source file is taken whole. Of a post, we take the passage that defines `solution`, and its
 * toolchain says whether that was right: each time it fails to load, code_revise() takes less or
 * more. What is not taken becomes blank lines, so every line keeps its number.
 */
#ifndef CODE_H
#define CODE_H

#include "languages/text.h"

typedef struct code {
    const language *language;
    text_file text;
    GArray *definitions; /* the line of each `solution` */
    unsigned chosen;     /* one of those, or 0 if we saw none; the stub may yet find one */
    bool *is_dropped;    /* for each line: it is of a test, or of another solution */
    bool is_picked;      /* by the user */
    bool is_widened, had_tests;
} code;

/* `line`, unless 0, picks the solution on that line or the first after it. Otherwise the last one
 * is meant. `self` starts zeroed. */
bool code_read(code *self, const char *path, unsigned line, gm_error *error);
void code_clear(code *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(code, code_clear)

typedef enum load_failure { FAILED_TO_COMPILE, FAILED_ON_NAME, FAILED_OTHERWISE } load_failure;

/* Changes what is taken, after a failure at `line`, which may be 0. False if nothing is left to
 * try. */
bool code_revise(code *self, load_failure failure, unsigned line);
/* Whether what is taken differs from the file, so that a failure to load it may be our doing. */
bool code_is_cut(const code *self);

/* Each returns a string to free. */
char *code_text(const code *self);
char *code_describe_taken(const code *self);       /* "lines 12-32, 40-51 as Java" */
char *code_describe_definitions(const code *self); /* "12, 40" */

#endif
