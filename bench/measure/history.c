#include "measure/history.h"
#include "measure/compare.h"
#include "os/git.h"
#include "os/process.h"
#include "output/figures.h"
#include "solver/engine/engine.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct commit {
    const char *hash, *short_hash, *subject;
    solver *solver; /* NULL until it is built */
    bool skipped;   /* it does not build, or cannot be timed */
} commit;

struct history {
    history_plan plan;
    results *all;
    GArray *commits;         /* the oldest first */
    commit *oldest, *newest; /* that build */
    gm_error last_skip;      /* why the last commit that was skipped does not build */
};

/* ---- Commits ---- */

static bool list_commits(history *self, const char *limit, const char *revisions, gm_error *error) {
    const char *file = self->plan.solver ? solver_word_target(self->plan.solver) : "";
    g_autofree char *folder = g_path_get_dirname(file);
    const char *log =
        git_run(folder, NULL,
                PROCESS_WORDS("log", "--first-parent", "--reverse", "--no-show-signature",
                              "--format=%H %s", limit, "--end-of-options", revisions, "--"),
                error);
    if (!log) return false;
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, " ", 2);
        const commit next = {.hash = g_intern_string(parts[0]),
                             .short_hash = git_abbreviate(parts[0]),
                             .subject = g_intern_string(parts[1])};
        g_array_append_val(self->commits, next);
    }
    return true;
}

static bool list_range(history *self, gm_error *error) {
    const char *range = self->plan.range, *dots = strstr(range, "..");
    if (!dots || dots[2] == '.')
        return fail(error, GM_BAD_INPUT, "'%s' is not a range of commits, such as HEAD~5..HEAD",
                    range);
    const char *start = dots > range ? keep("%.*s", (int)(dots - range), range) : "HEAD";
    if (!list_commits(self, "--max-count=1", start, error)) return false;
    if (!list_commits(self, "--max-count=-1", range, error)) return false;
    if (self->commits->len > 1) return true;
    return fail(error, GM_BAD_INPUT, "%s holds no commit; the older one comes first", range);
}

static solver *open_commit(const history *self, const commit *one, outcome *loading,
                           gm_error *error) {
    const history_plan *plan = &self->plan;
    const char *word = plan->solver ? solver_word_at(plan->solver, one->hash) : one->hash;
    g_autoptr(solver) opened = solver_open(word, plan->options, loading, error);
    if (opened && loading->verdict) {
        fail(error, GM_BAD_INPUT, "%s", outcome_describe(loading));
        return NULL;
    }
    if (opened && plan->kernel) return engine_with_kernel(solver_engine(opened), plan->kernel);
    return g_steal_pointer(&opened);
}

/* A commit that does not build is skipped, unless it was the machine that failed. */
static bool build(history *self, commit *one, gm_error *error) {
    if (one->solver || one->skipped) return true;
    g_auto(outcome) loading = {0};
    const char *earlier_cause = g_intern_string(self->last_skip.cause);
    one->solver = open_commit(self, one, &loading, &self->last_skip);
    if (one->solver) return true;
    if (!check_not_interrupted(error)) return false;
    /* A header or module that one commit lacks was more likely left out of it than of the machine.
     */
    const char *cause = self->last_skip.cause;
    const bool is_host_failure = self->last_skip.status == GM_NO_MEMORY || find_host_failure(cause);
    if (is_host_failure && loading.verdict != VERDICT_COMPILE_ERROR) {
        *error = self->last_skip;
        return false;
    }
    one->skipped = true;
    results_warn(self->all, "%s (%s) is skipped: %s", one->short_hash, one->subject,
                 g_str_equal(cause, earlier_cause) ? "likewise" : cause);
    return true;
}

static bool build_ends(history *self, gm_error *error) {
    self->oldest = &g_array_index(self->commits, commit, 0);
    self->newest = &g_array_index(self->commits, commit, self->commits->len - 1);
    for (; self->oldest < self->newest; self->newest--) {
        if (!build(self, self->newest, error)) return false;
        if (self->newest->solver) break;
    }
    for (; self->oldest < self->newest; self->oldest++) {
        if (!build(self, self->oldest, error)) return false;
        if (self->oldest->solver) return true;
    }
    return fail(error, self->last_skip.status, "fewer than two of the commits can be built: %s",
                self->last_skip.cause);
}

