#include "measure/compare.h"
#include "measure/saved.h"
#include <inttypes.h>
#include <string.h>

enum { MOST_ROUNDS = 40, SAVED_ROUNDS = 10 };

gm_status time_pair(solver *const pair[SIDES], const input *in, unsigned threads, double seconds,
                    double risk, results *rows, gm_error *error) {
    const rounds_plan plan = {seconds / SIDES, risk, MOST_ROUNDS, .same_instances = true};
    row_request requests[SIDES];
    for (size_t i = 0; i < SIDES; i++)
        requests[i] = (row_request){pair[i], i == BASE ? "base" : "new", role_of(pair[i]),
                                    solver_about(pair[i])->kernel ? threads : 1};
    return rounds_run(&plan, in, requests, SIDES, rows, error);
}

static void warn_if_unlike(results *all, const char *what, const char *base, const char *next) {
    if (*base && *next && strcmp(base, next) != 0)
        results_warn(all, "the %s differ: %s, then %s", what, base, next);
}

static void copy_warnings(results *all, const results *from) {
    for (const char *line = from->warnings, *end; (end = strchr(line, '\n')); line = end + 1)
        results_warn(all, "%.*s", (int)(end - line), line);
}

/* ---- A row ---- */

/* Whether the rows can be set against each other. If not, there is a warning or a verdict. */
static bool are_comparable(results *all, const bench_row *base, const bench_row *next,
                           compare_row *change) {
    const bool same_workload = !strcmp(base->workload, next->workload);
    if (!same_workload)
        results_warn(all, "the workloads differ: %s, then %s", base->workload, next->workload);
    if (base->failed || next->failed) {
        const bench_row *const sides[SIDES] = {base, next};
        for (size_t i = 0; i < SIDES; i++)
            if (sides[i]->failed && !all->paired)
                results_warn(all, "%s: %s FAILED: %s", next->workload, all->sides[i].name,
                             sides[i]->note);
        change->verdict = CHANGE_WRONG;
    } else if (!base->samples || !next->samples) {
        results_warn(all, "%s is left out: %s", next->workload,
                     (base->samples ? next : base)->note);
    } else if (same_workload && base->instances == next->instances &&
               base->digest != next->digest) {
        results_warn(all, "%s: the digests differ: %016" PRIx64 ", then %016" PRIx64,
                     next->workload, base->digest, next->digest);
        change->verdict = CHANGE_WRONG;
    } else {
        if (base->instances != next->instances)
            results_warn(all, "%s: the sides timed its first %" PRIu64 " and %" PRIu64 " instances",
                         next->workload, base->instances, next->instances);
        return true;
    }
    return false;
}

static const char *what_ran(results *all, const bench_row *row) {
    const bool by_label = row->role == ROLE_SOLUTION && !all->paired;
    return results_keep(all, by_label ? row->label : *row->chosen ? row->chosen : "a command");
}

static void add_change(results *all, bench_row base, const bench_row *next, double risk) {
    const input_sweep sweep = {results_keep(all, next->sweep.flag),
                               results_keep(all, next->sweep.value),
                               results_keep(all, next->sweep.series)};
    compare_row change = {results_keep(all, next->workload),
                          sweep,
                          {what_ran(all, &base), what_ran(all, next)},
                          .threads = gm_max(base.threads, next->threads)};
    if (are_comparable(all, &base, next, &change)) {
        base.paired = all->paired;
        change.samples = gm_min(base.samples, next->samples);
        change.ns_per_cell[BASE] = row_ns_per_cell(&base);
        change.ns_per_cell[NEW] = row_ns_per_cell(next);
        change.ratio = row_ratio(next, &base, risk);
        change.verdict = change_of(change.ratio, all->threshold);
    }
    if (change.samples || change.verdict == CHANGE_WRONG) results_add_change(all, &change);
}

/* ---- Two solvers ---- */

static bool both_take(const comparison *self, const input *in) {
    for (size_t i = 0; i < SIDES; i++)
        if (self->sides[i].solver && !solver_takes(self->sides[i].solver, in->problem))
            return false;
    return true;
}

static gm_status compare_paired(comparison *self, gm_error *error) {
    solver *const pair[SIDES] = {self->sides[BASE].solver, self->sides[NEW].solver};
    results *all = &self->all, *rows = &self->sides[NEW].rows;
    if (!solver_about(pair[BASE])->kernel && !solver_about(pair[NEW])->kernel &&
        self->threads.list[self->threads.count - 1] > 1) {
        results_warn(all, "--threads applies only to gridmill's kernels");
        self->threads = (thread_counts){{1}, 1};
    }
    /* Bonferroni's correction: the risk of any false verdict is shared out among the rows. */
    const double risk = RESULTS_RISK / (double)(self->inputs.count * self->threads.count);
    for (const input *in = self->inputs.list; in < self->inputs.list + self->inputs.count; in++) {
        if (!both_take(self, in))
            results_warn(all, "%s is left out: a side cannot solve %s", in->name,
                         in->problem->name);
        for (size_t i = 0, before = all->count; i < self->threads.count && both_take(self, in);
             i++) {
            if (time_pair(pair, in, self->threads.list[i], self->seconds, risk, rows, error))
                return error->status;
            const bench_row *timed = rows->rows + rows->count - SIDES;
            const uint64_t ran = gm_max(timed[BASE].threads, timed[NEW].threads);
            if (all->count == before || ran > all->changes[all->count - 1].threads ||
                timed[BASE].failed || timed[NEW].failed)
                add_change(all, timed[BASE], &timed[NEW], risk);
        }
    }
    return GM_OK;
}

/* ---- With a result file ---- */

