/* One row while it is being measured, and what the rows of an input share. Private to measure/. */
#ifndef TIMER_H
#define TIMER_H

#include "measure/measure.h"
#include "random.h"

enum { MAX_TURNS = STATS_MAX_SAMPLES };
enum { MIN_ROUNDS = 7 }; /* with fewer, two saved runs of the full suite could give no verdict */

typedef enum sampling {
    SAMPLE_ALL,   /* every instance */
    SAMPLE_OWN,   /* as many as suit its speed */
    SAMPLE_SHARED /* those of the slowest such row on as many threads */
} sampling;

/* How a row is measured. */
typedef struct row_terms {
    sampling sampling;
    double budget;          /* if set, the seconds after which to give up on one instance */
    double jit_seconds;     /* that its runtime needs to warm up */
    bool is_excused;        /* it need not manage these instances, which the user did not ask for */
    bool tries_small_cases; /* the judge's, first */
    bool keeps_state;       /* from call to call, which timing it from fresh state would prevent */
    bool may_wait;          /* so time off the CPU need not have gone to other programs */
    bool may_ignore_threads; /* so it is no news if fewer run than were asked for */
} row_terms;

typedef struct row_timer {
    row_request request;
    row_terms terms;
    result_row row;
    bool active;       /* it is still being timed */
    bool is_duplicate; /* of an earlier row, and so left out */

    uint64_t sample_size;
    input *sample; /* that its session has loaded */
    session *session;
    bool has_budget; /* that session has */
    timing last;
    /* By the wall clock, overheads included: to start and warm up, and to make a pass. */
    double start_seconds, pass_seconds;
    double first_pass_ns;         /* in the last session of its trial */
    double whole_wall, whole_cpu; /* ns a cell on all the instances; 0 if it was not run on them */
    double wall[MAX_TURNS], cpu[MAX_TURNS]; /* ns a cell, in each turn of this round */
} row_timer;

typedef struct measurement {
    const measure_plan *plan;
    const input *input;
    results *all;
    gm_error *error;
    row_timer *timers, *end;
    uint64_t began;   /* the trial counts towards the plan's seconds */
    gm_random random; /* for the order of the rows */
    bool fresh;
    bool takes_whole;        /* no row is timed on a sample */
    bool one_at_a_time;      /* memory does not hold a block for every row */
    const char *needs_fresh; /* the reason given to abandon_warm_timing(), or NULL */
} measurement;

/* ---- timer.c. A function that meets a verdict makes the timer inactive, and returns true. ---- */

/* How to open a session. */
typedef struct timer_setup {
    uint64_t sample_size, draw;
    double budget;
    bool each;
} timer_setup;

/* Replaces its session by one on that sample. Nothing runs yet. */
bool timer_open(measurement *self, row_timer *timer, timer_setup setup);
/* session_warm_up() and session_time(), into `last`. */
bool timer_warm_up(measurement *self, row_timer *timer);
bool timer_time(measurement *self, row_timer *timer, double seconds);
/* The same through the plan's `time_row`. */
bool timer_hand_over(measurement *self, row_timer *timer);
void timer_close(row_timer *timer);
/* Tries a solution on the judge's small cases. */
bool timer_try_small_cases(measurement *self, row_timer *timer);
/* Makes every timer inactive, so that this attempt ends. The next is from fresh state. */
void abandon_warm_timing(measurement *self, const char *reason);

/* ---- The stages, in order ---- */

/* Checks each solver, fixes the size of its sample, and estimates its times. */
bool run_trial(measurement *self);
/* Times an extra row that would hold up the rounds, in the session of its trial, and makes it
 * inactive. */
bool time_apart_if_slow(measurement *self, row_timer *timer);
bool measure_latency(measurement *self, row_timer *timer);
bool play_rounds(measurement *self);
/* Whether the rows' times on their samples agree with those on all the instances. */
bool samples_were_fair(const measurement *self);

#endif
