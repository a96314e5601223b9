/*
 * Greedy descent cuts out requests, rows and columns, in ever finer pieces, and then blanks cells.
 * It stalls in local minima, so it is restarted: in turn from a fresh small case, and from a random
 * walk among the failing neighbours of the best so far. The result is small, not provably smallest.
 */
#include "search/shrink.h"
#include "check/checker.h"
#include "os/machine.h"
#include "search/mutate.h"

enum {
    IDLE_RESTARTS = 6, /* in a row without gain, which end the search */
    FRESH_CASES = 150,
    WALK_STEPS = 60,
    MAX_BLANKED_CELLS = 100,
    TINY_CELLS = 200, /* no sound solution needs much stack or memory for so few */
    REPEATS = 20
};

#define HASTY_SECONDS 0.25 /* the time limit while shrinking */
#define MIN_CHECKING_SECONDS 0.5
#define MAX_CHECKING_SECONDS 2.0
#define LATE_MARGIN 1.5 /* by which a shrunk input must break the time limit */

bool subject_try(const subject *tried, const gm_instance *instance, outcome *result,
                 gm_error *error) {
    return checker_solve(tried->solver, instance, tried->limits, result, error);
}

void finding_clear(finding *found) {
    instance_clear(&found->input);
    outcome_clear(&found->result);
    outcome_clear(&found->at_request);
    *found = (finding){0};
}

typedef struct shrinker {
    subject tried;
    finding *best;
    owned_instance current, candidate;
    outcome last;
    uint64_t deadline;
    double checking_seconds; /* for each step after the search */
    gm_random random;
    gm_error *error;
    bool has_error; /* then nothing more is tried */
} shrinker;

static void allow(shrinker *self, double seconds) {
    self->deadline = gm_now_ns() + (uint64_t)(seconds * 1e9);
}

static bool may_go_on(const shrinker *self) {
    return !self->has_error && gm_now_ns() < self->deadline;
}

static size_t cells_of(const owned_instance *owned) {
    return instance_cells(&owned->instance);
}

static size_t weight(const owned_instance *owned) {
    return cells_of(owned) + 3 * owned->instance.request_count;
}

static bool fails(shrinker *self, const gm_instance *instance) {
    if (self->has_error) return false;
    self->has_error = !subject_try(&self->tried, instance, &self->last, self->error);
    return !self->has_error && outcome_is_fault(&self->last);
}

static bool fails_alike(shrinker *self, const gm_instance *instance) {
    const outcome *wanted = &self->best->result;
    if (!fails(self, instance) || self->last.verdict != wanted->verdict) return false;
    return g_strcmp0(self->last.exception_type, wanted->exception_type) == 0;
}

/* `failing` is what was tried last. */
static void keep_as_best(shrinker *self, const owned_instance *failing) {
    instance_copy(&self->best->input, &failing->instance);
    outcome_move(&self->best->result, &self->last);
}

/* Moves to the candidate if it fails too. */
static bool try_candidate(shrinker *self) {
    const gm_instance *best = &self->best->input.instance;
    progress_show("found a fault; shrunk to %zux%zu so far", best->rows, best->cols);
    if (!fails_alike(self, &self->candidate.instance)) return false;
    instance_copy(&self->current, &self->candidate.instance);
    return true;
}

/* The same, and keeps it as the best unless that is lighter. */
static bool try_step(shrinker *self) {
    if (!try_candidate(self)) return false;
    if (weight(&self->current) <= weight(&self->best->input)) keep_as_best(self, &self->current);
    return true;
}

/* ---- Descent. Each function returns whether it made progress. ---- */

/* Tries to do without each run of `piece` along an axis, the last first. */
static bool cut_pieces(shrinker *self, axis along, size_t piece) {
    const gm_instance *current = &self->current.instance;
    const size_t least = limits_of_scope(current->problem, self->tried.scope).min[along];
    bool progress = false;
    for (size_t end = axis_size(current, along); end >= piece && may_go_on(self); end -= piece) {
        if (axis_size(current, along) < least + piece) break;
        instance_cut(&self->candidate, current, along,
                     (gm_span){.first = end - piece, .count = piece});
        if (try_step(self)) progress = true;
    }
    return progress;
}

/* After any progress, coarse cuts are worth another try first. */
static bool cut_all(shrinker *self) {
    bool progress = false;
    size_t largest_piece = SIZE_MAX;
    for (size_t parts = 2; largest_piece > 1 && !progress; parts *= 2) {
        largest_piece = 1;
        for (axis along = 0; along < AXES; along++) {
            const size_t piece = gm_max(1, axis_size(&self->current.instance, along) / parts);
            if (cut_pieces(self, along, piece)) progress = true;
            largest_piece = MAX(largest_piece, piece);
        }
    }
    return progress;
}

