#include "search/judge.h"
#include "input/fields.h"
#include "check/fixed.h"
#include "os/program.h"
#include <math.h>
#include <stdlib.h>

enum { MOST_CASES = 64, WORST_RUNS = 3 };

#define RETIMED_NS 2e9 /* a slower case is timed once: noise is nothing beside it */

typedef struct judge_run {
    judging *owner;
    tester tester;
    sample made;
} judge_run;

static bool fails(judge_run *self, const fixed_case *which) {
    if (!self->tester.status)
        self->tester.status = sample_from_text(&self->made, which->text, self->tester.error);
    return tester_fails(&self->tester, &self->made.instance, NULL);
}

static void note_fault(judge_run *self, standing *row, const fixed_case *which) {
    const shrink_plan plan = {bounds_of(row->problem, true), self->owner->shrink_seconds,
                              self->tester.result.ns / 1e9};
    row->failed_case = which->name;
    if (self->tester.result.verdict == VERDICT_TIME_LIMIT) {
        row->worst_ns = 1e9 * solver_limits_of(self->tester.solver)->seconds;
        row->worst_case = which->name;
    }
    shrink(&self->tester, &self->made.instance, plan, &row->fault);
}

/* A case counts with its best time. Whichever is slowest is run again, until one has three runs. */
static void find_worst(judge_run *self, standing *row, double *ns, size_t count) {
    unsigned runs[MOST_CASES] = {0};
    while (count && !self->tester.status && !*row->failed_case) {
        size_t worst = 0;
        for (size_t i = 1; i < count; i++)
            if (ns[i] > ns[worst]) worst = i;
        const fixed_case *which = fixed_case_at(row->problem, worst);
        row->worst_ns = ns[worst];
        row->worst_case = which->name;
        if (++runs[worst] == WORST_RUNS || ns[worst] > RETIMED_NS) return;
        if (fails(self, which)) note_fault(self, row, which);
        ns[worst] = fmin(ns[worst], outcome_own_ns(&self->tester.result));
    }
}

static void run_cases(judge_run *self, standing *row) {
    double ns[MOST_CASES] = {0};
    const outcome *result = &self->tester.result;
    while (fixed_case_at(row->problem, row->cases)) row->cases++;
    for (; row->passed < row->cases; row->passed++) {
        const fixed_case *which = fixed_case_at(row->problem, row->passed);
        progress_bar(((double)self->owner->done + (double)row->passed / (double)row->cases) /
                         (double)self->owner->expected,
                     row->solver);
        if (fails(self, which)) note_fault(self, row, which);
        if (!*row->failed_case && !self->tester.status && result->verdict == VERDICT_DECLINED)
            self->tester.status =
                gm_fail(self->tester.error, GM_BAD_KERNEL, "%s", result->detail.data);
        if (*row->failed_case || self->tester.status) return;
        const double took = ns[row->passed] = outcome_own_ns(result);
        row->peak_bytes = gm_max(row->peak_bytes, result->peak_bytes);
        if (took > row->worst_ns) row->worst_ns = took, row->worst_case = which->name;
    }
    find_worst(self, row, ns, row->cases);
}

/* A command does not say which problems it solves, so it shows that on the samples. */
static bool answers_a_sample(judge_run *self, const gm_problem *problem) {
    const fixed_case *which;
    for (size_t i = 0; (which = fixed_case_at(problem, i)) && which->is_sample; i++) {
        if (!fails(self, which)) return true;
        if (self->tester.result.verdict == VERDICT_TIME_LIMIT) break;
    }
    return false;
}

static gm_status add(judging *self, standing row, gm_error *error) {
    row.arrival = self->count;
    if (!row.language || !gm_buffer_append(&self->storage, &row, sizeof row)) {
        finding_free(&row.fault);
        return gm_fail_memory(error);
    }
    self->standings = (standing *)self->storage.data;
    self->count++;
    if (row.not_run.status != GM_STOPPED && row.not_run.status != GM_NO_MEMORY) return GM_OK;
    return (*error = row.not_run).status;
}

static gm_status judge_problems(judging *self, solver *judged, standing blank, gm_error *error) {
    const solver_info *about = solver_about(judged);
    judge_run run = {self, {judged, .error = &blank.not_run}, .made = {.cells = {0}}};
    solver_limits_of(judged)->one_thread = true;
    bool wanted[MOST_PROBLEMS], any = false;
    for (size_t i = 0; gm_problems[i]; i++) {
        wanted[i] =
            self->only ? gm_problems[i] == self->only : solver_takes(judged, gm_problems[i]);
        if (!self->only && !about->problem && !about->kernel)
            wanted[i] = answers_a_sample(&run, gm_problems[i]);
        any |= wanted[i];
    }
    if (self->only && about->problem && about->problem != self->only)
        run.tester.status =
            gm_fail(&blank.not_run, GM_BAD_INPUT, "it solves %s", about->problem->name);
    gm_status status = GM_OK;
    for (size_t i = 0; gm_problems[i] && !status; i++) {
        if (any && !wanted[i] && !about->problem && !self->only)
            complain(EXIT_DONE, "warning: %s is not judged on %s: it answers none of its samples",
                     about->word, gm_problems[i]->name);
        if (any && !wanted[i]) continue;
        standing row = blank;
        row.problem = gm_problems[i];
        run_cases(&run, &row);
        row.not_run = run.tester.status ? blank.not_run : (gm_error){0};
        status = add(self, row, error);
    }
    sample_free(&run.made);
    tester_free(&run.tester);
    return status;
}

gm_status judge_solver(judging *self, const char *word, gm_error *error) {
    standing row = {word, .language = "", .worst_case = "", .failed_case = ""};
    solver *judged;
    progress_bar((double)self->done / (double)self->expected, word);
    if (!solver_open(&judged, word, &self->options, &row.fault.result, &row.not_run)) {
        row.not_run.status = GM_OK;
        row.language = text_keep(&self->texts, solver_about(judged)->language);
    }
    const bool loaded = judged && !row.fault.result.verdict;
    if (loaded) finding_free(&row.fault);
    const gm_status status =
        loaded ? judge_problems(self, judged, row, error) : add(self, row, error);
    solver_close(judged);
    self->done++;
    return status;
}

static int by_rank(const void *a, const void *b) {
    const standing *rows[] = {a, b};
    double keys[2][4];
    for (size_t i = 0; i < 2; i++) {
        const standing *row = rows[i];
        const bool accepted = !row->fault.result.verdict && !row->not_run.status;
        keys[i][0] = row->problem ? (double)row->problem->tag : INFINITY;
        keys[i][1] = row->not_run.status ? 1 : accepted ? -INFINITY : -(double)row->passed;
        keys[i][2] = accepted ? row->worst_ns : 0;
        keys[i][3] = (double)row->arrival;
    }
    for (size_t k = 0; k < GM_COUNT(keys[0]); k++)
        if (keys[0][k] != keys[1][k]) return keys[0][k] < keys[1][k] ? -1 : 1;
    return 0;
}

void judge_rank(judging *self) {
    if (self->count) qsort(self->standings, self->count, sizeof *self->standings, by_rank);
}

void judging_free(judging *self) {
    for (size_t i = 0; i < self->count; i++) finding_free(&self->standings[i].fault);
    gm_buffer_free(&self->storage);
    gm_arena_free(&self->texts);
}
