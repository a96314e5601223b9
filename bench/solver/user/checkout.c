#include "solver/user/checkout.h"
#include "os/git.h"
#include <string.h>

static const char *place_current_folder(const char *top, const char *tree) {
    g_autofree char *real = realpath(".", NULL);
    if (!real) return tree;
    const bool is_inside = g_str_has_prefix(keep("%s/", real), keep("%s/", top));
    const char *copy = is_inside ? keep("%s%s", tree, real + strlen(top)) : NULL;
    return copy && g_file_test(copy, G_FILE_TEST_IS_DIR) ? copy : keep("%s", real);
}

/* The file and its folders may no longer exist. */
static const char *nearest_existing_folder(const char *path) {
    do {
        g_autofree char *parent = g_path_get_dirname(path);
        path = g_intern_string(parent);
    } while (!g_file_test(path, G_FILE_TEST_IS_DIR));
    return path;
}

bool checkout_make(const char *revision, const char *path, const char *folder, checkout *made,
                   gm_error *error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    const char *start = nearest_existing_folder(absolute);
    const char *below = absolute + strlen(start);
    if (*below == '/') below++;

    const char *top = git_find_top(start, error);
    if (!top) return false;
    const char *prefix = git_run(start, NULL, PROCESS_WORDS("rev-parse", "--show-prefix"), error);
    if (!prefix) return false;
    const char *commit = git_find_commit(top, revision, error);
    if (!commit && error->status == GM_BAD_INPUT)
        return fail(error, GM_BAD_INPUT, "no such file, and %s is no revision of %s", revision,
                    top);
    if (!commit) return false;

    const char *tree = keep("%s/tree", folder);
    if (!git_write_files(top, NULL, commit, tree, keep("%s/index", folder), error)) return false;
    made->commit = git_abbreviate(commit);
    made->path = keep("%s/%s%s", tree, prefix, below);
    made->here = place_current_folder(top, tree);
    if (g_file_test(made->path, G_FILE_TEST_IS_REGULAR)) return true;
    return fail(error, GM_BAD_INPUT, "%s has no file %s%s", revision, prefix, below);
}
