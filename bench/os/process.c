#include "os/process.h"
#include "os/janitor.h"
#include "os/machine.h"
#include "os/program.h"
#include "os/tasks.h"
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef SYS_pidfd_open /* before Linux 5.3, where we notice a child's end only at the next tick */
#define SYS_pidfd_open 434
#endif

enum { CHUNK = 1 << 16, TICK_MS = 20, GRACE_MS = 500, LAST_WORDS = 200 };

static unsigned running; /* children started and not yet closed */

/* ---- Descendants ---- */

process_usage process_measure(const process *child) {
    process_usage usage = {0};
    task found;
    for (DIR *proc = opendir("/proc"); task_next(proc, &found);) {
        if (found.session != child->pid) continue;
        usage.cpu_seconds += (double)found.ticks / (double)sysconf(_SC_CLK_TCK);
        usage.resident += found.pages * (uint64_t)sysconf(_SC_PAGESIZE);
    }
    return usage;
}

/* We are a subreaper, so orphans become our children, even those that left their session. A child
 * in our own session was inherited from the shell, and is spared. */
static bool end_orphans(void) {
    siginfo_t info;
    if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return false;
    bool any = false;
    task found;
    for (DIR *proc = opendir("/proc"); task_next(proc, &found);) {
        if (found.parent != getpid() || found.session == getsid(0)) continue;
        /* The janitor is no child to waitid(). */
        if (waitid(P_PID, (id_t)found.pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0) continue;
        if (kill(found.pid, SIGKILL) != 0) continue;
        waitpid(found.pid, NULL, 0);
        any = true;
    }
    return any;
}

/* ---- Starting ---- */

static bool is_program(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

bool process_can_start(const char *name) {
    if (strchr(name, '/')) return is_program(name);
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/bin:/usr/bin";; at++) {
        char path[PATH_MAX];
        int length = (int)strcspn(at, ":");
        snprintf(path, sizeof path, "%.*s%s%s", length, at, length ? "/" : "", name);
        if (is_program(path)) return true;
        at += length;
        if (!*at) return false;
    }
}

static void merge_environment(const char *const *changes, gm_buffer *merged) {
    const char *mark = janitor_mark();
    gm_buffer_append(merged, &mark, sizeof mark);
    size_t count = 0;
    for (; changes && changes[count]; count++)
        if (strchr(changes[count], '=')) gm_buffer_append(merged, &changes[count], sizeof(char *));
    for (char **entry = environ;; entry++) {
        bool changed = false;
        for (size_t i = 0; *entry && i < count; i++)
            changed |= strncmp(*entry, changes[i],
                               strcspn(changes[i], "=") + !!strchr(changes[i], '=')) == 0;
        if (!changed) gm_buffer_append(merged, entry, sizeof *entry);
        if (!*entry) return;
    }
}

/* Returns an errno value. */
static int spawn(pid_t *pid, const process_options *options, int input, int output, int errors) {
    gm_buffer environment = {0};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    merge_environment(options->environment, &environment);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    int failure = environment.failed ? ENOMEM : 0;
    const int standard[5] = {input, output, errors, -1, -1};
    const int aside[5] = {-1, errors, errors, input, output};
    const int *streams = options->side_channel ? aside : standard;
    for (int i = 0; i < 5 && !failure; i++)
        if (streams[i] >= 0) failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (!failure && options->side_channel)
        failure = posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    if (!failure && options->folder)
        failure = posix_spawn_file_actions_addchdir_np(&actions, options->folder);
    if (!failure)
        failure = posix_spawnp(pid, options->argv[0], &actions, &attributes,
                               (char *const *)options->argv, (char *const *)environment.data);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    gm_buffer_free(&environment);
    return failure;
}

static void close_stream(int *stream) {
    if (*stream >= 0) close(*stream);
    *stream = -1;
}

static void follow(process *child, pid_t pid) {
    close_stream(&child->end_notice);
    child->followed = pid;
    child->end_notice = (int)syscall(SYS_pidfd_open, pid, 0);
}

static void release(process *child) {
    close_stream(&child->input);
    close_stream(&child->input_reader);
    close_stream(&child->output);
    close_stream(&child->errors);
    close_stream(&child->end_notice);
    gm_buffer_free(&child->out);
    gm_buffer_free(&child->err);
    gm_buffer_free(&child->unsent);
    *child = (process){0};
}

gm_status process_start(process *child, const process_options *options, gm_error *error) {
    interrupts_catch();
    janitor_start();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL); /* if inherited as ignored, it would discard exit statuses */
    int in[2] = {-1, -1}, out[2] = {-1, -1}, err[2] = {-1, -1};
    bool piped = pipe2(in, O_CLOEXEC) == 0 && fcntl(in[1], F_SETFL, O_NONBLOCK) == 0 &&
                 pipe2(out, O_CLOEXEC) == 0 && (options->show_errors || pipe2(err, O_CLOEXEC) == 0);
    int failure = piped ? 0 : errno;
    /* Holding both ends of its input spares us SIGPIPE when it dies. */
    *child = (process){.input = in[1],
                       .input_reader = in[0],
                       .output = out[0],
                       .errors = err[0],
                       .end_notice = -1};
    child->max_output = options->max_output ? options->max_output : (size_t)1 << 30;
    snprintf(child->name, sizeof child->name, "%s", basename(options->argv[0]));
    if (options->input) process_send(child, options->input, strlen(options->input));
    if (!gm_buffer_append(&child->out, "", 0) || !gm_buffer_append(&child->err, "", 0))
        failure = ENOMEM;
    if (!failure) failure = spawn(&child->pid, options, in[0], out[1], err[1]);
    close_stream(&out[1]);
    close_stream(&err[1]);
    if (failure) {
        release(child);
        gm_fail(error, GM_IO_ERROR, "cannot run %s: %s", options->argv[0],
                failure == ENOENT ? "it is not installed" : strerror(failure));
        return GM_IO_ERROR;
    }
    running++;
    janitor_note(0, child->pid);
    follow(child, child->pid);
    return GM_OK;
}

