#include "measure/compare.h"
#include "measure/bench.h"
#include "measure/saved.h"
#include <inttypes.h>

/* ---- A pair of rows ---- */

static void hide_times(result_row *row) {
    row->repetitions = 0;
    row->ns_per_cell = (estimate){0};
    row->cpu_ns_per_cell = 0;
    row->instances_per_second = 0;
}

/* Returns NEW's row if both were timed. A pair in which a side merely has no times is left out. */
static result_row *add_pair(results *all, result_row base, result_row next, double risk) {
    const bool is_wrong = base.failed || next.failed;
    if (!is_wrong && (!base.repetitions || !next.repetitions)) {
        results_warn(all, "%s is left out: %s", next.workload, *base.note ? base.note : next.note);
        return NULL;
    }
    base.paired = all->paired;
    next.paired = all->paired;
    base.change = row_blank().change;
    result_row *kept_base = results_add(all, &base);
    result_row *kept = results_add(all, &next);
    if (!is_wrong) {
        kept->change = row_change_from(kept, kept_base, risk, all->threshold);
        return kept;
    }
    kept->change = (row_change){.base = kept_base, .verdict = CHANGE_WRONG, .note = ""};
    hide_times(kept_base);
    hide_times(kept);
    return NULL;
}

/* ---- Two solvers ---- */

static bool both_take(const comparison *self, const input *in) {
    return solver_takes(self->sides[BASE].solver, in->problem) &&
           solver_takes(self->sides[NEW].solver, in->problem);
}

/* Where a side has no row for a count, that would only have repeated its last. */
static const result_row *row_on(const results *timed, const char *label, unsigned threads) {
    const result_row *last = NULL;
    for (size_t i = 0; i < timed->rows->len; i++) {
        const result_row *row = results_row(timed, i);
        if (g_str_equal(row->label, label) && row->threads_asked <= threads) last = row;
    }
    return last;
}

static bool compare_on(comparison *self, const measure_plan *plan, input *in, gm_error *error) {
    g_autoptr(GPtrArray) solvers = g_ptr_array_new();
    for (size_t k = 0; k < SIDES; k++) g_ptr_array_add(solvers, self->sides[k].solver);
    g_autoptr(GArray) requests = g_array_new(false, false, sizeof(row_request));
    const char *labels[SIDES];
    for (size_t k = 0; k < SIDES; k++) {
        labels[k] = unique_label(solvers, k);
        requests_add(requests, (row_request){.solver = self->sides[k].solver, .label = labels[k]},
                     self->threads);
    }

    g_autoptr(results) timed = results_new(RESULTS_BENCH);
    const bool measured =
        measure(plan, in, (const row_request *)requests->data, requests->len, timed, error);
    results_take_warnings(self->all, timed);
    if (!measured) return false;
    for (size_t i = 0; i < self->threads.count; i++) {
        const unsigned threads = self->threads.list[i];
        const result_row *base = row_on(timed, labels[BASE], threads);
        const result_row *next = row_on(timed, labels[NEW], threads);
        const bool is_new = base->threads_asked == threads || next->threads_asked == threads;
        if (is_new) add_pair(self->all, *base, *next, plan->risk);
    }
    return true;
}

static bool compare_live(comparison *self, gm_error *error) {
    const solver_info *base = solver_about(self->sides[BASE].solver);
    const solver_info *changed = solver_about(self->sides[NEW].solver);
    if (base->problem && !solver_takes(self->sides[NEW].solver, base->problem))
        return fail(error, GM_BAD_INPUT, "%s solves %s, but %s solves %s", base->word,
                    base->problem->name, changed->word, changed->problem->name);
    const GPtrArray *inputs = self->inputs->inputs;
    measure_plan plan = self->measuring;
    plan.seconds /= SIDES;
    plan.max_rounds = COMPARE_MAX_ROUNDS;
    plan.same_sample = true;
    /* Bonferroni's correction: the risk of any false verdict is shared out among the rows. */
    plan.risk = RESULTS_RISK / (double)(inputs->len * self->threads.count);
    for (size_t i = 0; i < inputs->len; i++) {
        input *in = g_ptr_array_index(inputs, i);
        if (!both_take(self, in))
            results_warn(self->all, "%s is left out: a side cannot solve %s", in->name,
                         in->problem->name);
        else if (!compare_on(self, &plan, in, error))
            return false;
    }
    return true;
}

