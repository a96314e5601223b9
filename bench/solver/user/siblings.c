#include "solver/user/siblings.h"
#include "languages/code.h"
#include "languages/syntax.h"
#include "os/pattern.h"
#include <string.h>
#include <sys/stat.h>

enum { MAX_DATA_BYTES = 256 << 20 };

/* NULL if it is no helper. */
static GString *read_helper(const language *row, const char *path) {
    if (language_of_name(path) != row || pattern_matches("(\\.h|\\.hpp|_test\\.go)$", path))
        return NULL;
    g_auto(code) helper = {0};
    gm_error ignored;
    const bool is_read =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) && code_read(&helper, path, 0, &ignored);
    if (!is_read || helper.chosen) return NULL;
    g_autofree char *taken = code_text(&helper);
    GString *text = g_string_new(taken);
    apply_edits(row, text);
    return text;
}

GPtrArray *siblings_copy_helpers(const workspace *home, const char *path, gm_error *error) {
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *beside = g_path_get_dirname(path);
    gm_error ignored;
    g_autoptr(GPtrArray) siblings = folder_list(beside, &ignored);
    for (unsigned i = 0; siblings && i < siblings->len; i++) {
        const char *sibling = siblings->pdata[i];
        if (g_str_equal(sibling, path)) continue;
        g_autoptr(GString) text = read_helper(home->language, sibling);
        if (!text) continue;
        char *copy = g_build_filename("helpers", basename(sibling), NULL);
        g_ptr_array_add(copies, copy);
        if (!workspace_save(home, copy, text->str, text->len, error)) return NULL;
    }
    return g_steal_pointer(&copies);
}

/* A string may as well name what the solution writes, or nothing at all. So it is no error that the
 * file cannot be read, or that the user has sent our own output there. */
static bool copy_data(const workspace *home, const char *beside, const char *name,
                      gm_error *error) {
    if (g_path_is_absolute(name) || strstr(name, "..")) return true;
    g_autofree char *sibling = g_build_filename(beside, name, NULL);
    struct stat info;
    if (stat(sibling, &info) != 0 || !S_ISREG(info.st_mode) || info.st_size > MAX_DATA_BYTES)
        return true;
    if (!file_is_standard_output(&info) && !file_declare_input(sibling, error)) return false;
    g_autoptr(GString) data = file_read(sibling, SIZE_MAX, &(gm_error){0});
    return !data || workspace_save(home, keep("run/%s", name), data->str, data->len, error);
}

bool siblings_copy_data(const workspace *home, const char *path, const char *text,
                        gm_error *error) {
    static const char quoted[] = "[\"'`]([^\"'`\\n]+)(?=[\"'`])";
    g_autofree char *beside = g_path_get_dirname(path);
    g_autofree char *masked = syntax_mask_comments(home->language, text);
    for (range found = {0}; pattern_find(quoted, masked, found.end, &found);) {
        g_autofree char *name = g_strndup(masked + found.start, found.end - found.start);
        if (!copy_data(home, beside, name, error)) return false;
    }
    return true;
}
