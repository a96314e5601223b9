#include "output/page.h"
#include "output/html.h"
#include "os/program.h"
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char *file_name_in(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_markdown(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && !strcasecmp(extension, ".md");
}

/* One blank line separates Markdown's blocks. */
static void start_block(page *report) {
    gm_buffer *text = &report->text;
    if (text->size > 1 && text->data[text->size - 2] != '\n') gm_buffer_printf(text, "\n");
}

__attribute__((format(printf, 2, 0))) static void write_line(page *report, const char *format,
                                                             va_list arguments) {
    char *line;
    if (vasprintf(&line, format, arguments) < 0) {
        report->text.failed = true;
        return;
    }
    markdown_escape(&report->text, line);
    gm_buffer_printf(&report->text, "\n\n");
    free(line);
}

void page_heading(page *report, int level, const char *format, ...) {
    start_block(report);
    gm_buffer_printf(&report->text, "%.*s ", level + report->depth, "######");
    va_list arguments;
    va_start(arguments, format);
    write_line(report, format, arguments);
    va_end(arguments);
}

void page_say(page *report, const char *format, ...) {
    start_block(report);
    va_list arguments;
    va_start(arguments, format);
    write_line(report, format, arguments);
    va_end(arguments);
}

void page_table(page *report, table *grid) {
    start_block(report);
    table_finish(grid, TABLE_MARKDOWN, &report->text);
}

/* How much of the report's file name starts those of its plots, which then differ from any other
 * report's: a.md has a.speedup.svg. A folder's README.md has plain speedup.svg. */
static size_t prefix_size(const char *file) {
    if (!strcmp(file, "README.md")) return 0;
    return strlen(file) - (is_markdown(file) ? strlen("md") : 0);
}

static void write_link(page *report, const char *name) {
    const char *file = file_name_in(report->path);
    for (size_t i = 0; i < prefix_size(file); i++)
        if (isalnum((uint8_t)file[i]) || strchr("-.", file[i]))
            gm_buffer_append(&report->text, file + i, 1);
        else
            gm_buffer_printf(&report->text, "%%%02X", (uint8_t)file[i]);
    gm_buffer_printf(&report->text, "%s.svg", name);
}

void page_plot(page *report, plot *chart, const char *name, const char *description) {
    gm_buffer *names = &report->svg_names;
    size_t number = 1, before = report->svgs.size;
    for (size_t at = 0; at < names->size; at += strlen(names->data + at) + 1)
        number += !strncmp(names->data + at, name, strlen(name));
    char unique[64];
    snprintf(unique, sizeof unique, number > 1 ? "%s-%zu" : "%s", name, number);

    if (report->error.status) chart->points.size = 0;
    gm_error error;
    if (plot_finish(chart, unique, &report->svgs, &error)) report->error = error;
    if (report->svgs.size == before) return;
    gm_buffer_append(&report->svgs, "", 1);
    gm_buffer_append(names, unique, strlen(unique) + 1);
    start_block(report);
    gm_buffer_printf(&report->text, "![%s](", description);
    write_link(report, unique);
    gm_buffer_printf(&report->text, ")\n\n");
}

static gm_status save_markdown(const page *report, gm_buffer *scratch, gm_error *error) {
    const char *path = report->path, *file = file_name_in(path), *svg = report->svgs.data;
    const int prefix = (int)(file + prefix_size(file) - path);
    for (size_t at = 0; at < report->svg_names.size; svg += strlen(svg) + 1) {
        const char *name = report->svg_names.data + at;
        gm_buffer_clear(scratch);
        if (!gm_buffer_printf(scratch, "%.*s%s.svg", prefix, path, name))
            return gm_fail_memory(error);
        gm_error why; /* it borrows the file's name, which will not last */
        if (file_save(scratch->data, svg, strlen(svg), &why))
            return gm_fail(error, why.status, "%s: %s", scratch->data, why.cause);
        at += strlen(name) + 1;
    }
    return file_save(path, report->text.data, report->text.size, error);
}

static gm_status save(const page *report, gm_buffer *scratch, gm_error *error) {
    if (report->error.status) return (*error = report->error).status;
    if (report->text.failed || report->svgs.failed || report->svg_names.failed)
        return gm_fail_memory(error);
    if (is_markdown(report->path)) return save_markdown(report, scratch, error);
    html_from_markdown(scratch, report->text.data, report->svgs.data);
    return scratch->failed ? gm_fail_memory(error)
                           : file_save(report->path, scratch->data, scratch->size, error);
}

gm_status page_save(page *report, gm_error *error) {
    gm_buffer scratch = {0};
    gm_status status = save(report, &scratch, error);
    gm_buffer_free(&scratch);
    gm_buffer_free(&report->text);
    gm_buffer_free(&report->svgs);
    gm_buffer_free(&report->svg_names);
    return status;
}
