/* Asks git, in a way that leaves the user's repository as it is and runs none of its hooks. */
#ifndef GIT_H
#define GIT_H

#include "os/process.h"

/* Runs git in `folder` with those arguments. Returns what it printed, less the last newline, or
 * NULL. If git says no, that is GM_BAD_INPUT, unless the machine is why. `environment` may be NULL
 * for ours. */
const char *git_run(const char *folder, char *const *environment, const char *const *arguments,
                    gm_error *error);
/* The top of the checkout that holds a folder, or with NULL the current one. Fails likewise. */
const char *git_find_top(const char *folder, gm_error *error);
/* A commit's hash as results have it. */
const char *git_abbreviate(const char *hash);
/* The full hash of the commit that a revision names. Fails likewise. */
const char *git_find_commit(const char *top, const char *revision, gm_error *error);
/* Makes `folder` hold the files of a commit or tree. `index` is a file of our own, by which git
 * rewrites only what differs from the last time, and writes nothing in the repository. */
bool git_write_files(const char *top, char *const *environment, const char *tree,
                     const char *folder, const char *index, gm_error *error);

#endif
