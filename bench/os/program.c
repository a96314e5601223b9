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
static struct sigaction earlier_actions[NSIG];

/* An OpenMP runtime that is refused memory or a thread calls exit(1), but 1 is a failed check. */
static void end_unfinished(void) {
    if (!finished) _Exit(EXIT_SYSTEM);
}

/* GLib logs an error when malloc() fails. Nothing else that we call logs at that level. */
static void on_glib_log(const char *domain, GLogLevelFlags level, const char *message, void *data) {
    if (level & G_LOG_LEVEL_ERROR) out_of_memory();
    g_log_default_handler(domain, level, message, data);
}

/* Where logging would itself need memory, GLib aborts, or recurses until the stack overflows. Other
 * libraries die in the same ways. Any other death goes on to the handler that it had before. */
static void on_fatal_signal(int number) {
    if (errno == ENOMEM) out_of_memory();
    sigaction(number, &earlier_actions[number], NULL);
    raise(number);
}

static void catch_fatal_signals(void) {
    static char spare_stack[1 << 16];
    const struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK};
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    sigaction(SIGABRT, &action, &earlier_actions[SIGABRT]);
    sigaction(SIGSEGV, &action, &earlier_actions[SIGSEGV]);
}

void program_start(void) {
    catch_fatal_signals();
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
