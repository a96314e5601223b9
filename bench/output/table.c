#include "output/writers.h"
#include <stdarg.h>
#include <string.h>

static void clear_cell(void *cell) {
    g_free(((table_cell *)cell)->text);
}

static void free_column(void *pointer) {
    table_column *column = pointer;
    g_free(column->heading);
    g_array_unref(column->cells);
    g_free(column);
}

table *table_new(void) {
    table *grid = g_new0(table, 1);
    grid->columns = g_ptr_array_new_with_free_func(free_column);
    grid->groups = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return grid;
}

void table_free(table *grid) {
    if (!grid) return;
    g_free(grid->caption);
    g_ptr_array_unref(grid->columns);
    g_hash_table_unref(grid->groups);
    g_free(grid);
}

void table_add_row(table *grid) {
    grid->rows++;
    for (size_t i = 0; i < grid->columns->len; i++)
        g_array_set_size(table_column_at(grid, i)->cells, grid->rows);
}

void table_start_group(table *grid, const char *title) {
    g_hash_table_insert(grid->groups, GSIZE_TO_POINTER(grid->rows), g_strstrip(printable(title)));
}

const char *table_group_at(const table *grid, size_t row) {
    return g_hash_table_lookup(grid->groups, GSIZE_TO_POINTER(row));
}

bool table_is_empty(const table *grid) {
    return grid->rows == 0;
}

static table_column *declare_column(table *grid, const char *heading, bool is_number) {
    g_autofree char *clean = printable(heading);
    for (size_t i = 0; i < grid->columns->len; i++)
        if (g_str_equal(table_column_at(grid, i)->heading, clean)) return table_column_at(grid, i);

    table_column *column = g_new(table_column, 1);
    *column = (table_column){.heading = g_steal_pointer(&clean),
                             .is_number = is_number,
                             .cells = g_array_new(false, true, sizeof(table_cell))};
    g_array_set_clear_func(column->cells, clear_cell);
    g_array_set_size(column->cells, grid->rows);
    g_ptr_array_add(grid->columns, column);
    return column;
}

static table_cell *last_cell(table *grid, const char *heading, bool is_number) {
    g_assert(grid->rows > 0);
    return column_cell(declare_column(grid, heading, is_number), grid->rows - 1);
}

G_GNUC_PRINTF(4, 0)
static void set_cell(table *grid, const char *heading, bool is_number, const char *format,
                     va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    table_cell *cell = last_cell(grid, heading, is_number);
    g_free(cell->text);
    *cell = (table_cell){.text = printable(text), .is_number = is_number, .mood = cell->mood};
}

void table_text(table *grid, const char *heading, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_cell(grid, heading, false, format, arguments);
    va_end(arguments);
}

void table_number(table *grid, const char *heading, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_cell(grid, heading, true, format, arguments);
    va_end(arguments);
}

void table_detail(table *grid, const char *heading, const char *detail) {
    table_cell *cell = last_cell(grid, heading, false);
    if (!cell->text || !*detail) return;
    g_autofree char *figure = cell->text, *clean = printable(detail);
    cell->text = g_strdup_printf("%s (%s)", figure, clean);
    cell->detail_size += strlen(cell->text) - strlen(figure);
}

void table_tone(table *grid, const char *heading, tone mood) {
    last_cell(grid, heading, false)->mood = mood;
}

void table_caption(table *grid, const char *caption) {
    g_free(grid->caption);
    grid->caption = g_strstrip(printable(caption));
}

void table_allow_wide(table *grid) {
    grid->may_be_wide = true;
}

const char *column_text(const table_column *column, size_t row) {
    const char *text = column_cell(column, row)->text;
    return text ? text : "";
}

static bool is_empty(const table_column *column) {
    for (size_t row = 0; row < column->cells->len; row++)
        if (*column_text(column, row)) return false;
    return true;
}

void table_drop_empty_columns(table *grid) {
    for (size_t i = grid->columns->len; i > 0; i--)
        if (is_empty(table_column_at(grid, i - 1))) g_ptr_array_remove_index(grid->columns, i - 1);
}

/* RFC 4180. A spreadsheet would run a text that starts like a formula, unless a ' comes first. */
static void write_csv_field(const char *text, bool is_number, GString *out) {
    const char first = text[strspn(text, " \t\n")];
    const bool is_formula = !is_number && first && strchr("=+-@", first);
    g_autoptr(GString) field = g_string_new(text);
    if (is_formula) g_string_prepend_c(field, '\'');
    g_string_replace(field, "\"", "\"\"", 0);
    const char *quote = strpbrk(text, "\",;\t\n") ? "\"" : "";
    g_string_append_printf(out, "%s%s%s", quote, field->str, quote);
}

void table_write_csv(const table *grid, GString *out) {
    const size_t count = grid->columns->len;
    for (size_t i = 0; i < count; i++) {
        write_csv_field(table_column_at(grid, i)->heading, false, out);
        g_string_append_c(out, i + 1 < count ? ',' : '\n');
    }
    for (size_t row = 0; row < grid->rows; row++)
        for (size_t i = 0; i < count; i++) {
            const table_column *column = table_column_at(grid, i);
            write_csv_field(column_text(column, row), column_cell(column, row)->is_number, out);
            g_string_append_c(out, i + 1 < count ? ',' : '\n');
        }
}
