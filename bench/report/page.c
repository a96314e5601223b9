#include "report/page.h"
#include "report/html.h"
#include "system/system.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Markdown parts its blocks by one blank line. */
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
    gm_buffer_printf(&report->text, "![%s](%s.svg)\n\n", description, unique);
}

static gm_status save_markdown(const page *report, const char *path, gm_buffer *scratch,
                               gm_error *error) {
    const char *slash = strrchr(path, '/'), *svg = report->svgs.data;
    for (size_t at = 0; at < report->svg_names.size; svg += strlen(svg) + 1) {
        const char *name = report->svg_names.data + at;
        gm_buffer_clear(scratch);
        if (!gm_buffer_printf(scratch, "%.*s%s.svg", slash ? (int)(slash + 1 - path) : 0, path,
                              name))
            return gm_fail_memory(error);
        gm_error why; /* it borrows the file's name, which will not last */
        if (file_save(scratch->data, svg, strlen(svg), &why))
            return gm_fail(error, why.status, "%s: %s", scratch->data, why.cause);
        at += strlen(name) + 1;
    }
    return file_save(path, report->text.data, report->text.size, error);
}

static gm_status save(const page *report, const char *path, gm_buffer *scratch, gm_error *error) {
    if (report->error.status) return (*error = report->error).status;
    if (report->text.failed || report->svgs.failed || report->svg_names.failed)
        return gm_fail_memory(error);
    const char *extension = strrchr(path, '.');
    if (extension && !strcasecmp(extension, ".md"))
        return save_markdown(report, path, scratch, error);
    html_from_markdown(scratch, report->text.data, report->svgs.data);
    return scratch->failed ? gm_fail_memory(error)
                           : file_save(path, scratch->data, scratch->size, error);
}

gm_status page_save(page *report, const char *path, gm_error *error) {
    gm_buffer scratch = {0};
    gm_status status = save(report, path, &scratch, error);
    gm_buffer_free(&scratch);
    gm_buffer_free(&report->text);
    gm_buffer_free(&report->svgs);
    gm_buffer_free(&report->svg_names);
    return status;
}
