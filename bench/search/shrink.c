/*
 * Greedy descent cuts out requests, rows and columns, in ever finer pieces, and then blanks cells.
 * It stalls in local minima, so it is restarted: in turn from a fresh small case, and from a random
 * walk among the failing neighbours of the best so far.
 */
#include "search/shrink.h"
#include "random.h"
#include "solver/user/watch.h"
#include "os/program.h"
#include <math.h>
#include <string.h>

enum { IDLE_RESTARTS = 6, FRESH_CASES = 150, WALK_STEPS = 60, MAX_BLANKED = 100, REPEATS = 20 };
enum { FAR_FROM_ANY_LIMIT = 200 }; /* cells */
static const double hasty_seconds = 0.25, checking_seconds = 2, late_margin = 1.5;

typedef struct shrinker {
    tester *tester;
    finding *best;
    bounds limits;
    double time_limit;
    uint64_t deadline;
    gm_random random;
    sample current, candidate;
} shrinker;

static void allow(shrinker *self, double seconds) {
    self->deadline = gm_now_ns() + (uint64_t)(seconds * 1e9);
}

static bool may_go_on(const shrinker *self) {
    return !self->tester->status && gm_now_ns() < self->deadline;
}

static void limit_time(const shrinker *self, double seconds) {
    solver_limits_of(self->tester->solver)->seconds = seconds;
}

/* An exception's text starts with its type, which is part of the kind. */
static bool fails_alike(const shrinker *self, const gm_instance *instance) {
    const outcome *wanted = &self->best->result, *got = &self->tester->result;
    if (!tester_fails(self->tester, instance, NULL) || got->verdict != wanted->verdict)
        return false;
    return got->verdict != VERDICT_EXCEPTION ||
           !strncmp(got->detail.data, wanted->detail.data, strcspn(wanted->detail.data, ":"));
}

static size_t weight(const sample *of) {
    return of->cells.size + 3 * of->requests.size;
}

/* Moves to the candidate if it fails too. */
static bool try_candidate(shrinker *self) {
    const gm_instance *best = &self->best->input.instance;
    progress_show("found a fault; shrunk to %zux%zu so far", best->rows, best->cols);
    if (!fails_alike(self, &self->candidate.instance)) return false;
    sample_swap(&self->current, &self->candidate);
    return true;
}

/* Like try_candidate(), and keeps it as the best unless that is lighter. */
static bool try_step(shrinker *self) {
    if (!try_candidate(self)) return false;
    if (weight(&self->current) <= weight(&self->best->input)) {
        /* It is no larger, but it may have another shape. */
        sample copy = {0}, *kept = &self->best->input;
        bool copied = tester_ok(self->tester, sample_copy(&copy, &self->current.instance));
        sample_free(copied ? kept : &copy);
        if (copied) *kept = copy, outcome_swap(&self->tester->result, &self->best->result);
    }
    return true;
}

static bool propose(shrinker *self, axis along, gm_span cut) {
    return may_go_on(self) &&
           tester_ok(self->tester,
                     sample_cut(&self->candidate, &self->current.instance, along, cut));
}

static bool propose_copy(shrinker *self) {
    return propose(self, AXIS_ROWS, (gm_span){0});
}

/* ---- Descent ---- */

/* Tries to do without each run of `piece` along an axis, the last first. */
static bool cut_pieces(shrinker *self, axis along, size_t piece) {
    bool progress = false;
    for (size_t end = axis_size(&self->current.instance, along); end >= piece; end -= piece)
        if (axis_size(&self->current.instance, along) >= self->limits.min[along] + piece)
            progress |= propose(self, along, (gm_span){end - piece, piece}) && try_step(self);
    return progress;
}

static bool cut_all(shrinker *self) {
    bool progress = false, finest = false;
    for (size_t parts = 2; !finest; parts *= 2) {
        finest = true;
        for (axis along = 0; along < AXES; along++) {
            size_t piece = gm_max(1, axis_size(&self->current.instance, along) / parts);
            progress |= cut_pieces(self, along, piece);
            finest &= piece == 1;
        }
        if (progress) break; /* coarse cuts are worth another try first */
    }
    return progress;
}

