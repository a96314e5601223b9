#include "solver/user/checkout.h"
#include "os/files.h"
#include "os/process.h"
#include <string.h>

/* Gives the first line that git printed. If git says no, the request was bad. */
static const char *ask_git(process_options options, gm_error *error) {
    g_autoptr(GString) out = g_string_new(NULL);
    if (process_run(&options, out, error))
        return keep("%.*s", (int)strcspn(out->str, "\n"), out->str);
    if (error->status == GM_IO_ERROR && process_can_start("git")) error->status = GM_BAD_INPUT;
    return NULL;
}

static const char *rev_parse(const char *folder, const char *option, gm_error *error) {
    return ask_git(
        (process_options){.argv = PROCESS_WORDS("git", "rev-parse", option), .folder = folder},
        error);
}

/* With an index of its own, git writes nothing in the repository. */
static bool write_files(const char *top, const char *commit, const char *folder, const char *tree,
                        gm_error *error) {
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "GIT_INDEX_FILE", keep("%s/index", folder), true);
    const process_options options = {
        .argv = PROCESS_WORDS("git", "-c", "core.sparseCheckout=false", "-c",
                              "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c",
                              "core.hooksPath=/dev/null", "--work-tree", tree, "read-tree",
                              "--no-recurse-submodules", "--reset", "-u", commit),
        .environment = environment,
        .folder = top};
    return folder_make(tree, error) && process_run(&options, NULL, error);
}

static const char *place_current_folder(const char *top, const char *tree) {
    g_autofree char *real = realpath(".", NULL);
    if (!real) return tree;
    const bool is_inside = g_str_has_prefix(keep("%s/", real), keep("%s/", top));
    const char *copy = is_inside ? keep("%s%s", tree, real + strlen(top)) : NULL;
    return copy && g_file_test(copy, G_FILE_TEST_IS_DIR) ? copy : keep("%s", real);
}

bool checkout_make(const char *revision, const char *path, const char *folder, checkout *made,
                   gm_error *error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *nearest = g_strdup(absolute); /* of its folders that still exists */
    do strrchr(nearest, '/')[0] = '\0';
    while (*nearest && !g_file_test(nearest, G_FILE_TEST_IS_DIR));
    const char *below = absolute + strlen(nearest) + 1;

    const char *start = *nearest ? nearest : "/";
    const char *top = rev_parse(start, "--show-toplevel", error);
    const char *prefix = top ? rev_parse(start, "--show-prefix", error) : NULL;
    if (!prefix) return false;
    const process_options verify = {.argv = PROCESS_WORDS("git", "rev-parse", "--verify",
                                                          "--short=12", "--end-of-options",
                                                          keep("%s^{commit}", revision)),
                                    .folder = top};
    made->commit = ask_git(verify, error);
    if (!made->commit && error->status == GM_BAD_INPUT)
        return fail(error, GM_BAD_INPUT, "no such file, and %s is no revision of %s", revision,
                    top);

    const char *tree = keep("%s/tree", folder);
    if (!made->commit || !write_files(top, made->commit, folder, tree, error)) return false;
    made->path = keep("%s/%s%s", tree, prefix, below);
    made->here = place_current_folder(top, tree);
    if (g_file_test(made->path, G_FILE_TEST_IS_REGULAR)) return true;
    return fail(error, GM_BAD_INPUT, "%s has no file %s%s", revision, prefix, below);
}
