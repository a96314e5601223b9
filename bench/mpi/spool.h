/* What a rank has to print, held in a temporary file until every rank has succeeded. A failure here
 * ends the job. */
#ifndef SPOOL_H
#define SPOOL_H

#include "os/program.h"

void spool_open(void);
/* Appends, from any thread. After a failure it returns false, and spool_check() ends the job. */
bool spool_write(const char *bytes, size_t size);
void spool_check(void);
/* Every rank calls it. Rank 0's spool then holds them all, in rank order. */
void spool_gather(void);
/* All that it holds. Release that with g_bytes_unref(). */
GBytes *spool_read(void);

#endif
