/* Warm timing of a source file or library: call after call, in a stub of the session's own. */
#ifndef WARM_H
#define WARM_H

#include "solver/user/workspace.h"

/* A kind's `time`. It keeps its state in the session. */
bool warm_time(session *timed, workspace *home, double seconds, timing *result, gm_error *error);
void warm_end(session *timed);

#endif
