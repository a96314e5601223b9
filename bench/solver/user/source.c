/* A source file: its code is found, built, and then called through a stub in its own language. */
#include "languages/beside.h"
#include "languages/build.h"
#include "os/program.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool claims(const char *target) {
    struct stat info;
    return language_of_name(target) || (stat(target, &info) == 0 && !S_ISDIR(info.st_mode));
}

static gm_status read_code(const solver *self, const char *path, code *user, gm_error *error) {
    const char *given = solver_setting(self, "LINE");
    char *end = NULL;
    const unsigned long line = given ? strtoul(given, &end, 10) : 0;
    if (given && (*end || !line || line > INT_MAX))
        return gm_fail(error, GM_BAD_INPUT, "LINE must be the number of a line");
    return code_read(user, path, (unsigned)line, error);
}

static void set_name(solver *self, const char *key, const code *user, range name) {
    driver_set(self, key,
               solver_keep(self, "%.*s", (int)range_size(name), user->file.data + name.start));
}

/* Tells the scripts about the file, and returns its folder. */
static const char *describe_file(solver *self, const char *path, const code *user) {
    char real[PATH_MAX] = "/";
    const char *original =
        solver_keep(self, "%s", file_is_regular(path) && realpath(path, real) ? real : "/solution");
    const char *folder =
        solver_keep(self, "%.*s", (int)gm_max(1, (size_t)(strrchr(real, '/') - real)), real);
    driver_set(self, "ORIGINAL", original);
    driver_set(self, "BESIDE", folder);
    driver_set(self, "LISTS", solver_keep(self, "%u", user->chosen.lists));
    set_name(self, "SPACE", user, user->chosen.space);
    set_name(self, "OWNER", user, user->chosen.owner);
    return folder;
}

static gm_status build_and_start(solver *self, const code *user, const char *folder,
                                 gm_buffer *helpers, outcome *loading, gm_error *error) {
    const driver *state = self->state;
    const unsigned lists = user->chosen.lists;
    outcome_clear(loading);
    gm_buffer_clear(helpers);
    if (user->kept.failed) return gm_fail_memory(error);
    /* A native stub cannot ask the function what it takes. */
    if (!user->language->is_native || lists == 1 || lists == 2) {
        if (build_run(self, user, folder, helpers, loading, error) ||
            (!loading->verdict && driver_start(self, loading, error)))
            return error->status;
    }
    for (const gm_problem *const *problem = gm_problems; *problem && !loading->verdict; problem++)
        if (state->lists == 1U + (*problem)->has_requests) self->info.problem = *problem;
    if (!loading->verdict && !self->info.problem)
        outcome_fail(loading, VERDICT_NO_ENTRY_POINT,
                     "neither solution(grid) nor solution(storage, requests) is defined");
    return GM_OK;
}

/* Whatever we did other than run the file as it is, the user hears of. */
static gm_status tell_changes(const solver *self, const code *user, const gm_buffer *helpers,
                              gm_error *error) {
    const gm_buffer *skipped = &((const driver *)self->state)->skipped;
    const char *word = self->info.word;
    gm_buffer taken = {0};
    code_describe(user, &taken);
    const bool failed = taken.failed || helpers->failed || skipped->failed || patterns_failed();
    if (taken.size && !failed) complain(EXIT_DONE, "%s: %s", word, taken.data);
    if (helpers->size) complain(EXIT_DONE, "%s: built with%s", word, helpers->data);
    if (skipped->size)
        complain(EXIT_DONE,
                 "%s: skipped the example at top level on line %s; the judge would run it, so "
                 "remove it before you submit",
                 word, skipped->data);
    gm_buffer_free(&taken);
    return failed ? gm_fail_memory(error) : GM_OK;
}

static gm_status load(solver *self, const char *path, code *user, outcome *loading,
                      gm_error *error) {
    if (driver_open(self, user->language, error) || build_configure(self, error))
        return error->status;
    self->info.label = basename(path);
    self->info.language = user->language->name;
    self->info.is_native = user->language->is_native;
    self->info.object = "/solution.so";
    const char *folder = describe_file(self, path, user);
    const char *run_folder = solver_keep(self, "%s/run", ((driver *)self->state)->folder.data);
    if (self->out_of_memory) return gm_fail_memory(error);
    if (beside_gather(user, folder, run_folder, error)) return error->status;
    gm_buffer helpers = {0};
    gm_status status;
    do status = build_and_start(self, user, folder, &helpers, loading, error);
    while ((!status || status == GM_IO_ERROR) && loading->verdict && code_narrow(user, loading));
    if (status != GM_STOPPED && tell_changes(self, user, &helpers, error)) status = error->status;
    gm_buffer_free(&helpers);
    return status;
}

static gm_status open_source(solver *self, const char *path, outcome *loading, gm_error *error) {
    code user = {0};
    gm_status status = read_code(self, path, &user, error);
    if (patterns_failed()) status = gm_fail_memory(error);
    if (status == GM_OK && user.language) status = load(self, path, &user, loading, error);
    if (status) outcome_clear(loading);
    code_free(&user);
    return status;
}

const solver_kind source_kind = {claims,       open_source, driver_close,
                                 driver_solve, calls_run,   driver_unload};
