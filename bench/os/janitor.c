#include "os/janitor.h"
#include "os/files.h"
#include "os/process.h"
#include "os/tasks.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_SESSIONS = 1024, MAX_FILES = 1024, MAX_SWEEPS = 200, SWEEP_MICROSECONDS = 5000 };

static const char *run_name, *mark_name;
static pid_t janitor;
static pid_t *sessions; /* shared with it; 0 is a free place */

static pid_t *find_session(pid_t session) {
    for (size_t i = 0; sessions && i < MAX_SESSIONS; i++)
        if (sessions[i] == session) return &sessions[i];
    return NULL;
}

void janitor_watch(pid_t session) {
    pid_t *place = find_session(0);
    if (place) *place = session;
}

void janitor_forget(pid_t session) {
    pid_t *place = find_session(session);
    if (place) *place = 0;
}

char **janitor_mark(char *const *environment) {
    return environment_with(environment, mark_name, run_name);
}

/* Returns whether any was still alive, and so may have started another meanwhile. */
static bool end_processes(void) {
    const char *mark = keep("%s=%s", mark_name, run_name);
    g_autoptr(GArray) tasks = tasks_list();
    bool any = false;
    for (size_t i = 0; i < tasks->len; i++) {
        const task found = g_array_index(tasks, task, i);
        if (found.is_zombie || !found.session) continue;
        const bool is_ours = find_session(found.session) || task_has_variable(found.pid, mark);
        if (is_ours && kill(found.pid, SIGKILL) == 0) any = true;
    }
    return any;
}

static void remove_folders(void) {
    g_autoptr(GPtrArray) paths = folder_list(g_get_tmp_dir(), &(gm_error){0});
    for (size_t i = 0; paths && i < paths->len; i++)
        if (g_str_has_prefix(basename(paths->pdata[i]), run_name)) folder_remove(paths->pdata[i]);
}

/* Nobody writes to `lifeline`, so reading returns when its writer has ended. */
static _Noreturn void serve(int lifeline) {
    setsid(); /* a signal to our whole group must spare it */
    prctl(PR_SET_NAME, "gridmill-tidy");
    dup2(lifeline, STDIN_FILENO);
    for (int file = STDOUT_FILENO; file < MAX_FILES; file++) close(file);
    for (char none; read(STDIN_FILENO, &none, 1) < 0 && errno == EINTR;) continue;
    for (int sweep = 0; sweep < MAX_SWEEPS && end_processes(); sweep++)
        g_usleep(SWEEP_MICROSECONDS);
    remove_folders();
    _exit(0);
}

void janitor_dismiss(void) {
    if (janitor > 0 && kill(janitor, SIGKILL) == 0) waitpid(janitor, NULL, __WALL);
    janitor = 0;
}

/* Without a janitor all else still works, so a failure here is not reported. */
const char *janitor_start(void) {
    if (run_name) return run_name;
    run_name = keep("gridmill-%ld-%06" PRIx64, (long)getpid(), gm_now_ns() & 0xFFFFFF);
    mark_name = keep("GRIDMILL_RUN_%ld", (long)getpid());
    void *shared = mmap(NULL, MAX_SESSIONS * sizeof *sessions, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int lifeline[2];
    if (shared == MAP_FAILED || pipe2(lifeline, O_CLOEXEC) != 0) return run_name;
    sessions = shared;
    /* A fork that sends no SIGCHLD, so that waiting for any child does not see this one. */
    janitor = (pid_t)syscall(SYS_clone, 0, 0, 0, 0, 0);
    if (janitor == 0) serve(lifeline[0]);
    close(lifeline[0]);
    return run_name;
}
