#include "languages/text.h"
#include "input/decode.h"
#include "input/json_load.h"
#include "languages/scan.h"
#include "os/program.h"
#include <string.h>
#include <sys/stat.h>

enum { MOST_MIB = 16 };

/* What editors and web pages put where the author typed something plainer. */
static const char *const odd_characters[][2] = {
    {"\r\n", "\n"},  {"\r", "\n"},    {"\u00A0", " "}, {"\u2002", " "}, {"\u2003", " "},
    {"\u202F", " "}, {"\u3000", " "}, {"\u200B", ""},  {"\uFEFF", ""},  {"\x1A", ""}};

static void make_plain(gm_buffer *text) {
    size_t kept = 0;
    for (size_t at = 0; at < text->size;) {
        size_t i = 0;
        while (i < GM_COUNT(odd_characters) &&
               strncmp(text->data + at, odd_characters[i][0], strlen(odd_characters[i][0])) != 0)
            i++;
        const bool is_odd = i < GM_COUNT(odd_characters);
        const char plain = *(is_odd ? odd_characters[i][1] : text->data + at);
        at += is_odd ? strlen(odd_characters[i][0]) : 1;
        if (plain) text->data[kept++] = plain;
    }
    text->data[text->size = kept] = '\0';
}

gm_status text_load(const char *path, gm_buffer *text, gm_error *error) {
    struct stat info;
    if (stat(path, &info) == 0 && (info.st_size >> 20 >= MOST_MIB || S_ISCHR(info.st_mode)))
        return gm_fail(error, GM_BAD_INPUT, "it is not a source file of under %d MiB", MOST_MIB);
    gm_buffer bytes = {0};
    gm_status status = file_load(path, &bytes, error);
    if (status == GM_OK) status = gm_decode(bytes.data, bytes.size, text, error);
    if (status == GM_OK) make_plain(text);
    gm_buffer_free(&bytes);
    return status;
}

/* A cell's source is one string or a list of them. Lines that are IPython's own are left blank. */
static void append_cell(gm_buffer *out, const json_t *source) {
    const size_t start = out->size;
    gm_buffer_printf(out, "```\n%s", json_is_string(source) ? json_string_value(source) : "");
    for (size_t i = 0; json_is_string(json_array_get(source, i)); i++)
        gm_buffer_printf(out, "%s", json_string_value(json_array_get(source, i)));
    if (!gm_buffer_printf(out, "\n```")) return;
    for (range magic = {.end = start}; pattern_find("^[%!].*", out->data, magic.end, &magic);)
        memset(out->data + magic.start, ' ', range_size(magic));
}

gm_status text_from_notebook(gm_buffer *text, bool *true_lines, gm_error *error) {
    json_t *notebook;
    json_error_t flaw;
    const gm_status status = gm_json_load(text->data, text->size, &notebook, &flaw);
    if (status == GM_NO_MEMORY) return gm_fail_memory(error);
    if (status)
        return gm_fail(error, status, "it is not a notebook: line %d: %s", flaw.line, flaw.text);
    const json_t *cells = json_object_get(notebook, "cells");
    gm_buffer out = {0};
    gm_buffer_append(&out, "", 0);
    range key = {0};
    *true_lines = true;
    for (size_t i = 0; i < json_array_size(cells) && !out.failed; i++) {
        const json_t *cell = json_array_get(cells, i), *source = json_object_get(cell, "source");
        const char *type = json_string_value(json_object_get(cell, "cell_type"));
        if (!source || !pattern_find("\"source\" *:", text->data, key.end, &key) || !type ||
            strcmp(type, "code") != 0)
            continue;
        const unsigned wanted = scan_line_number(text->data, key.start);
        unsigned line = scan_line_number(out.data, out.size);
        *true_lines &= line < wanted && json_is_array(source);
        do gm_buffer_printf(&out, "\n");
        while (++line < wanted);
        append_cell(&out, source);
    }
    json_decref(notebook);
    gm_buffer_free(text);
    *text = out;
    if (out.failed) return gm_fail_memory(error);
    make_plain(text);
    return GM_OK;
}
