/* All that goes to standard error: messages, and the progress line that they interrupt. */
#include "os/program.h"
#include "os/width.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PROGRESS_DELAY_NS = 400000000, PROGRESS_PERIOD_NS = 100000000 };

static uint64_t progress_due;
static bool progress_visible;

static size_t terminal_columns(void) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    return window.ws_col ? window.ws_col : PAGE_WIDTH;
}

void progress_show(const char *format, ...) {
    const uint64_t now = gm_now_ns();
    if (!progress_due) progress_due = isatty(STDERR_FILENO) ? now + PROGRESS_DELAY_NS : UINT64_MAX;
    if (now < progress_due) return;
    progress_due = now + PROGRESS_PERIOD_NS;

    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = printable(g_strdelimit(text, "\n\t", ' '));
    /* A line that wrapped could not be erased. */
    const char *end = text_skip(line, terminal_columns() - 1);
    fprintf(stderr, "\r%.*s\033[K", (int)(end - line), line);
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

__attribute__((format(printf, 1, 0))) static void print_message(const char *format,
                                                                va_list arguments) {
    progress_clear();
    output_write("", 0); /* on a terminal, results stay ahead of the message that follows them */
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *clean = printable(text);
    g_autofree char *message = g_strconcat("gridmill: ", clean, NULL);
    if (!isatty(STDERR_FILENO)) {
        fprintf(stderr, "%s\n", message);
        return;
    }
    /* Later lines, such as a compiler's, keep their layout. */
    const size_t first_size = strcspn(message, "\n");
    g_autofree char *first_line = g_strndup(message, first_size);
    g_auto(GStrv) lines = text_wrap(first_line, terminal_columns());
    g_autofree char *wrapped = g_strjoinv("\n", lines);
    fprintf(stderr, "%s%s\n", wrapped, message + first_size);
}

void notify(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

int complain(int exit_status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    return exit_status;
}

int complain_of(const gm_error *error) {
    return complain(exit_status_for(error->status), "%s", describe_error(error));
}
