/*
 * The janitor is a process that sleeps until we have ended. If we had no chance to tidy up, as
 * after SIGKILL, Ctrl-\ or a closed pipe, it ends all that we started and removes our temporary
 * folders.
 */
#ifndef JANITOR_H
#define JANITOR_H

#include <sys/types.h>

/* Starts it, if it is not yet running. Returns a word that is this run's alone. */
const char *janitor_start(void);
/* NAME=value, for every child's environment. It gives away those that leave their session. */
const char *janitor_mark(void);
/* Replaces one session by another in the list of those to end. Either may be 0, for none. */
void janitor_note(pid_t old_session, pid_t new_session);
/* Ends it, once we have tidied up by ourselves. */
void janitor_dismiss(void);

#endif
