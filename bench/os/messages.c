/* All that goes to standard error: complaints, and the progress line that they interrupt. */
#include "os/program.h"
#include <inttypes.h>
#include <stdarg.h>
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

void progress_bar(double done, const char *text) {
    static const char full[] = "####################";
    const int width = sizeof full - 1;
    progress_show("[%-*.*s] %3.0f%% %s", width, (int)(done * width), full, 100 * done, text);
}

void progress_clear(void) {
    if (!progress_visible) return;
    fputs("\r\033[K", stderr);
    progress_visible = false;
    progress_due = 1;
}

int complain(int exit_status, const char *format, ...) {
    progress_clear();
    output_write("", 0); /* on a terminal, results stay ahead of the complaint that follows them */
    va_list arguments;
    va_start(arguments, format);
    fputs("gridmill: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return exit_status;
}

int exit_status_for(gm_status failure) {
    return failure == GM_BAD_INPUT || failure == GM_BAD_KERNEL ? EXIT_BAD_INPUT : EXIT_SYSTEM;
}

int complain_of(const gm_error *error) {
    const int exit_status = exit_status_for(error->status);
    const gm_place place = error->place;
    if (!place.file) return complain(exit_status, "%s", error->cause);
    if (!place.line) return complain(exit_status, "%s: %s", place.file, error->cause);
    return complain(exit_status, "%s:%" PRIu64 ":%" PRIu64 ": %s", place.file, place.line,
                    place.column ? place.column : 1, error->cause);
}

int complain_of_memory(void) {
    return complain(EXIT_SYSTEM, "out of memory");
}
