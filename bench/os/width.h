/* Text as a terminal shows it, where a Korean letter takes two columns and an accent none. All
 * texts are valid UTF-8. */
#ifndef WIDTH_H
#define WIDTH_H

#include "os/program.h"
#include <glib.h>

enum {
    PAGE_WIDTH = 80,
    CODE_WIDTH = 74 /* leaves room for the indent of code, and for a quote or a backslash */
};

size_t text_width(const char *text);
/* The first character that does not fit in `width` columns, or the text's end. */
const char *text_skip(const char *text, size_t width);
/* Lines of at most `width` columns, with one space between words. A word is broken only if it
 * needs more than a line. There is always one line; free them with g_strfreev(). */
char **text_wrap(const char *text, size_t width);

/* Where the line that holds an offset starts. */
const char *line_start(const char *text, size_t offset);
/* Adds an item to lines of code, after a space if it fits in CODE_WIDTH. Otherwise the line gets
 * `line_end`, and the item starts a new one in column `indent`. */
void code_add_item(GString *code, const char *item, const char *line_end, size_t indent);

#endif