void comparison_choose_threads(comparison *self) {
    const bool given = self->threads.count;
    const results *saved = &self->sides[self->sides[BASE].solver ? NEW : BASE].rows;
    for (size_t i = 0; i < SIDES; i++) saved_choose(&self->sides[i].rows, self->kernel);
    thread_counts *threads = &self->threads;
    for (unsigned n = 1; !given && n <= GM_MAX_THREADS && threads->count < MAX_THREAD_COUNTS; n++) {
        bool used = false;
        for (size_t i = 0; i < saved->count; i++) used |= saved->rows[i].threads == n;
        if (used) threads->list[threads->count++] = n;
    }
    if (!threads->count) *threads = (thread_counts){{1}, 1};
    self->inputs.threads = threads->list[threads->count - 1];
}

static gm_status adopt_workloads(comparison *self, const results *saved, gm_error *error) {
    for (const bench_row *row = saved->rows; row < saved->rows + saved->count; row++) {
        gm_workload workload;
        if (gm_workload_parse(&workload, row->workload, error))
            return gm_fail(error, GM_BAD_INPUT, "'%s' is no workload: name the file with --input",
                           row->workload);
        if (inputs_add_workload(&self->inputs, workload, (input){.sweep = row->sweep}, error))
            return error->status;
    }
    return GM_OK;
}

/* As `bench` would time it. */
static gm_status time_live_side(comparison *self, size_t position, gm_error *error) {
    side *live = &self->sides[position];
    const bench_plan plan = {{self->seconds, RESULTS_RISK, .most_rounds = SAVED_ROUNDS},
                             &live->solver,
                             1,
                             self->threads,
                             .only_solvers = true};
    if (!self->inputs.count && adopt_workloads(self, &self->sides[!position].rows, error))
        return error->status;
    for (size_t i = 0; i < self->inputs.count; i++)
        if (bench_input(&plan, &self->inputs.list[i], &live->rows, error)) return error->status;
    return GM_OK;
}

/* Workloads that were asked for also select rows that differ from them only in flags. */
static void keep_wanted(const comparison *self, results *file) {
    size_t kept = 0;
    for (const bench_row *row = file->rows; row < file->rows + file->count; row++) {
        bool workload = !self->inputs.count, threads = false;
        for (size_t i = 0; i < self->inputs.count; i++)
            workload |= same_workload_name(self->inputs.list[i].name, row->workload);
        for (size_t i = 0; i < self->threads.count; i++)
            threads |= self->threads.list[i] == row->threads;
        if (workload && threads) file->rows[kept++] = *row;
    }
    file->count = kept;
}

static gm_status compare_unpaired(comparison *self, gm_error *error) {
    results *all = &self->all, *files[SIDES] = {&self->sides[BASE].rows, &self->sides[NEW].rows};
    for (size_t i = 0; i < SIDES; i++)
        if (self->sides[i].solver && time_live_side(self, i, error)) return error->status;
    for (size_t i = 0; i < SIDES; i++) {
        if (!self->sides[i].solver) keep_wanted(self, files[i]);
        if (files[i]->count) all->sides[i].build = files[i]->rows->build;
    }
    const double risk =
        RESULTS_RISK / (double)gm_max(gm_min(files[BASE]->count, files[NEW]->count), 1);
    for (size_t i = 0; i < SIDES; i++)
        for (const bench_row *row = files[i]->rows; row < files[i]->rows + files[i]->count; row++) {
            const bench_row *other = saved_match(files[i], row, files[!i]);
            if (other && i == BASE) add_change(all, *row, other, risk);
            if (!other)
                results_warn(all, "only %s has %s on %s, threads %" PRIu64, all->sides[i].name,
                             row->label, row->workload, row->threads);
        }
    return GM_OK;
}

gm_status comparison_run(comparison *self, gm_error *error) {
    results *all = &self->all;
    const results *base = &self->sides[BASE].rows, *next = &self->sides[NEW].rows;
    all->paired = self->sides[BASE].solver && self->sides[NEW].solver;
    all->machine = next->machine;
    const gm_status status =
        all->paired ? compare_paired(self, error) : compare_unpaired(self, error);

    warn_if_unlike(all, "machines' CPUs", base->machine.cpu, next->machine.cpu);
    warn_if_unlike(all, "machines' cores", figure_of_count(base->machine.cores).text,
                   figure_of_count(next->machine.cores).text);
    warn_if_unlike(all, "machines' systems", base->machine.system, next->machine.system);
    warn_if_unlike(all, "compilers", all->sides[BASE].build.compiler,
                   all->sides[NEW].build.compiler);
    warn_if_unlike(all, "compiler flags", all->sides[BASE].build.flags,
                   all->sides[NEW].build.flags);
    for (size_t i = 0; i < SIDES; i++)
        if (self->sides[i].solver) copy_warnings(all, &self->sides[i].rows);
    size_t noisy = 0;
    for (size_t i = 0; i < all->count; i++) noisy += all->changes[i].verdict == CHANGE_TOO_NOISY;
    if (noisy)
        results_warn(all, "too noisy to tell in %zu of %zu rows; %s may settle it", noisy,
                     all->count, all->paired ? "more --seconds" : "pairing two live sides");
    if (status != GM_OK) return status;
    if (all->out_of_memory) return gm_fail_memory(error);
    return all->count ? GM_OK
                      : gm_fail(error, GM_BAD_INPUT, "the sides have no timed row in common%s",
                                all->paired ? "" : "; --kernel picks a file's rows by name");
}

void comparison_free(comparison *self) {
    for (size_t i = 0; i < SIDES; i++) results_free(&self->sides[i].rows);
    inputs_free(&self->inputs);
    results_free(&self->all);
}
