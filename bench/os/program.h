/*
 * What every part of the program relies on: errors, messages, memory, output and Ctrl-C.
 *
 * A function that can fail returns false or NULL and fills a gm_error. Running out of memory is no
 * such failure: the program allocates through GLib, or exits with EXIT_SYSTEM.
 */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "base/base.h"
#include <glib.h>

enum { EXIT_DONE = 0, EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_SYSTEM = 3 };

/* The first and last calls of main(). The last gives `exit_status`, unless output was lost; after
 * Ctrl-C it ends the process by that signal. */
void program_start(void);
int program_finish(int exit_status);

/* ---- Errors ---- */

/* Both fill `error` and return false. */
GM_PRINTF(3) bool fail(gm_error *error, gm_status status, const char *format, ...);
GM_PRINTF(4)
bool fail_in(gm_error *error, const char *file, gm_status status, const char *format, ...);
/* Returns false, with GM_STOPPED, once interrupted() is true. */
bool check_not_interrupted(gm_error *error);

_Noreturn void out_of_memory(void);
/* For the library's buffers, which survive a failed allocation: ends the program if one did. */
void check_buffer(const gm_buffer *buffer);
/* The same, and gives its text as a string to free. */
char *buffer_take_text(gm_buffer *buffer);
/* Likewise for its arenas. A copy of no bytes is NULL. */
void *arena_take(gm_arena *arena, size_t size);
void *arena_copy(gm_arena *arena, const void *bytes, size_t size);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gm_buffer, gm_buffer_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gm_arena, gm_arena_free)

/* The order of two numbers, as a function for sorting returns it. */
static inline int compare_numbers(double one, double other) {
    if (one == other) return 0;
    return one < other ? -1 : 1;
}

/* ---- Text ---- */

/* A formatted string that lasts as long as the program. Equal strings share their memory. */
GM_PRINTF(1) const char *keep(const char *format, ...);
/* A copy in valid UTF-8 whose only control characters are newlines and tabs. Free it. */
char *printable(const char *text);

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* ---- Standard error ---- */

/* Prints "gridmill: ..." and a newline, made printable. */
GM_PRINTF(1) void notify(const char *format, ...);
/* The same, and returns `exit_status`. */
GM_PRINTF(2) int complain(int exit_status, const char *format, ...);
/* The same for "file:line:column: cause". Returns the exit status that the error deserves. */
int complain_of(const gm_error *error);
/* That text alone. */
const char *describe_error(const gm_error *error);
/* What it starts with, which may be "". Free it. */
char *describe_place(gm_place place);
int exit_status_for(gm_status failure);

/* Progress is one line, shown only on a terminal and only for long work. */
GM_PRINTF(1) void progress_show(const char *format, ...);
/* The same, after a bar that is `done` of the way full, from 0 to 1. */
void progress_bar(double done, const char *text);
void progress_clear(void);

/* ---- Standard output ---- */

/* Writes results, unbuffered, after whatever stdio holds. False once any write has failed. Only
 * short texts such as --help use stdio, which gives up on an interrupt or a non-blocking pipe. */
bool output_write(const char *bytes, size_t size);
/* The errno of the first write to standard output that failed, or 0. */
int output_error(void);
/* Writes everything to a descriptor, or leaves the cause in errno. */
bool write_all(int file, const char *bytes, size_t size);
/* If `file` is a pipe, asks for a larger one, so that its two ends wait for each other less. */
void pipe_enlarge(int file);

/* ---- Interrupts and time ---- */

/* From here on SIGINT, SIGTERM and SIGHUP only set a flag, and make blocking calls fail with EINTR.
 * The command then tidies up and returns. */
void interrupts_catch(void);
bool interrupted(void);
/* Ends the process by the signal that interrupted it, if one did. */
void interrupts_reraise(void);
/* Has the system kill this process when its parent ends. */
void die_with_parent(void);

/* `start` is from gm_now_ns(). */
static inline double seconds_since(uint64_t start) {
    return (double)(gm_now_ns() - start) / 1e9;
}

#endif
