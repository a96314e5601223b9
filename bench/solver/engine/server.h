/* The answering end of the block protocol: `gridmill block`. */
#ifndef SERVER_H
#define SERVER_H

#include "os/program.h"

/* Greets, and then answers each line of standard input until that ends. */
bool server_run(gm_error *error);

#endif