history *history_open(history_plan plan, results *all, gm_error *error) {
    g_autoptr(history) self = g_new(history, 1);
    *self =
        (history){.plan = plan, .all = all, .commits = g_array_new(false, false, sizeof(commit))};
    if (!list_range(self, error) || !build_ends(self, error)) return NULL;
    return g_steal_pointer(&self);
}

solver *history_newest(const history *self) {
    return self->newest->solver;
}

void history_close(history *self) {
    if (!self) return;
    for (size_t i = 0; i < self->commits->len; i++)
        solver_close(g_array_index(self->commits, commit, i).solver);
    g_array_unref(self->commits);
    g_free(self);
}

/* ---- Timing ---- */

/* Times commits in shared rounds. Those that are not built, or solve another problem, get no row.
 */
static bool time_commits(const history *self, commit *const *commits, size_t count, input *in,
                         thread_counts threads, results *rows, gm_error *error) {
    g_autoptr(GArray) requests = g_array_new(false, false, sizeof(row_request));
    for (size_t i = 0; i < count; i++) {
        const row_request request = {.solver = commits[i]->solver, .label = commits[i]->short_hash};
        if (request.solver && solver_takes(request.solver, in->problem))
            requests_add(requests, request, threads);
    }
    measure_plan plan = self->plan.measuring;
    plan.risk = RESULTS_RISK / (double)MAX(requests->len, 1);
    plan.max_rounds = COMPARE_MAX_ROUNDS;
    plan.same_sample = true;
    return measure(&plan, in, (const row_request *)requests->data, requests->len, rows, error);
}

static result_row *row_of(const results *rows, const commit *one) {
    for (size_t i = 0; i < rows->rows->len; i++)
        if (g_str_equal(results_row(rows, i)->label, one->short_hash)) return results_row(rows, i);
    return NULL;
}

/* Gives each row its commit's subject, and its step. */
static void complete_rows(history *self) {
    for (size_t i = 0; i < self->all->rows->len; i++) {
        result_row *row = results_row(self->all, i);
        for (const commit *one = self->oldest; one <= self->newest; one++)
            if (g_str_equal(row->label, one->short_hash)) row->subject = one->subject;
    }
    results_find_steps(self->all);
}

static bool time_built(history *self, input *in, thread_counts threads, gm_error *error) {
    g_autoptr(GPtrArray) commits = g_ptr_array_new();
    for (commit *one = self->oldest; one <= self->newest; one++) g_ptr_array_add(commits, one);
    if (!time_commits(self, (commit **)commits->pdata, commits->len, in, threads, self->all, error))
        return false;
    complete_rows(self);
    return true;
}

static bool time_built_on_all(history *self, const input_list *list, gm_error *error) {
    for (size_t i = 0; i < list->inputs->len; i++)
        if (!time_built(self, g_ptr_array_index(list->inputs, i), self->plan.threads, error))
            return false;
    return true;
}

bool history_time(history *self, const input_list *list, gm_error *error) {
    for (commit *one = self->oldest; one <= self->newest; one++)
        if (!build(self, one, error)) return false;
    return time_built_on_all(self, list, error);
}

/* ---- Bisection ---- */

typedef struct bisection {
    history *history;
    commit *low, *high;
    input *input; /* on which the ends differ most, or NULL */
    thread_counts threads;
    double change; /* the logarithm of the ends' ratio there */
    double risk;
    bool has_timed; /* both ends, on some input */
    bool is_wrong;  /* some commit answers wrongly, which ends the search */
} bisection;

/* A wrong answer may not come again, so the rows that show it are the result. */
static void end_at_failure(bisection *self, const results *rows) {
    results *all = self->history->all;
    for (size_t i = 0; i < rows->rows->len; i++) results_add(all, results_row(rows, i));
    complete_rows(self->history);
    self->is_wrong = true;
}

/* Gives each commit's change from the one before. It has no repetitions if either has no times. */
static bool time_steps(bisection *self, commit *const *commits, size_t count, input *in,
                       thread_counts threads, row_change *steps, gm_error *error) {
    g_autoptr(results) rows = results_new(RESULTS_BENCH);
    rows->threshold = self->history->all->threshold;
    const bool measured = time_commits(self->history, commits, count, in, threads, rows, error);
    results_take_warnings(self->history->all, rows);
    if (!measured) return false;
    if (results_have_failure(rows)) end_at_failure(self, rows);
    for (size_t i = 1; i < count; i++) {
        const result_row *before = row_of(rows, commits[i - 1]), *after = row_of(rows, commits[i]);
        const bool both_timed = before && after && before->repetitions && after->repetitions;
        steps[i - 1] = both_timed ? row_change_from(after, before, self->risk, rows->threshold)
                                  : (row_change){.verdict = CHANGE_NOT_COMPARABLE};
    }
    return true;
}

