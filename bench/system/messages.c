/* All that goes to standard error: complaints, and the progress line that they interrupt. */
#include "system/system.h"
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PROGRESS_DELAY_NS = 400000000, PROGRESS_PERIOD_NS = 100000000 };

static uint64_t progress_due;
static bool progress_visible;

void progress_show(const char *format, ...) {
    uint64_t now = gm_now_ns();
    if (!progress_due) progress_due = isatty(STDERR_FILENO) ? now + PROGRESS_DELAY_NS : UINT64_MAX;
    if (now < progress_due) return;
    progress_due = now + PROGRESS_PERIOD_NS;

    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window); /* a line that wrapped could not be erased */
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
    progress_visible = true;
}

void progress_clear(void) {
    if (!progress_visible) return;
    fputs("\r\033[K", stderr);
    progress_visible = false;
    progress_due = 1;
}

int complain(int exit_status, const char *format, ...) {
    progress_clear();
    fflush(stdout); /* on a terminal, results stay ahead of the complaint that follows them */
    va_list arguments;
    va_start(arguments, format);
    fputs("gridmill: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return exit_status;
}

int complain_of(const gm_error *error) {
    const bool ours = error->status == GM_BAD_INPUT || error->status == GM_BAD_KERNEL;
    const int exit_status = ours ? EXIT_BAD_INPUT : EXIT_SYSTEM;
    const gm_place place = error->place;
    if (!place.file) return complain(exit_status, "%s", error->cause);
    if (!place.line) return complain(exit_status, "%s: %s", place.file, error->cause);
    return complain(exit_status, "%s:%" PRIu64 ":%" PRIu64 ": %s", place.file, place.line,
                    place.column ? place.column : 1, error->cause);
}

int complain_of_memory(void) {
    return complain(EXIT_SYSTEM, "out of memory");
}

/* A stream remembers that a write failed but not why, and errno is short-lived and one thread's. */
static int output_errno;

static ssize_t write_output(void *unused, const char *bytes, size_t size) {
    (void)unused;
    size_t done = 0;
    while (done < size && !output_errno) {
        const ssize_t written = write(STDOUT_FILENO, bytes + done, size - done);
        if (written < 0)
            output_errno = errno;
        else
            done += (size_t)written;
    }
    return (ssize_t)done;
}

void start_output(void) {
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a write error, like a full disk */
    FILE *watched = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_output});
    if (!watched) exit(complain_of_memory());
    static char buffer[BUFSIZ];
    setvbuf(watched, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof buffer);
    stdout = watched;
}

int finish_output(int exit_status) {
    progress_clear();
    if (!fflush(stdout) && !ferror(stdout)) return exit_status;
    const int cause = output_errno ? output_errno : errno;
    clearerr(stdout); /* complain once */
    if (cause == EPIPE) return exit_status;
    return complain(EXIT_SYSTEM, "cannot write to standard output: %s", strerror(cause));
}