/* Makes cranes forklifts, and cells like the first one. That reads better, and frees more cuts. */
static bool blank_all(shrinker *self) {
    const owned_instance *current = &self->current;
    bool progress = false;
    for (size_t i = 0; i < current->instance.request_count && may_go_on(self); i++) {
        if (!(current->requests[i] & GM_CRANE)) continue;
        instance_copy(&self->candidate, &current->instance);
        self->candidate.requests[i] &= GM_LETTER_MASK;
        if (try_step(self)) progress = true;
    }
    if (cells_of(current) > MAX_BLANKED_CELLS) return progress;
    for (size_t i = 1; i < cells_of(current) && may_go_on(self); i++) {
        if (current->cells[i] == current->cells[0]) continue;
        instance_copy(&self->candidate, &current->instance);
        self->candidate.cells[i] = current->cells[0];
        if (try_step(self)) progress = true;
    }
    return progress;
}

static void descend(shrinker *self) {
    while (cut_all(self) || blank_all(self)) continue;
}

/* ---- Restarts. Each returns whether it found another failing instance. ---- */

static bool start_afresh(shrinker *self) {
    const gm_problem *problem = self->best->input.instance.problem;
    const uint64_t seed = gm_random_next(&self->random);
    for (uint64_t number = 0; number < FRESH_CASES && may_go_on(self); number++) {
        case_make(&self->candidate, problem, self->tried.scope, seed, number);
        if (try_step(self)) return true;
    }
    return false;
}

static bool wander(shrinker *self) {
    bool moved = false;
    instance_copy(&self->current, &self->best->input.instance);
    for (size_t step = 0; step < WALK_STEPS && may_go_on(self); step++) {
        instance_copy(&self->candidate, &self->current.instance);
        mutate_one_letter(&self->candidate, &self->random);
        if (try_candidate(self)) moved = true;
    }
    return moved;
}

static bool could_be_smaller(const shrinker *self) {
    const gm_instance *best = &self->best->input.instance;
    const size_limits limits = limits_of_scope(best->problem, self->tried.scope);
    for (axis along = 0; along < AXES; along++)
        if (axis_size(best, along) > limits.min[along]) return true;
    return false;
}

static void search(shrinker *self) {
    descend(self);
    unsigned idle = 0;
    for (unsigned restart = 0; idle < IDLE_RESTARTS && may_go_on(self); restart++) {
        if (!could_be_smaller(self)) return;
        const size_t before = weight(&self->best->input);
        bool moved;
        if (restart % 2 == 0)
            moved = start_afresh(self);
        else
            moved = wander(self);
        if (moved) descend(self);
        idle = weight(&self->best->input) < before ? 0 : idle + 1;
    }
}

/* ---- Faults of time, stack and memory ---- */

/* Waiting out the limit at each step would take minutes. So we shrink under a hasty limit, and keep
 * the result only if it breaks the real one with room to spare. A hang shrinks that way, while a
 * solution that is merely slow keeps its input. */
static void shrink_late(shrinker *self) {
    const double limit = self->tried.limits.seconds;
    finding *real = self->best;
    g_auto(finding) hasty = {.result.verdict = VERDICT_TIME_LIMIT};
    instance_copy(&hasty.input, &real->input.instance);
    self->best = &hasty;
    self->tried.limits.seconds = MIN(HASTY_SECONDS, limit);
    search(self);
    self->best = real;
    self->tried.limits.seconds = LATE_MARGIN * limit;
    if (weight(&hasty.input) >= weight(&real->input)) return;
    if (!fails_alike(self, &hasty.input.instance)) return;
    keep_as_best(self, &hasty.input);
    outcome_late(&real->result, limit);
}

static bool find_tiny_failure(shrinker *self) {
    const bool is_tiny = cells_of(&self->current) <= TINY_CELLS;
    if (is_tiny && fails_alike(self, &self->current.instance)) return true;
    if (!start_afresh(self)) return false;
    return weight(&self->current) <= weight(&self->best->input);
}

/* Shrinks with a larger stack, if the system allows one, so that the result overflows the usual
 * stack reliably. Returns false if no tiny case fails. */
