/* The report's Markdown as a web page that needs no other file. */
#ifndef HTML_H
#define HTML_H

#include "base/base.h"

/* Appends `size` bytes so that HTML and XML show them as they are. */
void html_escape(gm_buffer *out, const char *text, size_t size);

/* Knows the Markdown that a page writes: headings, paragraphs of one line, tables, images and
 * backslash escapes. The images become `svgs`, which follow one another, each ending in a NUL. */
void html_from_markdown(gm_buffer *out, const char *markdown, const char *svgs);

#endif
