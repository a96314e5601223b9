#include "measure/results.h"
#include "output/names.h"
#include "solver/engine/engine.h"
#include <math.h>
#include <stdarg.h>
#include <time.h>

#define LITTLE_LOAD 0.25

const char *const group_names[] = {"workloads", "size-sweep", "thread-sweep", NULL};
const char *const role_names[] = {"baseline", "engine", "solution", "read", NULL};
const char *const method_names[] = {"warm", "fresh", "process", "batch", NULL};
const char *const change_names[] = {"no change",    "faster",         "slower", "too noisy to tell",
                                    "wrong answer", "not comparable", NULL};

/* ---- Lists of rows ---- */

results *results_new(results_kind kind) {
    char date[32];
    const time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    const compare_side no_side = {.name = "", .build = unknown_build};
    results *all = g_new(results, 1);
    *all = (results){.kind = kind,
                     .date = g_intern_string(date),
                     .machine = this_machine(),
                     .build = this_build(),
                     .rows = g_ptr_array_new_with_free_func(g_free),
                     .warnings = g_ptr_array_new(),
                     .history = "",
                     .sides = {no_side, no_side}};
    return all;
}

void results_free(results *all) {
    if (!all) return;
    g_ptr_array_unref(all->rows);
    g_ptr_array_unref(all->warnings);
    json_decref(all->standings);
    g_free(all);
}

void results_warn(results *all, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clean = printable(text);
    add_once(all->warnings, clean);
}

void results_take_warnings(results *all, const results *from) {
    for (size_t i = 0; i < from->warnings->len; i++)
        add_once(all->warnings, from->warnings->pdata[i]);
}

result_row *results_add(results *all, const result_row *row) {
    result_row *copy = g_memdup2(row, sizeof *row);
    g_ptr_array_add(all->rows, copy);
    return copy;
}

size_t results_input_rows(const results *all, size_t first) {
    const result_row *start = results_row(all, first);
    size_t end = first + 1;
    for (; end < all->rows->len; end++) {
        const result_row *row = results_row(all, end);
        if (row->group != start->group || !g_str_equal(row->workload, start->workload)) break;
    }
    return end - first;
}

size_t results_count_changes(const results *all, change_verdict sought) {
    size_t count = 0;
    for (size_t i = 0; i < all->rows->len; i++) {
        const row_change change = results_row(all, i)->change;
        if (change.base && change.verdict == sought) count++;
    }
    return count;
}

bool results_have_finding(const results *all, const char *word) {
    for (size_t i = 0; i < all->rows->len; i++) {
        const result_row *row = results_row(all, i);
        const bool is_meant = !word || g_str_equal(row->solver, word);
        if (is_meant && (row_is_timed(row) || row->failed)) return true;
    }
    return false;
}

bool results_have_failure(const results *all) {
    for (size_t i = 0; i < all->rows->len; i++)
        if (results_row(all, i)->failed) return true;
    return results_count_changes(all, CHANGE_WRONG) > 0;
}

static const result_row *previous_timed(const results *all, size_t first, size_t position) {
    const result_row *row = results_row(all, position);
    while (position-- > first) {
        const result_row *other = results_row(all, position);
        if (other->repetitions && other->threads == row->threads) return other;
    }
    return NULL;
}

void results_find_steps(results *all) {
    for (size_t first = 0, count; first < all->rows->len; first += count) {
        count = results_input_rows(all, first);
        const double risk = RESULTS_RISK / (double)MAX(count - 1, 1);
        for (size_t i = first; i < first + count; i++) {
            result_row *row = results_row(all, i);
            const result_row *previous = previous_timed(all, first, i);
            if (previous && row->repetitions)
                row->change = row_change_from(row, previous, risk, all->threshold);
        }
    }
}

/* ---- A row ---- */

result_row row_blank(void) {
    return (result_row){.workload = "",
                        .problem = "",
                        .sweep = {.flag = "", .value = "", .series = ""},
                        .solver = "",
                        .label = "",
                        .chosen = "",
                        .build = unknown_build,
                        .subject = "",
                        .checked_by = "",
                        .reference_on = "",
                        .note = "",
                        .latency.slowest = "",
                        .other_load = NAN,
                        .status = "",
                        .change.note = ""};
}

