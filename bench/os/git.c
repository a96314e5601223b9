#include "os/git.h"

const char *git_run(const char *folder, char *const *environment, const char *const *arguments,
                    gm_error *error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "git", "--no-optional-locks", "-c", "core.sparseCheckout=false",
                            "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c",
                            "core.hooksPath=/dev/null", NULL);
    if (folder) g_strv_builder_add_many(words, "-C", folder, NULL);
    g_strv_builder_addv(words, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(words);

    const process_options options = {.argv = (const char *const *)argv, .environment = environment};
    g_autoptr(GString) out = g_string_new(NULL);
    if (process_run(&options, out, error)) {
        if (g_str_has_suffix(out->str, "\n")) g_string_truncate(out, out->len - 1);
        return g_intern_string(out->str);
    }
    if (error->status == GM_IO_ERROR && process_can_start("git")) error->status = GM_BAD_INPUT;
    return NULL;
}
