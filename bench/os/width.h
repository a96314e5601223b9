/* Text as a terminal shows it, where a Korean letter takes two columns and an accent none. All
 * texts are valid UTF-8. */
#ifndef WIDTH_H
#define WIDTH_H

#include "os/program.h"

size_t text_width(const char *text);
/* The first character that does not fit in `width` columns, or the text's end. */
const char *text_skip(const char *text, size_t width);
/* Lines of at most `width` columns, with one space between words. A word is broken only if it
 * needs more than a line. There is always one line; free them with g_strfreev(). */
char **text_wrap(const char *text, size_t width);

#endif
