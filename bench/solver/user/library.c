/* A shared library that exports `solution`, with the C signature. It runs as a C solution does. */
#include "solver/user/build.h"
#include "solver/user/function.h"
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_shared_object(FILE *file) {
    Elf64_Ehdr header;
    if (!fread(&header, sizeof header, 1, file)) return false;
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_type != ET_DYN) return false;
    /* A position-independent executable is of the same type, but names an interpreter. */
    fseek(file, (long)header.e_phoff, SEEK_SET);
    Elf64_Phdr segment;
    for (size_t i = 0; i < header.e_phnum && fread(&segment, sizeof segment, 1, file); i++)
        if (segment.p_type == PT_INTERP) return false;
    return true;
}

static bool claims(const char *target) {
    FILE *file = g_file_test(target, G_FILE_TEST_IS_REGULAR) ? fopen(target, "re") : NULL;
    if (!file) return false;
    const bool is_library = is_shared_object(file);
    fclose(file);
    return is_library;
}

static bool open_library(solver *self, const char *path, outcome *loading, gm_error *error) {
    g_autofree char *real = realpath(path, NULL);
    if (!real) return fail(error, GM_IO_ERROR, "cannot find its folder");
    if (!file_declare_input(path, error) || !function_open(self, &shared_library, "/", error))
        return false;
    self->info.label = keep("%s", basename(path));
    self->info.object = keep("%s", real);
    user_function *state = function_of(self);
    workspace_set(state->home, "ORIGINAL", real);
    if (!build_stub(state->home, error)) return false;
    if (!stub_start(&state->fresh, self->options.limits, loading, error)) return false;
    if (loading->verdict) return true;
    if (!state->fresh.takes) {
        outcome_fail(loading, VERDICT_NO_ENTRY_POINT,
                     "it does not export `solution`; in C++, declare it extern \"C\"");
        return true;
    }
    /* A symbol has no type. If no answer has the form of one, the user may name the problem. */
    g_auto(outcome) example = {0};
    if (!function_try_examples(self, &example, error)) return false;
    if (example.verdict && !example.actual) self->info.problem = NULL;
    return true;
}

const solver_kind library_kind = {.claims = claims,
                                  .open = open_library,
                                  .close = function_close,
                                  .solve = function_solve,
                                  .time = function_time,
                                  .end_session = function_end_session};