/* Makes cranes forklifts, and cells like the first one. That reads better, and frees more cuts. */
static bool blank_all(shrinker *self) {
    bool progress = false;
    for (size_t i = 0; i < self->current.requests.size; i++) {
        if (!(self->current.requests.data[i] & GM_CRANE) || !propose_copy(self)) continue;
        self->candidate.requests.data[i] &= GM_LETTER_MASK;
        progress |= try_step(self);
    }
    for (size_t i = 1; i < self->current.cells.size && self->current.cells.size <= MAX_BLANKED;
         i++) {
        char blank = self->current.cells.data[0];
        if (self->current.cells.data[i] == blank || !propose_copy(self)) continue;
        self->candidate.cells.data[i] = blank;
        progress |= try_step(self);
    }
    return progress;
}

static void descend(shrinker *self) {
    while (cut_all(self) || blank_all(self)) continue;
}

/* ---- Restarts ---- */

static bool start_afresh(shrinker *self) {
    const gm_problem *problem = self->best->input.instance.problem;
    uint64_t seed = gm_random_next(&self->random);
    gm_workload origin;
    for (uint64_t number = 0; number < FRESH_CASES && may_go_on(self); number++) {
        self->tester->status = case_make(&self->candidate, &origin, problem, self->limits, seed,
                                         number, self->tester->error);
        if (try_step(self)) return true;
    }
    return false;
}

/* A letter of the instance, or now and then any. */
static char draw_letter(shrinker *self) {
    const char *alphabet = self->current.instance.problem->alphabet;
    const gm_buffer *cells = &self->current.cells;
    if (gm_random_below(&self->random, 4))
        return cells->data[gm_random_below(&self->random, cells->size)];
    return alphabet[gm_random_below(&self->random, strlen(alphabet))];
}

static bool wander(shrinker *self) {
    bool moved = false;
    if (!tester_ok(self->tester, sample_copy(&self->current, &self->best->input.instance)))
        return false;
    for (size_t step = 0; step < WALK_STEPS && propose_copy(self); step++) {
        sample *next = &self->candidate;
        size_t spot = gm_random_below(&self->random, next->cells.size + next->requests.size);
        char letter = draw_letter(self);
        if (spot < next->cells.size)
            next->cells.data[spot] = letter;
        else
            next->requests.data[spot - next->cells.size] =
                (char)((letter - 'A') | GM_CRANE * (step % 2));
        moved |= try_candidate(self);
    }
    return moved;
}

static void search(shrinker *self) {
    descend(self);
    for (unsigned restart = 0, idle = 0; idle < IDLE_RESTARTS && may_go_on(self); restart++) {
        size_t before = weight(&self->best->input);
        if (restart % 2 ? wander(self) : start_afresh(self)) descend(self);
        idle = weight(&self->best->input) < before ? 0 : idle + 1;
    }
}

/* ---- What else the report needs ---- */

static void repeat(shrinker *self) {
    finding *best = self->best;
    for (allow(self, checking_seconds); best->repeats < REPEATS && may_go_on(self);) {
        bool failed = fails_alike(self, &best->input.instance);
        if (self->tester->status) return;
        best->repeats++;
        best->failures += failed;
    }
}

static void find_bad_request(shrinker *self) {
    finding *best = self->best;
    gm_instance prefix = best->input.instance;
    size_t all = prefix.request_count;
    allow(self, checking_seconds);
    for (prefix.request_count = 1; prefix.request_count < all; prefix.request_count++) {
        if (!may_go_on(self)) return;
        if (!tester_fails(self->tester, &prefix, NULL)) continue;
        outcome_swap(&self->tester->result, &best->at_request);
        break;
    }
    if (all && !self->tester->status) best->bad_request = prefix.request_count;
}

/* Waiting out the limit at each step would take minutes. So we shrink under a hasty limit, and keep
 * the result only if it breaks the real one with room to spare. */
