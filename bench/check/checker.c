#include "check/checker.h"
#include "check/cases.h"
#include "os/machine.h"
#include "solver/engine/engine.h"

/* What the reference is given: for one instance, for one input, and to settle a dispute. */
#define INSTANCE_SECONDS 0.05
#define INPUT_SECONDS 0.25
#define DISPUTE_SECONDS 120.0

enum { REFERENCE_BYTES_A_CELL = 12, SMALL_CASE_CELLS = 1000 };

static bool is_quick_for_reference(const gm_instance *instance) {
    return instance->grid.cells && reference_seconds(instance) <= INSTANCE_SECONDS;
}

static bool fail_as_faulty(const gm_problem *problem, const char *how, gm_error *error) {
    return fail(error, GM_IO_ERROR,
                "gridmill itself is faulty, so nothing can be judged: its "
                "verifier of %s %s",
                problem->name, how);
}

/* ---- Right answers ---- */

static bool agrees_with_reference(const gm_instance *instance, gm_answer answer) {
    static gm_worker worker; /* which keeps its memory */
    g_auto(gm_buffer) words = {0};
    gm_answer reference;
    if (gm_solve_one(&worker, instance->problem->kernels, instance, &words, &reference) != GM_OK)
        out_of_memory();
    return gm_answers_equal(answer, reference);
}

/* `answer` points into `words`. */
static bool find_answer(const gm_instance *instance, bool ask_reference, GArray *words,
                        gm_answer *answer, gm_error *error) {
    const gm_problem *problem = instance->problem;
    g_array_set_size(words, 0);
    if (!checks_of(problem)->verify(instance, words, error)) return false;
    *answer = (gm_answer){.words = (const uint64_t *)words->data, .count = words->len};
    if (!problem->is_possible(*answer, instance_cells(instance)))
        return fail_as_faulty(problem, "gave an answer that no grid can have", error);
    if (ask_reference && !agrees_with_reference(instance, *answer))
        return fail_as_faulty(problem, "and the reference disagree", error);
    if (!instance->expected.count || gm_answers_equal(instance->expected, *answer)) return true;
    fail(error, GM_BAD_INPUT, "its expected answer is wrong");
    error->place = instance->place;
    return false;
}

bool checker_answer(gm_instance *instance, gm_buffer *words, gm_error *error) {
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(uint64_t));
    gm_answer answer;
    if (!find_answer(instance, is_quick_for_reference(instance), found, &answer, error))
        return false;
    gm_buffer_clear(words);
    gm_buffer_append(words, answer.words, answer.count * sizeof *answer.words);
    check_buffer(words);
    instance->expected = gm_answer_in(words, 0, words->size);
    return true;
}

typedef struct key_maker {
    input *in;
    GArray *words;
    double reference_seconds; /* spent so far */
} key_maker;

static bool add_to_key(void *context, const gm_instance *instance, gm_error *error) {
    key_maker *self = context;
    answer_key *key = &self->in->key;
    progress_bar((double)key->answers->len / (double)self->in->count, "finding the right answers");
    const bool ask_reference =
        is_quick_for_reference(instance) && self->reference_seconds < INPUT_SECONDS;
    if (ask_reference) {
        self->reference_seconds += reference_seconds(instance);
        key->by_reference++;
    }
    gm_answer answer;
    if (!find_answer(instance, ask_reference, self->words, &answer, error)) return false;
    input_add_answer(self->in, instance->index, answer);
    return true;
}

bool checker_answer_input(input *in, gm_error *error) {
    if (in->key.answers->len) return true;
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(uint64_t));
    key_maker maker = {.in = in, .words = words};
    if (source_visit(&in->source, false, add_to_key, &maker, error))
        return input_check_unchanged(in, error);
    if (error->place.file) error->place.file = in->file_name;
    return false;
}

/* ---- Disputes. The reference runs in a process of its own, which Ctrl-C can end. ---- */

static bool confirm_key(const input *in, gm_error *error) {
    const uint64_t bytes = REFERENCE_BYTES_A_CELL * (in->cells / in->count);
    const bool is_affordable =
        in->reference_seconds <= DISPUTE_SECONDS && bytes <= memory_available();
    if (in->key.by_reference == in->count || !is_affordable) return true;
    progress_show("%s: asking the reference who is wrong", in->name);
    g_autoptr(solver) reference = engine_open_own(in->problem->kernels->name);
    session_plan plan = {.input = in, .limits = DEFAULT_LIMITS};
    plan.limits.cores = 1;
    g_autoptr(session) loaded = session_open(reference, plan);
    g_auto(timing) got = {0};
    /* A reference that cannot finish, as for lack of memory, has no opinion. */
    if (!session_time(loaded, 0, &got, error)) return check_not_interrupted(error);
    if (!outcome_is_wrong(&got.outcome)) return true;
    return fail_as_faulty(in->problem, "and the reference disagree", error);
}

static bool confirm_answer(const gm_instance *answered, gm_error *error) {
    g_autoptr(input) one = input_of_instance(answered, error);
    return one && confirm_key(one, error);
}

bool checker_confirm(const input *in, const outcome *result, const gm_instance *failed,
                     gm_error *error) {
    if (!input_check_unchanged(in, error)) return false;
    if (!outcome_is_wrong(result)) return true;
    if (failed) return confirm_answer(failed, error);
    return confirm_key(in, error);
}

/* ---- Trying a solver ---- */

bool checker_solve(solver *tried, const gm_instance *instance, run_limits limits, outcome *result,
                   gm_error *error) {
    gm_instance answered = *instance;
    g_auto(gm_buffer) words = {0};
    if (!checker_answer(&answered, &words, error)) return false;
    if (!solver_solve(tried, &answered, limits, result, error)) return false;
    const bool is_disputed = outcome_is_wrong(result) && !is_quick_for_reference(instance);
    return !is_disputed || confirm_answer(&answered, error);
}

bool checker_try_small_cases(solver *tried, const gm_problem *problem, run_limits limits,
                             outcome *result, owned_instance *failed, gm_error *error) {
    outcome_clear(result);
    for (const fixed_case *next = checks_of(problem)->fixed_cases; next->name; next++) {
        if (!instance_from_text(failed, next->text, error)) return false;
        if (instance_cells(&failed->instance) > SMALL_CASE_CELLS) continue;
        if (!checker_solve(tried, &failed->instance, limits, result, error)) return false;
        if (result->verdict) break;
    }
    return true;
}
