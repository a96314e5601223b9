#include "os/process.h"
#include "os/janitor.h"
#include "os/machine.h"
#include "os/pattern.h"
#include "os/tasks.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef SYS_pidfd_open /* before Linux 5.3, where we notice a child's end only at the next tick */
#define SYS_pidfd_open 434
#endif

enum { CHUNK = 1 << 16, TICK_MS = 20, GRACE_MS = 500, MAX_LAST_WORDS = 200, READ = 0, WRITE = 1 };

static unsigned running; /* children started and not yet closed */

/* ---- Descendants ---- */

process_usage process_measure(const process *child) {
    process_usage usage = {0};
    g_autoptr(GArray) tasks = tasks_list();
    for (size_t i = 0; i < tasks->len; i++) {
        const task found = g_array_index(tasks, task, i);
        if (found.session != child->pid) continue;
        usage.cpu_seconds += (double)found.ticks / (double)sysconf(_SC_CLK_TCK);
        usage.resident += found.pages * (uint64_t)sysconf(_SC_PAGESIZE);
        if (!usage.is_runnable) usage.is_runnable = task_is_runnable(found.pid);
    }
    return usage;
}

/* The janitor is no child to waitid(). */
static bool can_wait_for(idtype_t type, pid_t pid) {
    siginfo_t info;
    return waitid(type, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* We are a subreaper, so orphans become our children, even those that left their session. A child
 * in our own session was inherited from the shell, and is spared. Returns whether there was any. */
static bool end_orphans(void) {
    if (!can_wait_for(P_ALL, 0)) return false;
    bool any = false;
    g_autoptr(GArray) tasks = tasks_list();
    for (size_t i = 0; i < tasks->len; i++) {
        const task found = g_array_index(tasks, task, i);
        const bool is_orphan = found.parent == getpid() && found.session != getsid(0);
        if (!is_orphan || !can_wait_for(P_PID, found.pid)) continue;
        if (kill(found.pid, SIGKILL) != 0) continue;
        waitpid(found.pid, NULL, 0);
        any = true;
    }
    return any;
}

/* ---- Starting ---- */

char **environment_with(char *const *environment, const char *name, const char *value) {
    char **copy = environment ? g_strdupv((char **)environment) : g_get_environ();
    return g_environ_setenv(copy, name, value, true);
}

bool process_can_start(const char *name) {
    g_autofree char *path = g_find_program_in_path(name);
    return path != NULL;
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
    g_string_free(child->out, true);
    g_string_free(child->err, true);
    g_string_free(child->unsent, true);
    g_free(child);
}

static void prepare_child(void *context) {
    const process_options *options = context;
    setsid();
    for (int number = 1; number < SIGRTMIN; number++) signal(number, SIG_DFL);
    cpus_restrict(options->cores);
    if (options->prepare) options->prepare(options->context);
}

/* `streams` are the child's ends of its input, output and errors. */
static bool spawn(process *child, const process_options *options, const int streams[3],
                  gm_error *error) {
    static const int side_channel[] = {3, 4};
    const int standard[] = {streams[0], streams[1], streams[2]};
    const int silenced[] = {-1, streams[2], streams[2]};
    const int *first_three = options->side_channel ? silenced : standard;
    const size_t more = options->side_channel ? GM_COUNT(side_channel) : 0;

    g_auto(GStrv) environment = janitor_mark(options->environment);
    g_autoptr(GError) failure = NULL;
    if (g_spawn_async_with_pipes_and_fds(
            options->folder, options->argv, (const char *const *)environment,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, (void *)options,
            first_three[0], first_three[1], first_three[2], streams, side_channel, more,
            &child->pid, NULL, NULL, NULL, &failure))
        return true;
    if (g_error_matches(failure, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        return fail(error, GM_IO_ERROR, "cannot run %s: it is not installed", options->argv[0]);
    return fail(error, GM_IO_ERROR, "cannot run %s: %s", options->argv[0], failure->message);
}

process *process_start(const process_options *options, gm_error *error) {
    interrupts_catch();
    janitor_start();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL); /* if inherited as ignored, it would discard exit statuses */
    int in[2] = {-1, -1}, out[2] = {-1, -1}, err[2] = {-1, -1};
    bool started = pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0;
    if (started && !options->show_errors) started = pipe2(err, O_CLOEXEC) == 0;
    if (!started) fail(error, GM_IO_ERROR, "cannot make a pipe: %s", strerror(errno));

    process *child = g_new(process, 1);
    *child = (process){.name = keep("%s", basename(options->argv[0])),
                       .out = g_string_new(NULL),
                       .err = g_string_new(NULL),
                       .input = in[WRITE],
                       .input_reader = in[READ], /* holding it spares us SIGPIPE */
                       .output = out[READ],
                       .errors = err[READ],
                       .end_notice = -1,
                       .unsent = g_string_new(options->input),
                       .max_output = options->max_output ? options->max_output : (size_t)1 << 30};
    if (started) started = spawn(child, options, (int[]){in[READ], out[WRITE], err[WRITE]}, error);
    close_stream(&out[WRITE]);
    close_stream(&err[WRITE]);
    if (!started) {
        release(child);
        return NULL;
    }
    fcntl(child->input, F_SETFL, O_NONBLOCK);
    running++;
    janitor_watch(child->pid);
    follow(child, child->pid);
    return child;
}

/* Linux counts a parent's peak memory towards its child's, even after exec. So a small shell forks
 * the command and leaves it to us as an orphan, which waits for a first line of input. */
process *process_start_command(const char *command, process_options options, gm_error *error) {
    const char *input = options.input;
    options.input = "\n";
    options.argv = PROCESS_WORDS(
        "/bin/sh", "-c", "exec 3<&0; { read -r go; exec /bin/sh -c \"$0\"; } <&3 3<&- & echo $!",
        command);
    g_autoptr(process) child = process_start(&options, error);
    if (!child) return NULL;
    siginfo_t info;
    while (waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOWAIT) && errno == EINTR) continue;
    char number[24] = "";
    if (info.si_status || read(child->output, number, sizeof number - 1) <= 0) {
        process_fail(child, process_wait(child, 0), error);
        return NULL;
    }
    follow(child, (pid_t)strtol(number, NULL, 10));
    if (input) process_send(child, input, strlen(input));
    return g_steal_pointer(&child);
}

/* ---- Talking ---- */

void process_send(process *child, const void *bytes, size_t size) {
    if (child->sent == child->unsent->len) {
        child->sent = 0;
        g_string_truncate(child->unsent, 0);
    }
    g_string_append_len(child->unsent, bytes, (gssize)size);
}

static size_t receive(int *stream, GString *text) {
    char chunk[CHUNK];
    const ssize_t size = read(*stream, chunk, sizeof chunk);
    if (size == 0) close_stream(stream);
    if (size <= 0) return 0;
    g_string_append_len(text, chunk, size);
    return (size_t)size;
}

/* Moves bytes both ways. Returns false if none were ready in time. */
static bool exchange(process *child, int wait_ms) {
    const size_t unsent = child->unsent->len - child->sent;
    struct pollfd streams[] = {{.fd = unsent ? child->input : -1, .events = POLLOUT},
                               {.fd = child->output, .events = POLLIN},
                               {.fd = child->errors, .events = POLLIN},
                               {.fd = child->end_notice, .events = POLLIN}};
    if (poll(streams, GM_COUNT(streams), wait_ms) <= 0) return false;
    if (streams[0].revents) {
        const ssize_t size = write(child->input, child->unsent->str + child->sent, unsent);
        if (size > 0) child->sent += (size_t)size;
    }
    if (streams[1].revents) receive(&child->output, child->out);
    if (streams[2].revents) child->err_total += receive(&child->errors, child->err);
    if (child->err->len > (size_t)2 * CHUNK)
        g_string_erase(child->err, 0, (gssize)(child->err->len - CHUNK));
    return true;
}

/* The child stays a zombie until it is closed, so its number cannot pass to a stranger. */
static bool has_ended(process *child) {
    if (child->ended) return true;
    siginfo_t info = {0};
    struct rusage usage; /* which only the bare system call gives */
    syscall(SYS_waitid, P_PID, child->followed, &info, WEXITED | WNOHANG | WNOWAIT, &usage);
    if (!info.si_pid) return false;
    close_stream(&child->end_notice);
    child->cpu_ns = cpu_ns_of(&usage);
    child->peak_bytes = (uint64_t)usage.ru_maxrss << 10;
    if (info.si_code == CLD_EXITED)
        child->exit_code = info.si_status;
    else
        child->signal = info.si_status;
    kill(-child->pid, SIGKILL);
    child->ended = true;
    return true;
}

/* With no `line`, waits for the end. */
static process_event wait_for(process *child, double seconds, char **line) {
    const uint64_t start = gm_now_ns();
    GString *out = child->out;
    g_string_erase(out, 0, (gssize)child->consumed);
    child->consumed = 0;
    for (size_t searched = 0;;) {
        char *end = line ? memchr(out->str + searched, '\n', out->len - searched) : NULL;
        searched = out->len;
        if (end) {
            *end = '\0';
            *line = out->str;
            child->consumed = (size_t)(end - out->str) + 1;
            return PROCESS_LINE;
        }
        if (interrupted()) return PROCESS_INTERRUPTED;
        if (out->len > child->max_output) return PROCESS_FLOODED;
        if (seconds > 0 && seconds_since(start) > seconds) return PROCESS_LATE;
        if (!line && child->sent == child->unsent->len) close_stream(&child->input);
        const bool ended = has_ended(child);
        const bool moved = exchange(child, ended ? 0 : TICK_MS);
        if (ended && !moved) return PROCESS_ENDED;
    }
}

process_event process_read_line(process *child, double seconds, char **line) {
    return wait_for(child, seconds, line);
}

process_event process_wait(process *child, double seconds) {
    return wait_for(child, seconds, NULL);
}

/* ---- Ending ---- */

bool process_succeeded(const process *child) {
    return child->ended && !child->exit_code && !child->signal;
}

bool process_could_not_run(const process *child) {
    enum { CANNOT_RUN = 126, NOT_FOUND = 127 };
    return child->exit_code == CANNOT_RUN || child->exit_code == NOT_FOUND;
}

/* A cause starts its line or follows a colon. An indented line only quotes the user's code. */
const char *find_host_failure(const char *messages) {
    static const char line[] =
        "(?i)^(?:\\S.*: '?)?(?:no space left|disk quota|file too large|file size limit|"
        "cpu time limit|read-only file system|input/output error|too many open files|"
        "resource temporarily unavailable|out of memory|cannot allocate|killed signal|killed$|"
        "ld terminated with signal 9|(?:unable to|cannot) (?:write|create) ).*|"
        "^\\S.*Out of diskspace$";
    const char *found = pattern_keep(line, messages);
    return *found ? found : NULL;
}

char *last_words(const char *text) {
    g_autofree char *all = g_strchomp(g_strdup(text));
    const size_t size = strlen(all);
    if (size <= MAX_LAST_WORDS) return g_steal_pointer(&all);
    const char *words = all + size - MAX_LAST_WORDS;
    const char *newline = strchr(words, '\n');
    return g_strdup(newline ? newline + 1 : words);
}

bool process_fail(const process *child, process_event event, gm_error *error) {
    const char *name = child->name;
    if (event == PROCESS_INTERRUPTED) return check_not_interrupted(error);
    if (event == PROCESS_LATE) return fail(error, GM_IO_ERROR, "%s took too long", name);
    if (event != PROCESS_ENDED) return fail(error, GM_IO_ERROR, "%s wrote too much", name);
    g_autofree char *words = last_words(child->err->str);
    const char *how = child->signal ? "was killed by signal" : "exited with status";
    return fail(error, GM_IO_ERROR, "%s %s %d%s%s", name, how,
                child->signal ? child->signal : child->exit_code, *words ? ": " : "", words);
}

bool process_finish(process *child, gm_error *error) {
    const process_event event = process_wait(child, 0);
    if (event == PROCESS_ENDED && process_succeeded(child)) return true;
    return process_fail(child, event, error);
}

void process_close(process *child) {
    if (!child) return;
    /* A moment's grace lets compilers and build tools remove their half-written files. */
    close_stream(&child->input);
    kill(-child->pid, SIGTERM);
    for (int waited = 0; waited < GRACE_MS && !has_ended(child); waited++)
        poll(&(struct pollfd){.fd = child->end_notice, .events = POLLIN}, 1, 1);
    kill(-child->pid, SIGKILL);
    while (waitpid(-child->pid, NULL, 0) > 0 || errno == EINTR) continue;
    janitor_forget(child->pid);
    /* An orphan does not say whose it was, so orphans go with the last child. */
    running--;
    while (!running && end_orphans()) continue;
    release(child);
}

bool process_run(const process_options *options, GString *out, gm_error *error) {
    g_autoptr(process) child = process_start(options, error);
    if (!child) return false;
    const bool succeeded = process_finish(child, error);
    if (out) g_string_append_len(out, child->out->str, (gssize)child->out->len);
    return succeeded;
}
