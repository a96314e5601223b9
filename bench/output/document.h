/* All that the program says to people is a document: a list of headings, paragraphs, tables and
 * plots. Its texts are plain, and each writer escapes them for its own format. */
#ifndef DOCUMENT_H
#define DOCUMENT_H

#include "os/files.h"
#include "output/plot.h"
#include "output/table.h"

typedef struct document document;

typedef enum document_format { FORMAT_TEXT, FORMAT_MARKDOWN } document_format;

document *document_new(void);
/* Takes NULL. */
void document_free(document *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(document, document_free)

/* `level` is 1 for a title. */
GM_PRINTF(3) void document_heading(document *self, int level, const char *format, ...);
GM_PRINTF(2) void document_paragraph(document *self, const char *format, ...);
/* A paragraph that stands out: bold, or on a terminal coloured. */
GM_PRINTF(3) void document_conclusion(document *self, tone mood, const char *format, ...);
/* A point in a list, which is as many as follow one another. */
GM_PRINTF(2) void document_item(document *self, const char *format, ...);
/* Shown after the word "Warning:". */
GM_PRINTF(2) void document_warning(document *self, const char *format, ...);
/* Lines that are never wrapped or changed, such as a command or a picture in text. */
GM_PRINTF(2) void document_code(document *self, const char *format, ...);
/* Takes over the table. Its empty columns are left out. */
void document_table(document *self, table *grid);
/* Both are left out of text. `name` is of letters and hyphens, and ends the name of the file that
 * Markdown links to. The first takes over the plot, which is drawn when the document is saved, and
 * left out if it has no points. The second copies an <svg> element, whose texts are escaped. */
void document_plot(document *self, plot *chart, const char *name, const char *description);
void document_svg(document *self, const char *svg, const char *name, const char *description);
/* Moves all of `more` to the end, and leaves that empty. */
void document_append(document *self, document *more);
bool document_is_empty(const document *self);

/* Text fits 80 columns, but for lines of code. */
void document_write(const document *self, document_format format, GString *out);
/* Writes it to standard output: on a terminal in colour, unless NO_COLOR is set. */
void document_print(const document *self, document_format format);

/* A path that ends in .md gets Markdown, with each figure as an SVG file beside it; any other gets
 * one web page. Only a page or figure that gridmill wrote is replaced, and nothing is written
 * unless all of it may be. */
bool document_save(document *self, const char *path, gm_error *error);
/* What those files are, for file_check_output(). */
const file_kind *document_file_kind(const char *path);

/* Saves an <svg> element as a file by itself. */
bool svg_save(const char *svg, const char *path, gm_error *error);
extern const file_kind svg_file_kind;

#endif
