/* What the two problems' cases have in common. */
#include "check/cases.h"
#include "family.h"

const problem_checks *checks_of(const gm_problem *problem) {
    return problem->tag == gm_light.tag ? &light_checks : &forklift_checks;
}

size_t fixed_case_count(const gm_problem *problem) {
    size_t count = 0;
    while (checks_of(problem)->fixed_cases[count].name) count++;
    return count;
}

size_limits limits_of_scope(const gm_problem *problem, case_scope scope) {
    if (scope != SCOPE_CONTEST)
        return (size_limits){.min = {[AXIS_ROWS] = 1, [AXIS_COLS] = 1},
                             .max = {GM_MAX_REQUESTS, GM_MAX_SIDE, GM_MAX_SIDE}};
    const gm_limits contest = problem->contest;
    return (size_limits){.min = {contest.min_requests, contest.min_side, contest.min_side},
                         .max = {contest.max_requests, contest.max_side, contest.max_side}};
}

gm_workload workload_from(const char *words, uint64_t seed) {
    gm_workload workload;
    gm_error error;
    const gm_status status = gm_workload_parse(&workload, words, &error);
    g_assert(status == GM_OK);
    workload.seed = seed;
    return workload;
}

/* ---- Random cases ---- */

/* Both sides of a case come from one class. In a class with a `step`, a side is a multiple of that,
 * give or take 1, or now and then thin. */
typedef struct size_class {
    unsigned weight;
    size_t least, most, step;
} size_class;

static const size_class size_classes[] = {
    {.weight = 120, .least = 1, .most = 4},
    {.weight = 180, .least = 2, .most = SMALL_SIDE},
    {.weight = 400, .least = 5, .most = SMALL_SIDE},
    {.weight = 120, .least = 1, .most = 40},
    {.weight = 150, .least = 8, .most = 64, .step = 8}, /* the edges of words, lanes and tiles */
    {.weight = 25, .least = 16, .most = 256, .step = 16},
    {.weight = 4, .least = 400, .most = 520, .step = 2},
    {.weight = 1, .least = 1000, .most = 1600, .step = 2},
};

static const size_class *draw_size_class(gm_random *random, size_t longest_side) {
    size_t total = 0;
    for (size_t i = 0; i < GM_COUNT(size_classes); i++)
        if (size_classes[i].most <= longest_side) total += size_classes[i].weight;
    const size_class *drawn = size_classes;
    for (size_t rest = gm_random_below(random, total); rest >= drawn->weight; drawn++)
        rest -= drawn->weight;
    return drawn;
}

static size_t draw_side(gm_random *random, const size_class *class) {
    if (!class->step) return random_between(random, class->least, class->most);
    if (random_one_in(random, 5)) return random_between(random, 1, 17);
    const size_t edge =
        class->step * random_between(random, class->least / class->step, class->most / class->step);
    return random_between(random, edge - 1, edge + 1);
}

static const gm_family *draw_family(gm_random *random, const gm_problem *problem) {
    if (random_one_in(random, 3)) return gm_family_at(problem, 0);
    size_t count = 0;
    while (gm_family_at(problem, count)) count++;
    return gm_family_at(problem, gm_random_below(random, count));
}

static void make_random_case(owned_instance *made, const gm_problem *problem, case_scope scope,
                             gm_random random, size_t longest_side) {
    const size_limits limits = limits_of_scope(problem, scope);
    const size_class *class = draw_size_class(&random, longest_side);
    const size_t rows = draw_side(&random, class);
    const size_t cols = draw_side(&random, class);
    gm_workload workload = {.problem = problem,
                            .rows = CLAMP(rows, limits.min[AXIS_ROWS], limits.max[AXIS_ROWS]),
                            .cols = CLAMP(cols, limits.min[AXIS_COLS], limits.max[AXIS_COLS])};
    workload.family = draw_family(&random, problem);
    workload.seed = gm_random_next(&random);
    case_draw draw = {.random = random, .workload = workload, .limits = limits, .scope = scope};
    checks_of(problem)->draw_case(&draw, made);
}

/* ---- Numbered cases ---- */

size_t extreme_case_count(const gm_problem *problem, case_scope scope) {
    const extreme_case *cases = checks_of(problem)->extreme_cases;
    size_t count = 0;
    while (cases[count].workload && cases[count].scope <= scope) count++;
    return count;
}

const extreme_case *extreme_case_at(const gm_problem *problem, case_scope scope, uint64_t number) {
    if (number < SMALL_CASES || number >= SMALL_CASES + extreme_case_count(problem, scope))
        return NULL;
    return &checks_of(problem)->extreme_cases[number - SMALL_CASES];
}

void case_make(owned_instance *made, const gm_problem *problem, case_scope scope, uint64_t seed,
               uint64_t number) {
    gm_random random = gm_random_fork(gm_random_seed(seed), number);
    const extreme_case *extreme = extreme_case_at(problem, scope, number);
    if (!extreme) {
        const size_t longest_side = number < SMALL_CASES ? SMALL_SIDE : SIZE_MAX;
        make_random_case(made, problem, scope, random, longest_side);
        return;
    }
    const uint64_t new_seed = gm_random_next(&random);
    const gm_workload workload =
        workload_from(extreme->workload, extreme->seed ? extreme->seed : new_seed);
    instance_generate(made, &workload, 0);
    if (extreme->edit) extreme->edit(made, &random);
}

/* ---- Pictures ---- */

text_picture picture_cells(const gm_instance *instance) {
    enum { MAX_ROWS = 50, MAX_COLS = 72, CORNER_ROWS = 16 };
    const bool is_whole = instance->rows <= MAX_ROWS && instance->cols <= MAX_COLS;
    gm_instance corner = *instance;
    if (!is_whole) {
        corner.rows = MIN(instance->rows, CORNER_ROWS);
        corner.cols = MIN(instance->cols, MAX_COLS);
    }
    return (text_picture){.caption = is_whole ? "Its cells:" : "Its top left corner:",
                          .lines = rows_as_text(&corner, "\n")};
}
