/* From the addresses in a call stack to functions and lines, by debugging information. */
#ifndef FRAMES_H
#define FRAMES_H

#include "os/program.h"

typedef enum code_owner {
    OWNER_USER,    /* whoever wrote the solver */
    OWNER_LIBRARY, /* the system or the language */
    OWNER_STUB     /* our code that calls a solution */
} code_owner;

/* A call in progress. Its strings last as long as the program. */
typedef struct frame {
    const char *function; /* without parameters or template arguments */
    const char *object;   /* the file of machine code */
    const char *source;   /* the source file, or "" */
    unsigned line;        /* or 0 */
    code_owner owner;
    bool is_inlined;
    bool is_named_by_runtime; /* which made the code while it ran; `object` is then its list */
} frame;

/* What perf says of an address. */
typedef struct code_address {
    uint64_t offset; /* in the object's file */
    const char *symbol, *object;
} code_address;

/* Holds objects open, and remembers what it has looked up. */
typedef struct symbolizer symbolizer;

symbolizer *symbolizer_new(void);
/* Appends the address's frames to `stack`, the innermost first: those that were inlined there, and
 * then their host. Inlined library code counts as its caller. */
void symbolizer_add_frames(symbolizer *self, code_address address, GArray *stack);
void symbolizer_free(symbolizer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(symbolizer, symbolizer_free)

#endif
