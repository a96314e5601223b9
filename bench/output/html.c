/* A document as one web page, which needs no other file and runs no script. */
#include "os/width.h"
#include "output/writers.h"
#include <stdarg.h>
#include <string.h>

/* Where a table would not fit, each row becomes a block, and each cell shows its own heading. */
#define STACK(width, table)                                                                        \
    "@media (max-width: " width ") {\n"                                                            \
    "  " table " tr { display: flex; flex-wrap: wrap; padding: .25rem 0 }\n"                       \
    "  " table " tr:first-child, " table " td:empty { display: none }\n"                           \
    "  " table " td { text-align: left; overflow-wrap: anywhere }\n"                               \
    "  " table " td:first-child { width: 100%; font-weight: 600 }\n"                               \
    "  " table " td + td::before { content: attr(data-heading); display: block;\n"                 \
    "      color: #5a6373; font-size: 11px; font-weight: 400 } }\n"

// clang-format off
static const char style[] =
    "body { max-width: 72rem; margin: 0 auto; padding: 1rem 1rem 4rem; color: #1c2330;\n"
    "       background: #fff; font: 16px/1.5 system-ui, sans-serif }\n"
    "h1, h2, h3, h4, p, li { max-width: 46rem; overflow-wrap: anywhere }\n"
    "h2 { max-width: none; margin-top: 2.5rem; border-bottom: 1px solid #d5d9e0 }\n"
    "ul { padding-left: 1.25rem }\n"
    ".conclusion { font-size: 1.15rem; font-weight: 600 }\n"
    ".caption { margin: 2rem 0 -.75rem; font-weight: 600 }\n"
    ".good { color: #0a6b35; font-weight: 600 }\n"
    ".bad { color: #b3261e; font-weight: 600 }\n"
    ".warning { padding: .5rem .75rem; background: #fff4dc; border-left: 4px solid #e69f00 }\n"
    "div, pre { margin: 1rem 0; overflow-x: auto }\n"
    "pre { padding: .5rem .75rem; background: #f3f5f8; font-size: 14px }\n"
    "svg { display: block; max-width: 100%; height: auto }\n"
    ".plot svg { width: 700px }\n"
    "table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .2rem .5rem; text-align: left; vertical-align: top }\n"
    "th { border-bottom: 1px solid #8a93a3; vertical-align: bottom }\n"
    "th.group { padding-top: 1rem; background: #fff; overflow-wrap: anywhere }\n"
    "tr:nth-child(2n + 3) { background: #f3f5f8 }\n"
    ".number { text-align: right }\n"
    "td.number { white-space: nowrap }\n"
    ".long, td.long { overflow-wrap: anywhere; white-space: normal; min-width: 7em }\n"
    "small { display: block; color: #5a6373; font-weight: 400 }\n"
    STACK("66rem", ".many")
    STACK("44rem", ".several")
    "@media (max-width: 30rem) { .plot { margin: 1rem -1rem } }\n";
// clang-format on

static const char *const tone_classes[] = {
    [TONE_NEUTRAL] = "", [TONE_GOOD] = " good", [TONE_BAD] = " bad"};

/* Escapes every string among the arguments. */
GM_PRINTF(2) static void put(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out, markup);
}

static const char *alignment_class(const table_column *column) {
    return column->is_number ? "number" : "text";
}

/* Only a long text may be broken within a word. */
static const char *length_class(const char *text) {
    enum { LONG_TEXT = 24 };
    return text_width(text) > LONG_TEXT ? " long" : "";
}

static const char *size_class(const table *grid) {
    if (grid->columns->len > 7) return "many";
    return grid->columns->len > 3 ? "several" : "few";
}

static void write_cell(const table_column *column, size_t row, GString *out) {
    const table_cell *cell = column_cell(column, row);
    const char *text = column_text(column, row);
    const size_t size = strlen(text) - cell->detail_size;
    g_autofree char *figure = g_strndup(text, size);
    put(out, "<td class=\"%s%s%s\" data-heading=\"%s\">%s", alignment_class(column),
        length_class(figure), tone_classes[cell->mood], column->heading, figure);
    if (cell->detail_size) put(out, "<small>%s</small>", text + size);
    put(out, "</td>");
}

static void write_table(const table *grid, GString *out) {
    if (grid->caption) put(out, "<p class=\"caption\">%s</p>\n", grid->caption);
    put(out, "<div tabindex=\"0\"><table class=\"%s\">\n<tr>", size_class(grid));
    for (size_t i = 0; i < grid->columns->len; i++) {
        const table_column *column = table_column_at(grid, i);
        put(out, "<th class=\"%s%s\">%s</th>", alignment_class(column),
            length_class(column->heading), column->heading);
    }
    for (size_t row = 0; row < grid->rows; row++) {
        const char *group = table_group_at(grid, row);
        if (group)
            put(out, "</tr>\n<tr><th class=\"group\" colspan=\"%u\">%s</th>", grid->columns->len,
                group);
        put(out, "</tr>\n<tr>");
        for (size_t i = 0; i < grid->columns->len; i++)
            write_cell(table_column_at(grid, i), row, out);
    }
    put(out, "</tr>\n</table></div>\n");
}

static void write_figure(const document_block *block, GString *out) {
    if (!block->svg) return;
    put(out, "<div class=\"%s\" role=\"figure\" aria-label=\"%s\">\n",
        block->chart ? "plot" : "drawing", block->text);
    g_string_append(out, block->svg);
    put(out, "</div>\n");
}

static void write_block(const document_block *block, GString *out) {
    switch (block->type) {
    case BLOCK_HEADING:
        put(out, "<h%d>%s</h%d>\n", block->level, block->text, block->level);
        break;
    case BLOCK_PARAGRAPH:
        put(out, "<p>%s</p>\n", block->text);
        break;
    case BLOCK_CONCLUSION:
        put(out, "<p class=\"conclusion%s\">%s</p>\n", tone_classes[block->mood], block->text);
        break;
    case BLOCK_ITEM:
        put(out, "<li>%s</li>\n", block->text);
        break;
    case BLOCK_WARNING:
        put(out, "<p class=\"warning\">Warning: %s</p>\n", block->text);
        break;
    case BLOCK_CODE:
        put(out, "<pre tabindex=\"0\">%s</pre>\n", block->text);
        break;
    case BLOCK_TABLE:
        write_table(block->grid, out);
        break;
    case BLOCK_FIGURE:
        write_figure(block, out);
        break;
    }
}

static const char *title_of(const document *self) {
    for (size_t i = 0; i < self->blocks->len; i++)
        if (document_block_at(self, i)->type == BLOCK_HEADING)
            return document_block_at(self, i)->text;
    return "gridmill";
}

void write_html(const document *self, GString *out) {
    put(out,
        "<!DOCTYPE html>\n" GENERATED_MARK "<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>%s</title>\n",
        title_of(self));
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", style);
    bool in_list = false;
    for (size_t i = 0; i < self->blocks->len; i++) {
        const document_block *block = document_block_at(self, i);
        const bool is_item = block->type == BLOCK_ITEM;
        if (is_item != in_list) g_string_append(out, is_item ? "<ul>\n" : "</ul>\n");
        in_list = is_item;
        write_block(block, out);
    }
    if (in_list) g_string_append(out, "</ul>\n");
    g_string_append(out, "</body>\n</html>\n");
}
