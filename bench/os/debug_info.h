/* Files of machine code: what kind each is, and the functions and source lines at its addresses. */
#ifndef DEBUG_INFO_H
#define DEBUG_INFO_H

#include "os/program.h"

typedef enum object_kind { OBJECT_NONE, OBJECT_PROGRAM, OBJECT_LIBRARY } object_kind;

/* OBJECT_NONE unless it is a regular file of machine code that can be read. */
object_kind object_kind_of(const char *path);

/* Its strings last until the file is closed. */
typedef struct source_place {
    const char *function; /* or NULL */
    const char *file;     /* or "" */
    unsigned line;        /* or 0 */
} source_place;

typedef struct debug_info debug_info;

/* A file that cannot be read, or that has no debugging information, just has no places. */
debug_info *debug_info_open(const char *path);
void debug_info_close(debug_info *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(debug_info, debug_info_close)

/* The address that the linker gave to this offset in the file. */
uint64_t debug_info_address(const debug_info *self, uint64_t offset);
/* An array of source_place, the innermost first: the functions that were inlined at that address,
 * and then their host. */
GArray *debug_info_places(const debug_info *self, uint64_t address);

#endif
