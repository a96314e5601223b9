/* A source file: its code is found, built, and then called through a stub in its own language. */
#include "solver/user/source.h"
#include "solver/user/build.h"
#include "solver/user/checkout.h"
#include "solver/user/function.h"
#include "solver/user/siblings.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_REVISIONS = 60 };

bool source_holds_solution(const char *path) {
    if (!language_of_name(path) && !text_may_be_post(path)) return false;
    g_auto(code) user = {0};
    gm_error ignored;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) code_read(&user, path, 0, &ignored);
    return user.chosen != 0;
}

/* ---- Loading ---- */

typedef struct loader {
    solver *solver;
    code *user;
    const char *path; /* absolute */
    build_report report;
    outcome *loading;
    outcome example; /* how it fared on one, if it had to be tried */
} loader;

static bool is_ambiguous(const code *user) {
    return user->definitions->len > 1 && !user->is_picked;
}

static bool lacks_name(const code *user, const outcome *result) {
    return result->exception_type &&
           list_has(user->language->undefined_name, result->exception_type);
}

static bool load_once(loader *self, gm_error *error) {
    user_function *state = function_of(self->solver);
    outcome *loading = self->loading;
    outcome_clear(loading);
    outcome_clear(&self->example);
    stub_stop(&state->fresh);
    if (!build_code(state->home, self->user, self->path, &self->report, loading, error))
        return false;
    if (!loading->verdict) {
        if (!stub_start(&state->fresh, self->solver->options.limits, loading, error)) return false;
        if (!loading->verdict && !state->fresh.takes) loading->verdict = VERDICT_NO_ENTRY_POINT;
    }
    if (loading->verdict == VERDICT_NO_ENTRY_POINT)
        outcome_fail(loading, VERDICT_NO_ENTRY_POINT,
                     "neither solution(grid) nor solution(storage, requests) is defined");
    if (loading->verdict) return true;

    self->solver->info.problem = function_problem(self->solver);
    const bool fits_both = !self->solver->info.problem;
    if (!fits_both && !is_ambiguous(self->user) && !code_is_cut(self->user)) return true;
    return function_try_examples(self->solver, &self->example, error);
}

/* Whether the code has changed, so that loading it again may go better. */
static bool revise(loader *self) {
    const outcome *loading = self->loading;
    if (loading->verdict == VERDICT_COMPILE_ERROR)
        return code_revise(self->user, FAILED_TO_COMPILE, loading->line);
    if (lacks_name(self->user, loading))
        return code_revise(self->user, FAILED_ON_NAME, loading->line);
    if (loading->verdict) return code_revise(self->user, FAILED_OTHERWISE, loading->line);
    return lacks_name(self->user, &self->example) && code_revise(self->user, FAILED_ON_NAME, 0);
}

/* A verdict must be on the user's own text, and on the solution that they mean. */
static bool check_choice(const loader *self, gm_error *error) {
    const code *user = self->user;
    const outcome *loading = self->loading;
    const bool answers_none = self->example.verdict || loading->verdict == VERDICT_NO_ENTRY_POINT;
    if (is_ambiguous(user) && answers_none) {
        g_autofree char *lines = code_describe_definitions(user);
        return fail(
            error, GM_BAD_INPUT,
            "it has several solutions, at lines %s, and the one that would run fails a tiny "
            "example: pick one, as in 'LINE=%u FILE'",
            lines, g_array_index(user->definitions, unsigned, 0));
    }
    const bool is_whole = !loading->verdict && !lacks_name(user, &self->example);
    if (is_whole || !code_is_cut(user)) return true;
    g_autofree char *taken = code_describe_taken(user);
    const char *cause = outcome_describe(loading->verdict ? loading : &self->example);
    return fail(error, GM_BAD_INPUT, "we took %s, and that does not load: %s", taken, cause);
}

