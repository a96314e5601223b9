#include "report/sections.h"
#include "output/figures.h"
#include "output/names.h"
#include "report/bench.h"
#include "report/changes.h"
#include "report/curves.h"
#include "report/words.h"
#include <math.h>

void report_section(const report_part *part, const char *title) {
    const char *wanted = part->name ? keep("%s (%s)", title, part->name) : title;
    document_heading(part->out, 2, "%s", add_numbered(part->headings, wanted, ", "));
}

/* A bar is always a 95% interval. */
static void add_estimate(plot *chart, const char *series, const char *label, double position,
                         estimate value) {
    plot_point point = {
        .series = series, .label = label, .position = position, .value = value.value};
    if (value.sure) {
        point.low = value.low;
        point.high = value.high;
    }
    plot_add(chart, point);
}

static void add_value(plot *chart, const char *series, const char *label, double value) {
    plot_add(chart, (plot_point){.series = series, .label = label, .value = value});
}

/* A sweep's rows are plotted only in its own section. */
static bool is_swept(row_list peers) {
    const result_row *row = *peers.begin;
    return row->group != GROUP_WORKLOADS || *row->sweep.flag;
}

static bool is_timed_under_test(const result_row *row) {
    return is_under_test(row) && row_is_timed(row);
}

static const char *marked_name(const char *name, const result_row *row, const result_row *base) {
    return keep("%s%s", name, method_mark(row, base));
}

/* ---- Solvers against one another ---- */

/* Only where several compete: the speed-ups tell all about a single one. */
void report_solvers(const report_part *part) {
    g_autoptr(plot) chart = plot_new((plot_style){.value_title = "ns a cell: less is faster"});
    EACH_INPUT (peers, part->run) {
        if (is_swept(peers) || !has_rivals(peers)) continue;
        EACH_ROW (row, peers)
            if (is_timed_under_test(row))
                add_estimate(chart, name_of_input(row), name_of_row(row), 0, row->ns_per_cell);
    }
    if (plot_is_empty(chart)) return;
    report_section(part, "Solvers side by side");
    document_plot(part->out, g_steal_pointer(&chart), "solvers", "Each solver's time a cell");
}

static void add_speedups(plot *chart, row_list peers, const result_row *base) {
    const char *series = keep("%s vs %s", name_of_input(base), base->label);
    EACH_ROW (row, peers)
        if (is_timed_under_test(row))
            add_estimate(chart, series, marked_name(name_of_row(row), row, base), 0,
                         row_speedup(row, base));
}

void report_speedups(const report_part *part) {
    g_autoptr(plot) chart =
        plot_new((plot_style){.value_title = "speed-up over the baseline on one thread",
                              .figure = figure_of_factor,
                              .parity = true});
    EACH_INPUT (peers, part->run) {
        if (is_swept(peers)) continue;
        EACH_ROW (base, peers)
            if (base->role == ROLE_BASELINE && leads_solver(peers, base))
                add_speedups(chart, peers, base);
    }
    if (plot_is_empty(chart)) return;
    report_section(part, "Speed-up");
    document_paragraph(part->out,
                       "The reference is the obvious algorithm, and plain is forklift's textbook "
                       "incremental one. A baseline that is missing from a workload was not timed "
                       "on it.");
    document_plot(part->out, g_steal_pointer(&chart), "speedup", "The speed-up on each workload");
}

void report_latency(const report_part *part) {
    g_autoptr(plot) chart = plot_new((plot_style){.value_title = "microseconds for one instance"});
    EACH_ROW (row, rows_in(part->run->rows)) {
        if (!*row->latency.slowest || !is_under_test(row)) continue;
        const char *series = keep("%s: %s", name_of_input(row), name_of_row(row));
        add_value(chart, series, "median", row->latency.median_ns / 1000);
        add_value(chart, series, "99th percentile", row->latency.p99_ns / 1000);
        add_value(chart, series, "worst", row->latency.worst_ns / 1000);
    }
    g_autoptr(document) tables = document_new();
    show_latency(tables, part->run);
    if (document_is_empty(tables)) return;
    report_section(part, "Latency");
    document_paragraph(part->out, "Each instance was timed by itself.");
    document_plot(part->out, g_steal_pointer(&chart), "latency",
                  "The median, 99th percentile and worst time");
    document_append(part->out, tables);
}

void report_reading(const report_part *part) {
    g_autoptr(table) grid = table_new();
    EACH_INPUT (peers, part->run) {
        const result_row *kernel = find_role(peers, ROLE_ENGINE),
                         *read = find_role(peers, ROLE_READ);
        if (is_swept(peers) || !kernel || !read) continue;
        table_add_row(grid);
        table_text(grid, "workload", "%s", name_of_input(kernel));
        table_text(grid, "kernel", "%s", name_of_row(kernel));
        table_number(grid, "solving, ns/cell", "%s", figure_of(kernel->ns_per_cell.value));
        table_number(grid, "reading, ns/cell", "%s", figure_of(read->ns_per_cell.value));
        table_ratio(grid, "solving/reading", row_speedup(read, kernel).value, read, kernel);
    }
    if (table_is_empty(grid)) return;
    report_section(part, "The cost of reading the input");
    document_paragraph(part->out,
                       "One thread that only reads the same instances from memory is the limit for "
                       "a kernel that must look at every cell.");
    document_table(part->out, g_steal_pointer(&grid));
}

/* ---- Time against a flag, and against threads ---- */