/* Linux counts a parent's peak memory towards its child's, even after exec. So a small shell forks
 * the command and leaves it to us as an orphan, which waits for a first line of input. */
gm_status process_start_command(process *child, const char *command, process_options options,
                                gm_error *error) {
    const char *input = options.input;
    options.input = NULL;
    options.argv = PROCESS_WORDS(
        "/bin/sh", "-c", "exec 3<&0; { read -r go; exec /bin/sh -c \"$0\"; } <&3 3<&- & echo $!",
        command);
    if (process_start(child, &options, error)) return error->status;
    siginfo_t info;
    while (waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOWAIT) && errno == EINTR) continue;
    char number[24] = "";
    if (info.si_status || read(child->output, number, sizeof number - 1) <= 0) {
        const gm_status status = process_fail(child, process_wait(child, 0), error);
        process_close(child);
        return status;
    }
    follow(child, (pid_t)strtol(number, NULL, 10));
    process_send(child, "\n", 1);
    if (input) process_send(child, input, strlen(input));
    return GM_OK;
}

/* ---- Talking ---- */

void process_send(process *child, const void *bytes, size_t size) {
    if (child->sent == child->unsent.size) child->sent = child->unsent.size = 0;
    gm_buffer_append(&child->unsent, bytes, size);
}

static void drop_front(gm_buffer *text, size_t size) {
    text->size -= size;
    memmove(text->data, text->data + size, text->size + 1);
}

static size_t receive(int *stream, gm_buffer *text) {
    char chunk[CHUNK];
    ssize_t size = read(*stream, chunk, sizeof chunk);
    if (size == 0) close_stream(stream);
    return size > 0 && gm_buffer_append(text, chunk, (size_t)size) ? (size_t)size : 0;
}

/* Moves bytes both ways. Returns false if none were ready in time. */
static bool exchange(process *child, int wait_ms) {
    size_t unsent = child->unsent.size - child->sent;
    struct pollfd streams[] = {{.fd = unsent ? child->input : -1, .events = POLLOUT},
                               {.fd = child->output, .events = POLLIN},
                               {.fd = child->errors, .events = POLLIN},
                               {.fd = child->end_notice, .events = POLLIN}};
    if (poll(streams, GM_COUNT(streams), wait_ms) <= 0) return false;
    if (streams[0].revents) {
        ssize_t size = write(child->input, child->unsent.data + child->sent, unsent);
        if (size > 0) child->sent += (size_t)size;
    }
    if (streams[1].revents) receive(&child->output, &child->out);
    if (streams[2].revents) child->err_total += receive(&child->errors, &child->err);
    if (child->err.size > (size_t)2 * CHUNK) drop_front(&child->err, child->err.size - CHUNK);
    return true;
}

