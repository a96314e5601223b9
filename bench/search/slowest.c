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
#include "measure/stats.h"
#include "output/figures.h"
#include "search/mutate.h"
#include <math.h>
#include <stdlib.h>

enum { CLIMBERS = 8, HALVINGS = 4, FINALISTS = 2, MAX_FINAL_ROUNDS = 9, MIN_FINAL_ROUNDS = 3 };
enum { RETIME_EVERY = 16 }; /* changes: a parent is timed anyway, in case the machine has sped up */

#define STARTING_SHARE 0.25 /* of the time */
#define CLIMBING_SHARE 0.9

typedef struct candidate {
    owned_instance input;
    double ns;
} candidate;

typedef struct climb {
    const stress_plan *plan;
    const gm_problem *problem;
    slowest *found;
    stress_result *result;
    gm_random random;
    candidate pool[CLIMBERS], family, next; /* the pool has the slowest first */
    size_t size;
    gm_error *error;
    bool has_error; /* then nothing more is tried */
} climb;

/* Timing the best inputs again counts against --seconds, but not against --cases. */
static double share_used(const climb *self) {
    const double share = stress_share_used(self->plan, self->result, self->found->tried);
    return self->plan->cases ? CLIMBING_SHARE * share : share;
}

static bool may_go_on(const climb *self) {
    return !self->has_error && !stress_found_fault(self->result);
}

/* An input that breaks the time or memory limit is what was sought, so it is not shrunk. */
static bool record(climb *self, const gm_instance *instance, outcome *got) {
    stress_plan plan = *self->plan;
    const bool is_sought =
        got->verdict == VERDICT_TIME_LIMIT || got->verdict == VERDICT_MEMORY_LIMIT;
    if (is_sought) plan.shrink_seconds = 0;
    return stress_record(&plan, 0, instance, got, self->result, self->error);
}

/* 0 unless the solver gives the right answer. */
static double time_of(climb *self, const candidate *timed) {
    if (!may_go_on(self)) return 0;
    progress_bar(fmin(share_used(self), 1), "seeking the slowest input");
    const gm_instance *instance = &timed->input.instance;
    g_auto(outcome) got = {0};
    self->has_error = !subject_try(&self->plan->tried, instance, &got, self->error);
    if (self->has_error) return 0;
    const double ns = got.verdict ? 0 : outcome_own_ns(&got);
    self->has_error = !record(self, instance, &got);
    return ns;
}

static void swap(candidate *one, candidate *other) {
    const candidate old = *one;
    *one = *other;
    *other = old;
}

static int slowest_first(const void *one, const void *other) {
    return compare_numbers(((const candidate *)other)->ns, ((const candidate *)one)->ns);
}

static void rank(climb *self) {
    qsort(self->pool, self->size, sizeof *self->pool, slowest_first);
}

/* ---- Starting ---- */

/* Puts `next` in the pool if it is slow enough. Returns whether it is the slowest so far. */
static bool enter(climb *self) {
    candidate *next = &self->next;
    candidate *last = &self->pool[MIN(self->size, CLIMBERS - 1)];
    self->found->tried++;
    next->ns = time_of(self, next);
    if (next->ns > last->ns) next->ns = fmin(next->ns, time_of(self, next));
    if (next->ns <= last->ns) return false;
    const bool is_slowest = next->ns > self->pool[0].ns;
    swap(last, next);
    self->size = MIN(self->size + 1, CLIMBERS);
    rank(self);
    return is_slowest;
}

static void start_from_family(climb *self, const char *family, const char *flags) {
    const char *words =
        keep("%s --family %s%s%s", self->problem->name, family, *flags ? " " : "", flags);
    const gm_workload workload = workload_from(words, self->plan->seed);
    instance_generate(&self->next.input, &workload, 0);
    if (!enter(self)) return;
    instance_copy(&self->family.input, &self->pool[0].input.instance);
    self->found->family = describe_generated(workload, 0);
}

/* Every family with the first flags matters more than the other flags, and may take longer. */
static void start_from_families(climb *self) {
    const char *const *flags = checks_of(self->problem)->slow_flags;
    for (size_t i = 0; flags[i]; i++) {
        const double share = i == 0 ? CLIMBING_SHARE : STARTING_SHARE;
        for (size_t k = 0; gm_family_name(self->problem, k) && may_go_on(self); k++) {
            if (self->size && share_used(self) >= share) return;
            start_from_family(self, gm_family_name(self->problem, k), flags[i]);
        }
    }
}

static bool start_from(void *context, const gm_instance *instance, gm_error *error) {
    climb *self = context;
    const bool fits =
        within_contest(self->problem, instance->rows, instance->cols, instance->request_count);
    if (instance->problem != self->problem || !fits) {
        fail(error, GM_BAD_INPUT,
             "the search starts only from %s instances within the contest's limits",
             self->problem->name);
        error->place = instance->place;
        return false;
    }
    instance_copy(&self->next.input, instance);
    enter(self);
    return !self->has_error;
}

/* ---- Climbing ---- */

