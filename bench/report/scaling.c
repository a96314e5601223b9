#include "report/scaling.h"
#include "report/curves.h"
#include "report/show.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

/* ---- A workload flag ---- */

/* The axis for a flag that is a quantity, or NULL. A plot's titles never come from the file. */
static const char *axis_of(const char *flag) {
    static const char *const flags[] = {"size", "count", "letters", "requests", "cranes"};
    for (size_t i = 0; i < GM_COUNT(flags); i++)
        if (!strcmp(flag, flags[i])) return flags[i];
    return NULL;
}

/* Values that share a position, such as the sizes 1x100 and 10x10, turn the curves into rows. */
static void add_curve(plot *chart, curve line) {
    const double exponent = curve_exponent(line, 0);
    char series[600];
    snprintf(series, sizeof series, isnan(exponent) ? "%s" : "%s: exponent %.2f",
             line.points->solver, exponent);
    for (const curve_point *point = line.points; point < line.points + line.count; point++) {
        plot_add(chart, series, point->label, point->position, point->ns_per_cell);
        const double previous = point > line.points ? point[-1].position : -1;
        if (!(point->position > previous && point->position < 1e18)) chart->position_title = NULL;
    }
}

void report_sweeps(page *report, const results *run) {
    curves all = curves_of(run);
    curve line = {0};
    for (bool more = curves_next(&all, &line); more;) {
        const curve_point *first = line.points;
        plot chart = {"ns per cell", .position_title = axis_of(first->flag)};
        for (; more && line.points->order[0] == first->order[0]; more = curves_next(&all, &line))
            add_curve(&chart, line);
        page_heading(report, 2, "Time against %s", first->flag);
        page_say(report, "Workload: %s", first->series);
        page_plot(report, &chart, strcmp(first->flag, "size") ? "sweep" : "size-sweep",
                  "Time per cell against a workload flag");
    }
    report->text.failed |= all.failed;
    curves_free(&all);
    show_growth(run, TABLE_MARKDOWN, &report->text);
}

/* ---- Threads ---- */

/* The row of the same solver and workload on one thread, or NULL. If the run has the full suite's
 * thread sweep, only the rows of that sweep are shown. */
static const bench_row *on_one_thread(const results *run, const bench_row *row) {
    const bench_row *found = NULL;
    for (const bench_row *other = run->rows; other < run->rows + run->count; other++) {
        if (other->group == GROUP_THREAD_SWEEP && row->group != GROUP_THREAD_SWEEP) return NULL;
        if (other->samples && other->threads == 1 && other->group == row->group &&
            !strcmp(other->label, row->label) && !strcmp(other->workload, row->workload))
            found = other;
    }
    return found;
}

void report_threads(page *report, const results *run) {
    plot chart = {"speed-up over one thread", "threads", .parity = true};
    table grid = {0};
    for (const bench_row *row = run->rows; row < run->rows + run->count; row++) {
        const bench_row *single =
            row->samples && row->threads > 1 && !*row->sweep.flag ? on_one_thread(run, row) : NULL;
        if (!single) continue;
        if (!grid.columns) {
            table_text_column(&grid, "workload");
            table_text_column(&grid, "solver");
            table_number_column(&grid, "speed-up");
            table_number_column(&grid, "of the ideal");
        }
        row_name series;
        snprintf(series.text, sizeof series.text, "%s: %s", row->workload, row->label);
        const estimate speedup = row_speedup(row, single);
        if (row == single + 1) plot_add(&chart, series.text, "1", 1, exactly(1));
        plot_add(&chart, series.text, figure_of_count(row->threads).text, (double)row->threads,
                 speedup);
        table_cell(&grid, "%s", row->workload);
        table_cell(&grid, "%s", name_of_row(row).text);
        table_cell(&grid, "%s", figure_of_ratio(speedup).text);
        table_cell(&grid, "%.0f%%", 100 * speedup.value / (double)row->threads);
    }
    if (!grid.columns) return;
    page_heading(report, 2, "Thread scaling");
    page_plot(report, &chart, "thread-sweep", "Speed-up against threads");
    page_table(report, &grid);
}

/* ---- Commits ---- */

void report_history(page *report, const results *run) {
    plot chart = {"time / time of the first commit: below 1 is faster", .parity = true,
                  .joined = true};
    for (size_t first = 0, end; first < run->count; first = end) {
        end = first + results_workload_rows(run, first);
        for (const bench_row *row = run->rows + first; row < run->rows + end; row++) {
            if (!row->samples) continue;
            const bench_row *oldest = run->rows + first;
            while (!oldest->samples || oldest->threads != row->threads) oldest++;
            row_name series, commit;
            snprintf(series.text, sizeof series.text, row->threads > 1 ? "%s, %s threads" : "%s",
                     row->workload, figure_of_count(row->threads).text);
            snprintf(commit.text, sizeof commit.text, "%.7s %s", row->label, row->subject);
            plot_add(&chart, series.text, commit.text, 0, row_ratio(row, oldest, RESULTS_RISK));
        }
    }
    page_heading(report, 2, "History of %s", run->history);
    page_say(report, "The oldest commit comes first. Bars are 95%% intervals.");
    page_plot(report, &chart, "history", "Time of each commit");
    show_history(run, TABLE_MARKDOWN, &report->text);
}