/* Whatever we did other than run the file as it is, the user hears of. */
static void tell_changes(const loader *self) {
    const char *word = self->solver->info.word;
    const code *user = self->user;
    g_autofree char *taken = code_describe_taken(user);
    g_autofree char *lines = code_describe_definitions(user);
    if (code_is_cut(user)) notify("%s: took %s", word, taken);
    if (is_ambiguous(user))
        notify("%s: it has solutions at lines %s; LINE=N picks one", word, lines);
    if (self->loading->verdict) return;
    if (self->report.added_imports)
        notify("%s: added the standard imports; it does not build as it is", word);
    if (*self->report.helpers) notify("%s: built with%s", word, self->report.helpers);
}

static bool load(loader *self, gm_error *error) {
    bool went_well = load_once(self, error);
    for (unsigned tries = 0; tries < MAX_REVISIONS && !interrupted() && revise(self); tries++)
        went_well = load_once(self, error);
    if (!went_well || !check_not_interrupted(error) || !check_choice(self, error)) return false;
    self->solver->info.build.compiler = self->report.compiler;
    self->solver->info.build.flags = self->report.flags;
    tell_changes(self);
    return true;
}

/* ---- The kind ---- */

static bool open_file(solver *self, const char *path, const char *here, outcome *loading,
                      gm_error *error) {
    const char *picked = g_environ_getenv(self->settings, "LINE");
    guint64 line = 0;
    if (picked && !g_ascii_string_to_unsigned(picked, 10, 1, G_MAXINT, &line, NULL))
        return fail(error, GM_BAD_INPUT, "LINE must be the number of a line");
    g_auto(code) user = {0};
    if (!code_read(&user, path, (unsigned)line, error)) return false;
    if (!function_open(self, user.language, here, error)) return false;
    workspace *home = function_of(self)->home;
    if (user.language->is_native) self->info.object = "/solution.so";

    /* A pipe has no folder, and so nothing beside it. */
    g_autofree char *real = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? realpath(path, NULL) : NULL;
    if (!real) real = g_build_filename(home->run_folder, "solution", NULL);
    g_autofree char *beside = g_path_get_dirname(real);
    workspace_set(home, "ORIGINAL", real);
    workspace_set(home, "BESIDE", beside);
    g_autofree char *text = g_strjoinv("\n", user.text.lines);
    if (!siblings_copy_data(home, real, text, error)) return false;

    loader job = {.solver = self, .user = &user, .path = real, .loading = loading};
    const bool is_loaded = load(&job, error);
    outcome_clear(&job.example);
    return is_loaded;
}

/* The path in REVISION:PATH, or NULL if the word is not of that form. A file of that name wins. */
static const char *path_at_revision(const char *target) {
    const char *closer = strstr(target, "}:"); /* as in HEAD@{12:00}:a.c */
    const char *colon = closer ? closer + 1 : strchr(target, ':');
    if (!colon || colon == target || g_file_test(target, G_FILE_TEST_EXISTS)) return NULL;
    const char *path = colon + 1;
    const bool is_named_as_code =
        language_of_name(path) || (strchr(path, '.') && text_may_be_post(path));
    return is_named_as_code || g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : NULL;
}

static bool claims(const char *target) {
    if (language_of_name(target) || path_at_revision(target)) return true;
    return g_file_test(target, G_FILE_TEST_EXISTS) && !g_file_test(target, G_FILE_TEST_IS_DIR);
}

static bool open_source(solver *self, const char *target, outcome *loading, gm_error *error) {
    const char *path = path_at_revision(target);
    if (!path) {
        g_autofree char *here = g_get_current_dir();
        self->info.label = keep("%s", basename(target));
        return open_file(self, target, here, loading, error);
    }
    const char *revision = keep("%.*s", (int)(path - 1 - target), target);
    self->info.label = keep("%s:%s", revision, basename(path));
    user_function *state = function_of(self);
    state->checkout = folder_make_temporary(error);
    checkout copy;
    if (!state->checkout || !checkout_make(revision, path, state->checkout, &copy, error))
        return false;
    self->info.build.commit = copy.commit;
    return open_file(self, copy.path, copy.here, loading, error);
}

const solver_kind source_kind = {.claims = claims,
                                 .open = open_source,
                                 .close = function_close,
                                 .solve = function_solve,
                                 .time = function_time,
                                 .end_session = function_end_session};
