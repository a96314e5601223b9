#include "report/show.h"
#include "report/curves.h"
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A line that is a paragraph in Markdown. */
GM_PRINTF(3) static void say(gm_buffer *out, table_style style, const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (style == TABLE_TEXT) {
        gm_buffer_printf(out, "%s\n", line);
    } else {
        markdown_escape(out, line);
        gm_buffer_printf(out, "\n\n");
    }
}

void show_build(build_info build, gm_buffer *out) {
    const char *const parts[][2] = {{"version ", build.version},
                                    {"commit ", build.commit},
                                    {"", build.compiler},
                                    {"", build.flags},
                                    {"instruction set ", build.instruction_set}};
    const size_t start = out->size;
    gm_buffer_append(out, "", 0);
    for (size_t i = 0; i < GM_COUNT(parts); i++)
        if (*parts[i][1])
            gm_buffer_printf(out, "%s%s%s", out->size > start ? ", " : "", parts[i][0],
                             parts[i][1]);
}

static void say_build(gm_buffer *out, table_style style, const char *name, build_info build) {
    gm_buffer text = {0};
    show_build(build, &text);
    out->failed |= text.failed;
    if (!text.failed) say(out, style, text.size ? "%s (%s)" : "%s", name, text.data);
    gm_buffer_free(&text);
}

figure figure_of_ratio(estimate ratio) {
    figure text;
    snprintf(text.text, sizeof text.text, ratio.sure ? "%.24sx (%.24s-%.24s)" : "%.24sx",
             figure_of(ratio.value).text, figure_of(ratio.low).text, figure_of(ratio.high).text);
    return text;
}

static void say_machine(gm_buffer *out, table_style style, machine_info machine) {
    say(out, style, "%s, %" PRIu64 " core%s, %s", machine.cpu, machine.cores, plural(machine.cores),
        machine.system);
}

void show_origin(const results *all, table_style style, gm_buffer *out) {
    say_build(out, style, "gridmill", all->build);
    say_machine(out, style, all->machine);
}

/* ---- A benchmark ---- */

static bool is_same_build(build_info a, build_info b) {
    return !strcmp(a.commit, b.commit) && !strcmp(a.compiler, b.compiler) &&
           !strcmp(a.flags, b.flags) && !strcmp(a.instruction_set, b.instruction_set);
}

/* Tells how each solver was built, where it first appears. */
static void say_solvers(const results *all, size_t first, size_t count, table_style style,
                        gm_buffer *out) {
    for (const bench_row *row = all->rows + first; row < all->rows + first + count; row++) {
        const bench_row *earliest = all->rows;
        while (strcmp(earliest->label, row->label) != 0) earliest++;
        if (earliest == row && *row->build.compiler && !is_same_build(row->build, all->build))
            say_build(out, style, row->label, row->build);
    }
}

static void say_workload(const bench_row *rows, size_t count, table_style style, gm_buffer *out) {
    char size[64] = "", left[64] = "";
    if (rows->rows) snprintf(size, sizeof size, " of %" PRIu64 "x%" PRIu64, rows->rows, rows->cols);
    const gm_problem *problem = gm_problem_find(rows->problem);
    uint64_t widest = 0;
    for (const bench_row *row = rows; row < rows + count; row++)
        if (problem && problem->has_requests && row->role <= ROLE_ENGINE && row->samples &&
            row->instances > widest) {
            widest = row->instances;
            snprintf(left, sizeof left, ", %.0f%% of the containers left", 100 * row->share_left);
        }
    /* A workload's name leaves out a flag that has its default value. */
    char swept[160];
    snprintf(swept, sizeof swept, " --%.64s ", rows->sweep.flag);
    if (!*rows->sweep.flag || strstr(rows->workload, swept))
        *swept = '\0';
    else
        snprintf(swept, sizeof swept, " --%.64s %.64s", rows->sweep.flag, rows->sweep.value);
    gm_buffer_printf(out, "\n");
    say(out, style, "%s%s%s%s: %s instance%s%s%s", rows->group ? group_names[rows->group] : "",
        rows->group ? ", " : "", rows->workload, swept, figure_of_count(rows->block).text,
        plural(rows->block), size, left);
}

/* The first timed row of the same solver. */
static const bench_row *first_of_solver(const bench_row *rows, const bench_row *row) {
    while (rows < row && !(rows->samples && !strcmp(rows->label, row->label))) rows++;
    return rows;
}

enum { MOST_BASES = 4 };

/* Rows are measured against each baseline, and against the first other solver if more follow. */
static size_t find_bases(const bench_row *rows, size_t count, const bench_row **bases) {
    size_t found = 0, others = 0;
    const bench_row *first_other = NULL;
    for (const bench_row *row = rows; row < rows + count; row++) {
        if (!row->samples || row->role == ROLE_READ || first_of_solver(rows, row) != row) continue;
        if (row->role == ROLE_BASELINE && found + 1 < MOST_BASES) bases[found++] = row;
        if (row->role != ROLE_BASELINE && !others++) first_other = row;
    }
    if (others > 1) bases[found++] = first_other;
    return found;
}

