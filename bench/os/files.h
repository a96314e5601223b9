/* Files that the user names, and our own temporary ones. */
#ifndef FILES_H
#define FILES_H

#include "os/program.h"
#include <sys/stat.h>

/* ---- Inputs ---- */

/* No command writes to a file that it reads, by any name or link, or as its standard output. Every
 * input is declared here, "-" being standard input. Outputs declare themselves below. Whichever
 * comes second fails with GM_BAD_INPUT. */
bool file_declare_input(const char *path, gm_error *error);
/* Whether standard output goes to this file. */
bool file_is_standard_output(const struct stat *file);
/* Declares an input and reads it whole. NULL, with GM_BAD_INPUT, if it cannot be opened. */
GString *file_load(const char *path, gm_error *error);
/* A file of /proc or /sys, to be freed; "" if it cannot be read. `size` may be NULL. */
char *system_file_read(const char *path, size_t *size);

/* ---- Outputs ---- */

/* What an output holds. It replaces only an empty file, or one of its own kind. */
typedef struct file_kind {
    const char *name; /* with its article: "a benchmark's result file" */
    /* `content` is followed by a NUL, and is only the start of a file of more than 256 MiB. */
    bool (*matches)(const char *content, size_t size);
} file_kind;

/* Refuses now, before the long work, a path that file_save() would refuse. */
bool file_check_output(const char *path, const file_kind *kind, gm_error *error);
/* Writes a file whole or not at all. A device or a pipe is written in place. */
bool file_save(const char *path, const file_kind *kind, const void *bytes, size_t size,
               gm_error *error);
/* Whether saving to `path` would replace something. */
bool file_has_content(const char *path);

/* ---- Folders ---- */

/* Makes a folder, and those that lead to it. */
bool folder_make(const char *path, gm_error *error);
/* The absolute path of a folder in the user's cache, as by keep(). It may not exist yet. */
const char *folder_in_cache(const char *name);
/* The paths in a folder, in the order of their names. NULL, with GM_BAD_INPUT, if it is unreadable.
 */
GPtrArray *folder_list(const char *folder, gm_error *error);
/* The absolute path, to be freed, of a new private folder in $TMPDIR. Calls interrupts_catch(). */
char *folder_make_temporary(gm_error *error);
/* Removes a folder and all that it holds, following no links. */
void folder_remove(const char *path);

/* ---- Files that are held open for our children ---- */

typedef struct held_file {
    int descriptor;
    const char *path; /* by which a child that is not confined can open it */
    struct stat opened;
} held_file;

/* A file in memory. */
held_file *held_file_new(const char *bytes, size_t size, gm_error *error);
/* A regular file itself, or else a copy of what a pipe gives. "-" is standard input. */
held_file *held_file_open(const char *path, gm_error *error);
bool held_file_has_changed(const held_file *file);
/* The same file for one more owner, who closes it too. Both take NULL. */
held_file *held_file_share(held_file *file);
void held_file_close(held_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(held_file, held_file_close)

/* This program. The path is valid in any child, even after the file has been rebuilt. */
const char *this_program(void);

#endif
