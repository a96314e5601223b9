/* Runs a language's build script, and tells what its failure means. */
#ifndef BUILD_H
#define BUILD_H

#include "languages/code.h"
#include "solver/user/workspace.h"

typedef struct build_report {
    const char *compiler, *flags; /* for build_info */
    const char *helpers;          /* the names of the other files that it took, or "" */
    bool added_imports;
} build_report;

/* Builds what is taken of `user`, the file at the absolute `path`. If the code needs what the
 * machine lacks, that is an error, and `result` still has its line. */
bool build_code(workspace *home, const code *user, const char *path, build_report *report,
                outcome *result, gm_error *error);
/* For a language that has only a stub to build. */
bool build_stub(workspace *home, gm_error *error);

#endif
