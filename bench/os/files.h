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
/* What messages call an input. */
const char *file_name_input(const char *path);
/* A descriptor for reading it, to be closed; or -1. A folder is refused too. */
int file_open_input(const char *path, gm_error *error);
/* Declares an input and reads it whole. NULL, with GM_BAD_INPUT, if it cannot be opened. */
GString *file_load(const char *path, gm_error *error);

/* ---- Any file ---- */

/* Whether it ends in such as ".md", in either case. */
bool path_has_extension(const char *path, const char *extension);
/* As file_open_input(), but "-" is a name like any other. */
int file_open(const char *path, gm_error *error);
/* Reads it up to its end, or until there are at least `enough` bytes. Fails as file_load() does. */
GString *file_read(const char *path, size_t enough, gm_error *error);
/* The same as a string to free, which is "" if it cannot be read. `size` may be NULL. */
char *file_read_or_empty(const char *path, size_t enough, size_t *size);
/* Opens it with these further flags and writes in place, or leaves the cause in errno. */
bool file_write(const char *path, int flags, const void *bytes, size_t size);

/* ---- Outputs ---- */

enum { MAX_INSPECTED_BYTES = 256 << 20 };

/* What an output holds. It replaces only an empty file, or one of its own kind. */
typedef struct file_kind {
    const char *name; /* with its article: "a benchmark's result file" */
    /* `content` is followed by a NUL, and may be only the file's start once it has
     * MAX_INSPECTED_BYTES. */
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
/* Makes a folder in the user's cache, and returns its absolute path as by keep(). */
const char *folder_make_in_cache(const char *name, gm_error *error);
/* The paths in a folder, in the order of their names. NULL, with GM_BAD_INPUT, if it is unreadable.
 */
GPtrArray *folder_list(const char *folder, gm_error *error);
/* The absolute path, to be freed, of a new private folder in $TMPDIR. Calls interrupts_catch(). */
char *folder_make_temporary(gm_error *error);
/* Removes a folder and all that it holds, following no links. */
void folder_remove(const char *path);

/* ---- Files that are held open, for us or our children ---- */

typedef struct held_file {
    int descriptor;
    const char *path; /* by which a child that is not confined can open it */
    struct stat opened;
    const char *place; /* of one that we made: "memory" or "$TMPDIR" */
} held_file;

/* A file in memory. */
held_file *held_file_new(const char *bytes, size_t size, gm_error *error);
/* An empty one in $TMPDIR, for what may be larger than memory. It has no name there, so nothing is
 * left behind. */
held_file *held_file_new_on_disk(gm_error *error);
/* Adds to either, from any thread. */
bool held_file_append(const held_file *file, const char *bytes, size_t size, gm_error *error);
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