/* ---- With a result file ---- */

static bool has_threads(const results *saved, uint64_t threads) {
    for (size_t i = 0; saved && i < saved->rows->len; i++)
        if (results_row(saved, i)->threads == threads) return true;
    return false;
}

thread_counts comparison_threads(const comparison *self) {
    thread_counts counts = {.count = 0};
    for (unsigned n = 1; n <= GM_MAX_THREADS && counts.count < MAX_THREAD_COUNTS; n++)
        if (has_threads(self->sides[BASE].saved, n) || has_threads(self->sides[NEW].saved, n))
            counts.list[counts.count++] = n;
    return counts.count ? counts : ONE_THREAD;
}

/* Workloads that were asked for also select rows that differ from them only in flags. */
static bool is_wanted(const comparison *self, const result_row *row) {
    bool has_count = false;
    for (size_t i = 0; i < self->threads.count; i++)
        if (self->threads.list[i] == row->threads) has_count = true;
    const GPtrArray *inputs = self->inputs->inputs;
    bool has_input = !inputs->len;
    for (size_t i = 0; i < inputs->len; i++)
        if (saved_is_like(row, g_ptr_array_index(inputs, i))) has_input = true;
    return has_count && has_input;
}

static void keep_wanted(const comparison *self, results *saved) {
    for (size_t i = saved->rows->len; i-- > 0;)
        if (!is_wanted(self, results_row(saved, i))) g_ptr_array_remove_index(saved->rows, i);
}

static bool adopt_workloads(comparison *self, const results *saved, gm_error *error) {
    for (size_t i = 0; i < saved->rows->len; i++) {
        const result_row *row = results_row(saved, i);
        gm_workload workload;
        if (!saved_workload(row, &workload))
            return fail(error, GM_BAD_INPUT, "'%s' is no workload: name the file with --input",
                        row->workload);
        input *in = input_of_workload(workload, self->threads.list[self->threads.count - 1]);
        in->sweep = row->sweep;
        if (!inputs_add(self->inputs, in, error)) return false;
    }
    return true;
}

/* Times the live side as `bench` would, and in the way that the saved side was timed. */
static bool time_like(comparison *self, solver *live, const results *saved, results *timed,
                      gm_error *error) {
    g_autoptr(GPtrArray) solvers = g_ptr_array_new();
    g_ptr_array_add(solvers, live);
    bench_plan plan = {.measuring = self->measuring, .solvers = solvers, .threads = self->threads};
    plan.measuring.risk = RESULTS_RISK;
    plan.measuring.max_rounds = BENCH_MAX_ROUNDS;
    for (size_t i = 0; i < saved->rows->len; i++)
        if (results_row(saved, i)->method == METHOD_FRESH) plan.measuring.fresh = true;
    const GPtrArray *inputs = self->inputs->inputs;
    if (!inputs->len && !adopt_workloads(self, saved, error)) return false;
    for (size_t i = 0; i < inputs->len; i++)
        if (!bench_input(&plan, g_ptr_array_index(inputs, i), timed, error)) return false;
    return true;
}

static void add_saved_pair(results *all, results *const runs[SIDES], const result_row *base,
                           const result_row *next, double risk) {
    const result_row *const rows[SIDES] = {base, next};
    for (size_t i = 0; i < SIDES; i++)
        if (rows[i]->failed)
            results_warn(all, "%s: %s failed its check: %s", rows[i]->workload, all->sides[i].name,
                         rows[i]->note);
    result_row *added = add_pair(all, *base, *next, risk);
    if (!added) return;
    saved_qualify_change(added, runs[BASE], runs[NEW]);
    if (*added->change.note) results_warn(all, "%s: %s", added->workload, added->change.note);
}

