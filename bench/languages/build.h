/* Runs a language's build script, and tells what its failure means. The solver's state is a driver.
 */
#ifndef BUILD_H
#define BUILD_H

#include "solver/user/driver.h"
#include "languages/code.h"

/* Takes in the solver's settings, and checks that the toolchain is there. */
gm_status build_configure(solver *self, gm_error *error);
/* Builds `user`, which lies in the folder `beside`, and records the compiler and flags. Both are
 * NULL if only the stub is built. `helpers` gets the names of other files that it took. */
gm_status build_run(solver *self, const code *user, const char *beside, gm_buffer *helpers,
                    outcome *result, gm_error *error);

#endif
