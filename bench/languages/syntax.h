/* The little that we read of a program ourselves. Its toolchain confirms whatever comes of it. */
#ifndef SYNTAX_H
#define SYNTAX_H

#include "languages/text.h"

/* A copy to free, in which comments and strings are spaces. Offsets and lines stay as they are. */
char *syntax_mask(const language *syntax, const char *text);
/* The same, but its strings stay. */
char *syntax_mask_comments(const language *syntax, const char *text);
/* The namespaces and classes around an offset of masked text, outermost first: "a::B", or "". A
 * block without a name adds none. `depth` gets the number of braces that are open there. */
char *syntax_scope(const char *masked, size_t offset, unsigned *depth, bool *is_in_class);

/* Makes the changes by which a file of that language can be built together with its stub. */
void apply_edits(const language *row, GString *text);

bool line_is_blank(const char *line);
size_t line_indent(const char *line);
/* Whether a line starts as sentences do, and has none of the punctuation of code. */
bool line_is_sentence(const char *line);
/* The last line of the statement or declaration that starts at `first`, going by indentation. */
unsigned item_end(const text_file *text, unsigned first);

#endif
