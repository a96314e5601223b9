#include "os/machine.h"
#include "os/program.h"
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

/* ---- CPUs ---- */

static cpu_set_t first_cpus;

static void remember_cpus(void) {
    sched_getaffinity(0, sizeof first_cpus, &first_cpus);
}

/* This runs before any library starts. Where it does not, the set is empty and nothing is pinned.
 */
__attribute__((section(".preinit_array"), used)) static void (*at_start)(void) = remember_cpus;

void cpus_pin(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    if (CPU_COUNT(&first_cpus)) sched_setaffinity(0, sizeof one, &one);
}

void cpus_unpin(void) {
    sched_setaffinity(0, sizeof first_cpus, &first_cpus);
}

/* Copies the value of the first line "KEY: value" in a file of /proc, if there is one. */
static void read_value(const char *path, const char *key, char value[128]) {
    FILE *file = fopen(path, "re");
    if (!file) return;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (!strncmp(line, key, strlen(key)) &&
            sscanf(line + strlen(key), " : %127[^\n]", value) > 0)
            break;
    fclose(file);
}

void machine_describe(char cpu[128], char system[256]) {
    struct utsname host = {0};
    uname(&host);
    snprintf(system, 256, "%s %s %s", host.sysname, host.release, host.machine);
    snprintf(cpu, 128, "%s", host.machine);
    read_value("/proc/cpuinfo", "model name", cpu);
}

double cpu_ns_of(const struct rusage *usage) {
    return 1e9 * (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           1e3 * (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec);
}

/* ---- Memory ---- */

uint64_t memory_installed(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

/* getrusage() will not do: its peak cannot be reset, and starts at that of the parent process. */
uint64_t memory_peak(void) {
    char kib[128] = "";
    read_value("/proc/self/status", "VmHWM", kib);
    return strtoull(kib, NULL, 10) * 1024;
}

uint64_t memory_reset_peak(void) {
    FILE *control = fopen("/proc/self/clear_refs", "we");
    if (control) {
        fputs("5", control); /* proc(5): reset the peak resident set size */
        fclose(control);
    }
    return memory_peak();
}

/* ---- Files that children can open ---- */

static bool hold(held_file *file, int descriptor) {
    held_file_close(file);
    if (descriptor < 0) return false;
    file->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    snprintf(file->path, sizeof file->path, "/proc/%ld/fd/%d", (long)getpid(), file->descriptor);
    return file->descriptor > 0;
}

gm_status held_file_write(held_file *file, const gm_buffer *content, gm_error *error) {
    if (content->failed) return gm_fail_memory(error);
    if (hold(file, memfd_create("input", MFD_CLOEXEC)) &&
        write_all(file->descriptor, content->data, content->size))
        return GM_OK;
    return gm_fail(error, GM_IO_ERROR, "cannot keep the input: %s", strerror(errno));
}

gm_status held_file_open(held_file *file, const char *path, gm_error *error) {
    struct stat info;
    const bool standard = !strcmp(path, "-");
    if (!standard && !stat(path, &info) && S_ISREG(info.st_mode) &&
        hold(file, open(path, O_RDONLY | O_CLOEXEC)))
        return file_declare_input(path, error);
    gm_buffer text = {0};
    gm_status status = file_load(standard ? "/dev/stdin" : path, &text, error);
    if (status == GM_OK) status = held_file_write(file, &text, error);
    gm_buffer_free(&text);
    return status;
}

void held_file_close(held_file *file) {
    if (file->descriptor > 0) close(file->descriptor);
    *file = (held_file){0};
}

const char *this_program(void) {
    static char path[32];
    snprintf(path, sizeof path, "/proc/%ld/exe", (long)getpid());
    return path;
}
