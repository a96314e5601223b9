#include "report/notes.h"
#include "report/words.h"
#include <string.h>

/* What is to be said of a row, or "". */
typedef const char *row_phrase(const result_row *row);

static GPtrArray *distinct_phrases(row_list rows, row_phrase *phrase) {
    GPtrArray *phrases = g_ptr_array_new();
    EACH_ROW (row, rows)
        if (*phrase(row)) add_once(phrases, phrase(row));
    return phrases;
}

/* The names of the rows of which `said` is the phrase. */
static const char *names_for(row_list rows, row_phrase *phrase, const char *said,
                             row_phrase *name) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH_ROW (row, rows)
        if (g_str_equal(phrase(row), said)) add_once(names, name(row));
    return join_names(names);
}

static const char *label_of(const result_row *row) {
    return row->label;
}

static bool has_time(const result_row *row) {
    return row_is_timed(row) && row->role != ROLE_READ;
}

/* ---- How rows were timed ---- */

const char *describe_method(timing_method method) {
    static const char *const phrases[] = {
        [METHOD_WARM] = "warm, call after call in one process",
        [METHOD_FRESH] = "from fresh state in each call, as on the judge",
        [METHOD_PROCESS] = "as a process for each instance, with start-up, reading and printing",
        [METHOD_BATCH] =
            "as one process for all the instances, with start-up, reading and printing"};
    return phrases[method];
}

static const char *method_of(const result_row *row) {
    return has_time(row) ? describe_method(row->method) : "";
}

static bool mixes_methods(const results *all) {
    EACH_INPUT (peers, all) {
        g_autoptr(GPtrArray) methods = distinct_phrases(peers, method_of);
        if (methods->len > 1) return true;
    }
    return false;
}

/* A saved comparison has no processor times. */
static void show_clocks(document *out, const results *all) {
    const double noticeable = 0.1;
    const char *cause = NULL;
    EACH_ROW (row, rows_in(all->rows)) {
        const bool has_both_times = has_time(row) && row->cpu_ns_per_cell > 0;
        if (!has_both_times) continue;
        const bool has_waited = row_lost_turns(row, noticeable);
        if (!has_waited && !row_met_load(row, all->machine)) continue;
        const bool may_have_slept = has_waited && row->role == ROLE_SOLUTION;
        if (!may_have_slept) cause = "Other programs took turns on the CPU";
        if (!cause) cause = "A solution slept, or other programs took turns on the CPU";
    }
    if (!cause) return;
    document_paragraph(out,
                       "%s. The times include those waits. Ratios are taken round by round, and by "
                       "processor time where they can be, so the two may disagree.",
                       cause);
}

void show_methods(document *out, const results *all) {
    show_clocks(out, all);
    const row_list rows = rows_in(all->rows);
    bool all_warm = true;
    EACH_ROW (row, rows)
        if (has_time(row) && row->method != METHOD_WARM) all_warm = false;
    if (all_warm) return;

    g_autoptr(GPtrArray) methods = distinct_phrases(rows, method_of);
    if (methods->len == 1) {
        document_paragraph(out, "All were timed %s.", (const char *)methods->pdata[0]);
        return;
    }
    if (mixes_methods(all))
        document_paragraph(out, "A * marks a ratio of two solvers that were not timed alike:");
    else
        document_paragraph(out, "The workloads were not timed alike:");
    for (size_t i = 0; i < methods->len; i++) {
        const char *method = methods->pdata[i];
        document_item(out, "%s: %s.", names_for(rows, method_of, method, label_of), method);
    }
}

/* ---- Rows without times ---- */

static const char *with_subject(const result_row *row) {
    return *row->subject ? keep("%s (%s)", row->label, row->subject) : row->label;
}

void show_failures(document *out, const results *all) {
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    EACH_ROW (row, rows_in(all->rows))
        if (row->failed) add_once(failed, with_subject(row));
    if (failed->len) document_conclusion(out, TONE_BAD, "%s FAILED.", join_names(failed));
}

static const char *fate_of(const result_row *row) {
    return row->failed ? "FAILED" : "was not timed";
}

/* Rows that have the same one share a sentence. */
static const char *note_of(const result_row *row) {
    if (has_time(row) || !*row->note) return "";
    return keep("%s %s: %s", name_of_row(row), fate_of(row), row->note);
}

