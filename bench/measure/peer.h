/*
 * The asking end of the protocol: a gridmill process that holds one block.
 *
 * A process of its own gives each measurement fresh memory and its own peak, and lets us abandon a
 * slow kernel, survive one that crashes, and stop at once on Ctrl-C.
 */
#ifndef PEER_H
#define PEER_H

#include "measure/protocol.h"
#include "system/process.h"

/* Valid in a child, and still after the file has been rebuilt. */
#define THIS_PROGRAM "/proc/self/exe"

typedef struct peer {
    process child;
    build_info build;
    bool late, crashed; /* why the last request failed, if it was either */
    gm_arena *texts;    /* keeps the strings of replies */
} peer;

/* GM_BAD_INPUT if the program does not speak the protocol. Close the peer whatever the status. */
gm_status peer_open(peer *other, const char *program, gm_arena *texts, gm_error *error);
gm_status peer_load(peer *other, const block_source *source, gm_error *error);
void peer_close(peer *other);

/* Gives up after `limit` seconds, unless that is 0. */
gm_status peer_solve(peer *other, const block_task *task, double limit, block_answer *answer,
                     gm_error *error);
/* The same, but first lowers `task->instances` to as many as take about `seconds`. */
gm_status peer_fit(peer *other, block_task *task, double seconds, double limit,
                   block_answer *answer, gm_error *error);
/* `verb` is "time" or "read". */
gm_status peer_time(peer *other, const char *verb, const block_task *task, block_pace pace,
                    block_timing *timing, gm_error *error);

#endif
