#include "os/janitor.h"
#include "os/program.h"
#include "os/tasks.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_SESSIONS = 1024, MOST_FILES = 1024, MOST_SWEEPS = 200, SWEEP_MS = 5 };

static char run_name[32], mark[64];
static pid_t janitor, *sessions; /* shared with it */

const char *janitor_mark(void) {
    return mark;
}

static pid_t *find_session(pid_t session) {
    for (size_t i = 0; sessions && i < MOST_SESSIONS; i++)
        if (sessions[i] == session) return &sessions[i];
    return NULL;
}

void janitor_note(pid_t old_session, pid_t new_session) {
    pid_t *place = find_session(old_session);
    if (place) *place = new_session;
}

static bool is_marked(pid_t pid) {
    char path[64], *variable = NULL;
    snprintf(path, sizeof path, "/proc/%ld/environ", (long)pid);
    FILE *file = fopen(path, "re");
    bool found = false;
    for (size_t size = 0; file && !found && getdelim(&variable, &size, '\0', file) > 0;)
        found = !strcmp(variable, mark);
    free(variable);
    if (file) fclose(file);
    return found;
}

/* Returns whether any was still alive, and so may have started another meanwhile. */
static bool end_processes(void) {
    bool any = false;
    task found;
    for (DIR *proc = opendir("/proc"); task_next(proc, &found);)
        if (!found.is_zombie && found.session &&
            (find_session(found.session) || is_marked(found.pid)))
            any |= kill(found.pid, SIGKILL) == 0;
    return any;
}

static void remove_folders(void) {
    DIR *folder = opendir(folder_for_temporaries());
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder_for_temporaries(), entry->d_name);
        if (!strncmp(entry->d_name, run_name, strlen(run_name))) folder_remove(path);
    }
    if (folder) closedir(folder);
}

/* Nobody writes to `lifeline`, so reading returns when its writer has ended. */
static _Noreturn void serve(int lifeline) {
    setsid(); /* a signal to our whole group must spare it */
    prctl(PR_SET_NAME, "gridmill-tidy");
    dup2(lifeline, STDIN_FILENO);
    for (int file = STDOUT_FILENO; file < MOST_FILES; file++) close(file);
    for (char none; read(STDIN_FILENO, &none, 1) < 0 && errno == EINTR;) continue;
    for (int sweep = 0; sweep < MOST_SWEEPS && end_processes(); sweep++) poll(NULL, 0, SWEEP_MS);
    remove_folders();
    _exit(0);
}

void janitor_dismiss(void) {
    if (janitor > 0 && kill(janitor, SIGKILL) == 0) waitpid(janitor, NULL, __WALL);
    janitor = 0;
}

/* Without a janitor all else still works, so a failure here is not reported. */
const char *janitor_start(void) {
    if (*run_name) return run_name;
    snprintf(run_name, sizeof run_name, "gridmill-%ld-%06" PRIx64, (long)getpid(),
             gm_now_ns() & 0xFFFFFF);
    snprintf(mark, sizeof mark, "GRIDMILL_RUN_%ld=%s", (long)getpid(), run_name);
    void *shared = mmap(NULL, MOST_SESSIONS * sizeof *sessions, PROT_READ | PROT_WRITE,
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
