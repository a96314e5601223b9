#include "output/writers.h"
#include <stdarg.h>
#include <unistd.h>

static void free_block(void *pointer) {
    document_block *block = pointer;
    g_free(block->text);
    table_free(block->grid);
    g_free(block->svg);
    plot_free(block->chart);
    g_free(block);
}

document *document_new(void) {
    document *self = g_new(document, 1);
    self->blocks = g_ptr_array_new_with_free_func(free_block);
    return self;
}

void document_free(document *self) {
    if (!self) return;
    g_ptr_array_unref(self->blocks);
    g_free(self);
}

static document_block *add_block(document *self, block_type type, const char *text) {
    document_block *block = g_new(document_block, 1);
    *block = (document_block){.type = type, .text = printable(text)};
    if (type != BLOCK_CODE) g_strstrip(g_strdelimit(block->text, "\n\t", ' '));
    g_ptr_array_add(self->blocks, block);
    return block;
}

G_GNUC_PRINTF(3, 0)
static document_block *add_formatted(document *self, block_type type, const char *format,
                                     va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return add_block(self, type, text);
}

void document_heading(document *self, int level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(self, BLOCK_HEADING, format, arguments)->level = level;
    va_end(arguments);
}

void document_paragraph(document *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(self, BLOCK_PARAGRAPH, format, arguments);
    va_end(arguments);
}

void document_conclusion(document *self, tone mood, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(self, BLOCK_CONCLUSION, format, arguments)->mood = mood;
    va_end(arguments);
}

void document_item(document *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(self, BLOCK_ITEM, format, arguments);
    va_end(arguments);
}

void document_warning(document *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(self, BLOCK_WARNING, format, arguments);
    va_end(arguments);
}

void document_code(document *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_strchomp(add_formatted(self, BLOCK_CODE, format, arguments)->text);
    va_end(arguments);
}

void document_table(document *self, table *grid) {
    table_drop_empty_columns(grid);
    if (grid->columns->len)
        add_block(self, BLOCK_TABLE, "")->grid = grid;
    else
        table_free(grid);
}

void document_plot(document *self, plot *chart, const char *name, const char *description) {
    if (plot_is_empty(chart)) {
        plot_free(chart);
        return;
    }
    document_block *block = add_block(self, BLOCK_FIGURE, description);
    block->name = g_intern_string(name);
    block->chart = chart;
}

void document_svg(document *self, const char *svg, const char *name, const char *description) {
    document_block *block = add_block(self, BLOCK_FIGURE, description);
    block->name = g_intern_string(name);
    block->svg = g_strdup(svg);
}

void document_append(document *self, document *more) {
    while (more->blocks->len)
        g_ptr_array_add(self->blocks, g_ptr_array_steal_index(more->blocks, 0));
}

bool document_is_empty(const document *self) {
    return self->blocks->len == 0;
}

void document_write(const document *self, document_format format, GString *out) {
    if (format == FORMAT_TEXT) write_text(self, false, out);
    if (format == FORMAT_MARKDOWN) write_markdown(self, NULL, out);
}

static bool wants_colour(void) {
    const char *no_colour = g_getenv("NO_COLOR");
    if (no_colour && *no_colour) return false;
    return isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void document_print(const document *self, document_format format) {
    g_autoptr(GString) out = g_string_new(NULL);
    if (format == FORMAT_TEXT)
        write_text(self, wants_colour(), out);
    else
        document_write(self, format, out);
    progress_clear();
    output_write(out->str, out->len);
}
