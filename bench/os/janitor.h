/*
 * The janitor is a process that sleeps until we have ended. If we had no chance to tidy up, as
 * after SIGKILL, a closed pipe or a lack of memory, it ends all that we started and removes our
 * temporary folders.
 */
#ifndef JANITOR_H
#define JANITOR_H

#include <sys/types.h>

/* Starts it, if it is not yet running. Returns a word that is this run's alone. */
const char *janitor_start(void);
/* Adds a variable to a child's environment, as environment_with() does. By it the janitor finds
 * descendants that called setsid(). */
char **janitor_mark(char *const *environment);
/* Adds a session to those that it would end, or takes one off. */
void janitor_watch(pid_t session);
void janitor_forget(pid_t session);
/* Ends it, once we have tidied up by ourselves. */
void janitor_dismiss(void);

#endif
