#include "languages/text.h"
#include "input/decode.h"
#include "os/files.h"
#include "os/pattern.h"
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_MIB = 16 };

unsigned line_at(const char *text, size_t offset) {
    unsigned number = 1;
    for (size_t at = 0; at < offset; at++)
        if (text[at] == '\n') number++;
    return number;
}

static void set_lines(text_file *text, const char *content) {
    g_autofree char *shifted = g_strconcat("\n", content, NULL);
    text->lines = g_strsplit(shifted, "\n", -1);
    text->count = g_strv_length(text->lines) - 1;
}

static void add_passage(text_file *text, unsigned first, unsigned last, const language *tag) {
    const passage added = {.first = first, .last = last, .tag = tag};
    if (first <= last) g_array_append_val(text->passages, added);
}

static void blank_match(const char *pattern, char *line) {
    range found;
    if (pattern_find(pattern, line, 0, &found))
        memset(line + found.start, ' ', found.end - found.start);
}

/* ---- Posts ---- */

/* CommonMark closes a fence only with one of the same kind that is as long, alone on its line, and
 * not indented as code is. Jekyll and Hugo have fences of their own: {% highlight java %}. */
static bool closes_fence(const char *line, const char *opener, size_t column) {
    enum { CODE_INDENT = 4 };
    if (*opener == '{') return pattern_matches("^\\s*\\{[{%< ]+(end|/ *)highlight", line);
    g_autofree char *closer = pattern_extract("^\\s*(`+|~+)\\s*$", line);
    return closer && g_str_has_prefix(closer, opener) && strspn(line, " ") < column + CODE_INDENT;
}

static void find_fences(text_file *text) {
    static const char fence[] =
        "^[\\s>]*(?:[-*+] +|\\d+\\. +)?(`{3,}(?!.*`)|~{3,}|\\{[{%< ]+highlight)";
    for (unsigned at = 1; at <= text->count; at++) {
        const char *line = text->lines[at];
        g_autofree char *opener = pattern_extract(fence, line);
        if (!opener) continue;
        const size_t column = (size_t)(strstr(line, opener) - line);
        const char *after = line + column + strlen(opener);
        g_autofree char *tag = pattern_extract("^[ {.]*([\\w#+]*)", after);
        const bool is_quoted = pattern_matches("^\\s*>", line);
        const unsigned first = at + 1;
        for (at = first; at <= text->count; at++) {
            if (is_quoted) blank_match("^[\\s>]*>", text->lines[at]);
            if (closes_fence(text->lines[at], opener, column)) break;
        }
        add_passage(text, first, at - 1, language_of_tag(tag));
    }
}

static bool mentions_solution(const text_file *text, unsigned first, unsigned last) {
    for (unsigned at = first; at <= last; at++)
        if (strstr(text->lines[at], "solution")) return true;
    return false;
}

/* A web page may number the lines of its code, counting up from 1. */
static void blank_line_numbers(text_file *text) {
    static const char number[] = "^ *(\\d+)(?![\\d.)])";
    enum { MIN_NUMBERED = 3 };
    for (unsigned first = 1; first <= text->count; first++) {
        unsigned count = 0;
        while (first + count <= text->count) {
            g_autofree char *digits = pattern_extract(number, text->lines[first + count]);
            if (!digits || g_ascii_strtoull(digits, NULL, 10) != count + 1) break;
            count++;
        }
        if (count < MIN_NUMBERED || !mentions_solution(text, first, first + count - 1)) continue;
        for (unsigned i = 0; i < count; i++) blank_match(number, text->lines[first + i]);
    }
}

static bool has_fenced_solution(const text_file *text) {
    for (unsigned i = 0; i < text->passages->len; i++) {
        const passage each = g_array_index(text->passages, passage, i);
        if (mentions_solution(text, each.first, each.last)) return true;
    }
    return false;
}

static void read_post(text_file *text) {
    find_fences(text);
    blank_line_numbers(text);
    text->form = FORM_MARKDOWN;
    if (has_fenced_solution(text)) return;
    text->form = FORM_PLAIN;
    g_array_set_size(text->passages, 0);
    add_passage(text, 1, text->count, NULL);
}

/* ---- Notebooks ---- */