/* The child stays a zombie until it is closed, so its number cannot pass to a stranger. */
static bool has_ended(process *child) {
    siginfo_t info = {0};
    if (child->ended) return true;
    struct rusage usage; /* which only the bare system call gives */
    syscall(SYS_waitid, P_PID, child->followed, &info, WEXITED | WNOHANG | WNOWAIT, &usage);
    if (!info.si_pid) return false;
    close_stream(&child->end_notice);
    child->cpu_ns = cpu_ns_of(&usage);
    child->peak_bytes = (uint64_t)usage.ru_maxrss << 10;
    *(info.si_code == CLD_EXITED ? &child->exit_code : &child->signal) = info.si_status;
    kill(-child->pid, SIGKILL);
    return child->ended = true;
}

static process_event wait_for(process *child, double seconds, char **line) {
    uint64_t start = gm_now_ns();
    drop_front(&child->out, child->consumed);
    child->consumed = 0;
    for (size_t searched = 0;;) {
        char *end = memchr(child->out.data + searched, '\n', child->out.size - searched);
        searched = child->out.size;
        if (line && end) {
            *end = '\0';
            *line = child->out.data;
            child->consumed = (size_t)(end - *line) + 1;
            return PROCESS_LINE;
        }
        if (interrupted()) return PROCESS_INTERRUPTED;
        if (child->out.size > child->max_output || child->out.failed || child->unsent.failed)
            return PROCESS_FLOODED;
        if (seconds > 0 && (double)(gm_now_ns() - start) > seconds * 1e9) return PROCESS_LATE;
        if (!line && child->sent == child->unsent.size) close_stream(&child->input);
        const bool ended = has_ended(child);
        if (!exchange(child, ended ? 0 : TICK_MS) && ended) return PROCESS_ENDED;
    }
}

process_event process_read_line(process *child, double seconds, char **line) {
    return wait_for(child, seconds, line);
}

process_event process_wait(process *child, double seconds) {
    return wait_for(child, seconds, NULL);
}

gm_status process_ask(process *child, const char *question, char **answer, gm_error *error) {
    if (question) {
        process_send(child, question, strlen(question));
        process_send(child, "\n", 1);
    }
    process_event event = process_read_line(child, 0, answer);
    return event == PROCESS_LINE ? GM_OK : process_fail(child, event, error);
}

/* ---- Ending ---- */

gm_status process_fail(const process *child, process_event event, gm_error *error) {
    if (event == PROCESS_INTERRUPTED) return gm_fail(error, GM_STOPPED, "interrupted");
    if (child->out.failed || child->unsent.failed) return gm_fail_memory(error);
    if (event != PROCESS_ENDED)
        return gm_fail(error, GM_IO_ERROR, "%s %s", child->name,
                       event == PROCESS_LATE ? "took too long" : "wrote too much");
    const char *end = child->err.data + child->err.size, *words;
    while (end > child->err.data && isspace((unsigned char)end[-1])) end--;
    for (words = end; words > child->err.data && end - words < LAST_WORDS;) words--;
    const char *newline = memchr(words, '\n', (size_t)(end - words));
    if (words > child->err.data && newline) words = newline + 1;
    return gm_fail(error, GM_IO_ERROR, "%s %s %d%s%.*s", child->name,
                   child->signal ? "was killed by signal" : "exited with status",
                   child->signal + child->exit_code, words < end ? ": " : "", (int)(end - words),
                   words);
}

void process_close(process *child) {
    if (!child->pid) return;
    /* A moment's grace lets compilers and build tools remove their half-written files. */
    close_stream(&child->input);
    kill(-child->pid, SIGTERM);
    for (int waited = 0; waited < GRACE_MS && !has_ended(child); waited++)
        poll(&(struct pollfd){child->end_notice, POLLIN, 0}, 1, 1);
    kill(-child->pid, SIGKILL);
    while (waitpid(-child->pid, NULL, 0) > 0 || errno == EINTR) continue;
    janitor_note(child->pid, 0);
    /* An orphan does not say whose it was, so orphans go with the last child. */
    if (--running == 0)
        while (end_orphans()) continue;
    release(child);
}

gm_status process_run(const process_options *options, gm_buffer *out, gm_error *error) {
    process child;
    gm_status status = process_start(&child, options, error);
    if (status != GM_OK) return status;
    process_event event = process_wait(&child, 0);
    if (event != PROCESS_ENDED || child.exit_code || child.signal)
        status = process_fail(&child, event, error);
    if (out && !gm_buffer_append(out, child.out.data, child.out.size))
        status = gm_fail_memory(error);
    process_close(&child);
    return status;
}
