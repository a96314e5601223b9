#include "report/curves.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *keep(curves *all, const char *text) {
    const char *kept = text_keep(&all->texts, text);
    all->failed |= !kept;
    return kept ? kept : "";
}

/* The workload's words, less those that a size sweep changes. */
static const char *without_size(curves *all, const char *workload) {
    static const char *const flags[] = {" --size ", " --count "};
    char words[512];
    snprintf(words, sizeof words, "%s", workload);
    for (size_t i = 0; i < GM_COUNT(flags); i++) {
        char *flag = strstr(words, flags[i]);
        if (!flag) continue;
        const char *value = flag + strlen(flags[i]), *rest = value + strcspn(value, " ");
        memmove(flag, rest, strlen(rest) + 1);
    }
    return keep(all, words);
}

static void add(curves *all, input_sweep sweep, const bench_row *row, estimate ns_per_cell) {
    char text[512], *end;
    curve_point next = {sweep.series, sweep.flag, .label = sweep.value,
                        .position = strtod(sweep.value, &end), .ns_per_cell = ns_per_cell};
    if (!strcmp(sweep.flag, "size") && *end) {
        const double rows = next.position, cols = strtod(end + 1, NULL);
        snprintf(text, sizeof text, rows == cols ? "%.0f²" : "%.0f×%.0f", rows, cols);
        next.label = keep(all, text);
        next.position = rows * cols;
    } else if (*end) {
        next.position = NAN;
    }
    next.solver = keep(all, name_of_row(row).text);

    const curve_point *points = (const curve_point *)all->points.data;
    const size_t count = all->points.size / sizeof next;
    next.order[0] = next.order[1] = next.order[2] = count;
    for (size_t i = count; i-- > 0;) {
        if (!strcmp(points[i].series, next.series) && !strcmp(points[i].flag, next.flag))
            next.order[0] = i;
        if (!strcmp(points[i].solver, next.solver)) next.order[1] = i;
    }
    all->failed |= !gm_buffer_append(&all->points, &next, sizeof next);
}

/* Rows that were given no list count as a sweep of sizes. If the run has a suite's size sweep, only
 * its rows do. */
static void add_rows(curves *all, const results *run) {
    input_group by_size = GROUP_WORKLOADS;
    for (size_t i = 0; i < run->count; i++)
        if (run->rows[i].group == GROUP_SIZE_SWEEP) by_size = GROUP_SIZE_SWEEP;
    for (const bench_row *row = run->rows; row < run->rows + run->count; row++) {
        input_sweep sweep = row->sweep;
        if (!row->samples || (!*sweep.flag && (row->group != by_size || !row->rows))) continue;
        char size[48];
        snprintf(size, sizeof size, "%" PRIu64 "x%" PRIu64, row->rows, row->cols);
        if (!*sweep.flag) sweep = (input_sweep){"size", size, without_size(all, row->workload)};
        add(all, sweep, row, stats_median_interval(row->ns_per_cell, row->samples, RESULTS_RISK));
    }
}

static void add_changes(curves *all, const results *run) {
    for (const compare_row *row = run->changes; row < run->changes + run->count; row++)
        for (size_t side = 0; side < SIDES && *row->sweep.flag && row->verdict != CHANGE_WRONG;
             side++) {
            const double ns = row->ns_per_cell[side];
            add(all, row->sweep,
                &(bench_row){.label = run->sides[side].name, .threads = row->threads},
                (estimate){ns, ns, ns, false});
        }
}

static int by_curve(const void *a, const void *b) {
    const curve_point *x = a, *y = b;
    for (size_t i = 0; i < 2; i++)
        if (x->order[i] != y->order[i]) return x->order[i] < y->order[i] ? -1 : 1;
    if (x->position < y->position || x->position > y->position)
        return x->position < y->position ? -1 : 1;
    return x->order[2] < y->order[2] ? -1 : 1;
}

curves curves_of(const results *run) {
    curves all = {0};
    (run->kind == RESULTS_BENCH ? add_rows : add_changes)(&all, run);
    if (all.points.size)
        qsort(all.points.data, all.points.size / sizeof(curve_point), sizeof(curve_point),
              by_curve);
    return all;
}

static bool series_varies(const curves *all, const curve_point *of) {
    const curve_point *points = (const curve_point *)all->points.data;
    for (size_t i = 0; i < all->points.size / sizeof *points; i++)
        if (points[i].order[0] == of->order[0] && strcmp(points[i].label, of->label) != 0)
            return true;
    return false;
}

bool curves_next(const curves *all, curve *line) {
    if (!all->points.size) return false;
    const curve_point *end = (const curve_point *)(all->points.data + all->points.size);
    const curve_point *first =
        line->points ? line->points + line->count : (const curve_point *)all->points.data;
    while (first < end && !series_varies(all, first)) first++;
    *line = (curve){first, 0};
    while (first + line->count < end &&
           !memcmp(first[line->count].order, first->order, 2 * sizeof *first->order))
        line->count++;
    return line->count;
}

void curves_free(curves *all) {
    gm_buffer_free(&all->points);
    gm_arena_free(&all->texts);
}

double curve_exponent(curve line, double min_cells) {
    double n = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (const curve_point *point = line.points; point < line.points + line.count; point++) {
        if (strcmp(point->flag, "size") != 0 || point->position < min_cells) continue;
        double x = log(point->position), y = log(point->ns_per_cell.value);
        n++, sum_x += x, sum_y += y, sum_xx += x * x, sum_xy += x * y;
    }
    double variance = n * sum_xx - sum_x * sum_x;
    return variance > 1e-9 ? 1 + (n * sum_xy - sum_x * sum_y) / variance : NAN;
}
