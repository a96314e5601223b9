/*
 * How one gridmill asks another to run a block: a JSON object a line, each way. The two may be
 * releases apart, so keys can be added but never changed. docs/block.md describes the messages.
 */
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include "measure/block.h"
#include "measure/results.h"
#include "measure/stopwatch.h"

enum { PROTOCOL_VERSION = 1 };

/* The greeting's key. `compare` also seeks it in a revision's sources, before building them. */
#define PROTOCOL_KEY "gridmill_block_protocol"

typedef struct block_task {
    const char *kernel;
    uint64_t threads;
    uint64_t instances; /* the first of the block */
} block_task;

/* The reply to "solve": one pass that looks at every answer. */
typedef struct block_answer {
    uint64_t digest, cells;
    double ns;
    const char *kernels; /* that ran, joined by '+' */
    double share_left;
    uint64_t unexpected_line; /* of the first instance whose `expected` differs, or 0 */
} block_answer;

/* "time" and "read" take a task and these. */
typedef struct block_pace {
    double seconds; /* of a lap; 0 for one pass */
    uint64_t laps;
} block_pace;

typedef struct block_timing {
    uint64_t digest;
    bool steady; /* every pass gave that digest */
    uint64_t peak_bytes;
    lap laps[STATS_MAX_SAMPLES];
} block_timing;

extern const field source_fields[], task_fields[], answer_fields[], pace_fields[], timing_fields[],
    lap_fields[];

/* Answers requests on standard input until it ends. Returns the exit status. */
int protocol_serve(void);

/* Whether a list of names, joined by ',' or '+', has this one. */
bool names_include(const char *list, const char *name);

/* Adds a good result's kernel to such a list, and keeps its line if it is the first that differs
 * from what its input expects. */
void result_note(const gm_result *result, gm_buffer *kernels, uint64_t *unexpected_line);

#endif
