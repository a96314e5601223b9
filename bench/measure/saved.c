#include "measure/saved.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* How far processor time may drift from run to run by itself; and beside other programs, one of
 * which may have had the other half of its core. */
#define QUIET_DRIFT 1.05
#define BUSY_DRIFT 2.0

/* ---- Choosing ---- */

/* The higher, the likelier it is what the file was saved for. */
typedef enum rank { RANK_NEVER, RANK_KERNEL, RANK_AUTO, RANK_WANTED } rank;

static rank rank_of(const result_row *row, const char *kernel) {
    if (row->group != GROUP_WORKLOADS || row->role == ROLE_READ) return RANK_NEVER;
    if (kernel) return g_str_equal(row->label, kernel) ? RANK_WANTED : RANK_NEVER;
    /* `bench` adds baselines unasked, but never one with settings or of another build. */
    if (row->role == ROLE_BASELINE && !strchr(row->label, ' ')) return RANK_NEVER;
    if (row->role == ROLE_SOLUTION) return RANK_WANTED;
    return g_str_equal(row->label, "auto") ? RANK_AUTO : RANK_KERNEL;
}

void saved_choose(results *file, const char *kernel) {
    rank best = RANK_KERNEL;
    for (size_t i = 0; i < file->rows->len; i++)
        best = MAX(best, rank_of(results_row(file, i), kernel));
    for (size_t i = file->rows->len; i-- > 0;)
        if (rank_of(results_row(file, i), kernel) != best) g_ptr_array_remove_index(file->rows, i);
    /* Files from 1.0.0 do not say so, and a verdict needs it. Loading them must not add it, or
     * their reports would change from the wall clock to processor time. */
    for (size_t i = 0; i < file->rows->len; i++) {
        result_row *row = results_row(file, i);
        if (row->role != ROLE_SOLUTION && row->threads == 1) row->never_waits = true;
    }
}

/* ---- Pairing ---- */

typedef enum likeness { UNLIKE, SAME_NAME, SAME_INPUT } likeness;

/* Workloads that differ only in their flags have the same name. */
static likeness likeness_of_inputs(const result_row *one, const result_row *other) {
    const bool same_content = one->content_hash && one->content_hash == other->content_hash;
    if (same_content || g_str_equal(one->workload, other->workload)) return SAME_INPUT;
    const size_t length = strcspn(one->workload, " ");
    const bool same_name = length == strcspn(other->workload, " ") &&
                           strncmp(one->workload, other->workload, length) == 0;
    return same_name ? SAME_NAME : UNLIKE;
}

bool saved_is_like(const result_row *row, const input *in) {
    const result_row of_input = row_for(in);
    return likeness_of_inputs(row, &of_input) != UNLIKE;
}

static bool has_one_solver(const results *file) {
    for (size_t i = 1; i < file->rows->len; i++)
        if (!g_str_equal(results_row(file, i)->label, results_row(file, 0)->label)) return false;
    return true;
}

static likeness likeness_of(const result_row *one, const result_row *other) {
    if (one->threads != other->threads || !g_str_equal(one->problem, other->problem)) return UNLIKE;
    return likeness_of_inputs(one, other);
}

static const result_row *closest_match(const result_row *row, const results *others,
                                       bool any_solver) {
    const result_row *best = NULL;
    likeness best_likeness = UNLIKE;
    for (size_t i = 0; i < others->rows->len; i++) {
        const result_row *other = results_row(others, i);
        if (!any_solver && !g_str_equal(row->label, other->label)) continue;
        if (likeness_of(row, other) <= best_likeness) continue;
        best = other;
        best_likeness = likeness_of(row, other);
    }
    return best;
}

/* Rows are paired by their solver, unless each run had only one. */
static bool pairs_any_solver(const results *file, const results *others) {
    return has_one_solver(file) && has_one_solver(others);
}

const result_row *saved_match(const results *file, const result_row *row, const results *others) {
    const bool any_solver = pairs_any_solver(file, others);
    const result_row *other = closest_match(row, others, any_solver);
    return other && closest_match(other, file, any_solver) == row ? other : NULL;
}

result_row saved_absent_match(const results *file, const result_row *row, const results *others) {
    result_row absent = *row;
    absent.failed = false;
    absent.note = "";
    if (!others->rows->len || !pairs_any_solver(file, others)) return absent;
    const result_row *other = results_row(others, 0);
    absent.role = other->role;
    absent.label = other->label;
    absent.chosen = other->chosen;
    absent.method = other->method;
    return absent;
}

bool saved_workload(const result_row *row, gm_workload *workload) {
    return !row->content_hash &&
           gm_workload_parse(workload, row->workload, &(gm_error){0}) == GM_OK;
}

/* ---- What differs. Each gives NULL if nothing does. ---- */

static const char *differing_instances(const result_row *base, const result_row *next) {
    if (base->content_hash && next->content_hash)
        return base->content_hash == next->content_hash ? NULL : "the files' instances differ";
    if (!g_str_equal(base->workload, next->workload))
        return keep("the workloads differ: %s, then %s", base->workload, next->workload);
    gm_workload workload;
    if (saved_workload(base, &workload) && saved_workload(next, &workload)) return NULL;
    /* An older file knows its input only by the answers to the instances that it timed. */
    const bool both_whole = base->instances == base->block && next->instances == next->block;
    if (both_whole && base->cells == next->cells && base->digest == next->digest) return NULL;
    return "the runs may not have timed the same instances of the file";
}

static const char *differing_timing(const result_row *base, const result_row *next, bool met_load) {
    if (base->method != next->method)
        return keep("the ways of timing differ: %s, then %s", method_names[base->method],
                    method_names[next->method]);
    if (rows_use_cpu_time(base, next)) return NULL;
    if (met_load) return "only the wall clock can time these rows, and other programs were running";
    if (isnan(base->other_load) || isnan(next->other_load))
        return "only the wall clock can time these rows, and a file does not say how busy the "
               "machine was";
    return NULL;
}

void saved_qualify_change(result_row *row, const results *base, const results *next) {
    row_change *change = &row->change;
    const result_row *before = change->base;
    const bool met_load = row_met_load(before, base->machine) || row_met_load(row, next->machine);
    const char *difference = differing_instances(before, row);
    const bool same_sample =
        !difference && before->instances == row->instances && before->cells == row->cells;
    if (same_sample && before->digest != row->digest) {
        *change = (row_change){.base = before, .verdict = CHANGE_WRONG};
        change->note = keep("the digests differ: %016" PRIx64 ", then %016" PRIx64, before->digest,
                            row->digest);
        return;
    }
    if (!difference) difference = differing_machines(base->machine, next->machine);
    if (!difference) difference = differing_timing(before, row, met_load);
    if (difference) {
        change->verdict = CHANGE_NOT_COMPARABLE;
        change->note = difference;
        return;
    }
    const double drift = met_load ? BUSY_DRIFT : QUIET_DRIFT;
    const bool may_be_drift = change->ratio.low <= drift && change->ratio.high >= 1 / drift;
    if (may_be_drift && change->verdict != CHANGE_NONE) change->verdict = CHANGE_TOO_NOISY;
}
