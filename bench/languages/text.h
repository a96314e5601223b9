/* The lines of a solution's file, and which of them Markdown or a notebook sets apart as code. */
#ifndef TEXT_H
#define TEXT_H

#include "languages/language.h"

/* Lines `first` to `last`, counted from 1. */
typedef struct passage {
    unsigned first, last;
    const language *tag; /* of its fence, or NULL */
    bool is_taken;
} passage;

typedef enum text_form { FORM_SOURCE, FORM_PLAIN, FORM_MARKDOWN, FORM_NOTEBOOK } text_form;

typedef struct text_file {
    text_form form;
    GStrv lines; /* the first is empty, so that a line's number is its index */
    unsigned count;
    GArray *passages;   /* its fences or cells, or else one for all its lines */
    bool is_renumbered; /* the lines are those of a notebook's cells, put together */
} text_file;

/* Whether a file of this name may hold code among other things. */
bool text_may_be_post(const char *path);
/* Reads a file of any usual encoding. What is neither code nor prose is blanked, such as line
 * numbers down the margin. `text` starts zeroed. */
bool text_load(text_file *text, const char *path, gm_error *error);
void text_clear(text_file *text);

/* The number of the line that holds an offset. */
unsigned line_at(const char *text, size_t offset);

#endif
