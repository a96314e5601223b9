/* A shared library that exports `solution`, with the C signature. It runs as a C solution does. */
#include "solver/user/driver.h"
#include "languages/build.h"
#include "os/program.h"
#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const language shared_library = {"shared library",
                                        .needs = "cc gcc",
                                        .source = "",
                                        .stubs = "serve.c gridmill_call.h",
                                        .build = "cc -O2 serve.c -o serve -ldl",
                                        .run = "../serve \"$LIBRARY\" solution 1",
                                        .is_native = true};

/* A position-independent executable is of the same ELF type, but names an interpreter. */
static bool claims(const char *target) {
    FILE *file = file_is_regular(target) ? fopen(target, "re") : NULL;
    if (!file) return false;
    Elf64_Ehdr header;
    bool shared = fread(&header, sizeof header, 1, file) &&
                  !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_type == ET_DYN &&
                  !fseek(file, (long)header.e_phoff, SEEK_SET);
    Elf64_Phdr segment;
    for (size_t i = 0; shared && i < header.e_phnum && fread(&segment, sizeof segment, 1, file);
         i++)
        shared = segment.p_type != PT_INTERP;
    fclose(file);
    return shared;
}

/* A symbol has no type. So we pass a grid that suits both problems, and see what comes back: a list
 * that can be read, or a count that is possible. If neither does, the user must name the problem.
 */
static gm_status find_problem(solver *self, gm_error *error) {
    static const uint8_t request = 'S' - 'A';
    const uint64_t one_length[] = {0, 16, 1};
    gm_instance probe = {&gm_light, .rows = 2, .cols = 2, .grid = {"SLLR", 2},
                         .expected = {one_length, GM_COUNT(one_length)}};
    outcome got = {0};
    outcome_clear(&got);
    gm_status status = driver_solve(self, &probe, &got, error);
    if (!status && *got.actual.data == '[') {
        self->info.problem = &gm_light;
    } else if (!status) {
        probe.problem = &gm_forklift, probe.requests = &request, probe.request_count = 1;
        outcome_clear(&got);
        status = driver_solve(self, &probe, &got, error);
        if (got.actual.size == 1) self->info.problem = &gm_forklift;
    }
    outcome_free(&got);
    return status;
}

static gm_status open_library(solver *self, const char *path, outcome *loading, gm_error *error) {
    char absolute[PATH_MAX];
    if (*self->settings)
        return gm_fail(error, GM_BAD_INPUT, "a library is already built, so it takes no settings");
    if (!realpath(path, absolute)) return gm_fail(error, GM_IO_ERROR, "cannot find its folder");
    if (file_declare_input(path, error) || driver_open(self, &shared_library, error) ||
        build_configure(self, error))
        return error->status;
    driver_set(self, "LIBRARY", absolute);
    if (build_run(self, NULL, NULL, NULL, loading, error) || driver_start(self, loading, error))
        return error->status;
    self->info.label = basename(path);
    self->info.language = shared_library.name;
    self->info.is_native = true;
    self->info.object = solver_keep(self, "%s", absolute);
    if (!loading->verdict && !((driver *)self->state)->lists)
        outcome_fail(loading, VERDICT_NO_ENTRY_POINT,
                     "it does not export `solution`; in C++, declare it extern \"C\"");
    return loading->verdict ? GM_OK : find_problem(self, error);
}

const solver_kind library_kind = {claims,       open_library, driver_close,
                                  driver_solve, calls_run,    driver_unload};
