#include "search/saved.h"
#include "check/checker.h"
#include "input/reader.h"
#include <string.h>

static bool accept_any(void *context, const gm_instance *instance, gm_error *error) {
    (void)context;
    (void)instance;
    (void)error;
    return true;
}

/* Objects, or an array of them, in a text to which a line of ASCII can be added. */
static bool holds_json_instances(const char *content, size_t size) {
    const char *start = content + (g_str_has_prefix(content, "\xEF\xBB\xBF") ? 3 : 0);
    const bool starts_as_json = start[strspn(start, "[ \t\r\n")] == '{';
    if (!starts_as_json || strlen(content) != size) return false;
    g_autoptr(gm_reader) reader = gm_reader_open_text("", content, size, (gm_reader_options){0});
    return feed_visit(gm_reader_feed(reader), false, accept_any, NULL, &(gm_error){0});
}

static const file_kind cases_kind = {.name = "a file of JSON instances",
                                     .matches = holds_json_instances};

bool saved_cases_check(const char *path, gm_error *error) {
    return file_check_output(path, &cases_kind, error);
}

/* Any other content is left out: file_save() refuses to replace it. */
static bool read_earlier_cases(const char *path, GString *out, gm_error *error) {
    if (!file_has_content(path)) return true;
    g_autoptr(GString) content = file_read(path, SIZE_MAX, error);
    if (!content) return false;
    if (!holds_json_instances(content->str, content->len)) return true;
    g_string_append(out, content->str);
    if (!g_str_has_suffix(content->str, "\n")) g_string_append_c(out, '\n');
    return true;
}

bool saved_cases_add(const char *path, const gm_instance *instance, gm_error *error) {
    gm_instance answered = *instance;
    g_auto(gm_buffer) words = {0};
    if (!checker_answer(&answered, &words, error)) return false;
    g_autofree char *line = instance_as_json(&answered);
    g_autoptr(GString) text = g_string_new(NULL);
    if (!read_earlier_cases(path, text, error)) return false;
    if (strstr(text->str, line)) return true;
    g_string_append(text, line);
    return file_save(path, &cases_kind, text->str, text->len, error);
}
