#include "os/tasks.h"
#include "os/files.h"
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* "" if the process has gone. */
static char *read_about(pid_t pid, const char *name, size_t *size) {
    g_autofree char *path = g_strdup_printf("/proc/%ld/%s", (long)pid, name);
    return file_read_or_empty(path, SIZE_MAX, size);
}

static bool read_task(pid_t pid, task *found) {
    /* The fields of `stat`, numbered as in proc(5). */
    enum { PARENT = 4, SESSION = 6, USER = 14, SYSTEM, CHILD_USER, CHILD_SYSTEM, RESIDENT = 24 };
    g_autofree char *text = read_about(pid, "stat", NULL);
    char *name_end = strrchr(text, ')');
    if (!name_end) return false;
    uint64_t field[RESIDENT + 1];
    char *at = name_end + strlen(") S");
    for (size_t i = PARENT; i <= RESIDENT; i++) field[i] = strtoull(at, &at, 10);
    *found = (task){.pid = pid,
                    .parent = (pid_t)field[PARENT],
                    .session = (pid_t)field[SESSION],
                    .is_zombie = name_end[2] == 'Z',
                    .is_runnable = name_end[2] == 'R',
                    .ticks = field[USER] + field[SYSTEM] + field[CHILD_USER] + field[CHILD_SYSTEM],
                    .pages = field[RESIDENT]};
    return true;
}

/* /proc also has an unlisted folder for each thread. */
static GArray *list_folder(const char *path) {
    GArray *tasks = g_array_new(false, false, sizeof(task));
    g_autoptr(GPtrArray) entries = folder_list(path, &(gm_error){0});
    for (size_t i = 0; entries && i < entries->len; i++) {
        const pid_t pid = (pid_t)strtol(basename(entries->pdata[i]), NULL, 10);
        task found;
        if (pid && read_task(pid, &found)) g_array_append_val(tasks, found);
    }
    return tasks;
}

GArray *tasks_list(void) {
    return list_folder("/proc");
}

bool task_is_runnable(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%ld/task", (long)pid);
    g_autoptr(GArray) threads = list_folder(path);
    for (size_t i = 0; i < threads->len; i++)
        if (g_array_index(threads, task, i).is_runnable) return true;
    return false;
}

bool task_has_variable(pid_t pid, const char *variable) {
    size_t size = 0;
    g_autofree char *environment = read_about(pid, "environ", &size);
    return memmem(environment, size, variable, strlen(variable) + 1) != NULL;
}

double task_cpu_ns(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &used)) return 0;
    return 1e9 * (double)used.tv_sec + (double)used.tv_nsec;
}

/* getrusage() will not do: its peak cannot be reset, and starts at that of the parent process. */
uint64_t task_peak(pid_t pid) {
    g_autofree char *status = read_about(pid, "status", NULL);
    /* Compiling a pattern would add to the very peak that is being measured. */
    const char *line = strstr(status, "VmHWM:");
    return line ? strtoull(line + strlen("VmHWM:"), NULL, 10) << 10 : 0;
}

uint64_t task_peak_above(pid_t pid, uint64_t base) {
    return gm_max(task_peak(pid), base) - base;
}

uint64_t task_reset_peak(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%ld/clear_refs", (long)pid);
    file_write(path, 0, "5", 1); /* proc(5): reset the peak resident set size */
    return task_peak(pid);
}