result_row row_for(const input *in) {
    result_row row = row_blank();
    row.group = in->group;
    row.workload = in->name;
    row.problem = in->problem->name;
    row.sweep = in->sweep;
    row.seed = in->seed;
    row.rows = in->rows;
    row.cols = in->cols;
    row.block = in->count;
    row.content_hash = in->content_hash;
    return row;
}

void row_summarise(result_row *row) {
    row->status = row->failed ? "failed" : "not timed";
    if (!row->repetitions) return;
    row->status = "ok";
    row->ns_per_cell = stats_median_interval(row->wall, row->repetitions, RESULTS_RISK);
    row->cpu_ns_per_cell = stats_median(row->cpu, row->repetitions);
    row->instances_per_second =
        1e9 * (double)row->instances / ((double)row->cells * row->ns_per_cell.value);
}

const char *what_ran(const results *all, const result_row *row) {
    const bool is_solution = row->role == ROLE_SOLUTION;
    if (is_solution && !all->paired) return row->label;
    if (*row->chosen) return row->chosen;
    return is_solution && !row->failed ? "a command" : row->label;
}

bool row_is_timed(const result_row *row) {
    return row->ns_per_cell.value > 0;
}

bool row_lost_turns(const result_row *row, double share) {
    return row->never_waits && row->ns_per_cell.value > (1 + share) * row->cpu_ns_per_cell;
}

/* A little load is always there. More either takes the row's own CPUs, or crowds the caches and
 * cores that they share with the others. */
static bool saw_other_load(const result_row *row, machine_info machine) {
    const double spare_cores = (double)machine.cores - (double)row->threads;
    const bool was_crowded = row->other_load > LITTLE_LOAD * (double)machine.cores;
    const bool lacked_cores = row->other_load > fmax(spare_cores, 0) + LITTLE_LOAD;
    return was_crowded || lacked_cores;
}

bool row_met_load(const result_row *row, machine_info machine) {
    return saw_other_load(row, machine) || row_lost_turns(row, LITTLE_LOAD);
}

/* A solution that kept busy in one turn may have slept in the others. */
bool row_surely_met_load(const result_row *row, machine_info machine) {
    if (row->role == ROLE_SOLUTION) return saw_other_load(row, machine);
    return row_met_load(row, machine);
}

/* ---- Two rows ---- */

bool rows_use_cpu_time(const result_row *one, const result_row *other) {
    return one->never_waits && other->never_waits;
}

static void costs_of(const result_row *row, bool by_cpu, double *costs) {
    for (size_t i = 0; i < row->repetitions; i++)
        costs[i] = cost_by_clock(row->wall[i], row->cpu[i], by_cpu);
}

estimate row_ratio(const result_row *row, const result_row *base, double risk) {
    double above[STATS_MAX_SAMPLES], below[STATS_MAX_SAMPLES];
    costs_of(row, rows_use_cpu_time(row, base), above);
    costs_of(base, rows_use_cpu_time(row, base), below);
    const bool are_paired = row->paired && base->paired && row->repetitions == base->repetitions;
    if (!are_paired) return stats_ratio(above, row->repetitions, below, base->repetitions, risk);
    for (size_t i = 0; i < row->repetitions; i++) above[i] /= below[i];
    return stats_median_interval(above, row->repetitions, risk);
}

estimate row_speedup(const result_row *row, const result_row *base) {
    return row_ratio(base, row, RESULTS_RISK);
}

change_verdict change_of(estimate ratio, double threshold) {
    const double above = 1 + threshold, below = 1 / above;
    if (!ratio.sure) return CHANGE_TOO_NOISY;
    if (ratio.low > 1 && ratio.value > above) return CHANGE_SLOWER;
    if (ratio.high < 1 && ratio.value < below) return CHANGE_FASTER;
    if (ratio.low >= below && ratio.high <= above) return CHANGE_NONE;
    return CHANGE_TOO_NOISY;
}

bool change_is_clear(change_verdict finding) {
    return finding == CHANGE_FASTER || finding == CHANGE_SLOWER;
}

row_change row_change_from(const result_row *row, const result_row *base, double risk,
                           double threshold) {
    const estimate ratio = row_ratio(row, base, risk);
    return (row_change){.base = base,
                        .ratio = ratio,
                        .repetitions = MIN(row->repetitions, base->repetitions),
                        .verdict = change_of(ratio, threshold),
                        .note = ""};
}
