#include "os/machine.h"
#include "os/files.h"
#include "os/pattern.h"
#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

machine_info this_machine(void) {
    struct utsname host = {0};
    uname(&host);
    g_autofree char *cpus = file_read_or_empty("/proc/cpuinfo", SIZE_MAX, NULL);
    const char *name = pattern_keep("^model name\\s*: (.+)", cpus);
    const char *family = pattern_keep("^cpu family\\s*: (.+)", cpus);
    const char *model = pattern_keep("^model\\s*: (.+)", cpus);
    return (machine_info){.cpu = *name ? name : keep("%s", host.machine),
                          .generation = *family ? keep("family %s, model %s", family, model) : "",
                          .system = keep("%s %s %s", host.sysname, host.release, host.machine),
                          .cores = gm_default_threads()};
}

const char *differing_machines(machine_info base, machine_info next) {
    if (!g_str_equal(base.cpu, next.cpu))
        return keep("the CPUs differ: %s, then %s", base.cpu, next.cpu);
    const bool both_known = *base.generation && *next.generation;
    if (both_known && !g_str_equal(base.generation, next.generation))
        return keep("the CPUs differ: %s, then %s", base.generation, next.generation);
    if (base.cores != next.cores)
        return keep("the cores differ: %" PRIu64 ", then %" PRIu64, base.cores, next.cores);
    if (!g_str_equal(base.system, next.system))
        return keep("the systems differ: %s, then %s", base.system, next.system);
    return NULL;
}

/* ---- Memory ---- */

uint64_t memory_available(void) {
    static uint64_t bytes;
    if (bytes) return bytes;
    const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t limit = gm_cgroup_limit(GM_RESOURCE_MEMORY);
    bytes = limit ? MIN(installed, limit) : installed;
    return bytes;
}

uint64_t memory_allowed(void) {
    struct rlimit space, data;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return MIN(space.rlim_cur, data.rlim_cur);
}

uint64_t stack_allowed(void) {
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    return stack.rlim_max;
}

/* ---- CPUs ---- */

static cpu_set_t our_cpus;
static int first_cpu;

static void remember_cpus(void) {
    sched_getaffinity(0, sizeof our_cpus, &our_cpus);
}

/* This runs before any library starts. Where it does not, nothing is ever pinned. */
__attribute__((section(".preinit_array"), used)) static void (*at_start)(void) = remember_cpus;

unsigned cpus_count(void) {
    return (unsigned)CPU_COUNT(&our_cpus);
}

void cpus_choose_first(void) {
    first_cpu = MAX(sched_getcpu(), 0);
}

void cpus_restrict(unsigned count) {
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    for (int i = 0; i < CPU_SETSIZE; i++) {
        const int cpu = (first_cpu + i) % CPU_SETSIZE;
        const bool has_room = !count || CPU_COUNT(&chosen) < (int)count;
        if (has_room && CPU_ISSET(cpu, &our_cpus)) CPU_SET(cpu, &chosen);
    }
    sched_setaffinity(0, sizeof chosen, &chosen);
}

double cpu_ns_of(const struct rusage *usage) {
    return 1e9 * (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           1e3 * (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec);
}

/* ---- Load ---- */

/* What all programs have had of our CPUs since the machine started. A hypervisor counts as one. */
static double busy_seconds(void) {
    enum { USER, NICE, SYSTEM, IDLE, IO_WAIT, IRQ, SOFT_IRQ, STOLEN, COLUMNS };
    g_autofree char *text = file_read_or_empty("/proc/stat", SIZE_MAX, NULL);
    uint64_t ticks = 0;
    for (char *at = text; (at = strstr(at, "\ncpu"));) {
        const long cpu = strtol(at + strlen("\ncpu"), &at, 10);
        if (!CPU_ISSET(cpu, &our_cpus)) continue;
        uint64_t column[COLUMNS];
        for (size_t i = 0; i < COLUMNS; i++) column[i] = strtoull(at, &at, 10);
        ticks += column[USER] + column[NICE] + column[SYSTEM] + column[STOLEN];
    }
    return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

static double others_seconds(void) {
    struct rusage own, children;
    getrusage(RUSAGE_SELF, &own);
    getrusage(RUSAGE_CHILDREN, &children);
    return busy_seconds() - (cpu_ns_of(&own) + cpu_ns_of(&children)) / 1e9;
}

load_meter load_meter_start(void) {
    return (load_meter){.start = gm_now_ns(), .others_seconds = others_seconds()};
}

/* The system counts in ticks, so a short measurement may be off by a few of them. */
double load_meter_read(load_meter meter) {
    const double rounding = 3 / (double)sysconf(_SC_CLK_TCK);
    const double seconds = others_seconds() - meter.others_seconds - rounding;
    return fmax(seconds, 0) / seconds_since(meter.start);
}
