/* An open file, and whether it is still what it was when it was opened. */
#ifndef GM_FILE_H
#define GM_FILE_H

#include "base/base.h"
#include <time.h>

typedef struct gm_file {
    int descriptor;
    bool is_regular; /* so any thread can read any part of it, and the rest is set */
    uint64_t origin; /* where the descriptor stood; offsets count from here */
    uint64_t size;   /* from the origin on */
    struct timespec modified;
} gm_file;

gm_file gm_file_from(int descriptor);
/* Each reads up to `room` bytes, and returns how many: 0 at the end, or if it sets `error`. */
size_t gm_file_read(const gm_file *file, char *out, size_t room, gm_error *error);
size_t gm_file_read_at(const gm_file *file, uint64_t offset, char *out, size_t room,
                       gm_error *error);
/* Fails if a regular file was written to. Call it after reading: a write changes the file's time
 * before its bytes, so if this passes, all that was read belongs to one version. */
gm_status gm_file_check(const gm_file *file, gm_error *error);
gm_status gm_fail_changed(gm_error *error);

#endif
