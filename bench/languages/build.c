#include "languages/build.h"
#include "languages/beside.h"
#include "languages/diagnose.h"
#include "solver/user/watch.h"
#include "os/program.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUILD_SECONDS = 300, MOST_HELPER_FILES = 8 };

static const language *language_of(const solver *self) {
    return ((const driver *)self->state)->language;
}

/* ---- Settings and tools ---- */

static bool sets(const char *text, const char *name) {
    return name && !strncmp(text, name, strlen(name)) && text[strlen(name)] == '=';
}

static const char *setting_or(const solver *self, variable which, const char *otherwise) {
    const char *value = which.name ? solver_setting(self, which.name) : NULL;
    return value ? value : otherwise;
}

static gm_status check_tools(solver *self, const char *tool, gm_error *error) {
    const language *row = language_of(self);
    const char *program = tool ? solver_keep(self, "%.*s", (int)strcspn(tool, " "), tool) : NULL;
    if (self->out_of_memory) return gm_fail_memory(error);
    if (program && !process_can_start(program))
        return gm_fail(error, GM_IO_ERROR, "%s=%s is not installed", row->tool.name, program);
    char name[32], package[32];
    int size = 0;
    for (const char *at = row->needs; sscanf(at, "%31s %31s%n", name, package, &size) == 2;
         at += size)
        if (!(tool && at == row->needs) && !process_can_start(name))
            return gm_fail(error, GM_IO_ERROR,
                           "%s solutions need %s, which is not installed (%s %s)", row->name, name,
                           *package == '-' ? "conda-forge has" : "on Debian it is in",
                           *package == '-' ? "it" : package);
    return GM_OK;
}

gm_status build_configure(solver *self, gm_error *error) {
    const language *row = language_of(self);
    for (const char *const *given = self->settings; *given; given++)
        if (!sets(*given, row->tool.name) && !sets(*given, row->flags.name) &&
            !sets(*given, "LINE"))
            return gm_fail(error, GM_BAD_INPUT, "%.*s means nothing for %s, which takes %s and %s",
                           (int)strcspn(*given, "="), *given, row->name, row->tool.name,
                           row->flags.name);
    char here[PATH_MAX];
    driver_set(self, "HERE", getcwd(here, sizeof here) ? here : strcpy(here, "/"));
    const char *tool = setting_or(self, row->tool, NULL);
    if (check_tools(self, tool, error)) return error->status;
    if (tool && *tool != '/' && tool[strcspn(tool, "/ ")] == '/')
        tool = solver_keep(self, "%s/%s", here, tool);
    driver_set(self, "TOOL", tool ? tool : row->tool.usual ? row->tool.usual : "");
    return GM_OK;
}

/* ---- One attempt ---- */

typedef struct attempt {
    gm_buffer messages;
    size_t errors;
    const char *flags;
} attempt;

static const char *join(solver *self, const char *one, const char *other) {
    return !one || !*one ? other : !other || !*other ? one : solver_keep(self, "%s %s", one, other);
}

static gm_status save_code(solver *self, const code *text, bool is_retry, const char *name,
                           gm_error *error) {
    gm_buffer out = {0};
    code_write(text, is_retry, &out);
    const gm_status status = out.failed || patterns_failed()
                                 ? gm_fail_memory(error)
                                 : driver_save(self, name, out.data, error);
    gm_buffer_free(&out);
    return status;
}

