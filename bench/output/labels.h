/*
 * The texts in a plot. gnuplot gives meaning to quotes, backquotes, @, %, ^, _ and more, so it
 * never sees a user's text. Its script holds a placeholder of the same width, such as `~3____` for
 * text 3, and the text replaces that in the finished SVG.
 */
#ifndef LABELS_H
#define LABELS_H

#include "base/base.h"

/* A zeroed one is empty. Check `texts.failed`. */
typedef struct labels {
    gm_buffer texts; /* each ends in a NUL */
    size_t count;
} labels;

/* Copies a text of UTF-8 unless it is already there, and returns its number. */
size_t labels_add(labels *all, const char *text);
/* A text's width in Latin letters. */
size_t labels_width(const labels *all, size_t number);
/* Appends a text's placeholder, in quotes. A text wider than `most` will lose its middle. */
void labels_quote(const labels *all, size_t number, size_t most, gm_buffer *script);
/* Appends, as XML, the text whose placeholder starts here. Returns what follows the placeholder. */
const char *labels_replace(const labels *all, const char *placeholder, gm_buffer *svg);

#endif
