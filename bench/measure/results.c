#include "measure/results.h"
#include "build_commit.h"
#include "build_flags.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>

const build_info this_build = {GRIDMILL_VERSION, BUILD_COMMIT, BUILD_COMPILER, BUILD_FLAGS};

const char *results_keep(results *all, const char *text) {
    const char *copy = text_keep(&all->texts, text);
    all->failed |= !copy;
    return copy ? copy : "";
}

static const char *keep_cpu_name(results *all, const char *fallback) {
    char line[256], name[128];
    bool found = false;
    FILE *info = fopen("/proc/cpuinfo", "re");
    while (info && !found && fgets(line, sizeof line, info))
        found = sscanf(line, "model name : %127[^\n]", name) == 1;
    if (info) fclose(info);
    return results_keep(all, found ? name : fallback);
}

void results_start(results *all, results_kind kind) {
    *all = (results){.kind = kind, .build = this_build, .warnings = ""};
    char text[256];
    time_t now = time(NULL);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    all->date = results_keep(all, text);

    struct utsname host = {0};
    uname(&host);
    snprintf(text, sizeof text, "%s %s %s", host.sysname, host.release, host.machine);
    all->machine = (machine_info){keep_cpu_name(all, host.machine), results_keep(all, text),
                                  gm_default_threads()};
}

void results_warn(results *all, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const char *clean = results_keep(all, line);
    size_t size = strlen(all->warnings) + strlen(clean) + sizeof "\n";
    char *longer = gm_arena_take(&all->texts, size);
    all->failed |= !longer;
    if (!longer) return;
    snprintf(longer, size, "%s%s\n", all->warnings, clean);
    all->warnings = longer;
}

static void *add(results *all, const void *row, size_t size) {
    if (gm_buffer_append(&all->list, row, size))
        all->count++;
    else
        all->failed = true;
    return all->list.data;
}

void results_add_row(results *all, const bench_row *row) {
    all->rows = add(all, row, sizeof *row);
}

void results_add_change(results *all, const compare_row *change) {
    all->changes = add(all, change, sizeof *change);
}

void results_free(results *all) {
    gm_buffer_free(&all->list);
    gm_arena_free(&all->texts);
    *all = (results){0};
}

size_t results_workload_rows(const results *all, size_t first) {
    const bench_row *rows = all->rows + first;
    size_t count = 1;
    while (first + count < all->count && rows[count].group == rows->group &&
           strcmp(rows[count].workload, rows->workload) == 0)
        count++;
    return count;
}

bool row_failed(const bench_row *row) {
    return !strncmp(row->note, ROW_FAILED, strlen(ROW_FAILED));
}

double row_ns_per_cell(const bench_row *row) {
    return stats_median(row->ns_per_cell, row->samples);
}

double row_instances_per_second(const bench_row *row) {
    return 1e9 * (double)row->instances / ((double)row->cells * row_ns_per_cell(row));
}

estimate row_speedup(const bench_row *row, const bench_row *baseline) {
    return stats_ratio(baseline->ns_per_cell, baseline->samples, row->ns_per_cell, row->samples,
                       RESULTS_RISK);
}