void show_notes(document *out, const results *all) {
    const row_list rows = rows_in(all->rows);
    g_autoptr(GPtrArray) notes = distinct_phrases(rows, note_of);
    EACH_ROW (row, rows) {
        const char *note = note_of(row);
        const bool is_new = g_ptr_array_remove(notes, (void *)note);
        if (!is_new) continue;
        document_item(out, "%s %s on %s: %s", name_of_row(row), fate_of(row),
                      names_for(rows, note_of, note, name_of_input), row->note);
    }
}

/* ---- Who checked the answers ---- */

static bool was_checked_by(const result_row *row, const char *checker) {
    g_auto(GStrv) checkers = g_strsplit(row->checked_by, "+", -1);
    return g_strv_contains((const char *const *)checkers, checker);
}

typedef struct verification {
    size_t inputs;
    size_t by_verifier, by_reference, partly_by_reference; /* of those inputs */
} verification;

static void count_checks(row_list peers, verification *count) {
    bool any = false, verifier = true, reference = true, partly = true;
    EACH_ROW (row, peers) {
        if (!has_time(row) || !*row->checked_by) continue;
        any = true;
        if (!was_checked_by(row, "verifier")) verifier = false;
        if (!was_checked_by(row, "reference")) partly = false;
        if (*row->reference_on) reference = false;
    }
    if (!any) return;
    count->inputs++;
    if (verifier) count->by_verifier++;
    if (partly && reference) count->by_reference++;
    if (partly && !reference) count->partly_by_reference++;
}

static const char *describe_reference_share(verification count) {
    if (count.by_reference == count.inputs) return "all of them";
    if (count.by_reference)
        return keep("all of them on %zu of the %zu workloads, and elsewhere those that it could "
                    "solve quickly",
                    count.by_reference, count.inputs);
    return count.partly_by_reference ? "those that it could solve quickly" : "";
}

/* Before there was a verifier, a second kernel solved what the reference could not. */
const char *describe_verification(const results *all) {
    verification count = {0};
    EACH_INPUT (peers, all) count_checks(peers, &count);
    if (!count.inputs) return "";
    const char *answers = results_have_failure(all) ? "Every timed answer" : "Every answer";
    const char *share = describe_reference_share(count);
    const char *also = *share ? keep(" The naive reference checked %s.", share) : "";
    if (count.by_verifier == count.inputs)
        return keep("%s was checked by a verifier that shares no code with the kernels.%s", answers,
                    also);
    if (count.by_reference == count.inputs)
        return keep("%s was checked by the naive reference.", answers);
    return keep("%s was checked by a second solver.%s", answers, also);
}

static const char *name_of_checker(const result_row *row, const char *checker) {
    if (g_str_equal(checker, "reference") && *row->reference_on)
        return keep("the reference (on %s)", row->reference_on);
    const char *const ours[] = {"reference", "verifier", "invariants", NULL};
    if (g_strv_contains(ours, checker)) return keep("the %s", checker);
    return keep("%s", checker);
}

const char *describe_checkers(const result_row *row) {
    g_auto(GStrv) checkers = g_strsplit(row->checked_by, "+", -1);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (char **checker = checkers; *checker; checker++)
        add_once(names, name_of_checker(row, *checker));
    return join_names(names);
}

static const char *checkers_of(const result_row *row) {
    return has_time(row) ? describe_checkers(row) : "";
}

void show_checks(document *out, row_list peers) {
    g_autoptr(GPtrArray) phrases = distinct_phrases(peers, checkers_of);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < phrases->len; i++) {
        const char *checkers = phrases->pdata[i];
        g_string_append_printf(text, "The answers of %s were checked by %s. ",
                               names_for(peers, checkers_of, checkers, label_of), checkers);
    }
    if (text->len) document_paragraph(out, "%s", text->str);
}

/* ---- Builds ---- */

static const char *build_of(const result_row *row) {
    return describe_build(row->build);
}

void show_origin(document *out, const results *all) {
    const row_list rows = rows_in(all->rows);
    const char *ours = describe_build(all->build);
    document_item(out, "Machine: %s", describe_machine(all->machine));
    document_item(out, "gridmill: %s", ours);
    g_autoptr(GPtrArray) builds = distinct_phrases(rows, build_of);
    for (size_t i = 0; i < builds->len; i++) {
        const char *build = builds->pdata[i];
        if (!g_str_equal(build, ours))
            document_item(out, "%s: %s", names_for(rows, build_of, build, label_of), build);
    }
}

void show_ending(document *out, const results *all, bool verbose) {
    const char *sentences = describe_verification(all);
    if (*sentences) document_paragraph(out, "%s", sentences);
    if (verbose) show_origin(out, all);
}
