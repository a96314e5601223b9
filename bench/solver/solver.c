/* From a word to a solver of some kind. */
#include "solver/kind.h"
#include "os/program.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first that claims a word gets it. */
static const solver_kind *const kinds[] = {&kernel_kind,  &command_kind, &library_kind,
                                           &program_kind, &source_kind,  &revision_kind};

/* ---- Settings, as in 'CC=clang CFLAGS=-O1 -fno-inline v2.c' ---- */

static bool is_setting(const char *text) {
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_') end++;
    return end > text && *end == '=' && !isdigit((unsigned char)*text);
}

/* Appends the next word without its quotes, and returns the start of the word after it. */
static const char *read_word(const char *text, gm_buffer *out) {
    for (char quote = 0; *text && (quote || *text != ' '); text++)
        if (quote ? *text == quote : *text == '"' || *text == '\'')
            quote = (char)(quote ? 0 : *text);
        else
            gm_buffer_append(out, text, 1);
    gm_buffer_append(out, "", 0);
    return text + strspn(text, " ");
}

/* A value runs on to the next setting, or to the target: the last word, or a command. */
static bool is_target(const char *text) {
    gm_buffer word = {0};
    const bool last = !*read_word(text, &word);
    gm_buffer_free(&word);
    return last || command_kind.claims(text);
}

/* Returns the target, or NULL if there are too many settings. */
static const char *take_settings(solver *self, const char *text) {
    if (!is_setting(text) || access(text, F_OK) == 0) return text;
    gm_buffer word = {0};
    for (size_t count = 0; text && !is_target(text); word.size = 0) {
        text = read_word(text, &word);
        while (!is_setting(text) && !is_target(text)) {
            gm_buffer_printf(&word, " ");
            text = read_word(text, &word);
        }
        if (count == MAX_SETTINGS || word.failed)
            text = NULL;
        else
            self->settings[count++] = solver_keep(self, "%s", word.data);
    }
    if (text && !command_kind.claims(text)) {
        read_word(text, &word);
        text = word.failed ? NULL : solver_keep(self, "%s", word.data);
    }
    self->out_of_memory |= word.failed;
    gm_buffer_free(&word);
    return text;
}

/* ---- The interface ---- */

static gm_status open_kind(solver *self, const char *word, outcome *loading, gm_error *error) {
    const char *target = take_settings(self, word);
    if (self->out_of_memory) return gm_fail_memory(error);
    if (!target)
        return gm_fail(error, GM_BAD_INPUT, "a solver takes at most %d settings", MAX_SETTINGS);
    self->kind = self->options.is_source ? &source_kind : NULL;
    for (size_t i = 0; !self->kind; i++)
        if (kinds[i]->claims(target)) self->kind = kinds[i];
    gm_status status = self->kind->open(self, target, loading, error);
    if (*self->settings && !self->info.is_build) self->info.label = word;
    if (status == GM_OK && self->out_of_memory) status = gm_fail_memory(error);
    return status ? status : outcome_status(loading, error);
}

gm_status solver_open(solver **opened, const char *word, const solver_options *options,
                      outcome *loading, gm_error *error) {
    cpus_unpin();
    outcome_clear(loading);
    solver *self = *opened = calloc(1, sizeof *self);
    if (!self) return gm_fail_memory(error);
    self->options = *options;
    self->info = (solver_info){word, word, "", .build = {"", "", "", "", ""}};
    if (open_kind(self, word, loading, error) == GM_OK) return GM_OK;
    /* Any other place may lie in the solver's own memory. */
    error->place.file = error->status == GM_STOPPED ? NULL : word;
    solver_close(self);
    *opened = NULL;
    return error->status;
}

void solver_close(solver *self) {
    if (!self) return;
    if (self->kind) self->kind->close(self);
    gm_arena_free(&self->texts);
    free(self);
}

const solver_info *solver_about(const solver *self) {
    return &self->info;
}

bool solver_takes(const solver *self, const gm_problem *problem) {
    return !self->info.problem || self->info.problem == problem;
}

session *solver_load(solver *self, const input *in) {
    session *loaded = calloc(1, sizeof *loaded);
    if (loaded) *loaded = (session){self, .input = in};
    return loaded;
}

gm_status solver_run(session *loaded, solver_task task, solver_result *result, gm_error *error) {
    const solver *self = loaded->solver;
    outcome_clear(&result->outcome);
    *result = (solver_result){result->outcome,
                              .passes = 1,
                              .threads = 1,
                              .kernels = self->info.language,
                              .each_ns = result->each_ns,
                              .clocks = result->clocks};
    result->each_ns.size = result->clocks.size = 0;
    if (self->kind->run(loaded, task, result, error)) return error->status;
    if (result->each_ns.failed || result->clocks.failed) return gm_fail_memory(error);
    return outcome_status(&result->outcome, error);
}

void solver_unload(session *loaded) {
    if (loaded && loaded->solver->kind->unload) loaded->solver->kind->unload(loaded);
    free(loaded);
}

void solver_result_free(solver_result *result) {
    outcome_free(&result->outcome);
    gm_buffer_free(&result->each_ns);
    gm_buffer_free(&result->clocks);
}
