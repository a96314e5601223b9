/* A comparison: NEW against BASE. */
#include "output/figures.h"
#include "report/changes.h"
#include "report/notes.h"
#include "report/show.h"
#include "report/words.h"

bool has_ratio(const result_row *row) {
    const change_verdict finding = row->change.verdict;
    return row->change.base && finding != CHANGE_WRONG && finding != CHANGE_NOT_COMPARABLE;
}

void table_verdict(table *grid, const char *heading, const result_row *row, const char *text) {
    const change_verdict finding = row->change.verdict;
    table_text(grid, heading, "%s", text);
    if (finding == CHANGE_FASTER) table_tone(grid, heading, TONE_GOOD);
    if (finding == CHANGE_SLOWER || finding == CHANGE_WRONG) table_tone(grid, heading, TONE_BAD);
}

/* NEW's rows, each of which leads to BASE's. */
static GPtrArray *changes_in(const results *all) {
    GPtrArray *changes = g_ptr_array_new();
    EACH_ROW (row, rows_in(all->rows))
        if (row->change.base) g_ptr_array_add(changes, (void *)row);
    return changes;
}

/* ---- The conclusion ---- */

#define WORKING_TREE "the working tree"

/* The label that all of a side's rows have, or "". */
static const char *label_of_side(const results *all, int side) {
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    EACH_ROW (row, rows_in(all->rows))
        if (row->change.base) add_once(labels, side == NEW ? row->label : row->change.base->label);
    return labels->len == 1 ? labels->pdata[0] : "";
}

bool has_one_pair(const results *all) {
    return *label_of_side(all, BASE) && *label_of_side(all, NEW);
}

/* A side goes by its solver's short label, where that tells it from the other side. */
static const char *name_of_side(const results *all, int side) {
    const char *label = label_of_side(all, side);
    const char *other = label_of_side(all, side == NEW ? BASE : NEW);
    const bool labels_tell = has_one_pair(all) && !g_str_equal(label, other);
    const char *name = labels_tell ? label : all->sides[side].name;
    return g_str_equal(name, ".") ? WORKING_TREE : name;
}

/* The same at the start of a sentence. */
static const char *subject_for(const char *name) {
    return g_str_equal(name, WORKING_TREE) ? "The working tree" : name;
}

/* The rows that have one verdict. */
typedef struct verdict_rows {
    size_t count;
    const char *where; /* "" if they are all the rows */
    gain_range gains;
} verdict_rows;

static verdict_rows rows_with(const results *all, change_verdict finding) {
    g_autoptr(GPtrArray) changes = changes_in(all);
    verdict_rows found = {.where = ""};
    EACH_ROW (row, rows_in(changes)) {
        if (row->change.verdict != finding) continue;
        found.count++;
        if (has_ratio(row))
            gain_range_add(&found.gains, 1 / row->change.ratio.value, row, row->change.base);
    }
    if (found.count < changes->len)
        found.where = keep(" in %zu of %u rows", found.count, changes->len);
    return found;
}

/* Neither digests that differ nor a file from before 1.2.0 can say which side it was. */
static const char *name_of_failed(const results *all) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH_ROW (row, rows_in(all->rows))
        if (row->failed) add_once(names, name_of_side(all, row->change.base ? NEW : BASE));
    return names->len ? join_names(names) : "One side";
}

void show_comparison_conclusion(document *out, const results *all) {
    const char *base = name_of_side(all, BASE), *changed = name_of_side(all, NEW);
    const verdict_rows wrong = rows_with(all, CHANGE_WRONG), slower = rows_with(all, CHANGE_SLOWER);
    const verdict_rows faster = rows_with(all, CHANGE_FASTER), same = rows_with(all, CHANGE_NONE);
    const verdict_rows noisy = rows_with(all, CHANGE_TOO_NOISY);
    const verdict_rows unlike = rows_with(all, CHANGE_NOT_COMPARABLE);
    if (wrong.count)
        document_conclusion(out, TONE_BAD, "%s FAILED the check%s.",
                            subject_for(name_of_failed(all)), wrong.where);
    if (slower.count)
        document_conclusion(out, TONE_BAD, "%s is %s%s.", subject_for(changed),
                            describe_gains(slower.gains, base), slower.where);
    if (faster.count)
        document_conclusion(out, TONE_GOOD, "%s is %s%s.", subject_for(changed),
                            describe_gains(faster.gains, base), faster.where);
    if (wrong.count || slower.count || faster.count) return;

    if (same.count)
        document_conclusion(out, TONE_NEUTRAL, "%s is as fast as %s, to within %g%%%s.",
                            subject_for(changed), base, 100 * all->threshold, same.where);
    if (noisy.count)
        document_conclusion(out, TONE_NEUTRAL, "The times are too noisy to tell %s from %s%s.",
                            changed, base, noisy.where);
    if (unlike.count)
        document_conclusion(out, TONE_NEUTRAL, "%s and %s were not measured alike%s.",
                            subject_for(base), changed, unlike.where);
    if (!all->rows->len) document_conclusion(out, TONE_NEUTRAL, "Nothing was compared.");
}

