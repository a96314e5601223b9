/* How time follows the size of a grid, and the number of threads. */
#include "report/report.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_POINTS = 64, LARGE_CELLS = 1024 * 1024 };

/* What tells sweeps apart: the rows of a curve differ in `position` and in nothing else. */
typedef struct sweep {
    row_group group;
    double (*position)(const bench_row *row);
    bool (*same_curve)(const bench_row *one, const bench_row *other);
} sweep;

typedef struct curve {
    const bench_row *rows[MAX_POINTS]; /* by rising position */
    size_t count;
} curve;

/* A run that made the sweep is shown by those rows alone; any other by what its workloads hold. */
static bool belongs(const results *run, const sweep *by, const bench_row *row) {
    row_group group = GROUP_WORKLOADS;
    for (size_t i = 0; i < run->count; i++)
        if (run->rows[i].group == by->group) group = by->group;
    return row->group == group && row->samples && by->position(row) > 0;
}

/* The curve that begins with `first`. It is empty if an earlier row began it, or it has one point.
 */
static curve curve_from(const results *run, const sweep *by, const bench_row *first) {
    curve found = {0};
    for (const bench_row *row = run->rows; row < run->rows + run->count; row++) {
        if (strcmp(row->kernel, first->kernel) != 0 || !by->same_curve(first, row) ||
            !belongs(run, by, row))
            continue;
        if (!found.count && row != first) break;
        if (found.count == MAX_POINTS) break;
        size_t at = found.count++;
        for (; at > 0 && by->position(found.rows[at - 1]) > by->position(row); at--)
            found.rows[at] = found.rows[at - 1];
        found.rows[at] = row;
    }
    if (found.count && by->position(found.rows[0]) == by->position(found.rows[found.count - 1]))
        found.count = 0;
    return found;
}

/* ---- Size ---- */

static double cells_of(const bench_row *row) {
    return (double)row->rows * (double)row->cols;
}

/* The workload's words, less those that a size sweep changes. */
static row_name without_size(const bench_row *row) {
    static const char *const flags[] = {" --size ", " --count "};
    row_name name;
    snprintf(name.text, sizeof name.text, "%s", row->workload);
    for (size_t i = 0; i < GM_COUNT(flags); i++) {
        char *flag = strstr(name.text, flags[i]);
        const char *rest = flag ? strchrnul(flag + strlen(flags[i]), ' ') : NULL;
        if (rest) memmove(flag, rest, strlen(rest) + 1);
    }
    return name;
}

static bool same_but_size(const bench_row *one, const bench_row *other) {
    return one->threads == other->threads &&
           !strcmp(without_size(one).text, without_size(other).text);
}

static const sweep by_size = {GROUP_SIZE_SWEEP, cells_of, same_but_size};

/* The e for which an instance's time best follows cells^e, by least squares on logarithms. NaN
 * without two sizes of at least `min_cells`. */
static double fitted_exponent(const curve *line, double min_cells) {
    double n = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (size_t i = 0; i < line->count; i++) {
        if (cells_of(line->rows[i]) < min_cells) continue;
        double x = log(cells_of(line->rows[i])), y = log(row_ns_per_cell(line->rows[i]));
        n++, sum_x += x, sum_y += y, sum_xx += x * x, sum_xy += x * y;
    }
    double variance = n * sum_xx - sum_x * sum_x;
    return variance > 1e-9 ? 1 + (n * sum_xy - sum_x * sum_y) / variance : NAN;
}

