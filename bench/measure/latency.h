/* How the time of single instances is spread. */
#ifndef LATENCY_H
#define LATENCY_H

#include "measure/results.h"

/* Times each of the task's instances by itself, and fills in the row's latency. */
gm_status latency_measure(session *loaded, solver_task task, const input *in, results *all,
                          bench_row *row, gm_error *error);

#endif
