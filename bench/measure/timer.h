/* One row while it is being timed, and what the rows of an input share. Private to the rounds. */
#ifndef TIMER_H
#define TIMER_H

#include "check/checker.h"
#include "random.h"
#include "measure/rounds.h"

enum { MOST_TURNS = STATS_MAX_SAMPLES };

#define LONG_PASS 0.25 /* seconds. Such a row keeps its process, and so needs only one warm-up */

typedef struct timer {
    solver *solver;
    session *session;
    solver_task task;
    solver_result got;
    bench_row row;
    bool active;        /* it is still being timed */
    double start, pass; /* what it takes to start and warm up; and one pass, overheads included */
    double wall[MOST_TURNS], cpu[MOST_TURNS]; /* ns a cell, in each turn of this round */
} timer;

typedef struct rounds {
    const rounds_plan *plan;
    const input *input;
    results *all;
    gm_error *error;
    timer *timers, *end;
    size_t *order;
    checker checker;
    gm_random random;
    bool one_at_a_time; /* memory does not hold a block for every row */
} rounds;

/* Runs the row's task, starting its process if need be. A bad verdict drops the row. */
gm_status timer_run(rounds *self, timer *row, task_mode mode, double seconds);
/* Ends its process. */
void timer_unload(timer *row);
/* Both stop timing it. The first is no fault of the solver's. */
void timer_drop(rounds *self, timer *row, const char *note);
void timer_fail(rounds *self, timer *row, const char *cause);
/* A solution need only keep to the contest's limits, unless the user asked for more. */
bool timer_may_fail(const rounds *self, const timer *row);

/* Fixes each row's instances, checks its answers, and estimates its times. */
gm_status trial_run(rounds *self);

#endif
