#include "os/pattern.h"
#include <string.h>

/* Each is compiled once, and known by its address. */
static const GRegex *compile(const char *pattern) {
    static GHashTable *compiled;
    if (!compiled) compiled = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, pattern)) {
        GRegex *regex =
            g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
        if (!regex) out_of_memory(); /* a constant has no other way to fail */
        g_hash_table_insert(compiled, (void *)pattern, regex);
    }
    return g_hash_table_lookup(compiled, pattern);
}

bool pattern_find(const char *pattern, const char *text, size_t from, range *found) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!pattern || !g_regex_match_full(compile(pattern), text, -1, (int)from, 0, &match, NULL))
        return false;
    const int group = g_match_info_get_match_count(match) > 1 ? 1 : 0;
    int start, end;
    g_match_info_fetch_pos(match, group, &start, &end);
    *found = (range){.start = (size_t)start, .end = (size_t)end};
    return true;
}

bool pattern_matches(const char *pattern, const char *text) {
    return pattern && g_regex_match(compile(pattern), text, 0, NULL);
}

char *pattern_extract(const char *pattern, const char *text) {
    range found;
    if (!pattern_find(pattern, text, 0, &found)) return NULL;
    return g_strndup(text + found.start, found.end - found.start);
}

const char *pattern_keep(const char *pattern, const char *text) {
    g_autofree char *found = pattern_extract(pattern, text);
    return g_intern_string(found ? found : "");
}

void range_replace(GString *text, range old, const char *replacement) {
    g_string_erase(text, (gssize)old.start, (gssize)(old.end - old.start));
    g_string_insert(text, (gssize)old.start, replacement);
}

void pattern_replace(const char *pattern, GString *text, size_t from, const char *replacement) {
    range found;
    while (pattern_find(pattern, text->str, from, &found)) {
        range_replace(text, found, replacement);
        from = found.start + strlen(replacement);
    }
}

const char *pattern_remove(const char *pattern, const char *text) {
    g_autoptr(GString) rest = g_string_new(text);
    pattern_replace(pattern, rest, 0, "");
    return g_intern_string(rest->str);
}
