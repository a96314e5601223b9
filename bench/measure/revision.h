/* Programs built from git revisions, in a cache outside the checkout. */
#ifndef REVISION_H
#define REVISION_H

#include "base/base.h"

/* Builds `revision` of the repository around the current folder, "." being its working tree, unless
 * the cache has it. Appends the program's path to `program`. GM_BAD_INPUT if there is no such
 * revision, or it is too old to be paired, or it does not compile. */
gm_status revision_build(const char *revision, gm_buffer *program, gm_error *error);

#endif
