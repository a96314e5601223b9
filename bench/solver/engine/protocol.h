/*
 * The block protocol, by which one gridmill asks another to run a block: a JSON object a line, each
 * way. The two may be releases apart, so keys can be added but never changed. docs/formats.md
 * describes the messages, client.c asks and server.c answers.
 */
#ifndef PROTOCOL_H
#define PROTOCOL_H

enum { PROTOCOL_VERSION = 1, PROTOCOL_MAX_LAPS = 64 };

/* The greeting's key. A checkout whose sources have it is one of gridmill. */
#define PROTOCOL_KEY "gridmill_block_protocol"

#endif
