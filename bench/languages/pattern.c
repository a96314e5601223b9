#include "languages/pattern.h"

/* Each is compiled once, and known by its address. */
static const GRegex *compile(const char *pattern) {
    static GHashTable *compiled;
    if (!compiled) compiled = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, pattern)) {
        GRegex *regex =
            g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
        g_assert(regex);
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
