#include "measure/history.h"
#include "report/show.h"
#include "os/process.h"
#include "os/program.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = 40, SHORT_HASH = 12 };

/* ---- Commits ---- */

static gm_status add_commits(history *self, const char *limit, const char *revisions,
                             gm_error *error) {
    gm_buffer lines = {0};
    const process_options log = {.argv = PROCESS_WORDS("git", "log", "--first-parent", "--reverse",
                                                       "--no-show-signature", "--format=%H %s",
                                                       limit, "--end-of-options", revisions, "--")};
    gm_status status = process_run(&log, &lines, error);
    if (status == GM_IO_ERROR && process_can_start("git")) status = error->status = GM_BAD_INPUT;
    for (char *rest = lines.data, *line; !status && (line = strsep(&rest, "\n")) && *line;) {
        const char *hash = results_keep(&self->all, strsep(&line, " "));
        const commit next = {hash, .subject = results_keep(&self->all, line ? line : "")};
        if (!gm_buffer_append(&self->storage, &next, sizeof next)) status = gm_fail_memory(error);
    }
    self->commits = (commit *)self->storage.data;
    self->count = self->storage.size / sizeof(commit);
    gm_buffer_free(&lines);
    return status;
}

gm_status history_list(history *self, const char *range, gm_error *error) {
    const char *dots = strstr(range, "..");
    if (!dots || dots[2] == '.')
        return gm_fail(error, GM_BAD_INPUT, "'%s' is not a range of commits, such as HEAD~5..HEAD",
                       range);
    char oldest[256];
    snprintf(oldest, sizeof oldest, "%.*s", (int)(dots - range), range);
    self->all.history = results_keep(&self->all, range);
    if (add_commits(self, "--max-count=1", *oldest ? oldest : "HEAD", error) ||
        add_commits(self, "--max-count=-1", range, error))
        return error->status;
    return self->count > 1 ? GM_OK
                           : gm_fail(error, GM_BAD_INPUT,
                                     "%s holds no commit; the older one comes first", range);
}

/* Returns GM_OK for a commit that is skipped too. */
static gm_status build(history *self, commit *one, gm_error *error) {
    if (one->solver || one->skipped) return GM_OK;
    outcome loading = {0};
    const gm_status status = solver_open(&one->solver, one->hash, &self->options, &loading, error);
    outcome_free(&loading);
    if (status != GM_BAD_INPUT && status != GM_IO_ERROR) return status;
    one->skipped = true;
    results_warn(&self->all, "%.*s (%s) is skipped: %s", SHORT_HASH, one->hash, one->subject,
                 error->cause);
    return GM_OK;
}

/* The cause that the last commit gave still stands in `error`. */
static gm_status fail_unbuilt(gm_error *error) {
    return gm_fail(error, error->status == GM_IO_ERROR ? GM_IO_ERROR : GM_BAD_INPUT,
                   "fewer than two of the commits can be built");
}

/* Times in shared rounds the commits that are built, or only those in `chosen`, which ends with
 * NULL. */
static gm_status time_commits(history *self, commit *const *chosen, const input *in,
                              thread_counts threads, results *rows, gm_error *error) {
    gm_buffer requests = {0};
    for (size_t i = 0; chosen ? !!chosen[i] : i < self->count; i++) {
        const commit *one = chosen ? chosen[i] : &self->commits[i];
        char label[SHORT_HASH + 1];
        snprintf(label, sizeof label, "%s", one->hash);
        for (size_t k = 0; k < threads.count && one->solver; k++)
            gm_buffer_append(&requests,
                             &(row_request){one->solver, results_keep(rows, label), ROLE_ENGINE,
                                            threads.list[k]},
                             sizeof(row_request));
    }
    const size_t count = requests.size / sizeof(row_request), first = rows->count;
    const rounds_plan plan = {self->seconds, RESULTS_RISK / (double)count, MOST_ROUNDS,
                              .same_instances = true};
    const gm_status status =
        requests.failed
            ? gm_fail_memory(error)
            : rounds_run(&plan, in, (const row_request *)requests.data, count, rows, error);
    for (size_t i = first; i < rows->count; i++)
        for (const commit *one = self->commits; one < self->commits + self->count; one++)
            if (!strcmp(one->hash, rows->rows[i].solver)) rows->rows[i].subject = one->subject;
    gm_buffer_free(&requests);
    return status;
}

gm_status history_time(history *self, const input *in, gm_error *error) {
    size_t built = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (build(self, &self->commits[i], error)) return error->status;
        built += !self->commits[i].skipped;
    }
    return built < 2 ? fail_unbuilt(error)
                     : time_commits(self, NULL, in, self->threads, &self->all, error);
}

/* ---- Bisection ---- */

typedef struct bisection {
    history *history;
    commit *low, *high;
    const input *input;
    thread_counts threads;
    double change; /* the logarithm of the ends' ratio */
    results rows;
    bool wrong; /* some commit answers wrongly, which ends the search */
    gm_error *error;
} bisection;

/* Gives the rows, or NULL if there is an error or a commit has no result. */
static const bench_row *time_some(bisection *self, commit *const *chosen, const input *in,
                                  thread_counts threads) {
    const size_t first = self->rows.count;
    if (time_commits(self->history, chosen, in, threads, &self->rows, self->error)) return NULL;
    self->error->status = GM_OK;
    bool timed = true;
    for (size_t i = first; i < self->rows.count; i++) {
        timed &= self->rows.rows[i].samples > 0;
        self->wrong |= self->rows.rows[i].failed;
    }
    if (self->wrong) self->input = in, self->threads = threads;
    return timed ? self->rows.rows + first : NULL;
}

