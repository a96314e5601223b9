/*
 * The code in a solution's file, which may also hold prose, tests and other solutions.
 *
 * What is not wanted is overwritten with spaces, so every line keeps its number. Guesses are
 * checked by the language itself: we try all that may be code, and leave out more if that does not
 * load.
 */
#ifndef CODE_H
#define CODE_H

#include "languages/scan.h"
#include "solver/outcome.h"

typedef struct code {
    const language *language;
    gm_buffer file;       /* all of it */
    gm_buffer kept, bare; /* what is still taken, and scan_bare() of that */
    definition chosen;    /* its language is NULL if we saw none; the stub may yet find one */
    gm_buffer others;     /* the other definitions */
    gm_buffer blocks;     /* ranges: what is in each fence, or between two stretches of prose */
    bool is_source;       /* its name says that it is all code */
    bool is_notebook, true_lines;
    bool is_fenced, had_tests;
    unsigned narrowings;
} code;

/* `self` starts zeroed. `line`, unless 0, picks the solution on that line or the first after it. */
gm_status code_read(code *self, const char *path, unsigned line, gm_error *error);
/* Leaves out what may have caused a failure to load. False if the failure stands. */
bool code_narrow(code *self, const outcome *failure);
/* Appends which lines were taken and why, unless that is all of them. */
void code_describe(const code *self, gm_buffer *out);
/* Appends what is taken, after the language's edits, and perhaps with what it adds on a retry. */
void code_write(const code *self, bool is_retry, gm_buffer *out);
void code_free(code *self);

/* Loads a file of helpers in the language of `user`, without what would clash with that. Returns
 * whether it defines `name`. */
bool code_read_helpers(code *self, const char *path, const code *user, const char *name);

#endif