static plot *plot_sweep(const sweep *along) {
    const char *const quantities[] = {"size", "count", "letters", "requests", "cranes", NULL};
    const bool is_quantity = g_strv_contains(quantities, along->flag);
    plot *chart = plot_new((plot_style){.value_title = "ns a cell",
                                        .position_title = is_quantity ? along->flag : NULL});
    for (size_t i = 0; i < along->curves->len; i++) {
        const curve *line = along->curves->pdata[i];
        const double exponent = curve_exponent(along, line, 0);
        const char *series =
            isnan(exponent) ? line->solver : keep("%s: exponent %.2f", line->solver, exponent);
        for (size_t j = 0; j < line->points->len; j++) {
            const curve_point *point = &g_array_index(line->points, curve_point, j);
            add_estimate(chart, series, point->label, point->position, point->ns_per_cell);
        }
    }
    return chart;
}

void report_sweeps(const report_part *part) {
    g_autoptr(GPtrArray) sweeps = sweeps_of(part->run);
    for (size_t i = 0; i < sweeps->len; i++) {
        const sweep *along = sweeps->pdata[i];
        const char *title = keep("Time against %s: %s", along->flag, along->series);
        report_section(part, title);
        document_plot(part->out, plot_sweep(along),
                      g_str_equal(along->flag, "size") ? "size-sweep" : "sweep", title);
    }
    g_autoptr(document) growth = document_new();
    show_growth(growth, part->run, true);
    if (document_is_empty(growth)) return;
    report_section(part, "Growth with size");
    document_append(part->out, growth);
}

static void add_thread_gains(plot *chart, table *grid, row_list peers, const result_row *single) {
    const char *series = keep("%s: %s", single->workload, single->label);
    bool has_origin = false;
    EACH_ROW (row, peers) {
        if (with_fewer_threads(peers, row) != single) continue;
        if (!has_origin) add_estimate(chart, series, "1", 1, (estimate){.value = 1});
        has_origin = true;
        const estimate speedup = row_speedup(row, single);
        add_estimate(chart, series, figure_of_count(row->threads), (double)row->threads, speedup);
        table_add_row(grid);
        table_text(grid, "workload", "%s", row->workload);
        table_text(grid, "solver", "%s", name_of_row(row));
        table_ratio(grid, "speed-up", speedup.value, row, single);
        table_detail(grid, "speed-up", figure_of_interval(speedup));
        table_number(grid, "of the ideal", "%.0f%%", 100 * speedup.value / (double)row->threads);
    }
}

/* Where a suite has its own sweep of threads, only that is shown. */
void report_threads(const report_part *part) {
    const bool has_sweep = has_group(part->run, GROUP_THREAD_SWEEP);
    g_autoptr(plot) chart = plot_new((plot_style){
        .value_title = "speed-up over one thread", .position_title = "threads", .parity = true});
    g_autoptr(table) grid = table_new();
    EACH_INPUT (peers, part->run) {
        const bool is_shown =
            has_sweep ? (*peers.begin)->group == GROUP_THREAD_SWEEP : !is_swept(peers);
        if (!is_shown) continue;
        EACH_ROW (row, peers)
            if (row->threads == 1 && leads_solver(peers, row))
                add_thread_gains(chart, grid, peers, row);
    }
    if (table_is_empty(grid)) return;
    report_section(part, "Thread scaling");
    document_plot(part->out, g_steal_pointer(&chart), "thread-sweep", "Speed-up against threads");
    document_table(part->out, g_steal_pointer(&grid));
}

/* ---- Changes ---- */

void report_history(const report_part *part) {
    plot *chart =
        plot_new((plot_style){.value_title = "time / time of the first commit: below 1 is faster",
                              .parity = true,
                              .joined = true});
    EACH_ROW (row, rows_in(part->run->rows)) {
        if (!row_is_timed(row)) continue;
        const result_row *oldest = oldest_commit(row);
        const char *commit = keep("%.7s%s %s", row->label, method_mark(row, oldest), row->subject);
        const estimate ratio =
            row == oldest ? (estimate){.value = 1} : row_ratio(row, oldest, RESULTS_RISK);
        add_estimate(chart, with_threads(name_of_input(row), row), commit, 0, ratio);
    }
    report_section(part, keep("History of %s", part->run->history));
    document_paragraph(part->out, "The oldest commit comes first.");
    document_plot(part->out, chart, "history", "Each commit's time");
    show_history_tables(part->out, part->run, true);
}

void report_comparison(const report_part *part) {
    plot *ratios = plot_new(
        (plot_style){.value_title = "new time / base time: below 1 is faster", .parity = true});
    plot *times = plot_new((plot_style){.value_title = "ns a cell"});
    EACH_ROW (row, rows_in(part->run->rows)) {
        if (!has_ratio(row)) continue;
        const result_row *base = row->change.base;
        const char *series = with_threads(name_of_input(row), row);
        if (!has_one_pair(part->run)) series = keep("%s: %s", series, row->label);
        add_estimate(ratios, series, marked_name("new/base", row, base), 0, row->change.ratio);
        add_value(times, series, "base", base->ns_per_cell.value);
        add_value(times, series, "new", row->ns_per_cell.value);
    }
    report_section(part, "Before and after");
    show_comparison_table(part->out, part->run, true);
    document_plot(part->out, ratios, "change", "The new time over the base time");
    document_plot(part->out, times, "before-after", "The time a cell, before and after");
}
