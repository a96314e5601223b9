/* A benchmark's tables. */
#include "report/bench.h"
#include "output/figures.h"
#include "report/curves.h"
#include "report/notes.h"
#include "report/show.h"
#include "report/words.h"
#include <inttypes.h>

static void add_missing_time(table *grid, const char *heading, const result_row *row) {
    table_number(grid, heading, "%s", describe_missing_time(row));
    if (row->failed) table_tone(grid, heading, TONE_BAD);
}

/* ---- The overview ---- */

#define TIME "time an instance"
#define THROUGHPUT "million cells/s"
#define BEST "time vs fastest"
#define REFERENCE "gain over reference"
#define THREADS "gain from threads"

/* A run of one solver on several workloads has a line for each workload. Its baselines then show
 * only in the gain over the reference. */
static bool is_survey(const results *all) {
    g_autoptr(GPtrArray) tested = g_ptr_array_new();
    EACH_ROW (row, rows_in(all->rows))
        if (is_under_test(row)) add_once(tested, row->label);
    return tested->len == 1 && count_inputs(all) > 1;
}

/* A solver's rows on more threads share the line of its first. */
static bool has_line(row_list peers, const result_row *row, bool survey) {
    if (row->failed) return true;
    if (row->role == ROLE_READ || with_fewer_threads(peers, row)) return false;
    return is_under_test(row) || !survey;
}

static const result_row *find_fastest(row_list peers) {
    const result_row *best = NULL;
    EACH_ROW (row, peers)
        if (row->role != ROLE_READ && leads_solver(peers, row)) best = faster_of(best, row);
    return best;
}

static const char *describe_thread_gains(row_list peers, const result_row *first) {
    g_autoptr(GPtrArray) gains = g_ptr_array_new();
    EACH_ROW (row, peers) {
        if (with_fewer_threads(peers, row) != first) continue;
        const char *gain = figure_of_factor(row_speedup(row, first).value);
        add_once(gains, keep("%s%s on %" PRIu64, gain, method_mark(row, first), row->threads));
    }
    return list_names(gains);
}

static void add_figures(table *grid, row_list peers, const result_row *row) {
    const char *const headings[] = {TIME, THROUGHPUT, BEST, REFERENCE, THREADS};
    for (size_t i = 0; i < GM_COUNT(headings); i++) table_number(grid, headings[i], "%s", "");
    if (!row_is_timed(row)) {
        add_missing_time(grid, TIME, row);
        return;
    }
    table_number(grid, TIME, "%s", figure_of_row_time(row));
    table_number(grid, THROUGHPUT, "%s", figure_of(1e3 / row->ns_per_cell.value));
    const result_row *best = has_rivals(peers) ? find_fastest(peers) : NULL;
    if (best == row) {
        table_number(grid, BEST, "fastest");
        table_tone(grid, BEST, TONE_GOOD);
    } else if (best) {
        table_ratio(grid, BEST, row_speedup(best, row).value, best, row);
    }
    const result_row *reference = find_reference(peers);
    if (reference && reference != row)
        table_ratio(grid, REFERENCE, row_speedup(row, reference).value, row, reference);
    table_number(grid, THREADS, "%s", describe_thread_gains(peers, row));
}

/* Says what input the next rows are of. */
static void start_input(table *grid, const results *all, const char *title) {
    if (count_inputs(all) == 1)
        table_caption(grid, title);
    else
        table_start_group(grid, title);
}

void show_overview(document *out, const results *all) {
    const bool survey = is_survey(all);
    g_autoptr(GPtrArray) solvers = g_ptr_array_new();
    EACH_INPUT (peers, all)
        EACH_ROW (row, peers)
            if (has_line(peers, row, survey)) add_once(solvers, name_of_row(row));
    const bool names_solvers = !survey || solvers->len > 1;

    table *grid = table_new();
    EACH_INPUT (peers, all) {
        if (!survey) start_input(grid, all, describe_input(peers));
        EACH_ROW (row, peers) {
            if (!has_line(peers, row, survey)) continue;
            table_add_row(grid);
            if (survey) table_text(grid, "workload", "%s", name_of_input(row));
            if (names_solvers) table_text(grid, "solver", "%s", name_of_row(row));
            add_figures(grid, peers, row);
        }
    }
    document_table(out, grid);
}

/* ---- Every row ---- */

