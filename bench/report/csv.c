/* Results as CSV: a header, and one line a row. Figures are plain numbers, or empty. */
#include "report/show.h"

/* The first line makes the header as well. */
typedef struct sheet {
    table header, body;
    bool has_header;
} sheet;

static void text(sheet *out, const char *heading, const char *value) {
    if (!out->has_header) table_text_column(&out->header, heading);
    table_cell(&out->body, "%s", value);
}

static void number(sheet *out, const char *heading, bool known, double value) {
    if (!out->has_header) table_number_column(&out->header, heading);
    table_cell(&out->body, !known ? "" : value == (double)(int64_t)value ? "%.0f" : "%.6g", value);
}

static void add_sweep(sheet *out, const char *workload, input_sweep sweep) {
    text(out, "workload", workload);
    text(out, "sweep_flag", sweep.flag);
    text(out, "sweep_value", sweep.value);
}

static void add_row(sheet *out, const bench_row *row) {
    const bool timed = row->samples, has_latency = *row->latency.slowest;
    const estimate ns =
        timed ? stats_median_interval(row->ns_per_cell, row->samples, RESULTS_RISK) : (estimate){0};
    add_sweep(out, row->workload, row->sweep);
    text(out, "group", group_names[row->group]);
    text(out, "problem", row->problem);
    number(out, "rows", row->rows, (double)row->rows);
    number(out, "cols", row->cols, (double)row->cols);
    text(out, "solver", row->role == ROLE_READ ? row->label : row->solver);
    text(out, "label", row->label);
    text(out, "chosen", row->chosen);
    number(out, "threads", true, (double)row->threads);
    number(out, "instances", timed, (double)row->instances);
    number(out, "ns_per_cell", timed, ns.value);
    number(out, "ns_per_cell_low", ns.sure, ns.low);
    number(out, "ns_per_cell_high", ns.sure, ns.high);
    number(out, "cpu_ns_per_cell", timed,
           timed ? stats_median(row->cpu_ns_per_cell, row->samples) : 0);
    number(out, "instances_per_second", timed, timed ? row_instances_per_second(row) : 0);
    number(out, "peak_bytes", timed && row->peak_bytes, (double)row->peak_bytes);
    number(out, "median_ns", has_latency, row->latency.median_ns);
    number(out, "p99_ns", has_latency, row->latency.p99_ns);
    number(out, "worst_ns", has_latency, row->latency.worst_ns);
    text(out, "slowest", row->latency.slowest);
    text(out, "checked_by", row->checked_by);
    text(out, "status", row->failed ? "failed" : timed ? "ok" : "not timed");
    text(out, "note", row->note);
    text(out, "compiler", row->build.compiler);
    text(out, "flags", row->build.flags);
    text(out, "instruction_set", row->build.instruction_set);
    text(out, "subject", row->subject);
}

/* The solver is the new side. */
static void add_change(sheet *out, const results *all, const compare_row *change) {
    const bool timed = change->verdict != CHANGE_WRONG;
    add_sweep(out, change->workload, change->sweep);
    text(out, "base", all->sides[BASE].name);
    text(out, "solver", all->sides[NEW].name);
    number(out, "threads", true, (double)change->threads);
    number(out, "base_ns_per_cell", timed, change->ns_per_cell[BASE]);
    number(out, "ns_per_cell", timed, change->ns_per_cell[NEW]);
    number(out, "ratio", timed, change->ratio.value);
    number(out, "low", timed && change->ratio.sure, change->ratio.low);
    number(out, "high", timed && change->ratio.sure, change->ratio.high);
    text(out, "verdict", change_names[change->verdict]);
}

void show_csv(const results *all, gm_buffer *out) {
    sheet lines = {0};
    for (size_t i = 0; i < all->count; i++, lines.has_header = true)
        if (all->kind == RESULTS_BENCH)
            add_row(&lines, &all->rows[i]);
        else
            add_change(&lines, all, &all->changes[i]);
    gm_buffer_append(&lines.header.cells, lines.body.cells.data, lines.body.cells.size);
    out->failed |= lines.body.cells.failed;
    table_finish(&lines.header, TABLE_CSV, out);
    gm_buffer_free(&lines.body.cells);
}
