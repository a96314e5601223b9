/* A history: each commit against the one before. */
#include "output/figures.h"
#include "report/changes.h"
#include "report/notes.h"
#include "report/show.h"
#include "report/words.h"
#include <inttypes.h>
#include <math.h>

const result_row *oldest_commit(const result_row *row) {
    while (row->change.base) row = row->change.base;
    return row;
}

/* ---- The conclusion ---- */

static const result_row *largest_step(const results *all, change_verdict finding) {
    const result_row *largest = NULL;
    EACH_ROW (row, rows_in(all->rows)) {
        if (!has_ratio(row) || row->change.verdict != finding) continue;
        const double size = fabs(log(row->change.ratio.value));
        if (!largest || size > fabs(log(largest->change.ratio.value))) largest = row;
    }
    return largest;
}

static void show_step(document *out, const results *all, const result_row *row, tone mood) {
    gain_range gain = {0};
    gain_range_add(&gain, 1 / row->change.ratio.value, row, row->change.base);
    const char *where = count_inputs(all) > 1 ? keep(" on %s", name_of_input(row)) : "";
    document_conclusion(out, mood, "%s is %s%s: %s", name_of_row(row),
                        describe_gains(gain, row->change.base->label), where, row->subject);
}

void show_history_conclusion(document *out, const results *all) {
    show_failures(out, all);
    const result_row *slower = largest_step(all, CHANGE_SLOWER);
    const result_row *faster = largest_step(all, CHANGE_FASTER);
    if (slower) show_step(out, all, slower, TONE_BAD);
    if (faster) show_step(out, all, faster, TONE_GOOD);
    if (slower || faster) return;

    if (largest_step(all, CHANGE_TOO_NOISY))
        document_conclusion(out, TONE_NEUTRAL,
                            "No commit clearly changed the time, but some steps are too noisy to "
                            "tell.");
    else if (largest_step(all, CHANGE_NONE))
        document_conclusion(out, TONE_NEUTRAL, "No commit changed the time by more than %g%%.",
                            100 * all->threshold);
    else
        document_conclusion(out, TONE_NEUTRAL, "No two commits could be compared.");
}

/* ---- The tables ---- */

static const char *describe_step(const result_row *row) {
    if (!row_is_timed(row)) return describe_missing_time(row);
    if (!row->change.base || row->change.verdict == CHANGE_NONE) return "";
    if (row->change.verdict == CHANGE_TOO_NOISY) return "unclear";
    return change_names[row->change.verdict];
}

static void add_ratios(table *grid, const result_row *row, bool verbose) {
    table_number(grid, "time vs first", "%s", "");
    table_number(grid, "time vs previous", "%s", "");
    if (!has_ratio(row)) return;
    const result_row *oldest = oldest_commit(row);
    const estimate overall = row_ratio(row, oldest, RESULTS_RISK), step = row->change.ratio;
    table_ratio(grid, "time vs first", overall.value, row, oldest);
    table_ratio(grid, "time vs previous", step.value, row, row->change.base);
    if (!verbose) return;
    table_detail(grid, "time vs first", figure_of_interval(overall));
    table_detail(grid, "time vs previous", figure_of_interval(step));
}

static void add_commit(table *grid, const result_row *row, bool names_threads, bool verbose) {
    table_add_row(grid);
    table_text(grid, "commit", "%s", row->label);
    if (names_threads) table_number(grid, "threads", "%" PRIu64, row->threads);
    table_number(grid, "time an instance", "%s", figure_of_row_time(row));
    const bool has_cell_time = verbose && row_is_timed(row);
    table_number(grid, "ns/cell", "%s", has_cell_time ? figure_of(row->ns_per_cell.value) : "");
    add_ratios(grid, row, verbose);
    table_verdict(grid, "step", row, describe_step(row));
    if (row->failed) table_tone(grid, "step", TONE_BAD);
    table_text(grid, "subject", "%s", row->subject);
}

void show_history_tables(document *out, const results *all, bool verbose) {
    const bool names_threads = verbose || most_threads(all, false) > 1;
    EACH_INPUT (peers, all) {
        table *grid = table_new();
        if (verbose) table_allow_wide(grid);
        EACH_ROW (row, peers) add_commit(grid, row, names_threads, verbose);
        table_caption(grid, describe_input(peers));
        document_table(out, grid);
    }
    show_notes(out, all);
    show_methods(out, all);
}

void show_history(document *out, const results *all, bool verbose) {
    show_history_conclusion(out, all);
    show_history_tables(out, all, verbose);
    show_ending(out, all, verbose);
}
