/*
 * Solving a batch on several threads.
 *
 *   feed -> instances -> runner -> kernel -> results -> sink
 */
#ifndef GM_RUNNER_H
#define GM_RUNNER_H

#include "core/feed.h"
#include "core/problem.h"

#define GM_MAX_THREADS 1024

typedef struct gm_result {
    const gm_problem *problem;
    uint64_t index;
    size_t rows, cols;
    gm_place place;
    const gm_error *error; /* this instance's own failure, or NULL; the rest counts only if NULL */
    const gm_kernel *kernel;
    gm_answer answer, expected;
    uint64_t digest;
} gm_result;

typedef struct gm_totals {
    uint64_t solved, failed, cells;
    uint64_t digest;  /* the batch digest of the solved instances */
    unsigned threads; /* that really ran: OpenMP may grant fewer, and one undivided job needs one */
    /* Set if the run has clocks: the time spent on what only one thread at a time can do, which is
     * taking jobs from the feed and delivering them. Over the time that one thread needs for the
     * whole run, it is the serial share. */
    uint64_t in_turn_ns;
} gm_totals;

typedef struct gm_run {
    const char *kernel; /* NULL for "auto" */
    /* Optional. Receives every result, bad ones too, in input order and one call at a time; they
     * are valid during the call. Any status but GM_OK ends the run. */
    gm_status (*sink)(void *context, const gm_result *results, size_t count);
    /* Optional. Told in order, as `sink` is, of the cells finished, also within a giant grid. Any
     * status but GM_OK ends the run. */
    gm_status (*advance)(void *context, uint64_t cells);
    /* Optional, with `write`, so that text is made on every thread and not in turn. Appends the
     * text of some consecutive results to `text`, which is empty. Many threads may do this at once.
     * False leaves those results to `sink`, as is best for an error or a very long text. */
    bool (*format)(const void *context, const gm_result *results, size_t count, gm_buffer *text);
    /* Called in place of `sink`, with the text that `format` made and the totals of its results. */
    gm_status (*write)(void *context, const gm_buffer *text, const gm_totals *totals);
    void *context;
    gm_phase_clock *clocks; /* optional: one zeroed clock a thread */
    /* If set, every grid that can be split is: in bands of this many rows, or along its border in
     * chunks of about as many columns. So a small grid can test the seams. */
    size_t band_rows;
    size_t range_size; /* if set, the feed's ranges are this small, to test the cuts */
} gm_run;

typedef struct gm_runner gm_runner;

/* `threads` is 0 for gm_default_threads(). A runner keeps its memory from run to run, and takes one
 * run at a time. */
gm_runner *gm_runner_create(unsigned threads);
void gm_runner_destroy(gm_runner *runner);
unsigned gm_runner_threads(const gm_runner *runner);
/* Solves all that `feed` gives. A bad instance does not end the run: it is counted and goes to the
 * sink. Returns what stopped the run, if anything did. */
gm_status gm_runner_run(gm_runner *runner, gm_feed *feed, const gm_run *run, gm_totals *totals);
/* Reduces some rows of an instance of a problem with `banding` to one band, on every thread. Uses
 * the `kernel`, `advance` and `band_rows` of `run`. */
gm_status gm_runner_reduce(gm_runner *runner, const gm_instance *instance, gm_span span,
                           const gm_run *run, gm_buffer *band, gm_error *error);

#endif
