/* POSIX extended regular expressions, in which ^ and $ match at each line. */
#ifndef PATTERN_H
#define PATTERN_H

#include "base/base.h"

/* Offsets into a text. */
typedef struct range {
    size_t start, end;
} range;

/* Finds the first match from offset `from` on. `found` may be NULL; it gets the part that matches
 * the first group, or the whole if that takes no part. A NULL pattern matches nothing. */
bool pattern_find(const char *pattern, const char *text, size_t from, range *found);
/* Whether a search has failed for lack of memory since this was last asked. */
bool patterns_failed(void);

#endif
