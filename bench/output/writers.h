/* What a document and a table hold, for the writers of each format. All their texts are
 * printable(), and only a code block's or a cell's may have several lines. */
#ifndef WRITERS_H
#define WRITERS_H

#include "output/document.h"

typedef struct table_cell {
    char *text;         /* NULL if it was not set */
    size_t detail_size; /* the bytes at its end that are from table_detail() */
    bool is_number;
    tone mood;
} table_cell;

typedef struct table_column {
    char *heading;
    bool is_number; /* as its first cell was */
    GArray *cells;  /* a table_cell for each row */
} table_column;

struct table {
    char *caption; /* or NULL */
    GPtrArray *columns;
    GHashTable *groups; /* titles, by the number of the row below */
    size_t rows;
    bool may_be_wide;
};

static inline table_column *table_column_at(const table *grid, size_t position) {
    return g_ptr_array_index(grid->columns, position);
}

static inline table_cell *column_cell(const table_column *self, size_t row) {
    return &g_array_index(self->cells, table_cell, row);
}

/* "" for a cell that was not set. */
const char *column_text(const table_column *column, size_t row);
/* The title above a row, or NULL. */
const char *table_group_at(const table *grid, size_t row);
void table_drop_empty_columns(table *grid);

typedef enum block_type {
    BLOCK_HEADING,
    BLOCK_PARAGRAPH,
    BLOCK_CONCLUSION,
    BLOCK_ITEM,
    BLOCK_WARNING,
    BLOCK_CODE,
    BLOCK_TABLE,
    BLOCK_FIGURE
} block_type;

typedef struct document_block {
    block_type type;
    char *text; /* of a figure, its description */
    int level;  /* of a heading */
    tone mood;  /* of a conclusion */
    table *grid;
    const char *name; /* of a figure */
    char *svg;        /* a plot has none until it is drawn */
    plot *chart;
} document_block;

struct document {
    GPtrArray *blocks;
};

static inline document_block *document_block_at(const document *self, size_t position) {
    return g_ptr_array_index(self->blocks, position);
}

/* Every saved page and figure says this in a comment, by which we know it again. */
#define GENERATED_MARK "<!-- Written by gridmill, which may replace this file. -->\n"

void write_text(const document *self, bool in_colour, GString *out);
/* A figure's link is `link_prefix`, its name and ".svg". With NULL, figures are left out. */
void write_markdown(const document *self, const char *link_prefix, GString *out);
void write_html(const document *self, GString *out);

#endif