static gm_status compare_ends(bisection *self) {
    history *range = self->history;
    for (; self->low < self->high && !build(range, self->low, self->error) && self->low->skipped;
         self->low++)
        continue;
    for (; self->low < self->high && self->low->solver && !build(range, self->high, self->error) &&
           self->high->skipped;
         self->high--)
        continue;
    if (self->low == self->high) return fail_unbuilt(self->error);
    if (!self->low->solver || !self->high->solver) return self->error->status;

    const size_t rows = range->inputs.count * range->threads.count;
    bool timed = false;
    for (size_t i = 0; i < rows && !self->wrong; i++) {
        const input *in = &range->inputs.list[i / range->threads.count];
        const thread_counts threads = {{range->threads.list[i % range->threads.count]}, 1};
        const bench_row *ends =
            time_some(self, (commit *[]){self->low, self->high, NULL}, in, threads);
        if (self->error->status) return self->error->status;
        if (!ends) continue;
        timed = true;
        const estimate ratio = row_ratio(&ends[1], &ends[0], RESULTS_RISK / (double)rows);
        const change_verdict change = change_of(ratio, range->all.threshold);
        if ((change == CHANGE_FASTER || change == CHANGE_SLOWER) &&
            fabs(log(ratio.value)) > fabs(self->change))
            self->change = log(ratio.value), self->input = in, self->threads = threads;
    }
    if (timed || self->wrong || !self->rows.rows) return GM_OK;
    const bench_row *declined = self->rows.rows + (self->rows.rows->samples > 0);
    return gm_fail(self->error, GM_BAD_KERNEL, "%s, an end of the range, cannot be timed: %s",
                   declined->label, declined->note);
}

/* The commit nearest the middle that is not known to be broken, or NULL. */
static commit *middle_of(const bisection *self) {
    commit *middle = self->low + (self->high - self->low) / 2, *best = NULL;
    for (commit *one = self->low + 1; one < self->high; one++)
        if (!one->skipped && (!best || labs(one - middle) < labs(best - middle))) best = one;
    return best;
}

/* Three commits share the rounds, and the search goes to the half that holds more of the change. */
static gm_status narrow(bisection *self) {
    for (commit *middle; !self->wrong && (middle = middle_of(self));) {
        if (build(self->history, middle, self->error)) return self->error->status;
        if (middle->skipped) continue;
        const bench_row *rows = time_some(self, (commit *[]){self->low, middle, self->high, NULL},
                                          self->input, self->threads);
        if (self->error->status) return self->error->status;
        middle->skipped = !rows;
        if (!rows) continue;
        const double before = log(row_ratio(&rows[1], &rows[0], RESULTS_RISK).value);
        const double after = log(row_ratio(&rows[2], &rows[1], RESULTS_RISK).value);
        *((before - after) * self->change > 0 ? &self->high : &self->low) = middle;
    }
    return GM_OK;
}

static const bench_row *row_of(const results *all, const commit *one) {
    const bench_row *row = all->rows;
    while (strcmp(row->solver, one->hash) != 0) row++;
    return row;
}

static void conclude(const bisection *self, gm_buffer *out) {
    const results *all = &self->history->all;
    const bench_row *before = row_of(all, self->low), *after = row_of(all, self->high);
    if (!before->samples || !after->samples) return;
    const estimate step = row_ratio(after, before, RESULTS_RISK);
    gm_buffer_printf(out, "\n");
    for (const commit *one = self->low + 1; one < self->high; one++)
        gm_buffer_printf(out, "The change may instead be in %.*s, which could not be timed.\n",
                         SHORT_HASH, one->hash);
    if (change_of(step, all->threshold) != (self->change > 0 ? CHANGE_SLOWER : CHANGE_FASTER))
        gm_buffer_printf(out, "No single step is clear: the change is gradual, or needs more "
                              "--seconds. This is the likeliest.\n");
    gm_buffer_printf(out, "%s takes %s the time of the commit before, from:\n%s %s\n",
                     self->input->name, figure_of_ratio(step).text, self->high->hash,
                     self->high->subject);
}

gm_status history_find(history *self, gm_buffer *out, gm_error *error) {
    bisection search = {self, self->commits, self->commits + self->count - 1, .error = error};
    results_start(&search.rows, RESULTS_BENCH);
    error->status = GM_OK;
    gm_status status = compare_ends(&search);
    if (status == GM_OK && search.input) status = narrow(&search);
    /* The commits that were built meet once more, so that all their rows are paired. */
    for (size_t i = 0; i < self->inputs.count && status == GM_OK; i++)
        if (!search.input || search.input == &self->inputs.list[i])
            status = time_commits(self, NULL, &self->inputs.list[i],
                                  search.input ? search.threads : self->threads, &self->all, error);
    if (status == GM_OK && !search.input)
        gm_buffer_printf(out, "\nThe ends of the range do not clearly differ in speed.\n");
    if (status == GM_OK && search.input && !search.wrong) conclude(&search, out);
    results_free(&search.rows);
    return status;
}

void history_free(history *self) {
    for (size_t i = 0; i < self->count; i++) solver_close(self->commits[i].solver);
    gm_buffer_free(&self->storage);
    inputs_free(&self->inputs);
    results_free(&self->all);
}
