#include "report/report.h"
#include "report/scaling.h"
#include "report/show.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* ---- A benchmark ---- */

/* The first timed row of a role among the rows of `of`'s workload; of one kernel, unless NULL. */
static const bench_row *find_row(const results *run, const bench_row *of, row_role role,
                                 const char *kernel) {
    for (const bench_row *row = run->rows; row < run->rows + run->count; row++)
        if (row->samples && row->role == role && row->group == of->group &&
            !strcmp(row->workload, of->workload) && (!kernel || !strcmp(row->label, kernel)))
            return row;
    return NULL;
}

static bool is_plain_row(const bench_row *row) {
    return row->samples && row->group == GROUP_WORKLOADS && !*row->sweep.flag;
}

static bool is_under_test(const bench_row *row) {
    return row->samples && (row->role == ROLE_ENGINE || row->role == ROLE_SOLUTION);
}

/* Only where several solvers compete: the speed-ups tell all about a single one. */
static void report_times(page *report, const results *run) {
    plot chart = {.value_title = "ns per cell: less is faster"};
    for (size_t first = 0, count; first < run->count; first += count) {
        const bench_row *rows = run->rows + first, *one = NULL;
        count = results_workload_rows(run, first);
        bool several = false;
        for (const bench_row *row = rows; row < rows + count; row++) {
            if (!is_plain_row(row) || !is_under_test(row)) continue;
            several |= one && strcmp(one->label, row->label) != 0;
            one = row;
        }
        for (const bench_row *row = rows; several && row < rows + count; row++)
            if (is_under_test(row))
                plot_add(&chart, row->workload, name_of_row(row).text, 0,
                         stats_median_interval(row->ns_per_cell, row->samples, RESULTS_RISK));
    }
    if (chart.points.size) {
        page_heading(report, 2, "Solvers side by side");
        page_say(report, "Bars are 95%% intervals, where there are enough samples for one.");
    }
    page_plot(report, &chart, "solvers", "Time per cell of each solver");
}

static void report_speedups(page *report, const results *run) {
    plot chart = {"speed-up over the baseline on one thread", .unit = "×", .parity = true};
    const bench_row *end = run->rows + run->count;
    for (const bench_row *base = run->rows; base < end; base++) {
        if (!is_plain_row(base) || base != find_row(run, base, ROLE_BASELINE, base->label))
            continue;
        gm_buffer title = {0};
        report->text.failed |= !gm_buffer_printf(&title, "%s vs %s", base->workload, base->label);
        for (const bench_row *row = base; row < end && !title.failed; row++)
            if (is_under_test(row) && row->group == base->group &&
                !strcmp(row->workload, base->workload))
                plot_add(&chart, title.data, name_of_row(row).text, 0, row_speedup(row, base));
        gm_buffer_free(&title);
    }
    if (chart.points.size) {
        page_heading(report, 2, "Speed-up");
        page_say(report,
                 "The reference is the obvious algorithm, and plain is forklift's textbook "
                 "incremental one. Bars are 95%% intervals, where there are enough samples "
                 "for one. A baseline that is missing from a workload was not timed on it.");
    }
    page_plot(report, &chart, "speedup", "Speed-up per workload");
}

static void report_latency(page *report, const results *run) {
    plot chart = {.value_title = "microseconds for one instance"};
    for (const bench_row *row = run->rows; row < run->rows + run->count; row++) {
        if (!*row->latency.slowest || !is_under_test(row)) continue;
        static const char *const names[] = {"median", "99th percentile", "worst"};
        const double ns[] = {row->latency.median_ns, row->latency.p99_ns, row->latency.worst_ns};
        gm_buffer title = {0};
        report->text.failed |=
            !gm_buffer_printf(&title, "%s: %s", row->workload, name_of_row(row).text);
        for (size_t i = 0; i < GM_COUNT(ns) && !title.failed; i++)
            plot_add(&chart, title.data, names[i], 0, exactly(ns[i] / 1000));
        gm_buffer_free(&title);
    }
    if (chart.points.size) {
        page_heading(report, 2, "Latency");
        page_say(report, "Each instance was timed by itself. The tables at the end name the "
                         "slowest one.");
    }
    page_plot(report, &chart, "latency", "The median, 99th percentile and worst time");
}

static void report_reading(page *report, const results *run) {
    table grid = {0};
    table_text_column(&grid, "workload");
    table_text_column(&grid, "kernel");
    table_number_column(&grid, "solving, ns/cell");
    table_number_column(&grid, "reading, ns/cell");
    table_number_column(&grid, "solving/reading");
    size_t headings = grid.cells.size;
    for (const bench_row *row = run->rows; row < run->rows + run->count; row++) {
        if (!is_plain_row(row) || row->role != ROLE_READ) continue;
        const bench_row *engine = find_row(run, row, ROLE_ENGINE, NULL);
        if (!engine) continue;
        table_cell(&grid, "%s", row->workload);
        table_cell(&grid, "%s", name_of_row(engine).text);
        table_cell(&grid, "%s", figure_of(row_ns_per_cell(engine)).text);
        table_cell(&grid, "%s", figure_of(row_ns_per_cell(row)).text);
        table_cell(&grid, "%s", figure_of(row_speedup(row, engine).value).text);
    }
    if (grid.cells.size > headings) {
        page_heading(report, 2, "The cost of reading the input");
        page_say(report,
                 "One thread that only reads the same instances from memory is the limit for "
                 "a kernel that must look at every cell.");
        page_table(report, &grid);
    }
    report->text.failed |= grid.cells.failed;
    gm_buffer_free(&grid.cells);
}

