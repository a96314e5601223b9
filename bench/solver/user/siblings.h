/* The files beside a source file, whose `path` is absolute. */
#ifndef SIBLINGS_H
#define SIBLINGS_H

#include "solver/user/workspace.h"

/* Copies to helpers/ in the workspace the sources of its language that define no `solution`, and
 * returns their paths from the workspace. */
GPtrArray *siblings_copy_helpers(const workspace *home, const char *path, gm_error *error);
/* Copies to where the solution runs each file that a string in `text` names. */
bool siblings_copy_data(const workspace *home, const char *path, const char *text, gm_error *error);

#endif
