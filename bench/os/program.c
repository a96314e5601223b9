/* The program's start and end. Neither lost output nor a lack of memory may pass for a result. */
#include "os/program.h"
#include "os/janitor.h"
#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool finished;

/* An OpenMP runtime that is refused memory or a thread calls exit(1), but 1 is a failed check. */
static void end_unfinished(void) {
    if (!finished) _Exit(EXIT_SYSTEM);
}

/* GLib logs an error when malloc() fails. Nothing else that we call logs at that level. */
static void on_glib_log(const char *domain, GLogLevelFlags level, const char *message, void *data) {
    if (level & G_LOG_LEVEL_ERROR) out_of_memory();
    g_log_default_handler(domain, level, message, data);
}

/* Where logging would itself need memory, GLib just aborts. So does LLVM's OpenMP runtime. */
static void on_abort(int number) {
    if (errno == ENOMEM) out_of_memory();
    raise(number);
}

void program_start(void) {
    const struct sigaction action = {.sa_handler = on_abort, .sa_flags = SA_RESETHAND};
    sigaction(SIGABRT, &action, NULL);
    g_log_set_default_handler(on_glib_log, NULL);
    json_set_alloc_funcs(g_malloc, g_free);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a write error, like a full disk */
    atexit(end_unfinished);
}

int program_finish(int exit_status) {
    progress_clear();
    const bool output_lost = !output_write("", 0) && output_error() != EPIPE;
    if (output_lost)
        exit_status =
            complain(EXIT_SYSTEM, "cannot write to standard output: %s", strerror(output_error()));
    finished = true;
    janitor_dismiss();
    interrupts_reraise();
    return exit_status;
}