static gm_status try_build(solver *self, const code *user, bool is_retry, attempt *made,
                           gm_error *error) {
    const driver *state = self->state;
    const language *row = state->language;
    made->flags = join(self, join(self, row->flags.usual, is_retry ? row->retry_flags : ""),
                       setting_or(self, row->flags, ""));
    driver_set(self, "FLAGS", made->flags);
    if (user && save_code(self, user, is_retry, row->source, error)) return error->status;
    if (self->out_of_memory) return gm_fail_memory(error);
    const process_options options = {
        PROCESS_WORDS("/bin/sh", "-efc", "exec 2>&1; eval \"$0\"", row->build), state->environment,
        .folder = state->folder.data};
    process child;
    if (process_start(&child, &options, error)) return error->status;
    snprintf(child.name, sizeof child.name, "the build");
    const process_event event = process_wait(&child, BUILD_SECONDS);
    gm_buffer_clear(&made->messages);
    gm_status status = gm_buffer_append(&made->messages, child.out.data, child.out.size)
                           ? GM_OK
                           : gm_fail_memory(error);
    if (event != PROCESS_ENDED || child.signal) status = process_fail(&child, event, error);
    made->errors = child.exit_code ? 1 + diagnose_count_errors(child.out.data) : 0;
    process_close(&child);
    return status;
}

/* The code as it is comes first, because the usual imports could break a valid file. */
static gm_status try_both(solver *self, const code *user, attempt *best, gm_error *error) {
    const language *row = language_of(self);
    if (try_build(self, user, false, best, error)) return error->status;
    if (!best->errors || (!row->retry_flags && !row->retry_header)) return GM_OK;
    attempt again = {0};
    const gm_status status = try_build(self, user, true, &again, error);
    const bool is_better = status == GM_OK && again.errors < best->errors;
    gm_buffer_free(is_better ? &best->messages : &again.messages);
    if (is_better) *best = again;
    return status;
}

/* ---- The whole build ---- */

/* Tries again with each file beside the code that defines a name which the compiler misses. */
static gm_status try_with_helpers(solver *self, const code *user, const char *beside,
                                  gm_buffer *names, attempt *best, gm_error *error) {
    const char *more = "", *last_name = "";
    gm_status status = GM_OK;
    for (int i = 0; i < MOST_HELPER_FILES && best->errors && !status; i++) {
        const range unknown = diagnose_unknown_name(best->messages.data);
        const char *name = solver_keep(self, "%.*s", (int)range_size(unknown),
                                       best->messages.data + unknown.start);
        /* Another file's `solution` is not this one's helper. */
        if (!*name || !strcmp(name, last_name) || !strcmp(name, "solution")) break;
        code helpers = {0};
        status = beside_find_helpers(user, beside, last_name = name, &helpers, names, error);
        if (status == GM_OK && helpers.language) {
            const char *file =
                solver_keep(self, "more%d%s", i, strrchr(user->language->source, '.'));
            driver_set(self, "MORE", more = join(self, more, file));
            status = save_code(self, &helpers, false, file, error);
            if (status == GM_OK) status = try_both(self, user, best, error);
        }
        code_free(&helpers);
    }
    return status;
}

static void describe_build(solver *self, const attempt *made) {
    const char *messages = made->messages.data;
    range version;
    if (!pattern_find("^info: (.*)|^.*[0-9]\\.[0-9].*|^javac [0-9]+", messages, 0, &version))
        return;
    self->info.build.compiler =
        solver_keep(self, "%.*s", (int)range_size(version), messages + version.start);
    self->info.build.flags = made->flags;
}

gm_status build_run(solver *self, const code *user, const char *beside, gm_buffer *helpers,
                    outcome *result, gm_error *error) {
    attempt best = {0};
    driver_set(self, "MORE", "");
    gm_status status = try_both(self, user, &best, error);
    if (status == GM_OK && user)
        status = try_with_helpers(self, user, beside, helpers, &best, error);
    if (status == GM_OK && user) describe_build(self, &best);
    if (status == GM_OK && best.errors)
        status = watch_name_limits(diagnose(user, best.messages.data, result, error), error);
    /* What fails before it gets to the code is most likely the user's flags. */
    if (status == GM_IO_ERROR && !result->verdict &&
        setting_or(self, language_of(self)->flags, NULL))
        status = error->status = GM_BAD_INPUT;
    gm_buffer_free(&best.messages);
    return status;
}