static void add_size_curve(const curve *line, plot *chart, table *grid) {
    row_name kernel = name_of_kernel(line->rows[0]);
    double overall = fitted_exponent(line, 0), large = fitted_exponent(line, LARGE_CELLS);
    char series[sizeof kernel + 64], size[64];
    snprintf(series, sizeof series, "%s: exponent %.2f", kernel.text, overall);
    for (size_t i = 0; i < line->count; i++) {
        const bench_row *row = line->rows[i];
        snprintf(size, sizeof size,
                 row->rows == row->cols ? "%" PRIu64 "²" : "%" PRIu64 "×%" PRIu64, row->rows,
                 row->cols);
        plot_add(chart, series, size, cells_of(row),
                 stats_median_interval(row->ns_per_cell, row->samples, RESULTS_RISK));
    }
    table_cell(grid, "%s", kernel.text);
    table_cell(grid, "%.2f", overall);
    if (isnan(large)) {
        for (int column = 0; column < 2; column++) table_cell(grid, "%s", "");
        return;
    }
    table_cell(grid, "%.2f", large);
    table_cell(grid, "%.1f×", pow(10, large));
}

/* Shows every curve of the workload that `first` begins, unless an earlier row began it. */
static void report_sizes_of(page *report, const results *run, const bench_row *first,
                            bool *introduced) {
    plot chart = {"ns per cell", .position_title = "cells"};
    table grid = {0};
    row_name workload = without_size(first);
    for (const bench_row *row = run->rows; row < run->rows + run->count; row++) {
        curve line = {0};
        if (!strcmp(without_size(row).text, workload.text)) line = curve_from(run, &by_size, row);
        if (!line.count) continue;
        if (row < first) return;
        if (row == first) {
            table_text_column(&grid, "kernel");
            table_number_column(&grid, "exponent");
            table_number_column(&grid, "from 1024² up");
            table_number_column(&grid, "there, 10× the cells takes");
        }
        add_size_curve(&line, &chart, &grid);
    }
    if (!*introduced) {
        page_heading(report, 2, "Time against size");
        page_say(report,
                 "An instance's time grows as its cells to the power of the fitted exponent. "
                 "A level line, with exponent 1, is linear time.");
    }
    *introduced = true;
    page_heading(report, 3, "%s", workload.text);
    page_plot(report, &chart, "size-sweep", "Time per cell against size");
    page_table(report, &grid);
}

void report_sizes(page *report, const results *run) {
    bool introduced = false;
    for (const bench_row *row = run->rows; row < run->rows + run->count; row++)
        if (curve_from(run, &by_size, row).count) report_sizes_of(report, run, row, &introduced);
}

/* ---- Threads ---- */

static double threads_of(const bench_row *row) {
    return (double)row->threads;
}

static bool same_but_threads(const bench_row *one, const bench_row *other) {
    return !strcmp(one->workload, other->workload);
}

static const sweep by_threads = {GROUP_THREAD_SWEEP, threads_of, same_but_threads};

void report_threads(page *report, const results *run) {
    plot chart = {"speed-up over one thread", "threads", .parity = true};
    table grid = {0};
    for (const bench_row *first = run->rows; first < run->rows + run->count; first++) {
        curve line = curve_from(run, &by_threads, first);
        if (!line.count || line.rows[0]->threads != 1) continue;
        if (!grid.columns) {
            table_text_column(&grid, "workload");
            table_text_column(&grid, "kernel");
            table_number_column(&grid, "speed-up");
            table_number_column(&grid, "of the ideal");
        }
        row_name series;
        snprintf(series.text, sizeof series.text, "%s: %s", first->workload, first->kernel);
        plot_add(&chart, series.text, "1", 1, (estimate){1, 1, 1, true});
        for (size_t i = 1; i < line.count; i++) {
            const bench_row *row = line.rows[i];
            estimate speedup = row_speedup(row, line.rows[0]);
            plot_add(&chart, series.text, figure_of_count(row->threads).text, threads_of(row),
                     speedup);
            table_cell(&grid, "%s", row->workload);
            table_cell(&grid, "%s", name_of_kernel(row).text);
            table_cell(&grid, "%.2f× (%.2f-%.2f)", speedup.value, speedup.low, speedup.high);
            table_cell(&grid, "%.0f%%", 100 * speedup.value / threads_of(row));
        }
    }
    if (!grid.columns) return;
    page_heading(report, 2, "Thread scaling");
    page_plot(report, &chart, "thread-sweep", "Speed-up against threads");
    page_table(report, &grid);
}
