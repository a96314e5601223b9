#include "os/git.h"
#include "os/files.h"

const char *git_run(const char *folder, char *const *environment, const char *const *arguments,
                    gm_error *error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "git", "--no-optional-locks", "-c", "core.sparseCheckout=false",
                            "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c",
                            "core.hooksPath=/dev/null", NULL);
    if (folder) g_strv_builder_add_many(words, "-C", folder, NULL);
    g_strv_builder_addv(words, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(words);

    g_auto(GStrv) variables =
        environment_with(environment, "LC_ALL", "C"); /* we read its messages */
    const process_options options = {.argv = (const char *const *)argv, .environment = variables};
    g_autoptr(process) git = process_start(&options, error);
    if (!git) return NULL;
    if (process_finish(git, error)) {
        if (g_str_has_suffix(git->out->str, "\n")) g_string_truncate(git->out, git->out->len - 1);
        return g_intern_string(git->out->str);
    }
    const bool has_exited = git->exit_code && !process_could_not_run(git);
    if (has_exited && !find_host_failure(git->err->str)) error->status = GM_BAD_INPUT;
    return NULL;
}

const char *git_find_top(const char *folder, gm_error *error) {
    return git_run(folder, NULL, PROCESS_WORDS("rev-parse", "--show-toplevel"), error);
}

const char *git_abbreviate(const char *hash) {
    return keep("%.12s", hash);
}

const char *git_find_commit(const char *top, const char *revision, gm_error *error) {
    const char *name = keep("%s^{commit}", revision);
    return git_run(top, NULL, PROCESS_WORDS("rev-parse", "--verify", "--end-of-options", name),
                   error);
}

bool git_write_files(const char *top, char *const *environment, const char *tree,
                     const char *folder, const char *index, gm_error *error) {
    if (!folder_make(folder, error)) return false;
    g_auto(GStrv) indexed = environment_with(environment, "GIT_INDEX_FILE", index);
    const char *const *arguments = PROCESS_WORDS("--work-tree", folder, "read-tree",
                                                 "--no-recurse-submodules", "--reset", "-u", tree);
    return git_run(top, indexed, arguments, error) != NULL;
}
