#include "report/curves.h"
#include "measure/saved.h"
#include "os/pattern.h"
#include "output/figures.h"
#include "report/words.h"
#include <inttypes.h>
#include <math.h>

static void free_curve(void *pointer) {
    curve *line = pointer;
    g_array_unref(line->points);
    g_free(line);
}

static void free_sweep(void *pointer) {
    sweep *along = pointer;
    g_ptr_array_unref(along->curves);
    g_free(along);
}

static sweep *sweep_for(GPtrArray *sweeps, input_sweep place) {
    for (size_t i = 0; i < sweeps->len; i++) {
        sweep *along = sweeps->pdata[i];
        if (g_str_equal(along->series, place.series) && g_str_equal(along->flag, place.flag))
            return along;
    }
    sweep *along = g_new(sweep, 1);
    *along = (sweep){.series = place.series,
                     .flag = place.flag,
                     .curves = g_ptr_array_new_with_free_func(free_curve)};
    g_ptr_array_add(sweeps, along);
    return along;
}

static curve *curve_for(sweep *along, const char *name) {
    for (size_t i = 0; i < along->curves->len; i++) {
        curve *line = along->curves->pdata[i];
        if (g_str_equal(line->solver, name)) return line;
    }
    curve *line = g_new(curve, 1);
    *line = (curve){.solver = name, .points = g_array_new(false, false, sizeof(curve_point))};
    g_ptr_array_add(along->curves, line);
    return line;
}

/* 0 rows unless its instances are all of one size. A saved comparison has only their workload. */
static gm_size size_of(const result_row *row) {
    if (row->rows) return (gm_size){.rows = row->rows, .cols = row->cols};
    gm_workload workload;
    if (!saved_workload(row, &workload) || gm_workload_is_mixed(&workload)) return (gm_size){0};
    return gm_workload_size(&workload, 0);
}

/* A name, or a range of sizes such as 2..50x2..50, has no position. */
static curve_point point_at(const result_row *row, input_sweep place) {
    curve_point point = {.label = place.value, .position = NAN};
    if (g_str_equal(place.flag, "size")) {
        const gm_size size = size_of(row);
        if (!size.rows) return point;
        const uint64_t rows = size.rows, cols = size.cols;
        point.label =
            rows == cols ? keep("%" PRIu64 "²", rows) : keep("%" PRIu64 "×%" PRIu64, rows, cols);
        point.position = (double)rows * (double)cols;
        return point;
    }
    guint64 number;
    if (g_ascii_string_to_unsigned(place.value, 10, 0, UINT64_MAX, &number, NULL))
        point.position = (double)number;
    return point;
}

static void add_point(curve *line, curve_point point) {
    size_t at = line->points->len;
    while (at > 0 && g_array_index(line->points, curve_point, at - 1).position > point.position)
        at--;
    g_array_insert_val(line->points, at, point);
}

/* The place of a row that was given no list, among the same workload's other sizes. */
static input_sweep place_by_size(const result_row *row) {
    return (input_sweep){.flag = "size",
                         .value = "",
                         .series = pattern_remove(" --(?:size|count) [^ ]*", row->workload)};
}

static bool varies(const sweep *along) {
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (size_t i = 0; i < along->curves->len; i++) {
        const GArray *points = ((const curve *)along->curves->pdata[i])->points;
        for (size_t j = 0; j < points->len; j++)
            add_once(labels, g_array_index(points, curve_point, j).label);
    }
    return labels->len > 1;
}

/* The two sides of a comparison may have one label. */
static const char *name_of_curve(const results *all, const result_row *row) {
    if (all->kind != RESULTS_COMPARISON) return name_of_row(row);
    return keep("%s: %s", row->change.base ? "new" : "base", name_of_row(row));
}

GPtrArray *sweeps_of(const results *all) {
    /* Where a suite has its own sweep of sizes, its other workloads are no part of that. */
    const input_group by_size =
        has_group(all, GROUP_SIZE_SWEEP) ? GROUP_SIZE_SWEEP : GROUP_WORKLOADS;
    GPtrArray *sweeps = g_ptr_array_new_with_free_func(free_sweep);
    EACH_ROW (row, rows_in(all->rows)) {
        const bool has_list = *row->sweep.flag, has_size = row->group == by_size && row->rows;
        if (!row_is_timed(row) || (!has_list && !has_size)) continue;
        const input_sweep place = has_list ? row->sweep : place_by_size(row);
        curve_point point = point_at(row, place);
        point.ns_per_cell = row->ns_per_cell;
        curve *line = curve_for(sweep_for(sweeps, place), name_of_curve(all, row));
        line->only_reads = row->role == ROLE_READ;
        add_point(line, point);
    }
    for (size_t i = sweeps->len; i > 0; i--)
        if (!varies(sweeps->pdata[i - 1])) g_ptr_array_remove_index(sweeps, i - 1);
    return sweeps;
}

double curve_exponent(const sweep *along, const curve *line, double min_cells) {
    if (!g_str_equal(along->flag, "size")) return NAN;
    double n = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (size_t i = 0; i < line->points->len; i++) {
        const curve_point *point = &g_array_index(line->points, curve_point, i);
        if (isnan(point->position) || point->position < min_cells) continue;
        const double x = log(point->position), y = log(point->ns_per_cell.value);
        n++;
        sum_x += x;
        sum_y += y;
        sum_xx += x * x;
        sum_xy += x * y;
    }
    const double variance = n * sum_xx - sum_x * sum_x;
    return variance > 1e-9 ? 1 + (n * sum_xy - sum_x * sum_y) / variance : NAN;
}

/* Fixed costs pull an exponent below 1 on small grids, so it is given again for large ones. */
static void add_growth(table *grid, const sweep *along, const curve *line) {
    enum { LARGE_CELLS = 1024 * 1024 };
    const double overall = curve_exponent(along, line, 0);
    const double large = curve_exponent(along, line, LARGE_CELLS);
    if (isnan(overall)) return;
    table_add_row(grid);
    table_text(grid, "workload", "%s", along->series);
    table_text(grid, "solver", "%s", line->solver);
    table_number(grid, "exponent", "%.2f", overall);
    if (isnan(large)) return;
    table_number(grid, "from 1024² up", "%.2f", large);
    table_number(grid, "there, 10× the cells takes", "%s", figure_of_factor(pow(10, large)));
}

void show_growth(document *out, const results *all, bool verbose) {
    g_autoptr(GPtrArray) sweeps = sweeps_of(all);
    table *grid = table_new();
    for (size_t i = 0; i < sweeps->len; i++) {
        const sweep *along = sweeps->pdata[i];
        for (size_t j = 0; j < along->curves->len; j++) {
            const curve *line = along->curves->pdata[j];
            if (verbose || !line->only_reads) add_growth(grid, along, line);
        }
    }
    if (!table_is_empty(grid))
        document_paragraph(out, "An instance's time grows as its cells to the power of the "
                                "exponent; 1 is linear.");
    document_table(out, grid);
}
