/* Regular expressions, as GLib takes them. They match bytes, and ^ and $ match at every line. A
 * pattern is a constant, or NULL for one that never matches. For one thread at a time. */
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
/* The same as by keep(), or "". */
const char *pattern_keep(const char *pattern, const char *text);
/* Replaces each match, as pattern_find() sees it, from offset `from` on. None may be empty. */
void pattern_replace(const char *pattern, GString *text, size_t from, const char *replacement);
/* The text without its matches, as by keep(). */
const char *pattern_remove(const char *pattern, const char *text);

void range_replace(GString *text, range old, const char *replacement);

#endif