static void add_speedup(table *grid, const bench_row *row, const bench_row *base) {
    const bool shown = row > base && row->samples && row->role != ROLE_READ;
    table_cell(grid, "%s", shown ? figure_of_ratio(row_speedup(row, base)).text : "");
}

static void add_remark(table *grid, const bench_row *row) {
    if (*row->note || row->role == ROLE_READ) {
        table_cell(grid, "%s%s", row->failed ? "FAILED: " : "",
                   *row->note ? row->note : "(only reads the input)");
        return;
    }
    char part[96] = "", first[96] = "";
    if (*row->reference_on) snprintf(part, sizeof part, " (on %.64s)", row->reference_on);
    if (row->instances < row->block)
        snprintf(first, sizeof first, "; timed on the first %.32s",
                 figure_of_count(row->instances).text);
    const int lead = (int)strcspn(row->checked_by, "+");
    table_cell(grid, "%.*s%s%s%s", lead, row->checked_by, part, row->checked_by + lead, first);
}

static void show_latency(const bench_row *rows, size_t count, table_style style, gm_buffer *out) {
    table grid = {0};
    table_text_column(&grid, "one instance");
    static const char *const headings[] = {"threads", "median", "99th percentile", "worst"};
    for (size_t i = 0; i < GM_COUNT(headings); i++) table_number_column(&grid, headings[i]);
    table_text_column(&grid, "the slowest");
    bool any = false;
    for (const bench_row *row = rows; row < rows + count; row++) {
        if (!*row->latency.slowest) continue;
        any = true;
        table_cell(&grid, "%s", row->label);
        table_cell(&grid, "%" PRIu64, row->threads);
        table_cell(&grid, "%s", figure_of_time(row->latency.median_ns).text);
        table_cell(&grid, "%s", figure_of_time(row->latency.p99_ns).text);
        table_cell(&grid, "%s", figure_of_time(row->latency.worst_ns).text);
        table_cell(&grid, "%s", row->latency.slowest);
    }
    if (any && gm_buffer_printf(out, "\n")) table_finish(&grid, style, out);
    gm_buffer_free(&grid.cells);
}

void show_workload(const results *all, size_t first, table_style style, gm_buffer *out) {
    const bench_row *rows = all->rows + first, *bases[MOST_BASES];
    const size_t count = results_workload_rows(all, first),
                 base_count = find_bases(rows, count, bases);
    table grid = {0};
    table_text_column(&grid, "solver");
    static const char *const headings[] = {"threads", "ns/cell", "CPU ns/cell", "instances/s"};
    for (size_t i = 0; i < GM_COUNT(headings); i++) table_number_column(&grid, headings[i]);
    for (size_t i = 0; i < base_count; i++) {
        char heading[256];
        snprintf(heading, sizeof heading, "vs %s", bases[i]->label);
        table_number_column(&grid, heading);
    }
    table_number_column(&grid, "vs fewest threads");
    table_number_column(&grid, "memory");
    table_text_column(&grid, "checked by");

    for (const bench_row *row = rows; row < rows + count; row++) {
        const bool named = !*row->chosen || !strcmp(row->chosen, row->label);
        table_cell(&grid, named ? "%s" : "%s (%s)", row->label, row->chosen);
        table_cell(&grid, "%" PRIu64, row->threads);
        table_cell(&grid, "%s", row->samples ? figure_of(row_ns_per_cell(row)).text : "");
        table_cell(&grid, "%s",
                   row->samples ? figure_of(stats_median(row->cpu_ns_per_cell, row->samples)).text
                                : "");
        table_cell(&grid, "%s", row->samples ? figure_of(row_instances_per_second(row)).text : "");
        for (size_t i = 0; i < base_count; i++)
            add_speedup(&grid, row, strcmp(row->label, bases[i]->label) ? bases[i] : row);
        add_speedup(&grid, row, first_of_solver(rows, row));
        table_cell(&grid, "%s",
                   row->samples && row->peak_bytes ? figure_of_bytes((double)row->peak_bytes).text
                                                   : "");
        add_remark(&grid, row);
    }
    say_solvers(all, first, count, style, out);
    say_workload(rows, count, style, out);
    table_finish(&grid, style, out);
    show_latency(rows, count, style, out);
}

void show_growth(const results *all, table_style style, gm_buffer *out) {
    enum { LARGE_CELLS = 1024 * 1024 };
    curves found = curves_of(all);
    table grid = {0};
    table_text_column(&grid, "workload");
    table_text_column(&grid, "solver");
    table_number_column(&grid, "exponent");
    table_number_column(&grid, "from 1024² up");
    table_number_column(&grid, "there, 10× the cells takes");
    bool any = false;
    for (curve line = {0}; curves_next(&found, &line);) {
        const double overall = curve_exponent(line, 0), large = curve_exponent(line, LARGE_CELLS);
        if (isnan(overall)) continue;
        any = true;
        table_cell(&grid, "%s", line.points->series);
        table_cell(&grid, "%s", line.points->solver);
        table_cell(&grid, "%.2f", overall);
        table_cell(&grid, isnan(large) ? "" : "%.2f", large);
        table_cell(&grid, isnan(large) ? "" : "%.1f×", pow(10, large));
    }
    if (any) {
        gm_buffer_printf(out, "\n");
        say(out, style,
            "An instance's time grows as its cells to the power of the exponent, so 1 is linear.");
        table_finish(&grid, style, out);
    }
    out->failed |= found.failed;
    gm_buffer_free(&grid.cells);
    curves_free(&found);
}

