/* A rank's results, held in a temporary file until every rank has succeeded. */
#ifndef SPOOL_H
#define SPOOL_H

#include "cli/answers.h"

typedef struct spool {
    FILE *file;
    gm_buffer chunk;
} spool;

gm_status spool_open(spool *held, gm_error *error);
gm_status spool_add(spool *held, const gm_result *result, gm_error *error);
/* Call after the last result: from then on, a full disk can do no harm. */
gm_status spool_finish(spool *held, gm_error *error);
/* Every rank calls it. Rank 0 prints all the ranks' results, in rank order. */
void spool_print(spool *held, const gm_workload *workload, cli_answers *answers);
void spool_close(spool *held);

#endif
