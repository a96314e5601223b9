/* A table is built row by row. A cell names its column, which its first use declares. */
#ifndef TABLE_H
#define TABLE_H

#include "os/program.h"

typedef struct table table;

typedef enum tone { TONE_NEUTRAL, TONE_GOOD, TONE_BAD } tone;

table *table_new(void);
/* Starts a row. The cells that it is not given are empty. */
void table_add_row(table *grid);
/* Puts a title, across all the columns, above the next row, in place of any that it has. */
void table_start_group(table *grid, const char *title);
bool table_is_empty(const table *grid);
/* Both set a cell of the last row. A number is aligned to the right. */
GM_PRINTF(3) void table_text(table *grid, const char *heading, const char *format, ...);
GM_PRINTF(3) void table_number(table *grid, const char *heading, const char *format, ...);
/* Adds to a cell of the last row a lesser part, in brackets, such as a figure's interval. */
void table_detail(table *grid, const char *heading, const char *detail);
/* Colours a cell of the last row, on a terminal or a web page. */
void table_tone(table *grid, const char *heading, tone mood);
/* A line above the table, which says what it is of. */
void table_caption(table *grid, const char *caption);
/* As text, its cells are then never wrapped to fit 80 columns. */
void table_allow_wide(table *grid);
/* Appends a header and a line for each row. Unlike a document, this keeps an empty column. */
void table_write_csv(const table *grid, GString *out);
/* Takes NULL. */
void table_free(table *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, table_free)

#endif