/* IPython's own commands may stand wherever a statement may, or on the right of `=`. */
static void append_cell(GString *out, const json_t *source) {
    static const edit magics[] = {
        {.pattern = "^(?:[ \\t]*|[\\w, \\t]+= *)(%time +)", .replacement = ""},
        {.pattern = "^[ \\t]*(%%?[a-z]{2}.*|![^=\\n].*)", .replacement = "pass"},
        {.pattern = "^[\\w, \\t]+= *([%!].*)", .replacement = "None"}};
    const size_t start = out->len;
    if (json_is_string(source)) g_string_append(out, json_string_value(source));
    for (size_t i = 0; json_is_string(json_array_get(source, i)); i++)
        g_string_append(out, json_string_value(json_array_get(source, i)));
    for (size_t i = 0; i < GM_COUNT(magics); i++)
        pattern_replace(magics[i].pattern, out, start, magics[i].replacement);
}

/* Jupyter saves each line of a cell on a line of its own, so the code can keep the file's numbers.
 */
static bool read_notebook(text_file *text, const char *content, gm_error *error) {
    json_error_t flaw;
    json_t *notebook = json_loads(content, 0, &flaw);
    if (!notebook)
        return fail(error, GM_BAD_INPUT, "it is not a notebook: line %d: %s", flaw.line, flaw.text);
    const json_t *cells = json_object_get(notebook, "cells");
    g_autoptr(GString) out = g_string_new(NULL);
    range key = {0};
    for (size_t i = 0; i < json_array_size(cells); i++) {
        const json_t *cell = json_array_get(cells, i);
        const json_t *source = json_object_get(cell, "source");
        pattern_find("\"source\" *:", content, key.end, &key);
        if (g_strcmp0(json_string_value(json_object_get(cell, "cell_type")), "code") != 0) continue;
        const unsigned wanted = line_at(content, key.start) + 1;
        unsigned first = line_at(out->str, out->len);
        if (first > wanted || !json_is_array(source)) text->is_renumbered = true;
        for (; first < wanted; first++) g_string_append_c(out, '\n');
        append_cell(out, source);
        add_passage(text, first, line_at(out->str, out->len), NULL);
        g_string_append_c(out, '\n');
    }
    json_decref(notebook);
    text->form = FORM_NOTEBOOK;
    set_lines(text, out->str);
    return true;
}

/* ---- Any file ---- */

/* Undoes what editors and web pages put where the author typed something plainer. */
static GString *load_plain(const char *path, gm_error *error) {
    static const char *const odd_characters[][2] = {
        {"\r\n", "\n"},  {"\r", "\n"},    {"\u00A0", " "}, {"\u2002", " "}, {"\u2003", " "},
        {"\u202F", " "}, {"\u3000", " "}, {"\u200B", ""},  {"\uFEFF", ""},  {"\x1A", ""}};
    g_autoptr(GString) bytes = file_load(path, error);
    g_auto(gm_buffer) decoded = {0};
    if (!bytes || gm_decode(bytes->str, bytes->len, &decoded, error) != GM_OK) return NULL;
    GString *content = g_string_new(decoded.data);
    for (size_t i = 0; i < GM_COUNT(odd_characters); i++)
        g_string_replace(content, odd_characters[i][0], odd_characters[i][1], 0);
    return content;
}

bool text_may_be_post(const char *path) {
    const bool has_extension = pattern_matches("\\.[A-Za-z]\\w{0,7}$", path);
    return !has_extension || pattern_matches("(?i)\\.(txt|text|md|mdx|markdown|rst|ipynb)$", path);
}

bool text_load(text_file *text, const char *path, gm_error *error) {
    struct stat info;
    if (stat(path, &info) == 0 && (info.st_size >> 20 >= MAX_MIB || S_ISCHR(info.st_mode)))
        return fail(error, GM_BAD_INPUT, "it is not a source file of under %d MiB", MAX_MIB);
    g_autoptr(GString) content = load_plain(path, error);
    if (!content) return false;
    text->passages = g_array_new(false, false, sizeof(passage));
    if (path_has_extension(path, ".ipynb")) return read_notebook(text, content->str, error);
    if (g_str_has_suffix(content->str, "\n")) g_string_truncate(content, content->len - 1);
    set_lines(text, content->str);
    if (language_of_name(path))
        add_passage(text, 1, text->count, NULL);
    else
        read_post(text);
    return true;
}

void text_clear(text_file *text) {
    g_strfreev(text->lines);
    if (text->passages) g_array_unref(text->passages);
    *text = (text_file){0};
}
