/*
 * The search starts from every family, with several mixes of cells or of requests, and keeps the
 * slowest few. Each of those then climbs: a random change replaces it if it is slower. The pool is
 * halved as time runs out.
 *
 * Noise only ever adds time, so it would crown false winners. A change therefore has to win twice,
 * the second time against its parent timed afresh. At the end the finalists, the slowest family and
 * typical inputs take turns, and only those timings are reported.
 */
#include "search/slowest.h"
#include "input/block.h"
#include "measure/stats.h"
#include "output/table.h"
#include "search/mutate.h"
#include "search/show.h"
#include "os/program.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { CLIMBERS = 8, FINALISTS = 2, FINAL_ROUNDS = 9, FEWEST_FINAL_ROUNDS = 3 };

#define STARTING_SHARE 0.25 /* of the time */
#define CLIMBING_SHARE 0.9

typedef struct candidate {
    sample input;
    double ns;
} candidate;

typedef struct climb {
    const stress_plan *plan;
    const gm_problem *problem;
    slowest *found;
    stress_result *result;
    tester tester;
    gm_random random;
    uint64_t start;
    candidate pool[CLIMBERS], family, next; /* the pool has the slowest first */
    size_t size;
} climb;

/* Timing the best inputs again counts against --seconds, but not against --cases. */
static double share_used(const climb *self) {
    const stress_plan *plan = self->plan;
    return plan->cases ? CLIMBING_SHARE * ((double)self->found->tried / (double)plan->cases)
                       : self->result->seconds / plan->seconds;
}

static bool may_go_on(const climb *self) {
    return !self->tester.status && !self->result->failed;
}

/* An input that breaks the time or memory limit is what was sought, so it is not shrunk. */
static double time_of(climb *self, const sample *tried) {
    const outcome *got = &self->tester.result;
    if (!may_go_on(self)) return 0;
    const bool failed = tester_fails(&self->tester, &tried->instance, NULL);
    self->result->seconds = (double)(gm_now_ns() - self->start) / 1e9;
    self->result->cases += !self->tester.status && got->verdict != VERDICT_DECLINED;
    progress_bar(fmin(share_used(self), 1), "seeking the slowest input");
    if (!failed) return got->verdict ? 0 : outcome_own_ns(got);
    const bool sought = got->verdict == VERDICT_TIME_LIMIT || got->verdict == VERDICT_MEMORY_LIMIT;
    shrink(&self->tester, &tried->instance,
           (shrink_plan){bounds_of(self->problem, true), sought ? 0 : self->plan->shrink_seconds,
                         got->ns / 1e9},
           &self->result->fault);
    self->result->failed = self->result->fault.input.cells.data;
    return 0;
}

static void swap(candidate *one, candidate *other) {
    const candidate old = *one;
    *one = *other;
    *other = old;
}

static void rank(climb *self) {
    for (size_t i = 1; i < self->size; i++)
        for (size_t k = i; k > 0 && self->pool[k].ns > self->pool[k - 1].ns; k--)
            swap(&self->pool[k], &self->pool[k - 1]);
}

/* ---- Starting ---- */

static void generate(climb *self, const char *words, sample *made) {
    if (may_go_on(self)) self->tester.status = sample_from_text(made, words, self->tester.error);
}

/* Puts `next` in the pool if it is slow enough. Returns whether it is the slowest so far. */
static bool enter(climb *self) {
    candidate *last = &self->pool[gm_min(self->size, CLIMBERS - 1)];
    self->found->tried++;
    self->next.ns = time_of(self, &self->next.input);
    if (self->next.ns > last->ns)
        self->next.ns = fmin(self->next.ns, time_of(self, &self->next.input));
    if (self->next.ns <= last->ns) return false;
    const bool slowest_yet = self->next.ns > self->pool->ns;
    swap(last, &self->next);
    self->size = gm_min(self->size + 1, CLIMBERS);
    rank(self);
    return slowest_yet;
}

/* A family as the generator makes it by default comes first, and then variations. */
static void start_from_families(climb *self) {
    static const char *const mixes[] = {
        "", " --mix 0:1:0", " --mix 1:0:0", " --mix 0:1:1", " --mix 1:8:0", " --mix 38:1:1"};
    static const char *const letters[] = {"",
                                          " --letters 1",
                                          " --letters 2",
                                          " --letters 4",
                                          " --letters 8 --cranes 0",
                                          " --letters 3 --cranes 0"};
    const size_t most = self->problem->contest.max_requests;
    char words[sizeof self->found->family], requests[40] = "";
    if (most) snprintf(requests, sizeof requests, " --requests %zu", most);
    for (size_t i = 0; i < GM_COUNT(mixes); i++)
        for (size_t k = 0; gm_family_name(self->problem, k) && may_go_on(self); k++) {
            if (self->size && share_used(self) >= (i ? STARTING_SHARE : CLIMBING_SHARE)) return;
            snprintf(words, sizeof words, "%s --family %s%s%s --seed %" PRIu64, self->problem->name,
                     gm_family_name(self->problem, k), most ? letters[i] : mixes[i], requests,
                     self->plan->seed);
            generate(self, words, &self->next.input);
            if (!enter(self)) continue;
            tester_ok(&self->tester, sample_copy(&self->family.input, &self->pool->input.instance));
            memcpy(self->found->family, words, sizeof words);
        }
}

