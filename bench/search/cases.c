#include "search/cases.h"
#include "random.h"
#include <stdio.h>

bounds bounds_of(const gm_problem *problem, bool contest) {
    if (!contest) return (bounds){{0, 1, 1}, {20000, 1 << 17, 1 << 17}};
    const gm_limits of = problem->contest;
    return (bounds){{of.min_requests, of.min_side, of.min_side},
                    {of.max_requests, of.max_side, of.max_side}};
}

typedef struct recipe {
    size_t rows, cols;
    const char *family, *mix; /* a mix makes it light's */
    size_t letters, requests, cranes;
    uint64_t seed; /* 0 for the run's own */
} recipe;

static const recipe extremes[] = {
    {500, 500, "uniform", .mix = "1:1:1", .seed = 2}, /* a cycle of 631,692, against recursion */
    {500, 500, "uniform", .mix = "0:1:0"},            /* too many cycles for a quadratic sort */
    {499, 500, "uniform", .mix = "1:0:0"},
    {1, 500, "uniform", .mix = "1:1:1"},
    {500, 1, "uniform", .mix = "1:1:1"},
    {2048, 2048, "uniform", .mix = "0:1:1"}, /* critical percolation */
    {1, 100000, "uniform", .mix = "1:1:1"},
    {100000, 1, "uniform", .mix = "1:1:1"},
    {20, 20, "rooms", NULL, 4, 6, 1, .seed = 18}, /* one hollow room with a door */
    {50, 50, "uniform", NULL, 26, 100, 10, 0},
    {50, 50, "spiral", NULL, 26, 20, 1, 0},
    {50, 49, "uniform", NULL, 1, 30, 0, 0}, /* peeled ring by ring */
    {2, 50, "uniform", NULL, 26, 20, 2, 0},
    {50, 2, "uniform", NULL, 26, 20, 2, 0},
    {1024, 1024, "uniform", NULL, 26, 600, 13, 0},
    {1, 100000, "uniform", NULL, 26, 20, 2, 0},
    {100000, 3, "uniform", NULL, 26, 20, 2, 0},
    {50, 50, "uniform", NULL, 26, 100, 0, .seed = 1}, /* even the last request removes some */
};

static const recipe *find_extreme(const gm_problem *problem, bounds limits, uint64_t position) {
    for (const recipe *row = extremes; row < extremes + GM_COUNT(extremes); row++) {
        bool fits = row->rows <= limits.max[AXIS_ROWS] && row->cols <= limits.max[AXIS_COLS];
        if (fits && !row->mix == problem->has_requests && position-- == 0) return row;
    }
    return NULL;
}

static size_t between(gm_random *random, size_t low, size_t high) {
    return low + gm_random_below(random, high - low + 1);
}

static size_t clamp(size_t size, bounds limits, axis along) {
    return gm_max(limits.min[along], gm_min(size, limits.max[along]));
}

/* `kind` is from 0 to 999; those below SMALL_KINDS are at most 9 a side. */
enum { SMALL_KINDS = 700 };

static size_t draw_side(gm_random *random, size_t kind) {
    if (kind < 120) return between(random, 1, 4);
    if (kind < 300) return between(random, 2, 9);
    if (kind < SMALL_KINDS) return between(random, 5, 9);
    if (kind < 820) return between(random, 1, 40);
    if (kind < 970) /* around the edges of words and tiles */
        return between(random, 0, 4) ? (8U << between(random, 0, 3)) + between(random, 0, 2) - 1
                                     : between(random, 1, 3);
    if (kind < 995) return 16 * between(random, 1, 16) + between(random, 0, 2) - 1;
    return kind < 999 ? between(random, 400, 520) : between(random, 1000, 1600);
}

static recipe draw_recipe(gm_random *random, const gm_problem *problem, bounds limits, bool small) {
    static const char *const mixes[] = {"1:1:1", "1:1:1", "1:1:1", "1:1:1", "0:1:1",
                                        "0:1:1", "1:0:0", "0:1:0", "0:0:1", "1:1:0",
                                        "1:0:1", "8:1:1", "1:8:1", "1:1:8", "38:1:1"};
    size_t families = 0, kind = gm_random_below(random, small ? SMALL_KINDS : 1000);
    while (gm_family_name(problem, families)) families++;
    recipe drawn = {.rows = clamp(draw_side(random, kind), limits, AXIS_ROWS)};
    drawn.cols = clamp(draw_side(random, kind), limits, AXIS_COLS);
    size_t family = gm_random_below(random, families + families / 2); /* the first more often */
    drawn.family = gm_family_name(problem, family < families ? family : 0);
    if (!problem->has_requests) {
        drawn.mix = mixes[gm_random_below(random, GM_COUNT(mixes))];
        return drawn;
    }
    /* Few letters make requests meet. Many cranes would empty the warehouse, and hide faults. */
    bool few = between(random, 0, kind < SMALL_KINDS ? 7 : 1);
    drawn.letters = few ? between(random, 2, 5) : between(random, 1, GM_LETTERS - 1);
    size_t depth = 2 + gm_min(drawn.rows, drawn.cols) / 5;
    drawn.requests = clamp(between(random, 0, drawn.letters * depth), limits, AXIS_REQUESTS);
    drawn.cranes = gm_min(between(random, 0, 1 + drawn.letters / 2), drawn.requests);
    return drawn;
}

