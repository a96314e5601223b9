#include "search/stress.h"
#include <inttypes.h>

/* On a busy machine, waking threads costs as much as a hundred small cases. So of the small random
 * cases, only one in so many is tried on several threads. */
enum { THREADED_EVERY = 16, THREADED_CELLS = 20000 };

typedef struct search {
    const stress_plan *plan;
    stress_result *result;
    uint64_t done;
    bool stopped_at_fault;
} search;

void stress_result_clear(stress_result *result) {
    outcome_clear(&result->declined);
    finding_clear(&result->fault);
}

static void cover(coverage *covered, const gm_instance *instance) {
    for (axis along = 0; along < AXES; along++) {
        const size_t size = axis_size(instance, along);
        covered->least[along] = covered->cases ? MIN(covered->least[along], size) : size;
        covered->most[along] = MAX(covered->most[along], size);
    }
    const gm_limits contest = instance->problem->contest;
    const bool has_longest_sides = MIN(instance->rows, instance->cols) >= contest.max_side;
    if (has_longest_sides && instance->request_count >= contest.max_requests)
        covered->reached_largest = true;
    covered->cases++;
}

bool stress_record(const stress_plan *plan, size_t problem, const gm_instance *instance,
                   outcome *got, stress_result *result, gm_error *error) {
    result->seconds = seconds_since(result->start);
    if (got->verdict == VERDICT_DECLINED) {
        result->covered[problem].declined++;
        outcome_move(&result->declined, got);
        return true;
    }
    cover(&result->covered[problem], instance);
    result->cases++;
    if (!outcome_is_fault(got)) return true;
    return shrink(plan->tried, instance, got, plan->shrink_seconds, &result->fault, error);
}

static bool record(search *self, size_t problem, const gm_instance *instance, outcome *got,
                   gm_error *error) {
    self->done++;
    return stress_record(self->plan, problem, instance, got, self->result, error);
}

static void show_progress(const search *self, const gm_instance *instance) {
    progress_show("%" PRIu64 " cases in %.0f s; now %s %zux%zu", self->done, self->result->seconds,
                  instance->problem->name, instance->rows, instance->cols);
}

static bool run_case(search *self, size_t problem, const gm_instance *instance, bool skip_threads,
                     gm_error *error) {
    show_progress(self, instance);
    subject tried = self->plan->tried;
    tried.limits.skip_threads = skip_threads;
    g_auto(outcome) got = {0};
    return subject_try(&tried, instance, &got, error) &&
           record(self, problem, instance, &got, error);
}

double stress_share_used(const stress_plan *plan, const stress_result *result, uint64_t cases) {
    if (plan->cases) return (double)cases / (double)plan->cases;
    if (plan->seconds > 0) return result->seconds / plan->seconds;
    return 0;
}

static double share_used(const search *self) {
    return stress_share_used(self->plan, self->result, self->done);
}

static bool is_over(const search *self, bool is_extreme) {
    if (stress_found_fault(self->result)) return true;
    if (is_extreme && self->plan->needs_extremes) return false;
    return share_used(self) >= 1;
}

/* ---- Generated cases ---- */

static bool run_giant(search *self, size_t problem, const extreme_case *giant, gm_error *error) {
    const gm_workload workload = workload_from(giant->workload, giant->seed);
    g_auto(gm_arena) arena = {0};
    g_auto(gm_buffer) words = {0};
    gm_instance instance;
    if (gm_generate_streamed(&workload, 0, &arena, &instance) != GM_OK) out_of_memory();
    if (workload.problem->parse_answer(&words, giant->answer, error) != GM_OK) return false;
    instance.expected = gm_answer_in(&words, 0, words.size);
    show_progress(self, &instance);
    const subject *tried = &self->plan->tried;
    g_auto(outcome) got = {0};
    return solver_solve(tried->solver, &instance, tried->limits, &got, error) &&
           record(self, problem, &instance, &got, error);
}

static bool run_number(search *self, size_t problem, uint64_t number, gm_error *error) {
    const stress_plan *plan = self->plan;
    const extreme_case *extreme =
        extreme_case_at(plan->problems[problem], plan->tried.scope, number);
    self->result->number = number;
    if (extreme) self->result->covered[problem].extremes++;
    if (extreme && extreme->answer) return run_giant(self, problem, extreme, error);

    g_auto(owned_instance) made = {0};
    case_make(&made, plan->problems[problem], plan->tried.scope, plan->seed, number);
    const bool is_large = instance_cells(&made.instance) > THREADED_CELLS;
    const bool has_its_turn = number % THREADED_EVERY == 0 || number == plan->first;
    const bool on_threads = extreme || is_large || has_its_turn;
    return run_case(self, problem, &made.instance, !on_threads, error);
}

static bool run_extremes(search *self, gm_error *error) {
    const stress_plan *plan = self->plan;
    for (size_t problem = 0; problem < plan->problem_count; problem++) {
        const size_t count = extreme_case_count(plan->problems[problem], plan->tried.scope);
        for (size_t i = 0; i < count && !is_over(self, true); i++)
            if (!run_number(self, problem, SMALL_CASES + i, error)) return false;
    }
    return true;
}

/* A run that starts at 0 takes the extreme cases together: after the small ones, or sooner if those
 * have used a third of it. */
static bool run_generated(search *self, gm_error *error) {
    const stress_plan *plan = self->plan;
    const bool from_start = plan->first == 0;
    uint64_t number = plan->first;
    bool extremes_wait = from_start;
    for (; extremes_wait || !is_over(self, false); number++) {
        const bool are_due = number == SMALL_CASES || share_used(self) > 1.0 / 3;
        if (extremes_wait && (are_due || is_over(self, false))) {
            if (!run_extremes(self, error)) return false;
            extremes_wait = false;
        }
        for (size_t problem = 0; problem < plan->problem_count; problem++) {
            const bool is_extreme =
                extreme_case_at(plan->problems[problem], plan->tried.scope, number);
            if (is_over(self, false) || (is_extreme && from_start)) continue;
            if (!run_number(self, problem, number, error)) return false;
        }
    }
    return true;
}

/* ---- Given cases ---- */

static bool run_given(void *context, const gm_instance *instance, gm_error *error) {
    search *self = context;
    const stress_plan *plan = self->plan;
    self->result->left_input_untried = is_over(self, false);
    if (self->result->left_input_untried) return false;
    size_t problem = 0;
    while (problem < plan->problem_count && plan->problems[problem] != instance->problem) problem++;
    if (problem == plan->problem_count) {
        fail(error, GM_BAD_INPUT, "this is a %s instance, which is not being stressed",
             instance->problem->name);
        error->place = instance->place;
        return false;
    }
    if (!run_case(self, problem, instance, false, error)) return false;
    self->stopped_at_fault = stress_found_fault(self->result);
    return !self->stopped_at_fault;
}

static bool run_input(search *self, gm_error *error) {
    if (feed_visit(self->plan->input, true, run_given, self, error)) return true;
    return self->result->left_input_untried || self->stopped_at_fault;
}

bool stress_run(const stress_plan *plan, stress_result *result, gm_error *error) {
    search self = {.plan = plan, .result = result};
    result->start = gm_now_ns();
    bool finished;
    if (plan->input)
        finished = run_input(&self, error);
    else
        finished = run_generated(&self, error);
    progress_clear();
    return finished;
}
