/*
 * Child processes: the one way in which the program starts one.
 *
 * A child gets an argument list, never a shell, and a session of its own, so that all it starts can
 * be found and ended. Ctrl-C therefore reaches only us: starting a child calls interrupts_catch(),
 * and every wait here returns once interrupted() is true. For one thread at a time.
 */
#ifndef PROCESS_H
#define PROCESS_H

#include "os/program.h"
#include <sys/types.h>

#define PROCESS_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct process_options {
    const char *const *argv;  /* ends with NULL; a bare argv[0] is looked up in our $PATH */
    char *const *environment; /* all of it, as g_get_environ() gives; NULL for ours */
    const char *folder;       /* optional: where it runs */
    const char *input;        /* optional: text for its standard input */
    unsigned cores;           /* that it may use, as for cpus_restrict() */
    bool show_errors;         /* its standard error is ours, instead of being captured */
    /* We talk to its descriptors 3 and 4 instead, so that nothing it prints or reads can get in the
     * way. Its standard input is empty, and both of its standard outputs count as errors. */
    bool side_channel;
    size_t max_output; /* unread bytes of standard output; 0 for 1 GiB */
    /* Optional: runs in the child, just before its program does. */
    void (*prepare)(void *context);
    void *context;
} process_options;

/* A copy of an environment, or with NULL of ours, in which a variable is set. Free it. */
char **environment_with(char *const *environment, const char *name, const char *value);
/* Whether `name` is a program in $PATH, or the path of one. */
bool process_can_start(const char *name);

/* Runs a program to its end and appends its standard output to `out`, which may be NULL. Unless it
 * exits with 0, the error says how it ended and quotes its last words. Ctrl-C gives GM_STOPPED. */
bool process_run(const process_options *options, GString *out, gm_error *error);

/* ---- A child that runs beside us ---- */

typedef struct process {
    pid_t pid;
    const char *name;      /* for messages */
    GString *out;          /* its standard output; lines that were read are dropped */
    GString *err;          /* the last 64 KiB or more of its standard error */
    uint64_t err_total;    /* all the bytes that it wrote there */
    int exit_code, signal; /* once it has ended: one of them, or neither for success */
    double cpu_ns;         /* likewise: its own and that of the children that it waited for, */
    uint64_t peak_bytes;   /* and the most that any one of them had resident */
    /* The rest is private. */
    pid_t followed;
    bool ended;
    int input, input_reader, output, errors, end_notice;
    GString *unsent;
    size_t sent, consumed, max_output;
} process;

typedef enum process_event {
    PROCESS_LINE,
    PROCESS_ENDED,
    PROCESS_LATE,    /* it runs on, and may be waited for again */
    PROCESS_FLOODED, /* past `max_output` */
    PROCESS_INTERRUPTED
} process_event;

process *process_start(const process_options *options, gm_error *error);
/* The same for a shell command, in place of `argv`. Only such a child's `peak_bytes` are all its
 * own. It begins at the first wait. */
process *process_start_command(const char *command, process_options options, gm_error *error);
/* Queues bytes for its standard input. They flow during the waits below, so neither side blocks. */
void process_send(process *child, const void *bytes, size_t size);
/* Waits for a line of output, at most `seconds` unless that is 0. The line comes without its
 * newline, and is valid until the next wait. */
process_event process_read_line(process *child, double seconds, char **line);
/* Ends its input and waits likewise for it to end. */
process_event process_wait(process *child, double seconds);
/* Whether it has ended with status 0. */
bool process_succeeded(const process *child);
/* Whether it has ended as a shell or the loader does for a missing program or library. */
bool process_could_not_run(const process *child);
/* The line by which a tool, such as git or a compiler, lays its failure to the machine: to a full
 * disk, a lack of memory, or a process that was killed. NULL if there is none. */
const char *find_host_failure(const char *messages);
/* The last whole lines of a program's messages that fit in an error. Free them. */
char *last_words(const char *text);
/* Fills `error` with what an unwelcome event means, and the child's last words. Returns false. */
bool process_fail(const process *child, process_event event, gm_error *error);
/* Waits for its end, which is an error unless it succeeds. */
bool process_finish(process *child, gm_error *error);
/* Ends the child and all that it started, and frees it. Takes NULL. */
void process_close(process *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(process, process_close)

/* What the child and its descendants use. */
typedef struct process_usage {
    double cpu_seconds; /* so far */
    uint64_t resident;  /* bytes, now */
    bool is_runnable;   /* some thread is running now, or waits only for a core */
} process_usage;

process_usage process_measure(const process *child);

#endif
