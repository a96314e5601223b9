/* Runs our own kernels on one instance in every mode that the runner has: alone, in batches,
 * streamed, in bands and on several threads. */
#ifndef RUN_MODES_H
#define RUN_MODES_H

#include "solver/outcome.h"

/* Memory that is kept from instance to instance. */
typedef struct run_modes run_modes;

run_modes *run_modes_new(void);
/* Stops at the first answer that is not `instance->expected`. `kernel` may be "all". */
bool run_modes_solve(run_modes *memory, const char *kernel, const gm_instance *instance,
                     bool skip_threads, outcome *result, gm_error *error);
/* Takes NULL. */
void run_modes_free(run_modes *memory);

/* The modes that a kernel gets, in words. NULL stands for `auto` and "all". */
const char *run_modes_describe(const gm_kernel *kernel);

#endif
