/* Tables for a terminal, in Markdown or as CSV, and figures as people read them. */
#ifndef TABLE_H
#define TABLE_H

#include "base/base.h"

enum { TABLE_MAX_COLUMNS = 32 };

typedef enum table_style { TABLE_TEXT, TABLE_MARKDOWN, TABLE_CSV } table_style;

/* A zeroed one is empty. Add every column, then the cells row by row. */
typedef struct table {
    size_t columns;
    bool right[TABLE_MAX_COLUMNS]; /* aligned to the right */
    gm_buffer cells;               /* the headings, then the cells, each ending in a NUL */
} table;

void table_text_column(table *grid, const char *heading);
void table_number_column(table *grid, const char *heading);
GM_PRINTF(2) void table_cell(table *grid, const char *format, ...);
/* Appends the table to `out`, and frees it. Only CSV keeps an empty column. Check `out->failed`. */
void table_finish(table *grid, table_style style, gm_buffer *out);
/* Appends `text` so that Markdown shows it as it is, on one line. */
void markdown_escape(gm_buffer *out, const char *text);

/* Returned by value, so that `figure_of(x).text` can be an argument. */
typedef struct figure {
    char text[96];
} figure;

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

figure figure_of(double value);       /* three significant digits: 0.0850, 25.1, 1,230,000 */
figure figure_of_count(uint64_t n);   /* 1,234,567 */
figure figure_of_time(double ns);     /* 12.3 ms */
figure figure_of_bytes(double bytes); /* 12.3 MiB */

#endif
