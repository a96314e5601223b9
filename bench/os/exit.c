/* The program's end. Lost output must never pass for success. */
#include "os/program.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static bool finished;

/* An OpenMP runtime that is refused memory or a thread calls exit(1), but 1 is a failed check. */
static void end_unfinished(void) {
    if (!finished) _Exit(EXIT_SYSTEM);
}

void start_output(void) {
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a write error, like a full disk */
    atexit(end_unfinished);
}

int finish_output(int exit_status) {
    progress_clear();
    finished = true;
    if (output_write("", 0) || output_error() == EPIPE) return exit_status;
    return complain(EXIT_SYSTEM, "cannot write to standard output: %s", strerror(output_error()));
}
