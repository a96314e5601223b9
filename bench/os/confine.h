/* Keeps a stranger's code from changing anything outside its own folder, and off the network.
 * Landlock guards files and other processes, and a seccomp filter what Landlock does not cover.
 * docs/solutions.md says exactly what is prevented. */
#ifndef CONFINE_H
#define CONFINE_H

#include "os/program.h"

enum { MAX_WRITABLE = 2 };

typedef struct confinement {
    const char *writable[MAX_WRITABLE]; /* files or folders; either may be NULL */
} confinement;

/* Comes before the child is forked. Says once what this kernel cannot prevent. */
void confine_prepare(void);
/* Confines the calling child, or ends it with a message if that should have worked and did not. */
void confine(const confinement *rules);

#endif
