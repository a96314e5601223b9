/* Runs our own kernels on one instance in every way that the runner can: alone, in batches,
 * streamed, in bands and on several threads. */
#ifndef WAYS_H
#define WAYS_H

#include "solver/outcome.h"

enum { WAYS_MAX_THREADS = 16 };

/* Memory that is kept from instance to instance. It starts as NULL. */
typedef struct ways ways;

/* Stops at the first answer that is not `instance->expected`. `kernel` may be "all". */
gm_status ways_solve(ways **memory, const char *kernel, const gm_instance *instance,
                     bool one_thread, outcome *result, gm_error *error);
void ways_free(ways *memory);

#endif
