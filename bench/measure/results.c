#include "measure/results.h"
#include "solver/engine/protocol.h"
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

const char *results_keep(results *all, const char *text) {
    const char *copy = text_keep(&all->texts, text);
    all->out_of_memory |= !copy;
    return copy ? copy : "";
}

void results_start(results *all, results_kind kind) {
    *all = (results){.kind = kind, .build = this_build(), .warnings = "", .history = ""};
    char text[256], cpu[128];
    time_t now = time(NULL);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    all->date = results_keep(all, text);

    machine_describe(cpu, text);
    all->machine =
        (machine_info){results_keep(all, cpu), results_keep(all, text), gm_default_threads()};
}

void results_warn(results *all, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const char *clean = results_keep(all, line);
    if (strstr(all->warnings, clean)) return;
    size_t size = strlen(all->warnings) + strlen(clean) + sizeof "\n";
    char *longer = gm_arena_take(&all->texts, size);
    all->out_of_memory |= !longer;
    if (!longer) return;
    snprintf(longer, size, "%s%s\n", all->warnings, clean);
    all->warnings = longer;
}

static void *add(results *all, const void *row, size_t size) {
    if (gm_buffer_append(&all->list, row, size))
        all->count++;
    else
        all->out_of_memory = true;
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

row_name name_of_row(const bench_row *row) {
    row_name name = {"reading only"};
    if (row->role != ROLE_READ)
        snprintf(name.text, sizeof name.text, "%s, %" PRIu64 " thread%s", row->label, row->threads,
                 plural(row->threads));
    return name;
}

double row_ns_per_cell(const bench_row *row) {
    return stats_median(row->ns_per_cell, row->samples);
}

double row_instances_per_second(const bench_row *row) {
    return 1e9 * (double)row->instances / ((double)row->cells * row_ns_per_cell(row));
}

/* Processor time leaves out other programs' turns, but is fair only if both rows are timed so. */
static double cost_of(const bench_row *row, const bench_row *other, size_t sample) {
    const double wall = row->ns_per_cell[sample], cpu = row->cpu_ns_per_cell[sample];
    return row->never_waits && other->never_waits && cpu > 0 ? fmin(wall, cpu) : wall;
}

estimate row_ratio(const bench_row *row, const bench_row *base, double risk) {
    if (!row->paired || !base->paired || row->samples != base->samples)
        return stats_ratio(row->ns_per_cell, row->samples, base->ns_per_cell, base->samples, risk);
    double ratios[STATS_MAX_SAMPLES];
    for (size_t i = 0; i < row->samples; i++)
        ratios[i] = cost_of(row, base, i) / cost_of(base, row, i);
    return stats_median_interval(ratios, row->samples, risk);
}

estimate row_speedup(const bench_row *row, const bench_row *base) {
    return row_ratio(base, row, RESULTS_RISK);
}

change_verdict change_of(estimate ratio, double threshold) {
    const double above = 1 + threshold, below = 1 / above;
    if (!ratio.sure) return CHANGE_TOO_NOISY;
    if (ratio.low > 1 && ratio.value > above) return CHANGE_SLOWER;
    if (ratio.high < 1 && ratio.value < below) return CHANGE_FASTER;
    return ratio.low >= below && ratio.high <= above ? CHANGE_NONE : CHANGE_TOO_NOISY;
}
