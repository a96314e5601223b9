/* A copy of a user's repository as it was at some revision. Their own checkout is left alone. */
#ifndef CHECKOUT_H
#define CHECKOUT_H

#include "os/program.h"

/* Its strings last as long as the program. */
typedef struct checkout {
    const char *commit; /* abbreviated */
    const char *path;   /* of the file in the copy */
    const char *here;   /* the current folder's place in the copy, or else that folder itself */
} checkout;

/* Fills an empty folder from the repository that holds `path`, which need not exist any longer. */
bool checkout_make(const char *revision, const char *path, const char *folder, checkout *made,
                   gm_error *error);

#endif
