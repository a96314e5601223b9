/* The temporary folder in which a source file or library is built and run, and the environment of
 * its language's scripts. They run confined. */
#ifndef WORKSPACE_H
#define WORKSPACE_H

#include "languages/language.h"
#include "solver/kind.h"

typedef struct workspace {
    const language *language;
    char *folder;      /* $WORK, which the build may write to */
    char *run_folder;  /* inside that; the solution may write only here */
    const char *cache; /* $CACHE, or NULL */
    GStrv environment;
    const char *user_flags; /* from the settings, or NULL */
    const char *code_name;  /* how its toolchain's messages name the user's file, or NULL */
    const char *warning;    /* of its compiler's, that would explain a crash; or NULL */
    GPtrArray *perf_maps; /* the paths of those that runtimes were allowed; NULL unless profiled */
    bool is_for_perf;
} workspace;

/* Checks the solver's settings and its toolchain, and writes out the language's files. Builds run
 * in `here`, so that paths in the user's flags hold. */
workspace *workspace_open(const solver *owner, const language *chosen, const char *here,
                          gm_error *error);
/* Removes its files. Takes NULL. */
void workspace_close(workspace *self);

void workspace_set(workspace *self, const char *name, const char *value);
/* Writes a file, and any folders that lead to it. `name` is relative to the workspace. */
bool workspace_save(const workspace *self, const char *name, const char *bytes, size_t size,
                    gm_error *error);

/* Starts build.sh with these arguments. All that it says comes on its standard output. */
process *workspace_start_build(const workspace *self, const GPtrArray *arguments, gm_error *error);
/* Starts run.sh, with a side channel. */
process *workspace_start_run(workspace *self, run_limits limits, gm_error *error);

/* The line at which a compiler's message or a stack trace first names the user's file, or 0. */
unsigned workspace_line_in(const workspace *self, const char *text);

#endif
