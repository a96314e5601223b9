/* Just enough of the syntax of every language to find a file's parts. Its compiler does the rest.
 */
#ifndef SCAN_H
#define SCAN_H

#include "languages/language.h"
#include "languages/pattern.h"

/* Makes `bare` a copy of `text` in which a comment is all spaces and a string is all ", newlines
 * included. The functions below read such a copy, and its offsets are the text's own. */
bool scan_bare(const language *syntax, const char *text, gm_buffer *bare);

/* The line around an offset, without its newline. */
range scan_line(const char *text, size_t at);
/* The first line from `at` on that is not blank, or an empty range at the end. */
range scan_next_line(const char *text, size_t at);
/* The number of the line around an offset. */
unsigned scan_line_number(const char *text, size_t at);
/* Undoes that. */
size_t scan_offset(const char *text, unsigned number);
/* Whether a pattern matches within a part of the text. */
bool scan_matches(const char *pattern, const char *text, range part);

/* An item is a statement or a declaration, with its annotations and its body. This gives the one
 * that starts with `line`, or that line alone if its brackets never close. */
range scan_item(const char *bare, range line);
/* The name that an item defines, or an empty range. */
range scan_item_name(const char *bare, range item);
/* Whether a line can start an item, and whether it is surely a sentence instead. */
bool scan_is_code(const char *bare, range line);
bool scan_is_sentence(const char *bare, range line);

typedef struct definition {
    const language *language;
    size_t at;  /* of the word `solution` */
    range head; /* from the start of its line to the end of that of its last parameter */
    range parameters;
    range space;    /* the name of the namespace around it, or empty */
    range owner;    /* the name of the class around it, or empty */
    unsigned lists; /* how many it takes, if that is what its parameters are */
} definition;

/* Finds the next definition of `solution` after `found->at`, or the first if `found` is zeroed. */
bool scan_definition(const language *syntax, const char *bare, definition *found);

static inline bool range_holds(range whole, size_t at) {
    return whole.start <= at && at < whole.end;
}

static inline size_t range_size(range part) {
    return part.end - part.start;
}

#endif
