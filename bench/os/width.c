#include "os/width.h"
#include <string.h>

static size_t width_at(const char *at) {
    const gunichar character = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(character)) return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) width += width_at(at);
    return width;
}

const char *text_skip(const char *text, size_t width) {
    for (size_t used = 0; *text; text = g_utf8_next_char(text)) {
        used += width_at(text);
        if (used > width) break;
    }
    return text;
}

/* Where the first line ends: at a space, or else after a path's slash, or else where it is full. */
static const char *end_of_line(const char *text, size_t width) {
    const char *full = text_skip(text, width);
    if (!*full) return full;
    for (const char *at = full; at > text; at--)
        if (*at == ' ') return at;
    for (const char *at = full; at > text + 1; at--)
        if (at[-1] == '/') return at;
    return full > text ? full : g_utf8_next_char(text);
}

/* Free it. */
static char *single_spaced(const char *text) {
    GString *line = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (!g_ascii_isspace(*at))
            g_string_append_c(line, *at);
        else if (!g_ascii_isspace(at[1]))
            g_string_append_c(line, ' ');
    }
    return g_strstrip(g_string_free(line, false));
}

char **text_wrap(const char *text, size_t width) {
    g_autofree char *whole = single_spaced(text);
    GPtrArray *lines = g_ptr_array_new();
    const char *rest = whole;
    do {
        const char *end = end_of_line(rest, width);
        g_ptr_array_add(lines, g_strndup(rest, (size_t)(end - rest)));
        rest = end + strspn(end, " ");
    } while (*rest);
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, false);
}

const char *line_start(const char *text, size_t offset) {
    const char *newline = memrchr(text, '\n', offset);
    return newline ? newline + 1 : text;
}

void code_add_item(GString *code, const char *item, const char *line_end, size_t indent) {
    const size_t column = strlen(line_start(code->str, code->len));
    if (column + strlen(" ") + strlen(item) > CODE_WIDTH)
        g_string_append_printf(code, "%s\n%*s%s", line_end, (int)indent, "", item);
    else
        g_string_append_printf(code, " %s", item);
}
