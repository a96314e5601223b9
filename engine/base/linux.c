/* All that the engine asks of Linux alone. Both are optional: elsewhere they do nothing. */
#include "base/base.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void gm_prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

/* ---- Cgroups. Where the files are absent, there is no limit. ---- */

/* The first or second number in a cgroup's file; 0 where there is none, as for "max". */
static long long read_number(const char *folder, const char *name, bool second) {
    char path[PATH_MAX + 32], text[64], *rest = text;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    bool read = fgets(text, sizeof text, file);
    fclose(file);
    long long first = read ? strtoll(text, &rest, 10) : 0;
    return second && first ? strtoll(rest, NULL, 10) : first;
}

/* The tighter of two limits, where 0 is none. */
static uint64_t tighter(uint64_t a, uint64_t b) {
    return !a || (b && b < a) ? b : a;
}

static uint64_t own_limit(const char *folder, bool unified, gm_resource resource) {
    if (resource == GM_RESOURCE_MEMORY)
        return (uint64_t)read_number(folder, unified ? "memory.max" : "memory.limit_in_bytes",
                                     false);
    long long quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
    long long period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return quota > 0 && period > 0 ? gm_ceil_div((size_t)quota, (size_t)period) : 0;
}

/* The tightest limit of a cgroup and its ancestors. */
static uint64_t inherited_limit(const char *mount, const char *controllers, const char *path,
                                gm_resource resource) {
    char folder[PATH_MAX];
    uint64_t limit = 0;
    snprintf(folder, sizeof folder, "%s/%s%s/", mount, controllers, path);
    for (char *slash; (slash = strrchr(folder + strlen(mount), '/'));) {
        *slash = '\0';
        limit = tighter(limit, own_limit(folder, !*controllers, resource));
    }
    return limit;
}

uint64_t gm_cgroup_limit_in(const char *membership, const char *mount, gm_resource resource) {
    FILE *file = fopen(membership, "re");
    if (!file) return 0;
    const char *controller = resource == GM_RESOURCE_MEMORY ? "memory" : "cpu";
    uint64_t limit = 0;
    /* Each line is "id:controllers:path"; version 2 names no controllers. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *path = line;
        strsep(&path, ":");
        char *controllers = strsep(&path, ":");
        if (!path) continue;
        path[strcspn(path, "\n")] = '\0';
        limit = tighter(limit, inherited_limit(mount, controllers, path, resource));
        /* "cpuacct,cpu" may be mounted as "cpu,cpuacct", but "cpu" is then a link to it. */
        while (controllers)
            if (!strcmp(strsep(&controllers, ","), controller))
                limit = tighter(limit, inherited_limit(mount, controller, path, resource));
    }
    fclose(file);
    return limit;
}

uint64_t gm_cgroup_limit(gm_resource resource) {
    return gm_cgroup_limit_in("/proc/self/cgroup", "/sys/fs/cgroup", resource);
}
