/* Regular expressions, as GLib takes them. They match bytes, and ^ and $ match at every line. A
 * pattern is a constant, or NULL for one that never matches. */
#ifndef PATTERN_H
#define PATTERN_H

#include "os/program.h"

typedef struct range {
    size_t start, end;
} range;

/* Finds the first match from offset `from` on: its first group if it has one, or else all of it. */
bool pattern_find(const char *pattern, const char *text, size_t from, range *found);
bool pattern_matches(const char *pattern, const char *text);
/* The text of that first match, to be freed, or NULL. */
char *pattern_extract(const char *pattern, const char *text);

#endif
