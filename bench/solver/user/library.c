/* A shared library that exports `solution`, with the C signature. It runs as a C solution does. */
#include "os/debug_info.h"
#include "solver/user/build.h"
#include "solver/user/function.h"
#include <stdlib.h>
#include <string.h>

static bool claims(const char *target) {
    return object_kind_of(target) == OBJECT_LIBRARY;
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