static void try_change(climb *self, candidate *parent) {
    candidate *next = &self->next;
    mutate(&next->input, &parent->input.instance, &self->random);
    self->found->tried++;
    next->ns = time_of(self, next);
    const bool is_promising = next->ns >= 0.98 * parent->ns;
    if (!is_promising && self->found->tried % RETIME_EVERY) return;
    parent->ns = fmin(time_of(self, parent), 1.05 * parent->ns);
    if (next->ns < parent->ns) return;
    next->ns = fmin(next->ns, time_of(self, next));
    if (next->ns >= parent->ns && may_go_on(self)) swap(parent, next);
}

static void climb_all(climb *self) {
    const double from = share_used(self);
    for (size_t turn = 0; may_go_on(self) && share_used(self) < CLIMBING_SHARE; turn++) {
        const double progress = (share_used(self) - from) / (CLIMBING_SHARE - from);
        const size_t climbers = (size_t)CLIMBERS >> (size_t)(HALVINGS * progress);
        try_change(self, &self->pool[turn % CLAMP(climbers, 1, self->size)]);
        if (turn % CLIMBERS == CLIMBERS - 1) rank(self);
    }
    rank(self);
}

/* ---- Timing the best again ---- */

static bool wants_final_round(const climb *self, size_t done) {
    if (done < MIN_FINAL_ROUNDS) return true;
    return done < MAX_FINAL_ROUNDS && share_used(self) < 1;
}

static void time_finalists(climb *self) {
    enum { FAMILY = FINALISTS, TYPICAL, INPUTS };
    const candidate *timed[INPUTS] = {[FAMILY] = &self->family, [TYPICAL] = &self->next};
    for (size_t i = 0; i < FINALISTS; i++) timed[i] = &self->pool[MIN(i, self->size - 1)];
    const gm_workload typical = workload_from(self->problem->name, 1);
    double ns[INPUTS][MAX_FINAL_ROUNDS];
    size_t rounds = 0;
    for (; wants_final_round(self, rounds); rounds++) {
        instance_generate(&self->next.input, &typical, rounds);
        for (size_t i = 0; i < INPUTS; i++) ns[i][rounds] = time_of(self, timed[i]);
    }
    if (!may_go_on(self)) return;

    double medians[INPUTS];
    for (size_t i = 0; i < INPUTS; i++) medians[i] = stats_median(ns[i], rounds);
    size_t best = FAMILY;
    for (size_t i = 0; i < FINALISTS; i++)
        if (medians[i] > medians[best]) best = i;
    self->found->ns = medians[best];
    self->found->family_ns = medians[FAMILY];
    self->found->typical_ns = medians[TYPICAL];
    instance_copy(&self->found->input, &timed[best]->input.instance);
}

bool slowest_search(const stress_plan *plan, slowest *found, stress_result *result,
                    gm_error *error) {
    stress_plan for_timing = *plan;
    for_timing.tried.scope = SCOPE_CONTEST;
    for_timing.tried.limits.skip_threads = true;
    climb self = {.plan = &for_timing,
                  .problem = plan->problems[0],
                  .found = found,
                  .result = result,
                  .random = gm_random_seed(plan->seed),
                  .error = error};
    result->start = gm_now_ns();
    start_from_families(&self);
    if (plan->input && may_go_on(&self))
        self.has_error = !feed_visit(plan->input, true, start_from, &self, error);
    if (found->family) {
        climb_all(&self);
        time_finalists(&self);
    }
    /* Ctrl-C keeps what was found, though it has not been timed again. */
    const bool is_cut_short = self.has_error && interrupted() && !stress_found_fault(result);
    if (is_cut_short && self.size) instance_copy(&found->input, &self.pool[0].input.instance);
    progress_clear();
    for (size_t i = 0; i < CLIMBERS; i++) instance_clear(&self.pool[i].input);
    instance_clear(&self.family.input);
    instance_clear(&self.next.input);
    return !self.has_error;
}

/* ---- Showing it ---- */

static void add_time(table *grid, const char *name, double ns, double typical_ns) {
    table_add_row(grid);
    table_text(grid, "input", "%s", name);
    table_number(grid, "time", "%s", figure_of_time(ns));
    table_number(grid, "vs typical", "%s", figure_of_factor(ns / typical_ns));
}

static void show_times(document *out, const slowest *found) {
    table *grid = table_new();
    add_time(grid, "the slowest found", found->ns, found->typical_ns);
    add_time(grid, "the slowest family", found->family_ns, found->typical_ns);
    add_time(grid, "a typical input", found->typical_ns, found->typical_ns);
    document_table(out, grid);
}

void show_slowest(document *out, const char *name, const slowest *found, double seconds) {
    const gm_instance *instance = &found->input.instance;
    const bool is_timed = found->typical_ns > 0;
    const double clear_factor = 1.2;
    const bool is_clear = found->ns >= clear_factor * found->typical_ns;
    if (is_timed)
        document_conclusion(
            out, TONE_NEUTRAL, "%s takes %s on the slowest input found, %s a typical one.%s", name,
            figure_of_time(found->ns), figure_of_factor(found->ns / found->typical_ns),
            is_clear ? "" : " That is not clearly slower.");
    document_paragraph(out, "The slowest of %s inputs tried in %.1f s is %s.",
                       figure_of_count(found->tried), seconds, describe_size(instance));
    if (is_timed) show_times(out, found);
    show_picture(out, checks_of(instance->problem)->picture(instance));
    if (!instance->request_count) return;
    g_autofree char *requests = requests_as_list(instance, 0);
    document_paragraph(out, "Its requests:");
    document_code(out, "%s", requests);
}