/* ---- A history ---- */

static void add_commit(table *grid, const results *all, const bench_row *rows, const bench_row *row,
                       size_t steps) {
    const bench_row *first = rows, *previous = NULL;
    while (first < row && !(first->samples && first->threads == row->threads)) first++;
    for (const bench_row *other = first; other < row; other++)
        if (other->samples && other->threads == row->threads) previous = other;
    table_cell(grid, "%s", row->label);
    table_cell(grid, "%" PRIu64, row->threads);
    table_cell(grid, "%s", row->samples ? figure_of(row_ns_per_cell(row)).text : "");
    if (row->samples && previous) {
        const estimate step = row_ratio(row, previous, RESULTS_RISK / (double)steps);
        const change_verdict change = change_of(step, all->threshold);
        table_cell(grid, "%s", figure_of_ratio(row_ratio(row, first, RESULTS_RISK)).text);
        table_cell(grid, "%s", figure_of_ratio(step).text);
        table_cell(grid, "%s",
                   change == CHANGE_NONE        ? ""
                   : change == CHANGE_TOO_NOISY ? "unclear"
                                                : change_names[change]);
    } else {
        for (int column = 0; column < 2; column++) table_cell(grid, "%s", "");
        table_cell(grid, "%s%s", row->failed ? "FAILED: " : "", row->note);
    }
    table_cell(grid, "%s", row->subject);
}

void show_history(const results *all, table_style style, gm_buffer *out) {
    for (size_t first = 0, count; first < all->count; first += count) {
        const bench_row *rows = all->rows + first;
        count = results_workload_rows(all, first);
        table grid = {0};
        table_text_column(&grid, "commit");
        static const char *const headings[] = {"threads", "ns/cell", "time/first", "time/previous"};
        for (size_t i = 0; i < GM_COUNT(headings); i++) table_number_column(&grid, headings[i]);
        table_text_column(&grid, "step");
        table_text_column(&grid, "subject");
        for (size_t i = 0; i < count; i++)
            add_commit(&grid, all, rows, rows + i, gm_max(count - 1, 1));
        say_workload(rows, count, style, out);
        table_finish(&grid, style, out);
    }
}

/* ---- A comparison ---- */

static void add_change(table *grid, const compare_row *change) {
    table_cell(grid, "%s", change->workload);
    table_cell(grid, strcmp(change->chosen[BASE], change->chosen[NEW]) ? "%s to %s" : "%s",
               change->chosen[BASE], change->chosen[NEW]);
    table_cell(grid, "%" PRIu64, change->threads);
    if (change->verdict == CHANGE_WRONG) {
        for (size_t column = 0; column < 4; column++) table_cell(grid, "%s", "");
    } else {
        table_cell(grid, "%s", figure_of(change->ns_per_cell[BASE]).text);
        table_cell(grid, "%s", figure_of(change->ns_per_cell[NEW]).text);
        /* Three decimals would leave too little of a small ratio. */
        const estimate ratio = change->ratio;
        table_cell(grid, ratio.value < 0.1 ? "%.3g" : "%.3f", ratio.value);
        table_cell(grid,
                   !ratio.sure         ? "too few samples"
                   : ratio.value < 0.1 ? "%.3g to %.3g"
                                       : "%.3f to %.3f",
                   ratio.low, ratio.high);
    }
    table_cell(grid, "%s", change_names[change->verdict]);
}

void show_comparison(const results *all, table_style style, gm_buffer *out) {
    for (size_t side = 0; side < SIDES; side++) {
        char name[512];
        snprintf(name, sizeof name, "%s %s",
                 side == BASE ? "base:" : "new: ", all->sides[side].name);
        say_build(out, style, name, all->sides[side].build);
    }
    say_machine(out, style, all->machine);
    say(out, style, "%s; a verdict needs a change of more than %g%%.",
        all->paired ? "Paired in shuffled rounds"
                    : "Unpaired, so drift between the two runs is not in the intervals",
        100 * all->threshold);
    for (const char *line = all->warnings, *end; (end = strchr(line, '\n')); line = end + 1)
        if (style == TABLE_MARKDOWN) say(out, style, "Warning: %.*s", (int)(end - line), line);
    if (style == TABLE_TEXT) gm_buffer_printf(out, "\n");

    table grid = {0};
    table_text_column(&grid, "workload");
    table_text_column(&grid, "what ran");
    table_number_column(&grid, "threads");
    table_number_column(&grid, "base ns/cell");
    table_number_column(&grid, "new ns/cell");
    table_number_column(&grid, "new/base");
    table_number_column(&grid, "95% interval");
    table_text_column(&grid, "verdict");
    for (size_t i = 0; i < all->count; i++) add_change(&grid, &all->changes[i]);
    table_finish(&grid, style, out);
}
