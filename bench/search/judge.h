/* Runs solvers on the fixed cases. */
#ifndef JUDGE_H
#define JUDGE_H

#include "search/standings.h"

typedef struct judge_plan {
    solver_options options;
    const gm_problem *only; /* NULL for every problem that a solver takes */
    double shrink_seconds;
    void (*on_open)(const solver *opened); /* optional */
} judge_plan;

typedef struct contestant {
    const char *word;
    bool from_folder; /* so a solution of another problem than `only` is passed over */
} contestant;

/* Appends a `contestant` for each file under a folder that holds a solution. */
bool contestants_add_folder(GArray *contestants, const char *folder, gm_error *error);

/* Appends to `standings`. A solver that cannot be run has a standing that says so, and only Ctrl-C
 * is an error. */
bool judge_all(const judge_plan *plan, const GArray *contestants, GArray *standings,
               gm_error *error);

/* Writes the cases, their answers and a validator, laid out as in an ICPC problem package. */
bool judge_export(const gm_problem *problem, const char *folder, gm_error *error);

#endif
