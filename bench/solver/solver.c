/* From a word to a solver of some kind. */
#include "solver/engine/engine.h"
#include "solver/kind.h"
#include <string.h>

/* The first that claims a word gets it. */
static const solver_kind *const kinds[] = {&kernel_kind,  &command_kind,    &batch_kind,
                                           &library_kind, &executable_kind, &source_kind,
                                           &revision_kind};

/* ---- Settings, as in 'CC=clang CFLAGS=-O1 -fno-inline v2.c' ---- */

static bool is_setting(const char *text) {
    const size_t name = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    return name && text[name] == '=' && !g_ascii_isdigit(*text);
}

/* A command is all the rest of the word, and keeps its quotes for its own shell. */
static const char *find_command(const char *word) {
    for (const char *space = word; (space = strchr(space, ' ')); space++)
        if (command_kind.claims(space + 1) || batch_kind.claims(space + 1)) return space + 1;
    return NULL;
}

/* A value runs on to the next setting. */
static GStrv join_values(char *const *words, int count) {
    GStrv settings = g_new0(char *, count + 1);
    for (int i = 0, found = 0; i < count; i++) {
        if (!found || is_setting(words[i])) {
            settings[found++] = g_strdup(words[i]);
        } else {
            g_autofree char *start = settings[found - 1];
            settings[found - 1] = g_strjoin(" ", start, words[i], NULL);
        }
    }
    return settings;
}

/* Returns the target. A word that cannot be split is all target, and so names nothing. */
static const char *split_word(const char *word, GStrv *settings) {
    const char *command = find_command(word);
    g_autofree char *head = command ? g_strndup(word, (size_t)(command - word)) : g_strdup(word);
    g_auto(GStrv) words = NULL;
    int count = 0;
    const bool may_have_settings = is_setting(word) && !g_file_test(word, G_FILE_TEST_EXISTS);
    if (!may_have_settings || !g_shell_parse_argv(head, &count, &words, NULL)) {
        *settings = join_values(NULL, 0);
        return g_intern_string(word);
    }
    *settings = join_values(words, command ? count : count - 1);
    return g_intern_string(command ? command : words[count - 1]);
}

const char *solver_word_target(const char *word) {
    g_auto(GStrv) settings = NULL;
    return split_word(word, &settings);
}

const char *solver_word_at(const char *word, const char *revision) {
    g_auto(GStrv) settings = NULL;
    const char *target = keep("%s:%s", revision, split_word(word, &settings));
    if (!*settings) return target;
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **setting = settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        g_autofree char *value = g_shell_quote(parts[1]);
        g_string_append_printf(text, "%s=%s ", parts[0], value);
    }
    g_autofree char *quoted = g_shell_quote(target);
    return keep("%s%s", text->str, quoted);
}

char **solver_apply_settings(const solver *self, char **environment) {
    for (char **setting = self->settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], true);
    }
    return environment;
}

/* ---- The interface ---- */

const build_info unknown_build = {
    .version = "", .commit = "", .compiler = "", .flags = "", .instruction_set = ""};

const column build_columns[] = {
    {COLUMN(TEXT, build_info, version), .key = "version"},
    {COLUMN(TEXT, build_info, commit), .key = "commit"},
    {COLUMN(TEXT, build_info, compiler), .key = "compiler"},
    {COLUMN(TEXT, build_info, flags), .key = "flags"},
    {COLUMN(TEXT, build_info, instruction_set), .key = "instruction_set", .optional = true},
    {0}};

bool solver_fail(const solver *self, gm_error *error) {
    const bool needs_place = error->status != GM_STOPPED && !error->place.file;
    if (needs_place) error->place.file = self->info.word;
    return false;
}

solver *solver_new(const solver_kind *kind, const char *word, GStrv settings,
                   solver_options options) {
    solver *self = g_new(solver, 1);
    *self = (solver){.kind = kind,
                     .info = {.word = g_intern_string(word),
                              .label = g_intern_string(word),
                              .language = "",
                              .role = ROLE_SOLUTION,
                              .build = unknown_build,
                              .method = METHOD_PROCESS,
                              .fresh_method = METHOD_PROCESS},
                     .options = options,
                     .settings = settings};
    return self;
}

solver *solver_open(const char *word, solver_options options, outcome *loading, gm_error *error) {
    outcome_clear(loading);
    GStrv settings;
    const char *target = split_word(word, &settings);
    const solver_kind *const *kind = kinds;
    while (!(*kind)->claims(target)) kind++;
    g_autoptr(solver) self = solver_new(*kind, word, settings, options);
    if (!self->kind->open(self, target, loading, error)) {
        solver_fail(self, error);
        return NULL;
    }
    if (*settings) self->info.label = self->info.word;
    /* A file or a branch must not pass for one of the rows that `bench` adds. */
    const char *label = self->info.label;
    const bool is_taken = kernel_is_standard(label) || g_str_equal(label, READ_LABEL);
    if (is_taken && self->kind != &kernel_kind) self->info.label = keep("solver %s", label);
    return g_steal_pointer(&self);
}

void solver_close(solver *self) {
    if (!self) return;
    self->kind->close(self);
    g_strfreev(self->settings);
    g_free(self);
}

static void close_solver(void *opened) {
    solver_close(opened);
}

GPtrArray *solver_list_new(void) {
    return g_ptr_array_new_with_free_func(close_solver);
}

const solver_info *solver_about(const solver *self) {
    return &self->info;
}

bool solver_takes(const solver *self, const gm_problem *problem) {
    return !self->info.problem || self->info.problem == problem;
}

timing_method solver_method(const solver *self, bool fresh) {
    return fresh ? self->info.fresh_method : self->info.method;
}

engine *solver_engine(const solver *self) {
    return self->engine;
}

bool solver_solve(solver *self, const gm_instance *instance, run_limits limits, outcome *result,
                  gm_error *error) {
    outcome_clear(result);
    if (!self->kind->solve(self, instance, limits, result, error)) return solver_fail(self, error);
    return check_not_interrupted(error);
}
