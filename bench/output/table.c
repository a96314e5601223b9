#include "output/table.h"
#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void table_text_column(table *grid, const char *heading) {
    assert(grid->columns < TABLE_MAX_COLUMNS);
    grid->columns++;
    table_cell(grid, "%s", heading);
}

void table_number_column(table *grid, const char *heading) {
    table_text_column(grid, heading);
    grid->right[grid->columns - 1] = true;
}

void table_cell(table *grid, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0) {
        grid->cells.failed = true;
        return;
    }
    gm_buffer_append(&grid->cells, text, (size_t)size + 1);
    free(text);
}

void markdown_escape(gm_buffer *out, const char *text) {
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|&~$#", *text)) gm_buffer_append(out, "\\", 1);
        gm_buffer_append(out, (unsigned char)*text < ' ' ? " " : text, 1);
    }
}

static size_t characters(const char *utf8) {
    size_t count = 0;
    for (; *utf8; utf8++) count += (*utf8 & 0xC0) != 0x80;
    return count;
}

/* A column with nothing below its heading gets no width. */
static void measure_columns(const table *grid, size_t *widths) {
    const char *cell = grid->cells.data, *end = cell + grid->cells.size;
    size_t headings[TABLE_MAX_COLUMNS] = {0};
    for (size_t i = 0; cell < end; i++, cell += strlen(cell) + 1) {
        size_t column = i % grid->columns;
        if (i == column)
            headings[column] = characters(cell);
        else if (*cell)
            widths[column] = gm_max(widths[column], gm_max(headings[column], characters(cell)));
    }
}

/* Returns the first cell of the next row. */
static const char *write_row(const table *grid, const char *cell, const size_t *widths,
                             table_style style, gm_buffer *out) {
    int gap = 0; /* written only before more text, so that no line ends in spaces */
    for (size_t column = 0; column < grid->columns; column++, cell += strlen(cell) + 1) {
        if (!widths[column]) continue;
        if (style == TABLE_MARKDOWN) {
            gm_buffer_printf(out, "| ");
            markdown_escape(out, cell);
            gm_buffer_printf(out, " ");
            continue;
        }
        int padding = (int)(widths[column] - characters(cell));
        if (grid->right[column]) gap += padding;
        if (*cell) gm_buffer_printf(out, "%*s%s", gap, "", cell);
        gap = (*cell ? 0 : gap) + (grid->right[column] ? 0 : padding) + 2;
    }
    gm_buffer_printf(out, style == TABLE_MARKDOWN ? "|\n" : "\n");
    return cell;
}

/* RFC 4180. A spreadsheet would run a text that starts like a formula, unless a ' comes first. */
static void write_csv(const table *grid, gm_buffer *out) {
    const char *cell = grid->cells.data, *end = cell + grid->cells.size;
    for (size_t i = 0; cell < end; i++, cell++) {
        const bool formula = *cell && !grid->right[i % grid->columns] && strchr("=+-@\t\r", *cell);
        const char *quote = strpbrk(cell, "\",;\t\r\n") ? "\"" : "";
        gm_buffer_printf(out, "%s%s", quote, formula ? "'" : "");
        for (; *cell; cell++)
            gm_buffer_append(out, *cell == '"' ? "\"\"" : cell, 1 + (*cell == '"'));
        gm_buffer_printf(out, "%s%c", quote, (i + 1) % grid->columns ? ',' : '\n');
    }
}

void table_finish(table *grid, table_style style, gm_buffer *out) {
    out->failed |= grid->cells.failed;
    if (!out->failed && style == TABLE_CSV) {
        write_csv(grid, out);
    } else if (!out->failed) {
        size_t widths[TABLE_MAX_COLUMNS] = {0};
        measure_columns(grid, widths);
        const char *cell = write_row(grid, grid->cells.data, widths, style, out);
        if (style == TABLE_MARKDOWN) {
            for (size_t column = 0; column < grid->columns; column++)
                if (widths[column]) gm_buffer_printf(out, grid->right[column] ? "|--:" : "|---");
            gm_buffer_printf(out, "|\n");
        }
        while (cell < grid->cells.data + grid->cells.size)
            cell = write_row(grid, cell, widths, style, out);
    }
    gm_buffer_free(&grid->cells);
}

figure figure_of_count(uint64_t n) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, n);
    figure result = {0};
    for (int i = 0, at = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0) result.text[at++] = ',';
        result.text[at++] = digits[i];
    }
    return result;
}

figure figure_of(double value) {
    figure result;
    snprintf(result.text, sizeof result.text, "%.3g", value);
    double rounded = strtod(result.text, NULL);
    if (!(rounded >= 1e-6 && rounded < 1e18)) return result;
    if (rounded >= 100) return figure_of_count((uint64_t)rounded);
    snprintf(result.text, sizeof result.text, "%.*f", 2 - (int)floor(log10(rounded)), rounded);
    return result;
}

figure figure_of_time(double ns) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; ns >= 999.5 && unit + 1 < GM_COUNT(units); unit++) ns /= 1000;
    figure result;
    snprintf(result.text, sizeof result.text, "%.20s %s", figure_of(ns).text, units[unit]);
    return result;
}

figure figure_of_bytes(double bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (bytes /= 1024; bytes >= 1000 && unit + 1 < GM_COUNT(units); unit++) bytes /= 1024;
    figure result;
    snprintf(result.text, sizeof result.text, "%.20s %s", figure_of(bytes).text, units[unit]);
    return result;
}