/* ---- The table ---- */

static void add_times(table *grid, const result_row *row, bool verbose) {
    const result_row *sides[SIDES] = {[BASE] = row->change.base, [NEW] = row};
    const char *const headings[SIDES] = {[BASE] = "base", [NEW] = "new"};
    for (size_t side = 0; side < SIDES; side++)
        table_number(grid, keep("%s time", headings[side]), "%s", figure_of_row_time(sides[side]));
    for (size_t side = 0; side < SIDES; side++) {
        const bool is_shown = verbose && sides[side]->instances_per_second > 0;
        table_number(grid, keep("%s ns/cell", headings[side]), "%s",
                     is_shown ? figure_of(sides[side]->ns_per_cell.value) : "");
    }
}

static void add_ratio(table *grid, const result_row *row) {
    table_number(grid, "new/base", "%s", "");
    table_number(grid, "95% interval", "%s", "");
    if (!has_ratio(row)) return;
    const estimate ratio = row->change.ratio;
    table_ratio(grid, "new/base", ratio.value, row, row->change.base);
    table_number(grid, "95% interval", "%s",
                 ratio.sure ? figure_of_interval(ratio) : "too few rounds");
}

static const char *describe_verdict(const result_row *row) {
    const char *name = change_names[row->change.verdict];
    const bool only_base_failed = row->change.base->failed && !row->failed;
    return only_base_failed ? keep("%s (base)", name) : name;
}

static void show_differences(document *out, row_list changes) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    EACH_ROW (row, changes)
        if (*row->change.note)
            add_once(notes, keep("%s: %s", change_names[row->change.verdict], row->change.note));
    for (size_t i = 0; i < notes->len; i++) document_item(out, "%s", (const char *)notes->pdata[i]);
}

void show_comparison_table(document *out, const results *all, bool verbose) {
    g_autoptr(GPtrArray) changes = changes_in(all);
    const bool names_solvers = !has_one_pair(all);
    const bool names_threads = verbose || most_threads(all, false) > 1;

    table *grid = table_new();
    if (verbose) table_allow_wide(grid);
    EACH_ROW (row, rows_in(changes)) {
        const result_row *base = row->change.base;
        table_add_row(grid);
        table_text(grid, "workload", "%s", name_of_input(row));
        if (names_solvers) table_text(grid, "solver", "%s", span_of(base->label, row->label));
        if (verbose)
            table_text(grid, "what ran", "%s", span_of(what_ran(all, base), what_ran(all, row)));
        if (names_threads)
            table_number(grid, "threads", "%s",
                         span_of(figure_of_count(base->threads), figure_of_count(row->threads)));
        add_times(grid, row, verbose);
        add_ratio(grid, row);
        table_verdict(grid, "verdict", row, describe_verdict(row));
    }
    document_table(out, grid);
    show_differences(out, rows_in(changes));
    show_notes(out, all);
    show_methods(out, all);
}

const char *describe_pairing(const results *all) {
    const char *pairing = all->paired ? "The sides took turns in shuffled rounds."
                                      : "The sides were not timed together, so the intervals leave "
                                        "out any drift of the machine.";
    return keep("%s A verdict needs a change of more than %g%%.", pairing, 100 * all->threshold);
}

void show_sides(document *out, const results *all, bool verbose) {
    for (size_t side = 0; side < SIDES; side++) {
        const char *commit = all->sides[side].build.commit;
        const char *build = *commit ? keep("commit %s", commit) : "";
        if (verbose) build = describe_build(all->sides[side].build);
        document_item(out, "%s: %s%s", side == BASE ? "Base" : "New", all->sides[side].name,
                      *build ? keep(" (%s)", build) : "");
    }
    document_item(out, "Machine: %s", describe_machine(all->machine));
}

void show_comparison(document *out, const results *all, bool verbose) {
    show_comparison_conclusion(out, all);
    show_comparison_table(out, all, verbose);
    document_paragraph(out, "Times are of one instance. %s %s", describe_pairing(all),
                       describe_verification(all));
    show_sides(out, all, verbose);
}