static void report_bench(page *report, const results *run) {
    for (const bench_row *row = run->rows; row < run->rows + run->count; row++)
        if (row->failed)
            page_say(report, "Warning: %s on %s FAILED: %s", name_of_row(row).text, row->workload,
                     row->note);
    for (const char *line = run->warnings, *end; (end = strchr(line, '\n')); line = end + 1)
        page_say(report, "Warning: %.*s", (int)(end - line), line);
    if (*run->history) {
        report_history(report, run);
    } else {
        report_times(report, run);
        report_speedups(report, run);
        report_sweeps(report, run);
        report_threads(report, run);
        report_latency(report, run);
        report_reading(report, run);
    }

    page_heading(report, 2, "Machine and method");
    show_origin(run, TABLE_MARKDOWN, &report->text);
    page_say(report,
             "Instances are made or read before the timer starts. A figure is the median "
             "wall-clock time of a row's samples. %s "
             "Each row's answers were checked by digest, as the table says. Memory is the peak "
             "beyond the input.",
             run->count && run->rows->paired
                 ? "A workload's rows took turns in shuffled rounds. A speed-up is the median of "
                   "the rounds' ratios, with the sign test's 95% interval."
                 : "The rows ran one after another. A speed-up is the ratio of two medians, and "
                   "its Mann-Whitney interval leaves out any drift of the machine.");

    page_heading(report, 2, "Every row");
    for (size_t first = 0; first < run->count; first += results_workload_rows(run, first))
        show_workload(run, first, TABLE_MARKDOWN, &report->text);
}

/* ---- A comparison ---- */

static void report_comparison(page *report, const results *run) {
    plot ratios = {"new time / base time: below 1 is faster", .parity = true};
    plot times = {.value_title = "ns per cell"};
    for (const compare_row *row = run->changes; row < run->changes + run->count; row++) {
        if (row->verdict == CHANGE_WRONG) {
            page_say(report, "Warning: the answers differ on %s.", row->workload);
            continue;
        }
        gm_buffer label = {0};
        gm_buffer_printf(&label, row->threads > 1 ? "%s, %" PRIu64 " threads" : "%s", row->workload,
                         row->threads);
        report->text.failed |= label.failed;
        if (!label.failed) {
            plot_add(&ratios, label.data, "new/base", 0, row->ratio);
            plot_add(&times, label.data, "base", 0, exactly(row->ns_per_cell[BASE]));
            plot_add(&times, label.data, "new", 0, exactly(row->ns_per_cell[NEW]));
        }
        gm_buffer_free(&label);
    }
    page_heading(report, 2, "Before and after");
    show_comparison(run, TABLE_MARKDOWN, &report->text);
    if (ratios.points.size) page_say(report, "Bars are 95%% intervals.");
    page_plot(report, &ratios, "change", "The new time over the base time");
    page_plot(report, &times, "before-after", "Time per cell before and after");
    report_sweeps(report, run);
}

/* ---- Files ---- */

static bool continues_run(const results *run, const results *next) {
    const char *same[][2] = {{run->machine.cpu, next->machine.cpu},
                             {run->machine.system, next->machine.system},
                             {run->build.version, next->build.version},
                             {run->build.commit, next->build.commit},
                             {run->build.instruction_set, next->build.instruction_set},
                             {run->build.compiler, next->build.compiler},
                             {run->build.flags, next->build.flags}};
    bool continues = run->kind == RESULTS_BENCH && next->kind == RESULTS_BENCH &&
                     run->machine.cores == next->machine.cores && !*run->history && !*next->history;
    for (size_t i = 0; i < GM_COUNT(same); i++) continues &= !strcmp(same[i][0], same[i][1]);
    for (size_t i = 0; continues && i < run->count; i++)
        for (size_t j = 0; j < next->count; j++)
            continues &= run->rows[i].group != next->rows[j].group ||
                         strcmp(run->rows[i].workload, next->rows[j].workload) != 0;
    return continues;
}

static void append_run(results *run, const results *next) {
    for (size_t i = 0; i < next->count; i++) results_add_row(run, &next->rows[i]);
    for (const char *line = next->warnings, *end; (end = strchr(line, '\n')); line = end + 1)
        results_warn(run, "%.*s", (int)(end - line), line);
}

void report_files(page *report, results *files, const char *const *names, size_t count) {
    page_heading(report, 1, "gridmill results");
    for (size_t first = 0, end; first < count; first = end) {
        results *run = &files[first];
        for (end = first + 1; end < count && continues_run(run, &files[end]); end++)
            append_run(run, &files[end]);
        report->text.failed |= run->out_of_memory;

        if (end - first < count) {
            report->depth = 1;
            page_heading(report, 1, "%s%s", names[first], end - first > 1 ? " and more" : "");
        }
        for (size_t i = first; i < end; i++) {
            page_say(report, "From %s, measured at %s on %s.", names[i], files[i].date,
                     files[i].machine.cpu);
            if (!files[i].complete)
                page_say(report, "Warning: that run did not finish, so some rows are missing.");
        }
        (run->kind == RESULTS_BENCH ? report_bench : report_comparison)(report, run);
    }
}
