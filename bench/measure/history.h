/* The speed of a range of commits, and the commit that changed it. */
#ifndef HISTORY_H
#define HISTORY_H

#include "measure/measure.h"
#include "output/document.h"

typedef struct history_plan {
    const char *range;  /* such as "HEAD~5..HEAD" */
    const char *solver; /* a source file to take from each commit, or NULL for gridmill itself */
    const char *kernel; /* that gridmill runs, or NULL */
    solver_options options;
    measure_plan measuring;
    thread_counts threads;
} history_plan;

typedef struct history history;

/* Lists A, and the commits of A..B along first parents, and builds the newest that it can. Rows and
 * warnings will go to `all`, which has its threshold. */
history *history_open(history_plan plan, results *all, gm_error *error);
/* That commit's solver, which tells what the commits solve. */
solver *history_newest(const history *self);
/* Builds every commit, and adds their rows for each input. */
bool history_time(history *self, const input_list *list, gm_error *error);
/* Bisects to the commit that changed the speed most, on the input where the ends differ most, and
 * builds only the commits that it needs. Adds their rows, and writes the conclusion. */
bool history_find(history *self, const input_list *list, document *conclusion, gm_error *error);
/* Takes NULL. */
void history_close(history *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(history, history_close)

#endif