/* Rows are set against each baseline, and against the first other solver if it has rivals. */
static GPtrArray *find_bases(row_list peers) {
    GPtrArray *bases = g_ptr_array_new();
    bool wants_rival = has_rivals(peers);
    EACH_ROW (row, peers) {
        if (!leads_solver(peers, row)) continue;
        const bool is_first_rival = wants_rival && is_under_test(row);
        if (is_first_rival) wants_rival = false;
        if (is_first_rival || row->role == ROLE_BASELINE) g_ptr_array_add(bases, (void *)row);
    }
    return bases;
}

/* With no `base`, the cell is empty. */
static void add_speedup(table *grid, const char *heading, const result_row *row,
                        const result_row *base) {
    table_number(grid, heading, "%s", "");
    if (!base || row->role == ROLE_READ) return;
    const estimate speedup = row_speedup(row, base);
    table_ratio(grid, heading, speedup.value, row, base);
    table_detail(grid, heading, figure_of_interval(speedup));
}

static void add_every_column(table *grid, row_list peers, const result_row *row,
                             const GPtrArray *bases) {
    table_text(grid, "solver", "%s", row->role == ROLE_READ ? name_of_row(row) : row->label);
    const bool chose = row->role != ROLE_READ && !g_str_equal(row->chosen, row->label);
    if (chose) table_detail(grid, "solver", row->chosen);
    table_number(grid, "threads", "%" PRIu64, row->threads);
    if (!row_is_timed(row)) {
        add_missing_time(grid, "ns/cell", row);
        return;
    }
    table_number(grid, "ns/cell", "%s", figure_of(row->ns_per_cell.value));
    table_number(grid, "CPU ns/cell", "%s", figure_of(row->cpu_ns_per_cell));
    table_number(grid, "instances/s", "%s", figure_of(row->instances_per_second));
    bool is_own_or_later = false;
    EACH_ROW (base, rows_in(bases)) {
        if (is_same_solver(row, base)) is_own_or_later = true;
        add_speedup(grid, keep("vs %s", base->label), row, is_own_or_later ? NULL : base);
    }
    add_speedup(grid, "vs fewest threads", row, with_fewer_threads(peers, row));
    table_number(grid, "memory", "%s",
                 row->peak_bytes ? figure_of_bytes((double)row->peak_bytes) : "");
    table_number(grid, "timed on", "%s",
                 row->instances < row->block ? figure_of_count(row->instances) : "");
}

void show_every_row(document *out, const results *all) {
    EACH_INPUT (peers, all) {
        g_autoptr(GPtrArray) bases = find_bases(peers);
        table *grid = table_new();
        table_allow_wide(grid);
        EACH_ROW (row, peers) {
            table_add_row(grid);
            add_every_column(grid, peers, row, bases);
        }
        table_caption(grid, describe_input(peers));
        document_table(out, grid);
        show_checks(out, peers);
    }
}

/* ---- Latency ---- */

static void add_latency(table *grid, const result_row *row, GString *slowest) {
    table_add_row(grid);
    table_text(grid, "solver", "%s", name_of_row(row));
    table_number(grid, "median", "%s", figure_of_time(row->latency.median_ns));
    table_number(grid, "99th percentile", "%s", figure_of_time(row->latency.p99_ns));
    table_number(grid, "worst", "%s", figure_of_time(row->latency.worst_ns));
    g_autofree char *line = g_strdup_printf("%s  # %s", row->latency.slowest, name_of_row(row));
    g_string_append_printf(slowest, "%s\n", g_strdelimit(line, "\n", ' '));
}

/* The commands stand outside the table, where wrapping cannot break them. */
void show_latency(document *out, const results *all) {
    table *grid = table_new();
    g_autoptr(GString) slowest = g_string_new(NULL);
    EACH_INPUT (peers, all) {
        start_input(grid, all, keep("Single instances of %s", name_of_input(*peers.begin)));
        EACH_ROW (row, peers)
            if (*row->latency.slowest) add_latency(grid, row, slowest);
    }
    document_table(out, grid);
    if (!slowest->len) return;
    document_paragraph(out, "Each solver's worst instance:");
    document_code(out, "%s", slowest->str);
}

void show_bench(document *out, const results *all, bool verbose) {
    show_bench_conclusion(out, all);
    if (verbose)
        show_every_row(out, all);
    else
        show_overview(out, all);
    show_notes(out, all);
    show_methods(out, all);
    show_latency(out, all);
    show_growth(out, all, verbose);
    show_ending(out, all, verbose);
}
