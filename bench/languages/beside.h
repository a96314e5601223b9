/* The files beside a solution that it needs. Each is declared as an input. */
#ifndef BESIDE_H
#define BESIDE_H

#include "languages/code.h"

/* Declares the files in `folder` that the code names, and those that they name in turn. Data, such
 * as input.txt, is copied to `run_folder`, so that the solution finds it but cannot spoil it. */
gm_status beside_gather(const code *user, const char *folder, const char *run_folder,
                        gm_error *error);
/* Reads into `helpers`, which is zeroed, a source file in `folder` that defines `name`, if there is
 * one. Its file name is appended to `names`. */
gm_status beside_find_helpers(const code *user, const char *folder, const char *name, code *helpers,
                              gm_buffer *names, gm_error *error);

#endif
