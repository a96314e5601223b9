/*
 * How one gridmill asks another to run a block: a JSON object a line, each way. The two may be
 * releases apart, so keys can be added but never changed. docs/formats.md describes the messages.
 */
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include "input/fields.h"
#include "solver/solver.h"

enum { PROTOCOL_VERSION = 1 };

/* The greeting's key. A revision's sources are searched for it before they are built. */
#define PROTOCOL_KEY "gridmill_block_protocol"

/* The greeting; "load"; and the other requests, which take a solver_task. */
extern const field build_fields[], source_fields[], task_fields[];
/* Parts of a solver_result: the reply to "solve"; to "time" and "read"; each of their "laps". */
extern const field solved_fields[], timed_fields[], repetition_fields[];

build_info this_build(void);

/* Whether a list of names, joined by ',' or '+', has this one. */
bool names_include(const char *list, const char *name);

#endif
