#include "languages/syntax.h"
#include "os/pattern.h"
#include <string.h>

#define TRIPLE_QUOTED "\"\"\"[\\s\\S]*?\"\"\"|'''[\\s\\S]*?'''"
#define QUOTED "\"(?:[^\"\\\\\\n]|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.)*+'"
/* Only where a value can start, since prose may leave a backtick unpaired. */
#define BACKQUOTED "[=(,+]\\s*\\K`[^`]*`"

static char *mask(const language *syntax, const char *text, bool keeps_strings) {
    static const char with_hashes[] = "#.*|" TRIPLE_QUOTED "|" QUOTED;
    static const char with_slashes[] =
        "//.*|/\\*[\\s\\S]*?\\*/|" TRIPLE_QUOTED "|" QUOTED "|" BACKQUOTED;
    const char *pattern = syntax->hash_comments ? with_hashes : with_slashes;
    char *masked = g_strdup(text);
    for (range found = {0}; pattern_find(pattern, text, found.end, &found);) {
        if (keeps_strings && strchr("\"'`", text[found.start])) continue;
        for (size_t at = found.start; at < found.end; at++)
            if (masked[at] != '\n') masked[at] = ' ';
    }
    return masked;
}

char *syntax_mask(const language *syntax, const char *text) {
    return mask(syntax, text, false);
}

char *syntax_mask_comments(const language *syntax, const char *text) {
    return mask(syntax, text, true);
}

char *syntax_scope(const char *masked, size_t offset, unsigned *depth, bool *is_in_class) {
    g_autoptr(GPtrArray) heads = g_ptr_array_new_with_free_func(g_free); /* of the open blocks */
    for (size_t at = 0, start = 0; at < offset; at++) {
        if (masked[at] == '{') g_ptr_array_add(heads, g_strndup(masked + start, at - start));
        if (masked[at] == '}' && heads->len) g_ptr_array_remove_index(heads, heads->len - 1);
        if (strchr("{};", masked[at])) start = at + 1;
    }
    *depth = heads->len;
    *is_in_class = false;
    GString *scope = g_string_new(NULL);
    for (unsigned i = 0; i < heads->len; i++) {
        const char *head = heads->pdata[i];
        g_autofree char *name =
            pattern_extract("\\b(?:namespace|class|struct)\\s+(\\w+(?:::\\w+)*)", head);
        if (!name) continue;
        g_string_append_printf(scope, "%s%s", scope->len ? "::" : "", name);
        *is_in_class = !pattern_matches("\\bnamespace\\b", head);
    }
    return g_string_free(scope, false);
}

size_t line_indent(const char *line) {
    return strspn(line, " \t");
}

bool line_is_blank(const char *line) {
    return !line[line_indent(line)];
}

bool line_is_sentence(const char *line) {
    if (pattern_matches("^\\s*(https?://|#+ [^<\"]*$)", line)) return true;
    if (pattern_matches("[;{}=]|\\w\\(", line)) return false;
    return pattern_matches("^\\s*([A-Z0-9]|\\[?[\\x80-\\xff])", line);
}

unsigned item_end(const text_file *text, unsigned first) {
    const size_t indent = line_indent(text->lines[first]);
    unsigned last = first;
    bool awaits_subject = pattern_matches("^\\s*[@[][^;{}]*$", text->lines[first]);
    for (unsigned at = first + 1; at <= text->count; at++) {
        const char *line = text->lines[at];
        if (line_is_blank(line)) continue;
        const bool is_level = line_indent(line) == indent;
        if (is_level && awaits_subject) {
            awaits_subject = pattern_matches("^\\s*[]@[)][^;{}]*$", line); /* another annotation */
        } else {
            const bool is_bracket = is_level && strchr("{})]", line[indent]);
            if (line_indent(line) <= indent && !is_bracket) break;
        }
        last = at;
    }
    return last;
}

void apply_edits(const language *row, GString *text) {
    for (const edit *each = row->edits; each < row->edits + GM_COUNT(row->edits); each++) {
        g_autofree char *masked = syntax_mask(row, text->str);
        range found;
        if (pattern_find(each->pattern, masked, 0, &found))
            range_replace(text, found, each->replacement);
    }
    if (row->header) g_string_prepend(text, row->header);
}