static void shrink_late(shrinker *self) {
    finding *real = self->best, hasty = {.result.verdict = VERDICT_TIME_LIMIT};
    self->best = &hasty;
    limit_time(self, fmin(hasty_seconds, self->time_limit));
    if (tester_ok(self->tester, sample_copy(&hasty.input, &real->input.instance))) search(self);
    limit_time(self, late_margin * self->time_limit);
    if (weight(&hasty.input) < weight(&real->input) && fails_alike(self, &hasty.input.instance)) {
        sample_swap(&real->input, &hasty.input);
        outcome_swap(&self->tester->result, &real->result);
        gm_buffer_clear(&real->result.detail);
        gm_buffer_printf(&real->result.detail, "no answer after %g s", self->time_limit);
    }
    limit_time(self, self->time_limit);
    finding_free(&hasty);
    self->best = real;
}

/* Large frames bring even a tiny case to the edge, so each step must overflow a larger stack. */
static bool shrink_tiny(shrinker *self) {
    uint64_t *stack_mib = &solver_limits_of(self->tester->solver)->stack_mib;
    const uint64_t usual = *stack_mib, larger = usual + usual / 8 + 1;
    if (stack_allowed_kib(larger) == larger << 10) *stack_mib = larger;
    const bool found = (self->current.cells.size <= FAR_FROM_ANY_LIMIT &&
                        fails_alike(self, &self->current.instance)) ||
                       (start_afresh(self) && weight(&self->current) <= weight(&self->best->input));
    if (found) search(self);
    *stack_mib = usual;
    return found;
}

/* The smallest input that exhausts the stack or the memory only just does, and may pass the next
 * time. So we shrink only from a tiny failing case, as of endless recursion. Without one we go the
 * other way, to an extreme case. */
static void shrink_exhausted(shrinker *self) {
    const size_t cells = self->current.cells.size;
    const bool may_change = may_go_on(self);
    if (shrink_tiny(self)) return;
    if (may_change) allow(self, checking_seconds); /* the search may have used up its time */
    gm_workload origin;
    for (uint64_t i = 0; i < CASES_EXTREME && may_go_on(self); i++) {
        limit_time(self, self->time_limit);
        self->tester->status = case_make(&self->candidate, &origin, self->current.instance.problem,
                                         self->limits, 1, CASES_SMALL + i, self->tester->error);
        if (self->candidate.cells.size <= cells || !fails_alike(self, &self->candidate.instance))
            continue;
        sample_swap(&self->best->input, &self->candidate);
        outcome_swap(&self->tester->result, &self->best->result);
        break;
    }
    self->best->is_kept_large = true;
}

void shrink(tester *trying, const gm_instance *failing, shrink_plan plan, finding *best) {
    shrinker self = {trying, best, plan.limits, solver_limits_of(trying->solver)->seconds,
                     .random = gm_random_seed(1)};
    for (axis along = 0; along < AXES; along++) best->found[along] = axis_size(failing, along);
    outcome_swap(&trying->result, &best->result);
    allow(&self, plan.seconds);
    if (!tester_ok(trying,
                   sample_copy(&best->input, failing) && sample_copy(&self.current, failing))) {
        sample_free(&best->input);
    } else if (best->result.verdict == VERDICT_TIME_LIMIT) {
        shrink_late(&self);
    } else {
        /* A candidate that hangs has failed in another way, and is not worth waiting for. */
        limit_time(&self, fmin(hasty_seconds + 2 * plan.case_seconds, self.time_limit));
        if (best->result.verdict == VERDICT_MEMORY_LIMIT || outcome_overflowed(&best->result))
            shrink_exhausted(&self);
        else
            search(&self);
        limit_time(&self, self.time_limit);
        repeat(&self);
        find_bad_request(&self);
    }
    sample_free(&self.current);
    sample_free(&self.candidate);
}

void finding_free(finding *found) {
    sample_free(&found->input);
    outcome_free(&found->result);
    outcome_free(&found->at_request);
}