/* A failure counts even where the other side has nothing to set against it. */
static void add_unmatched(results *all, results *const runs[SIDES], size_t position,
                          const result_row *row) {
    results_warn(all, "only %s has %s on %s, threads %" PRIu64, all->sides[position].name,
                 row->label, row->workload, row->threads);
    if (!row->failed) return;
    const result_row absent = saved_absent_match(runs[position], row, runs[SIDES - 1 - position]);
    const result_row *pair[SIDES] = {&absent, &absent};
    pair[position] = row;
    add_saved_pair(all, runs, pair[BASE], pair[NEW], RESULTS_RISK);
}

static void pair_runs(results *all, results *const runs[SIDES]) {
    const size_t pairs = MIN(runs[BASE]->rows->len, runs[NEW]->rows->len);
    const double risk = RESULTS_RISK / (double)MAX(pairs, 1);
    for (size_t i = 0; i < SIDES; i++) {
        for (size_t k = 0; k < runs[i]->rows->len; k++) {
            const result_row *row = results_row(runs[i], k);
            const result_row *other = saved_match(runs[i], row, runs[SIDES - 1 - i]);
            if (!k) all->sides[i].build = row->build;
            if (!other)
                add_unmatched(all, runs, i, row);
            else if (i == BASE)
                add_saved_pair(all, runs, row, other, risk);
            if (other && row_surely_met_load(row, runs[i]->machine))
                results_warn(all, "%s is from a busy machine", all->sides[i].name);
        }
    }
}

static bool compare_runs(comparison *self, gm_error *error) {
    g_autoptr(results) timed = results_new(RESULTS_BENCH);
    results *runs[SIDES] = {timed, timed};
    for (size_t i = 0; i < SIDES; i++) {
        if (!self->sides[i].saved) continue;
        runs[i] = self->sides[i].saved;
        keep_wanted(self, runs[i]);
    }
    for (size_t i = 0; i < SIDES; i++) {
        solver *live = self->sides[i].solver;
        if (live && !time_like(self, live, runs[SIDES - 1 - i], timed, error)) return false;
    }
    results_take_warnings(self->all, timed);
    self->all->machine = runs[NEW]->machine;
    pair_runs(self->all, runs);
    return true;
}

/* ---- Either way ---- */

static void warn_if_unlike(results *all, const char *what, const char *base, const char *next) {
    if (*base && *next && !g_str_equal(base, next))
        results_warn(all, "the %s differ: %s, then %s", what, base, next);
}

bool comparison_run(comparison *self, gm_error *error) {
    results *all = self->all;
    all->paired = self->sides[BASE].solver && self->sides[NEW].solver;
    if (all->paired && !compare_live(self, error)) return false;
    if (!all->paired && !compare_runs(self, error)) return false;

    const build_info base = all->sides[BASE].build, next = all->sides[NEW].build;
    warn_if_unlike(all, "compilers", base.compiler, next.compiler);
    warn_if_unlike(all, "compiler flags", base.flags, next.flags);
    const size_t pairs = all->rows->len / SIDES;
    const size_t noisy = results_count_changes(all, CHANGE_TOO_NOISY);
    if (noisy)
        results_warn(all, "too noisy to tell in %zu of %zu rows; %s may settle it", noisy, pairs,
                     all->paired ? "more --seconds" : "comparing two live sides");
    if (!pairs)
        return fail(error, GM_BAD_INPUT, "the sides have no timed row in common%s",
                    all->paired ? "" : "; --kernel picks a file's rows by name");
    if (results_count_changes(all, CHANGE_NOT_COMPARABLE) == pairs)
        return fail(error, GM_BAD_INPUT, "nothing could be compared: %s",
                    results_row(all, NEW)->change.note);
    return true;
}
