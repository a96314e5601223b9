/* The processes of the job. Any failure ends the whole job, so nothing here returns one. */
#ifndef RANKS_H
#define RANKS_H

#include "base/base.h"

int rank_own(void);
int rank_count(void);

/* Says what went wrong on this rank, and ends every rank with the exit status that it deserves. */
_Noreturn void rank_fail(const gm_error *error);
/* Ends every rank. out_of_memory() cannot, since it runs on threads that may not call MPI. */
_Noreturn void rank_fail_memory(void);

/* Returns once `rank` is receiving, so messages never pile up there. Any size will do. */
void rank_send(int rank, const char *bytes, uint64_t size);
/* Replaces the content of `message`. */
void rank_receive(int rank, gm_buffer *message);
/* The sum of every rank's term, modulo 2^64. Returns on none until all have called it. */
uint64_t rank_sum(uint64_t term);

#endif
