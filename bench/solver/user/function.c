#include "solver/user/function.h"
#include "os/pattern.h"
#include "solver/user/warm.h"

user_function *function_of(solver *self) {
    if (!self->state) self->state = g_new0(user_function, 1);
    return self->state;
}

bool function_open(solver *self, const language *chosen, const char *here, gm_error *error) {
    user_function *state = function_of(self);
    state->home = workspace_open(self, chosen, here, error);
    state->fresh.home = state->home;
    self->info.language = chosen->name;
    self->info.stub = chosen;
    self->info.method = METHOD_WARM;
    self->info.fresh_method = METHOD_FRESH;
    self->info.jit_seconds = chosen->jit_seconds;
    return state->home != NULL;
}

void function_close(solver *self) {
    user_function *state = function_of(self);
    stub_stop(&state->fresh);
    workspace_close(state->home);
    if (state->checkout) folder_remove(state->checkout);
    g_free(state->checkout);
    g_free(state);
}

bool function_solve(solver *self, const gm_instance *instance, run_limits limits, outcome *result,
                    gm_error *error) {
    return stub_solve(&function_of(self)->fresh, instance, limits, result, error);
}

/* ---- Sessions. The state of a fresh one is a stub of its own. ---- */

static bool call_fresh(session *self, const gm_instance *instance, outcome *result,
                       gm_error *error) {
    return stub_solve(self->state, instance, self->plan.limits, result, error);
}

bool function_time(session *self, double seconds, timing *result, gm_error *error) {
    user_function *state = function_of(self->solver);
    stub_stop(&state->fresh); /* its runtime would hold memory, and might still be compiling */
    if (self->method == METHOD_WARM) return warm_time(self, state->home, seconds, result, error);
    if (!self->state) self->state = g_memdup2(&(stub){.home = state->home}, sizeof(stub));
    return session_time_calls(self, call_fresh, seconds, result, error);
}

void function_end_session(session *self) {
    if (self->method == METHOD_WARM) {
        warm_end(self);
    } else if (self->state) {
        stub_stop(self->state);
        g_free(self->state);
    }
}

/* ---- Which problem ---- */

enum { EXAMPLE_SECONDS = 2 };

/* The grid suits both problems, so a solution of the other one at least comes to an end. */
static bool try_example(solver *self, const gm_problem *problem, outcome *result, gm_error *error) {
    static const uint8_t requests[] = {'L' - 'A' + GM_CRANE, 'S' - 'A'};
    const uint64_t one_cycle_of_16[] = {gm_light.tag, 16, 1};
    const uint64_t one_left[] = {gm_forklift.tag, 1};
    gm_instance example = {
        .problem = problem,
        .rows = 2,
        .cols = 2,
        .grid = {.cells = "SLLR", .stride = 2},
        .expected = {.words = one_cycle_of_16, .count = GM_COUNT(one_cycle_of_16)}};
    if (problem->has_requests) {
        example.requests = requests;
        example.request_count = GM_COUNT(requests);
        example.expected = (gm_answer){.words = one_left, .count = GM_COUNT(one_left)};
    }
    run_limits limits = self->options.limits;
    limits.seconds = MIN(limits.seconds, EXAMPLE_SECONDS);
    return stub_solve(&function_of(self)->fresh, &example, limits, result, error);
}

/* If neither answer is right, their forms decide, and failing those the parameters. */
static bool looks_like_forklift(const outcome *light, const outcome *forklift,
                                unsigned parameters) {
    if (!forklift->verdict) return true;
    if (!light->verdict) return false;
    const bool gave_list = light->actual && *light->actual == '[';
    if (gave_list) return false;
    const bool gave_count = forklift->actual && pattern_matches("\\A\\d\\z", forklift->actual);
    return gave_count || parameters >= 2;
}

const gm_problem *function_problem(solver *self) {
    const unsigned takes = function_of(self)->fresh.takes;
    if (takes == TAKES_EITHER) return NULL;
    return takes == TAKES_TWO_LISTS ? &gm_forklift : &gm_light;
}

bool function_try_examples(solver *self, outcome *result, gm_error *error) {
    self->info.problem = function_problem(self);
    if (self->info.problem) return try_example(self, self->info.problem, result, error);
    g_auto(outcome) light = {0};
    g_auto(outcome) forklift = {0};
    if (!try_example(self, &gm_light, &light, error)) return false;
    if (!try_example(self, &gm_forklift, &forklift, error)) return false;
    const bool is_forklift =
        looks_like_forklift(&light, &forklift, function_of(self)->fresh.parameters);
    self->info.problem = is_forklift ? &gm_forklift : &gm_light;
    if (!light.verdict && !forklift.verdict) self->info.problem = NULL;
    outcome_move(result, is_forklift ? &forklift : &light);
    return true;
}
