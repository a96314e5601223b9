/* What the program needs from the operating system, processes apart. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include "base/base.h"
#include <stdio.h>

/* ---- Messages and exit statuses ---- */

enum { EXIT_DONE = 0, EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_SYSTEM = 3 };

/* Prints "gridmill: ..." and a newline on standard error, and returns `exit_status`. */
GM_PRINTF(2) int complain(int exit_status, const char *format, ...);
/* The same for "file:line:column: cause"; returns the exit status that the error deserves. */
int complain_of(const gm_error *error);
int exit_status_for(gm_status failure);
int complain_of_memory(void);

/* ---- Standard output ---- */

/* Call first in main(). Until finish_output(), a library's call of exit() gives EXIT_SYSTEM. */
void start_output(void);
/* Writes results, unbuffered, after whatever stdio holds. False once any write has failed. Only
 * short texts such as --help use stdio, which gives up on an interrupt or a non-blocking pipe. */
bool output_write(const char *bytes, size_t size);
/* The errno of the first write to standard output that failed, or 0. */
int output_error(void);
/* Call last. Returns `exit_status`, or complains if any output was lost. */
int finish_output(int exit_status);

/* ---- Progress: one line on standard error, only on a terminal and only for long work ---- */

GM_PRINTF(1) void progress_show(const char *format, ...); /* throttles itself */
/* The same, after a bar that is `done` of the way full, from 0 to 1. */
void progress_bar(double done, const char *text);
void progress_clear(void); /* call before printing results */

/* ---- Interrupts ---- */

/* From here on SIGINT, SIGTERM and SIGHUP only set a flag, and make blocking calls fail with EINTR.
 * The command tidies up and returns; main() then ends the process by that signal. */
void interrupts_catch(void);
bool interrupted(void);
/* The last thing that main() does. */
void interrupts_reraise(void);
/* Has the system kill this process when its parent ends. */
void die_with_parent(void);

/* ---- Files ---- */

bool file_is_regular(const char *path);
/* Writes everything to a descriptor, or leaves the cause in errno. */
bool write_all(int file, const char *bytes, size_t size);
/* Waits until all is on the disk, where a network file system may first tell that it is full. */
bool file_sync(int file);
/* If `file` is a pipe, asks for a larger one, so that its two ends wait for each other less. */
void pipe_enlarge(int file);
/* No command writes to a file that it reads, by any name or link, or as its standard output. Every
 * input is declared here, "-" being standard input, and every output by the next two functions.
 * Whichever comes second fails with GM_BAD_INPUT. */
gm_status file_declare_input(const char *path, gm_error *error);
/* Refuses now, before the long work, a path that file_save() could not write. */
gm_status file_check_writable(const char *path, gm_error *error);
/* Writes a file whole or not at all. A device or a pipe is written in place. */
gm_status file_save(const char *path, const void *bytes, size_t size, gm_error *error);
/* Declares an input and appends it to `out`. GM_BAD_INPUT if it cannot be opened. */
gm_status file_load(const char *path, gm_buffer *out, gm_error *error);
/* Makes the folders that a file's path leads through. */
gm_status folders_make(const char *path, gm_error *error);
/* $TMPDIR, or else /tmp. */
const char *folder_for_temporaries(void);
/* Appends to `path` the name of a new private folder there. */
gm_status folder_make_temporary(gm_buffer *path, gm_error *error);
/* Removes a folder and all that it holds, following no links. */
void folder_remove(const char *path);

#endif