static gm_status start_from(void *context, const gm_instance *instance, gm_error *error) {
    climb *self = context;
    if (instance->problem != self->problem ||
        !within_contest(self->problem, instance->rows, instance->cols, instance->request_count)) {
        gm_fail(error, GM_BAD_INPUT,
                "the search starts only from %s instances within the contest's limits",
                self->problem->name);
        error->place = instance->place;
        return GM_BAD_INPUT;
    }
    if (tester_ok(&self->tester, sample_copy(&self->next.input, instance))) enter(self);
    return self->tester.status;
}

/* ---- Climbing ---- */

static void try_change(climb *self, candidate *parent) {
    candidate *next = &self->next;
    if (!tester_ok(&self->tester, mutate(&next->input, &parent->input.instance, &self->random)))
        return;
    self->found->tried++;
    if ((next->ns = time_of(self, &next->input)) < 0.98 * parent->ns && self->found->tried % 16)
        return;
    /* Now and then the parent is timed anyway, in case the machine has sped up. */
    parent->ns = fmin(time_of(self, &parent->input), 1.05 * parent->ns);
    if (next->ns >= parent->ns) next->ns = fmin(next->ns, time_of(self, &next->input));
    if (next->ns >= parent->ns && may_go_on(self)) swap(parent, next);
}

static void climb_all(climb *self) {
    const double from = share_used(self);
    for (size_t turn = 0; self->size && may_go_on(self) && share_used(self) < CLIMBING_SHARE;
         turn++) {
        const double progress = (share_used(self) - from) / (CLIMBING_SHARE - from);
        const size_t climbers = gm_min(self->size, CLIMBERS >> (size_t)(4 * progress));
        try_change(self, &self->pool[turn % gm_max(climbers, 1)]);
        if (turn % CLIMBERS == CLIMBERS - 1) rank(self);
    }
    rank(self);
}

/* ---- Timing the best again ---- */

static void time_finalists(climb *self) {
    enum { TYPICAL = FINALISTS + 1, INPUTS };
    const sample *timed[INPUTS] = {
        [FINALISTS] = &self->family.input, [TYPICAL] = &self->next.input};
    for (size_t i = 0; i < FINALISTS; i++) timed[i] = &self->pool[gm_min(i, self->size - 1)].input;
    double ns[INPUTS][FINAL_ROUNDS], medians[INPUTS];
    size_t rounds = 0;
    for (; rounds < FINAL_ROUNDS && (rounds < FEWEST_FINAL_ROUNDS || share_used(self) < 1);
         rounds++) {
        char words[64];
        snprintf(words, sizeof words, "%s --first %zu", self->problem->name, rounds);
        generate(self, words, &self->next.input);
        for (size_t i = 0; i < INPUTS; i++) ns[i][rounds] = time_of(self, timed[i]);
    }
    if (!may_go_on(self)) return;
    size_t best = FINALISTS;
    for (size_t i = 0; i < INPUTS; i++) medians[i] = stats_median(ns[i], rounds);
    for (size_t i = 0; i < FINALISTS; i++)
        if (medians[i] > medians[best]) best = i;
    self->found->ns = medians[best];
    self->found->family_ns = medians[FINALISTS];
    self->found->typical_ns = medians[TYPICAL];
    tester_ok(&self->tester, sample_copy(&self->found->input, &timed[best]->instance));
}

gm_status slowest_search(const stress_plan *plan, slowest *found, stress_result *result,
                         gm_error *error) {
    climb self = {plan,
                  plan->problems[0],
                  found,
                  result,
                  {plan->solver, .error = error},
                  gm_random_seed(plan->seed),
                  .start = gm_now_ns()};
    solver_limits_of(plan->solver)->one_thread = true;
    start_from_families(&self);
    if (plan->input && may_go_on(&self))
        self.tester.status = feed_visit(plan->input, true, start_from, &self, error);
    climb_all(&self);
    if (self.size) time_finalists(&self);
    /* Ctrl-C keeps what was found, though it has not been timed again. */
    if (self.tester.status == GM_STOPPED && self.size && !result->failed)
        sample_swap(&found->input, &self.pool->input);
    if (!result->cases && !result->failed) outcome_swap(&self.tester.result, &result->fault.result);
    progress_clear();
    for (size_t i = 0; i < CLIMBERS; i++) sample_free(&self.pool[i].input);
    sample_free(&self.family.input);
    sample_free(&self.next.input);
    tester_free(&self.tester);
    return self.tester.status;
}

void show_slowest(gm_buffer *out, const char *name, const slowest *found,
                  const stress_result *result) {
    gm_buffer_printf(out, "%s: the slowest of %s inputs tried in %.1f s is ", name,
                     figure_of_count(found->tried).text, result->seconds);
    show_size(out, &found->input.instance);
    gm_buffer_printf(out, ".\n\n");
    if (found->typical_ns > 0) {
        const double ns[] = {found->ns, found->family_ns, found->typical_ns};
        const char *const names[] = {"the slowest found", "the slowest family", "a typical input"};
        table grid = {0};
        table_text_column(&grid, "input");
        table_number_column(&grid, "time");
        table_number_column(&grid, "vs typical");
        table_text_column(&grid, "made by");
        for (size_t i = 0; i < GM_COUNT(ns); i++) {
            table_cell(&grid, "%s", names[i]);
            table_cell(&grid, "%s", figure_of_time(ns[i]).text);
            table_cell(&grid, "%sx", figure_of(ns[i] / found->typical_ns).text);
            table_cell(&grid, i ? "gridmill gen %s" : "",
                       i == 1 ? found->family : found->input.instance.problem->name);
        }
        table_finish(&grid, TABLE_TEXT, out);
        gm_buffer_printf(out, "\n");
    }
    show_picture(out, &found->input.instance);
}
