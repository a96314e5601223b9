/*
 * The instances on which solvers are tried, and all else that is particular to a problem in
 * checking it. light.c and forklift.c each fill in one `problem_checks`.
 *
 * Stress numbers its cases, and a case depends only on its problem, scope, seed and number. The
 * first SMALL_CASES are small, because those catch faults of logic best and are nearly shrunk
 * already. The problem's extreme cases follow, and then random cases of every size.
 */
#ifndef CASES_H
#define CASES_H

#include "check/verifier.h"
#include "gen.h"
#include "random.h"

enum { SMALL_CASES = 600 };

/* Which instances a solver has to take. Each scope includes those before it. */
typedef enum case_scope {
    SCOPE_CONTEST,
    SCOPE_BEYOND, /* also empty, long and large ones */
    SCOPE_ENGINE, /* also every size in memory at which the engine takes another path */
    SCOPE_GIANTS  /* also those that can only be streamed */
} case_scope;

/* One of the judge's cases: within the contest's limits, and aimed at a known kind of fault. */
typedef struct fixed_case {
    const char *name; /* NULL ends a list */
    const char *text; /* for instance_from_text() */
    bool is_example;
} fixed_case;

/* A case that chance would seldom draw, so that stress runs it every time. */
typedef struct extreme_case {
    case_scope scope;
    const char *workload;                                  /* with its flags; NULL ends a list */
    uint64_t seed;                                         /* 0 for a new one in each run */
    void (*edit)(owned_instance *made, gm_random *random); /* optional */
    /* A giant would cost the verifier many seconds or gigabytes, so its answer is recorded here. */
    const char *answer;
} extreme_case;

typedef struct size_limits {
    size_t min[AXES], max[AXES];
} size_limits;

/* What a random case is drawn from. */
typedef struct case_draw {
    gm_random random;
    gm_workload workload; /* its size and family have been drawn */
    size_limits limits;
    case_scope scope;
} case_draw;

typedef struct text_picture {
    const char *caption;
    char *lines; /* to be freed; NULL if there is no picture */
} text_picture;

typedef struct problem_checks {
    verifier *verify;
    const fixed_case *fixed_cases;     /* the examples first, and the large ones last */
    const extreme_case *extreme_cases; /* by scope */
    /* Draws the rest of a random case, and makes it. */
    void (*draw_case)(case_draw *draw, owned_instance *made);
    /* The workload flags with which the search for the slowest input starts; ends with NULL. */
    const char *const *slow_flags;
    text_picture (*picture)(const gm_instance *instance);
    /* What the last request should do. It is called only for an instance that has one. */
    text_picture (*picture_last_request)(const gm_instance *instance);
} problem_checks;

extern const problem_checks light_checks, forklift_checks;

const problem_checks *checks_of(const gm_problem *problem);

size_t fixed_case_count(const gm_problem *problem);
size_limits limits_of_scope(const gm_problem *problem, case_scope scope);
size_t extreme_case_count(const gm_problem *problem, case_scope scope);
/* NULL if the case of that number is a random one. */
const extreme_case *extreme_case_at(const gm_problem *problem, case_scope scope, uint64_t number);
/* Makes any case but a giant. */
void case_make(owned_instance *made, const gm_problem *problem, case_scope scope, uint64_t seed,
               uint64_t number);

/* The workload that our own words name, with this seed. */
gm_workload workload_from(const char *words, uint64_t seed);

/* ---- For the problems' own files ---- */

/* A fixed case's text, from its lists as JSON has them. */
#define LISTS(...) #__VA_ARGS__

enum { SMALL_SIDE = 9 }; /* the longest side of a small case */

/* Includes both ends. */
static inline size_t random_between(gm_random *random, size_t low, size_t high) {
    return low + gm_random_below(random, high - low + 1);
}

static inline bool random_one_in(gm_random *random, size_t odds) {
    return gm_random_below(random, odds) == 0;
}

/* As many cells as a terminal can show. */
text_picture picture_cells(const gm_instance *instance);

#endif
