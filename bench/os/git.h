/* Asks git, in a way that leaves the user's repository as it is and runs none of its hooks. */
#ifndef GIT_H
#define GIT_H

#include "os/process.h"

/* Runs git in `folder` with those arguments. Returns what it printed, less the last newline, or
 * NULL. If git itself says no, that is bad input. `environment` may be NULL. */
const char *git_run(const char *folder, char *const *environment, const char *const *arguments,
                    gm_error *error);

#endif
