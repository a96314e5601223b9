/* All that the program says to people is a document: a list of headings, paragraphs, tables and
 * plots. Its texts are plain, and each writer escapes them for its own format. */
#ifndef DOCUMENT_H
#define DOCUMENT_H

#include "output/table.h"

typedef struct document document;

typedef enum document_format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_HTML } document_format;
typedef enum tone { TONE_NEUTRAL, TONE_GOOD, TONE_BAD } tone;

document *document_new(void);
/* Takes NULL. */
void document_free(document *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(document, document_free)

/* `level` is 1 for a title. */
GM_PRINTF(3) void document_heading(document *self, int level, const char *format, ...);
GM_PRINTF(2) void document_paragraph(document *self, const char *format, ...);
/* A paragraph that stands out: bold, or on a terminal coloured. */
GM_PRINTF(3) void document_conclusion(document *self, tone mood, const char *format, ...);
GM_PRINTF(2) void document_warning(document *self, const char *format, ...);
/* Lines that are never wrapped or changed, such as a command or a picture in text. */
GM_PRINTF(2) void document_code(document *self, const char *format, ...);
/* Takes over the table. Its empty columns are left out. */
void document_table(document *self, table *grid);
/* Moves all of `more` to the end. */
void document_append(document *self, document *more);
bool document_is_empty(const document *self);

/* Text fits 80 columns, but for lines of code. */
void document_write(const document *self, document_format format, GString *out);
/* Writes it to standard output: on a terminal in colour, unless NO_COLOR is set. */
void document_print(const document *self, document_format format);

#endif
