#include "report/words.h"
#include "output/figures.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* ---- Rows ---- */

/* A workload's own name leaves out a swept flag where that has its default value. */
const char *name_of_input(const result_row *row) {
    const input_sweep sweep = row->sweep;
    if (*sweep.flag && !strstr(row->workload, keep(" --%s ", sweep.flag)))
        return keep("%s --%s %s", row->workload, sweep.flag, sweep.value);
    if (row->group == GROUP_THREAD_SWEEP) return keep("%s (thread sweep)", row->workload);
    return row->workload;
}

const char *with_threads(const char *name, const result_row *row) {
    if (row->threads <= 1) return name;
    return keep("%s on %" PRIu64 " threads", name, row->threads);
}

const char *name_of_row(const result_row *row) {
    if (row->role == ROLE_READ) return "reading only";
    return with_threads(row->label, row);
}

/* Of the rows that know it, the one that solved the most instances tells best. */
static const char *describe_share_left(row_list peers) {
    const result_row *widest = NULL;
    EACH_ROW (row, peers) {
        const bool is_ours = row->role == ROLE_BASELINE || row->role == ROLE_ENGINE;
        const bool is_wider = !widest || row->instances > widest->instances;
        if (is_ours && is_wider && row_is_timed(row)) widest = row;
    }
    if (!widest || !g_str_equal(widest->problem, "forklift")) return "";
    return keep(", %.0f%% of the containers left", 100 * widest->share_left);
}

const char *describe_input(row_list peers) {
    const result_row *row = *peers.begin;
    const char *size = row->rows ? keep(" of %" PRIu64 "×%" PRIu64, row->rows, row->cols) : "";
    return keep("%s: %s instance%s%s%s", name_of_input(row), figure_of_count(row->block),
                plural(row->block), size, describe_share_left(peers));
}

const char *describe_machine(machine_info machine) {
    const char *generation = *machine.generation ? keep(" (%s)", machine.generation) : "";
    return keep("%s%s, %" PRIu64 " core%s, %s", machine.cpu, generation, machine.cores,
                plural(machine.cores), machine.system);
}

const char *describe_build(build_info build) {
    const char *const parts[][2] = {{"version ", build.version},
                                    {"commit ", build.commit},
                                    {"", build.compiler},
                                    {"", build.flags},
                                    {"instruction set ", build.instruction_set}};
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < GM_COUNT(parts); i++)
        if (*parts[i][1]) add_once(known, keep("%s%s", parts[i][0], parts[i][1]));
    return list_names(known);
}

const char *figure_of_row_time(const result_row *row) {
    if (row->instances_per_second > 0) return figure_of_time(1e9 / row->instances_per_second);
    if (row_is_timed(row)) return keep("%s ns/cell", figure_of(row->ns_per_cell.value));
    return "";
}

const char *describe_missing_time(const result_row *row) {
    return row->failed ? "FAILED" : "not timed";
}

/* ---- Ratios ---- */

const char *method_mark(const result_row *one, const result_row *other) {
    return one->method == other->method ? "" : "*";
}

void gain_range_add(gain_range *range, double gain, const result_row *row, const result_row *base) {
    range->least = range->count ? fmin(range->least, gain) : gain;
    range->greatest = fmax(range->greatest, gain);
    range->count++;
    if (row->method != base->method) range->mixes_methods = true;
}

/* A sentence needs fewer digits than a table. */
static const char *rounded_factor(double factor) {
    if (factor < 1.995) return keep("%.2f×", factor);
    if (factor < 9.95) return keep("%.1f×", factor);
    if (factor < 99.5) return keep("%.0f×", factor);
    return figure_of_factor(factor);
}

static const char *span_of_factors(double least, double greatest) {
    return span_of(rounded_factor(least), rounded_factor(greatest));
}

const char *describe_gains(gain_range range, const char *base) {
    const char *than = keep("than %s%s", base, range.mixes_methods ? " (not timed alike)" : "");
    if (range.least >= 1)
        return keep("%s faster %s", span_of_factors(range.least, range.greatest), than);
    if (range.greatest <= 1)
        return keep("%s slower %s", span_of_factors(1 / range.greatest, 1 / range.least), than);
    return keep("from %s slower to %s faster %s", rounded_factor(1 / range.least),
                rounded_factor(range.greatest), than);
}

/* Just above 1, three digits would hide a change of a fraction of the threshold. */
static const char *figure_of_ratio(double ratio) {
    return ratio >= 1 && ratio < 1.1 ? keep("%.3f", ratio) : figure_of(ratio);
}

void table_ratio(table *grid, const char *heading, double ratio, const result_row *one,
                 const result_row *other) {
    table_number(grid, heading, "%s×%s", figure_of_ratio(ratio), method_mark(one, other));
}

const char *figure_of_interval(estimate ratio) {
    return ratio.sure ? keep("%s-%s", figure_of_ratio(ratio.low), figure_of_ratio(ratio.high)) : "";
}
