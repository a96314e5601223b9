#include "os/tasks.h"
#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { TEXT_SIZE = 4096 };

static int open_file(pid_t pid, const char *name, int flags) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", (long)pid, name);
    return open(path, flags | O_CLOEXEC);
}

/* Gives "" if the process has gone. */
static void read_file(pid_t pid, const char *name, char text[TEXT_SIZE]) {
    const int file = open_file(pid, name, O_RDONLY);
    const ssize_t size = file < 0 ? 0 : read(file, text, TEXT_SIZE - 1);
    text[size > 0 ? size : 0] = '\0';
    if (file >= 0) close(file);
}

bool task_next(DIR *proc, task *found) {
    for (const struct dirent *entry; proc && (entry = readdir(proc));) {
        if (!isdigit((unsigned char)entry->d_name[0])) continue;
        const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        char text[TEXT_SIZE];
        read_file(pid, "stat", text);
        char *at = strrchr(text, ')');
        if (!at) continue;
        const bool is_zombie = at[2] == 'Z';
        uint64_t field[25]; /* numbered as in proc(5) */
        at += strlen(") S");
        for (size_t i = 4; i < GM_COUNT(field); i++) field[i] = strtoull(at, &at, 10);
        *found = (task){pid,
                        (pid_t)field[4],
                        (pid_t)field[6],
                        is_zombie,
                        .ticks = field[14] + field[15] + field[16] + field[17],
                        field[24]};
        return true;
    }
    if (proc) closedir(proc);
    return false;
}

double task_cpu_ns(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &used)) return 0;
    return 1e9 * (double)used.tv_sec + (double)used.tv_nsec;
}

uint64_t task_peak(pid_t pid, bool reset) {
    const int control = reset ? open_file(pid, "clear_refs", O_WRONLY) : -1;
    if (control >= 0) {
        dprintf(control, "5"); /* proc(5): reset the peak resident set size */
        close(control);
    }
    char text[TEXT_SIZE];
    read_file(pid, "status", text);
    const char *line = strstr(text, "VmHWM:");
    return line ? strtoull(line + strlen("VmHWM:"), NULL, 10) << 10 : 0;
}
