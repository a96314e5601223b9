/* What compilers' messages mean. */
#ifndef DIAGNOSE_H
#define DIAGNOSE_H

#include "languages/code.h"

size_t diagnose_count_errors(const char *messages);
/* The first name that the compiler did not know, or an empty range. */
range diagnose_unknown_name(const char *messages);
/* Gives a verdict on a failed build if the error is in the user's code, or in our call of it. Any
 * other gives GM_IO_ERROR, and perhaps a verdict too that tells its line. `user` may be NULL. */
gm_status diagnose(const code *user, const char *messages, outcome *result, gm_error *error);

#endif