static bool compare_ends(bisection *self, const input_list *list, gm_error *error) {
    const thread_counts counts = self->history->plan.threads;
    const size_t rows = list->inputs->len * counts.count;
    self->risk = RESULTS_RISK / (double)rows;
    for (size_t i = 0; i < rows && !self->is_wrong; i++) {
        input *in = g_ptr_array_index(list->inputs, i / counts.count);
        const thread_counts threads = {.list = {counts.list[i % counts.count]}, .count = 1};
        row_change step;
        if (!time_steps(self, (commit *[]){self->low, self->high}, 2, in, threads, &step, error))
            return false;
        if (step.repetitions) self->has_timed = true;
        if (!change_is_clear(step.verdict)) continue;
        if (fabs(log(step.ratio.value)) <= fabs(self->change)) continue;
        self->change = log(step.ratio.value);
        self->input = in;
        self->threads = threads;
    }
    return true;
}

/* The commit nearest the middle that is not known to be broken, or NULL. */
static commit *middle_of(const bisection *self) {
    commit *middle = self->low + (self->high - self->low) / 2, *best = NULL;
    for (commit *one = self->low + 1; one < self->high; one++) {
        const bool is_nearer = !best || labs(one - middle) < labs(best - middle);
        if (!one->skipped && is_nearer) best = one;
    }
    return best;
}

/* Three commits share the rounds, and the search goes to the half that holds more of the change. */
static bool narrow(bisection *self, gm_error *error) {
    for (commit *middle; !self->is_wrong && (middle = middle_of(self));) {
        if (!build(self->history, middle, error)) return false;
        if (middle->skipped) continue;
        row_change steps[2];
        commit *const three[] = {self->low, middle, self->high};
        if (!time_steps(self, three, GM_COUNT(three), self->input, self->threads, steps, error))
            return false;
        middle->skipped = !steps[0].repetitions || !steps[1].repetitions;
        if (middle->skipped) continue;
        const double before = steps[0].ratio.value, after = steps[1].ratio.value;
        const bool in_first_half = self->change > 0 ? before > after : before < after;
        if (in_first_half)
            self->high = middle;
        else
            self->low = middle;
    }
    return true;
}

static void conclude(const bisection *self, document *out) {
    const row_change step = row_of(self->history->all, self->high)->change;
    if (!step.base) return;
    for (const commit *one = self->low + 1; one < self->high; one++)
        document_paragraph(out, "The change may instead be in %s, which could not be timed.",
                           one->short_hash);
    const change_verdict sought = self->change > 0 ? CHANGE_SLOWER : CHANGE_FASTER;
    if (step.verdict != sought)
        document_paragraph(out, "No single step is clear: the change is gradual, or needs more "
                                "--seconds. This is the likeliest.");
    document_conclusion(out, TONE_NEUTRAL,
                        "On %s, this commit takes %s the time of the one before:",
                        self->input->name, figure_of_factor(step.ratio.value));
    document_code(out, "%s %s", self->high->hash, self->high->subject);
}

/* At the end the commits that were built meet once more, so that all their rows are paired. */
bool history_find(history *self, const input_list *list, document *conclusion, gm_error *error) {
    bisection search = {.history = self, .low = self->oldest, .high = self->newest};
    if (!compare_ends(&search, list, error)) return false;
    if (search.input && !narrow(&search, error)) return false;
    if (search.is_wrong) return true;
    if (!search.input) {
        if (!time_built_on_all(self, list, error)) return false;
        if (!search.has_timed)
            return fail(error, GM_BAD_KERNEL, "an end of the range cannot be timed");
        document_conclusion(conclusion, TONE_NEUTRAL,
                            "The ends of the range do not clearly differ in speed.");
        return true;
    }
    if (!time_built(self, search.input, search.threads, error)) return false;
    conclude(&search, conclusion);
    return true;
}
