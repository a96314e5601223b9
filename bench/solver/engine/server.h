/* The answering end of the block protocol, where a gridmill's kernels are timed. */
#ifndef SERVER_H
#define SERVER_H

#include "base/base.h"

/* Answers requests on standard input until it ends. */
gm_status server_run(gm_error *error);

#endif
