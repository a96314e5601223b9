#include "languages/pattern.h"
#include <regex.h>

enum { KEPT = 64 };

static bool failed;

/* Patterns are constants, so each is compiled once and known by its address. */
static const regex_t *compile(const char *pattern) {
    static const char *patterns[KEPT];
    static regex_t compiled[KEPT];
    size_t i = 0;
    while (i < KEPT - 1 && patterns[i] && patterns[i] != pattern) i++;
    if (patterns[i] == pattern) return &compiled[i];
    if (patterns[i]) regfree(&compiled[i]);
    patterns[i] = regcomp(&compiled[i], pattern, REG_EXTENDED | REG_NEWLINE) ? NULL : pattern;
    return patterns[i] ? &compiled[i] : NULL;
}

bool pattern_find(const char *pattern, const char *text, size_t from, range *found) {
    if (!pattern || !text) return false;
    const regex_t *compiled = compile(pattern);
    regmatch_t parts[2];
    const int flags = from && text[from - 1] != '\n' ? REG_NOTBOL : 0;
    const int status = compiled ? regexec(compiled, text + from, 2, parts, flags) : REG_ESPACE;
    failed |= status && status != REG_NOMATCH;
    if (status) return false;
    const regmatch_t part = parts[parts[1].rm_so >= 0];
    if (found) *found = (range){from + (size_t)part.rm_so, from + (size_t)part.rm_eo};
    return true;
}

bool patterns_failed(void) {
    const bool any = failed;
    failed = false;
    return any;
}
