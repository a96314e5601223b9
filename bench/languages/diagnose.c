#include "languages/diagnose.h"
#include <string.h>

enum { LAST_WORDS = 230 };

/* The first two end where the message or the name starts. */
static const char error_start[] =
    "(^([^ \n][^\n]*: )?(fatal )?error( CS[0-9]+)?: |\\[ERROR\\] |^[^ \n]*\\.go:[0-9:]+ )";
static const char unknown_name[] =
    "(symbol: +[a-z]+ +|error: package |[Uu]nresolved reference:? '?|undefined: |"
    "undefined reference to .|CS0(103|246): [^`\n]*`)";
static const char not_found[] = "No such file|not found|does not exist|cannot find|[Uu]nresolved|"
                                "could not be found|not in (GOROOT|std)|Could not resolve";
static const char import_line[] = "^(import|using|# *include|(\\w+ )?\"+ *$)|require *\\(";
static const char machine_failed[] =
    "No space left|Disk quota|Killed|[Oo]ut of memory|Cannot allocate";
static const char in_our_call[] = "(/call\\.cc?|serve\\.go):[0-9]";

size_t diagnose_count_errors(const char *messages) {
    size_t count = 0;
    for (range found = {0}; pattern_find(error_start, messages, found.end, &found);) count++;
    return count;
}

range diagnose_unknown_name(const char *messages) {
    range before;
    if (!pattern_find(unknown_name, messages, 0, &before)) return (range){0};
    return (range){before.end, before.end + strcspn(messages + before.end, "'`(.< \n")};
}

static gm_status fail_with_last_words(const char *messages, gm_error *error) {
    size_t end = strlen(messages);
    while (end && messages[end - 1] == '\n') end--;
    size_t start = scan_line(messages, end).start;
    while (start && end - scan_line(messages, start - 1).start < LAST_WORDS)
        start = scan_line(messages, start - 1).start;
    gm_fail(error, GM_IO_ERROR, "the build failed: %.*s", (int)(end - start), messages + start);
    for (char *newline = error->cause; (newline = strchr(newline, '\n'));) *newline = ' ';
    return GM_IO_ERROR;
}

/* What the code needs that is not here, or NULL if it is simply wrong. */
static const char *find_excuse(const code *user, const char *messages, range cause,
                               unsigned number) {
    const range line = scan_line(user->bare.data, scan_offset(user->file.data, number));
    if (pattern_find(user->language->too_old, messages, 0, NULL))
        return "may need a newer toolchain";
    if (!scan_matches(not_found, messages, cause)) return NULL;
    if (scan_matches(import_line, user->bare.data, line))
        return "needs a library that is not installed";
    return user->had_tests ? "may need the test library that we left out" : NULL;
}

gm_status diagnose(const code *user, const char *messages, outcome *result, gm_error *error) {
    range found = {0};
    const bool is_unlinked = pattern_find("undefined reference", messages, 0, &found);
    const bool has_place = pattern_find("\\.[a-z+]+[:(][0-9]", messages, 0, NULL);
    if (!user || !(is_unlinked || (has_place && pattern_find(error_start, messages, 0, &found))))
        return fail_with_last_words(messages, error);
    const range line = scan_line(messages, found.start);
    const range cause = {is_unlinked ? found.start : found.end, line.end};
    if (scan_matches(machine_failed, messages, cause)) return fail_with_last_words(messages, error);

    const bool is_ours = scan_matches(in_our_call, messages, line);
    const bool is_beside = scan_matches("\\bmore[0-9]+\\.", messages, line);
    outcome_fail(result, is_ours ? VERDICT_NO_ENTRY_POINT : VERDICT_COMPILE_ERROR, "%.*s%s",
                 (int)range_size(cause), messages + cause.start,
                 is_beside ? ", in a file beside it" : "");
    if (is_ours || is_beside) return GM_OK;
    /* For an error in a header, the line that leads there comes first. */
    result->line = language_line_in(user->language, messages + line.start);
    if (!result->line) result->line = language_line_in(user->language, messages);
    const char *excuse = find_excuse(user, messages, cause, result->line);
    return excuse ? gm_fail(error, GM_IO_ERROR, "line %u %s: %s", result->line, excuse,
                            result->detail.data)
                  : GM_OK;
}