static bool shrink_tiny(shrinker *self) {
    const uint64_t usual_mib = self->tried.limits.stack_mib;
    const uint64_t larger_mib = usual_mib + usual_mib / 8 + 1;
    if (larger_mib <= stack_allowed() >> 20) self->tried.limits.stack_mib = larger_mib;

    const bool found = find_tiny_failure(self);
    if (found) search(self);
    self->tried.limits.stack_mib = usual_mib;
    return found;
}

static void enlarge(shrinker *self) {
    const gm_problem *problem = self->best->input.instance.problem;
    const case_scope scope = MIN(self->tried.scope, SCOPE_BEYOND);
    for (size_t i = 0; i < extreme_case_count(problem, scope) && may_go_on(self); i++) {
        case_make(&self->candidate, problem, scope, 1, SMALL_CASES + i);
        if (cells_of(&self->candidate) <= cells_of(&self->best->input)) continue;
        if (!fails_alike(self, &self->candidate.instance)) continue;
        keep_as_best(self, &self->candidate);
        return;
    }
}

/* The smallest input that exhausts the stack or the memory only just does, and may pass the next
 * time. So we shrink only from a tiny failing case, as of endless recursion. Without one we go the
 * other way, to an extreme case. */
static void shrink_exhausted(shrinker *self, run_limits real_limits) {
    const bool may_change = may_go_on(self);
    if (shrink_tiny(self)) return;
    self->best->is_kept_large = true;
    if (!may_change) return;
    self->tried.limits = real_limits;
    allow(self, self->checking_seconds);
    enlarge(self);
}

/* ---- What else the report needs ---- */

/* An outcome has the right answer only if the solver gave another. */
static void add_expected(shrinker *self, gm_instance instance, outcome *result) {
    if (self->has_error || result->expected) return;
    g_auto(gm_buffer) words = {0};
    self->has_error = !checker_answer(&instance, &words, self->error);
    if (!self->has_error) result->expected = answer_as_text(instance.problem, instance.expected);
}

static void repeat(shrinker *self) {
    finding *best = self->best;
    allow(self, self->checking_seconds);
    while (best->repeats < REPEATS && may_go_on(self)) {
        if (fails_alike(self, &best->input.instance)) best->failures++;
        if (!self->has_error) best->repeats++;
    }
}

static void find_bad_request(shrinker *self) {
    finding *best = self->best;
    gm_instance prefix = best->input.instance;
    const size_t all = prefix.request_count;
    allow(self, self->checking_seconds);
    for (prefix.request_count = 1; prefix.request_count < all; prefix.request_count++) {
        if (!may_go_on(self)) return;
        if (!fails(self, &prefix)) continue;
        outcome_move(&best->at_request, &self->last);
        add_expected(self, prefix, &best->at_request);
        break;
    }
    if (!self->has_error) best->bad_request = MIN(prefix.request_count, all);
}

static void shrink_any_other(shrinker *self) {
    const run_limits real_limits = self->tried.limits;
    const outcome *result = &self->best->result;
    /* A candidate that hangs has failed in another way, and is not worth waiting for. */
    self->tried.limits.seconds = MIN(HASTY_SECONDS + 2 * result->ns / 1e9, real_limits.seconds);
    if (result->verdict == VERDICT_MEMORY_LIMIT || result->stack_overflow)
        shrink_exhausted(self, real_limits);
    else
        search(self);
    self->tried.limits = real_limits;
    repeat(self);
    find_bad_request(self);
}

bool shrink(subject tried, const gm_instance *failing, outcome *result, double seconds,
            finding *best, gm_error *error) {
    best->found = (gm_instance){.problem = failing->problem,
                                .rows = failing->rows,
                                .cols = failing->cols,
                                .request_count = failing->request_count};
    outcome_move(&best->result, result);
    if (!failing->grid.cells) {
        best->input.instance = best->found;
        return true;
    }
    shrinker self = {.tried = tried, .best = best, .random = gm_random_seed(1), .error = error};
    self.checking_seconds = CLAMP(seconds, MIN_CHECKING_SECONDS, MAX_CHECKING_SECONDS);
    self.tried.limits.skip_threads = !best->result.needs_threads;
    instance_copy(&best->input, failing);
    instance_copy(&self.current, failing);
    allow(&self, seconds);
    if (best->result.verdict == VERDICT_TIME_LIMIT)
        shrink_late(&self);
    else
        shrink_any_other(&self);
    add_expected(&self, best->input.instance, &best->result);
    instance_clear(&self.current);
    instance_clear(&self.candidate);
    outcome_clear(&self.last);
    return !self.has_error;
}
