/* An instance. It is validated once, by whatever makes it, and kernels trust it. */
#ifndef GM_INSTANCE_H
#define GM_INSTANCE_H

#include "core/answer.h"

typedef struct gm_instance gm_instance;
typedef struct gm_problem gm_problem;

#define GM_MAX_SIDE UINT64_C(250000000)
#define GM_MAX_CELLS UINT64_C(100000000000000)
#define GM_MAX_REQUESTS UINT64_C(4000000000)

/* A request is a byte: the letter, 0 for A to 25 for Z, plus GM_CRANE for a crane. */
enum { GM_LETTERS = 26, GM_LETTER_MASK = 31, GM_CRANE = 32 };

/* Rows of upper-case ASCII cells, `stride` bytes apart. Nothing past the last cell is read. */
typedef struct gm_rows {
    const char *cells;
    size_t stride;
} gm_rows;

/* Rows, or columns, `first` to `first + count - 1` of an instance. */
typedef struct gm_span {
    size_t first, count;
} gm_span;

/* Where rows come from when they are not all in memory. */
typedef struct gm_row_source {
    /* Gives `count` rows from `first` on, normally in `space`, whose content it may discard.
     * They stay valid until `space` is next used. */
    gm_status (*pull)(const gm_instance *instance, size_t first, size_t count, gm_buffer *space,
                      gm_rows *rows, gm_error *error);
    void *context;
    /* Rows come once, in order, to one thread at a time, and before the feed's next instance.
     * A consumer may give up early. Otherwise any thread may pull any rows at any time. */
    bool sequential;
    /* Optional, and never sequential: the same as `pull` for only some columns, at less cost. */
    gm_status (*window)(const gm_instance *instance, gm_span rows, gm_span cols, gm_buffer *space,
                        gm_rows *window, gm_error *error);
} gm_row_source;

struct gm_instance {
    const gm_problem *problem;
    uint64_t index; /* its number in the batch, which the batch digest covers */
    size_t rows, cols;
    gm_rows grid;         /* `cells` is NULL if the instance is streamed, */
    gm_row_source source; /* and then its rows come from here */
    const uint8_t *requests;
    size_t request_count;
    gm_answer expected; /* no words unless the input gave an answer */
    gm_place place;
    const gm_error *error; /* set if it could not be made; only `index` counts then */
};

/* GM_BAD_INPUT, with the limit in the cause, unless an instance may have this size. */
gm_status gm_check_size(uint64_t rows, uint64_t cols, uint64_t requests, gm_error *error);
/* Whether a feed should leave a grid of this size streamed rather than put it in memory. */
bool gm_worth_streaming(const gm_problem *problem, size_t rows, size_t cols);
/* The same for a feed that can give any window of it at any time. */
bool gm_worth_windows(const gm_problem *problem, size_t rows, size_t cols);
/* Some rows of any instance, streamed or not. */
gm_status gm_instance_rows(const gm_instance *instance, size_t first, size_t count,
                           gm_buffer *space, gm_rows *rows, gm_error *error);
/* Some columns of some rows, neither none, of any instance whose source is not sequential. */
gm_status gm_instance_window(const gm_instance *instance, gm_span rows, gm_span cols,
                             gm_buffer *space, gm_rows *window, gm_error *error);
/* Copies an instance's first `count` rows to `cells`, `stride` bytes apart and no longer. */
gm_status gm_instance_copy(const gm_instance *instance, size_t count, char *cells, size_t stride,
                           gm_error *error);
/* Brings a streamed instance's rows into `arena`. Does nothing to one that is in memory. */
gm_status gm_instance_load(gm_instance *instance, gm_arena *arena, gm_error *error);

#endif