static gm_status make_workload(gm_workload *workload, const gm_problem *problem, recipe from,
                               gm_error *error) {
    char size[48], letters[24], requests[24], cranes[24];
    snprintf(size, sizeof size, "%zux%zu", from.rows, from.cols);
    snprintf(letters, sizeof letters, "%zu", from.letters);
    snprintf(requests, sizeof requests, "%zu", from.requests);
    snprintf(cranes, sizeof cranes, "%zu", from.cranes);
    const gm_setting settings[] = {{"mix", from.mix},       {"size", size},
                                   {"family", from.family}, {"letters", letters},
                                   {"requests", requests},  {"cranes", cranes}};
    return from.mix ? gm_workload_make(workload, problem->name, settings, 3, error)
                    : gm_workload_make(workload, problem->name, settings + 1, 5, error);
}

/* The generator never cranes a letter twice, nor asks for one that is not there. */
static void add_odd_request(sample *made, gm_random *random, size_t letters) {
    size_t letter = between(random, 0, letters), position = between(random, 1, made->requests.size);
    made->requests.data[position - 1] = (char)(letter | GM_CRANE * between(random, 0, 1));
}

/* ---- Corridors: random cells hardly ever carry a path far across the seams of a kernel ---- */

enum { CORRIDOR_EVERY = 5, LONGEST_CORRIDOR = 4500 };

/* Long and low. A few are so long that a kernel cuts them up unasked. */
static recipe draw_corridor_recipe(gm_random *random) {
    const size_t length =
        between(random, 0, 31) ? between(random, 40, 250) : between(random, 1500, LONGEST_CORRIDOR);
    const size_t depth = between(random, 5, 14), requests = gm_min(length, 400);
    const bool upright = between(random, 0, 1);
    return (recipe){upright ? length : depth, upright ? depth : length, "uniform",
                    .letters = GM_LETTERS, .requests = requests};
}

/* Digs a corridor that spells the requests, so that the outside runs along it as fast as any path
 * can. In half of the cases a crane comes first, and hollows out stretches of it. It goes in from
 * a long side, and then winds along. The requests end where it does, and leave most letters alone,
 * so a step that comes late anywhere changes the answer. */
static void dig_corridor(sample *made, gm_random *random) {
    enum { ASKED = 5, HOLLOW = ASKED };
    const size_t size[] = {made->instance.rows, made->instance.cols};
    const size_t in = size[0] > size[1], along = !in; /* 0 counts rows, and 1 columns */
    const bool far_side = between(random, 0, 1), hollow = between(random, 0, 1);
    size_t at[2] = {0}, r = 0, holes = 0, aside = between(random, 1, 3), way = 1;
    at[along] = gm_random_below(random, size[along]);
    size_t onwards = at[along] < size[along] / 2 ? 1 : SIZE_MAX;
    char *const requests = made->requests.data;
    if (hollow) requests[r++] = GM_CRANE | HOLLOW;
    while (r < made->requests.size && at[0] < size[0] && at[1] < size[1]) {
        const size_t cell = at[0] * size[1] + at[1];
        const size_t letter = holes ? HOLLOW : gm_random_below(random, ASKED);
        made->cells.data[far_side ? made->cells.size - 1 - cell : cell] = (char)('A' + letter);
        if (holes) {
            holes--;
        } else {
            requests[r++] = (char)letter;
            if (hollow && !between(random, 0, 3)) holes = between(random, 1, 80);
        }
        if (aside) {
            aside--;
            at[in] += way;
        } else {
            at[along] += onwards;
            if (between(random, 0, 15)) continue;
            aside = 2;
            way = at[in] < 3 || (at[in] + 3 < size[in] && between(random, 0, 1)) ? 1 : SIZE_MAX;
            if (!between(random, 0, 5)) onwards = -onwards;
        }
    }
    made->instance.request_count = made->requests.size = r;
}

gm_status case_make(sample *made, gm_workload *origin, const gm_problem *problem, bounds limits,
                    uint64_t seed, uint64_t number, gm_error *error) {
    gm_random random = gm_random_fork(gm_random_seed(seed), number);
    bool small = number < CASES_SMALL;
    const recipe *extreme = small ? NULL : find_extreme(problem, limits, number - CASES_SMALL);
    const bool corridor = !extreme && problem->has_requests && number % CORRIDOR_EVERY == 1 &&
                          limits.max[AXIS_COLS] >= LONGEST_CORRIDOR;
    const recipe chosen = extreme    ? *extreme
                          : corridor ? draw_corridor_recipe(&random)
                                     : draw_recipe(&random, problem, limits, small);
    gm_status status = make_workload(origin, problem, chosen, error);
    if (status != GM_OK) return status;
    origin->seed = chosen.seed ? chosen.seed : gm_random_next(&random);

    gm_arena arena = {0};
    gm_instance instance;
    bool good = gm_generate(origin, 0, &arena, &instance) == GM_OK && sample_copy(made, &instance);
    gm_arena_free(&arena);
    if (!good) return gm_fail_memory(error);
    made->instance.problem = problem;
    if (corridor)
        dig_corridor(made, &random);
    else if (!extreme && chosen.requests && !between(&random, 0, 3))
        add_odd_request(made, &random, chosen.letters);
    return GM_OK;
}
