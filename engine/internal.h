/*
 * The engine as the generator and the harness see it. Not installed, and free to change.
 *
 *   feed -> instances -> runner -> kernel -> results -> sink
 *
 * Input is validated once, by whatever makes an instance. Kernels trust it.
 */
#ifndef GM_INTERNAL_H
#define GM_INTERNAL_H

#include "base/base.h"

typedef struct gm_instance gm_instance;
typedef struct gm_problem gm_problem;

/* ---- Answers ---- */

/* The words that an answer's digest covers: the problem's tag, then (length, count) pairs in
 * ascending order for light, or the containers left for forklift. */
typedef struct gm_answer {
    const uint64_t *words;
    size_t count;
} gm_answer;

/* The answer that a kernel left between two byte offsets of its output. */
static inline gm_answer gm_answer_in(const gm_buffer *out, size_t start, size_t end) {
    if (end == start) return (gm_answer){0};
    return (gm_answer){(const uint64_t *)(out->data + start), (end - start) / sizeof(uint64_t)};
}

bool gm_answers_equal(gm_answer a, gm_answer b);
uint64_t gm_digest_answer(gm_answer answer);
/* What instance `index` adds to the batch digest. */
uint64_t gm_digest_term(uint64_t index, uint64_t answer_digest);

/* ---- Instances ---- */

#define GM_MAX_SIDE UINT64_C(250000000)
#define GM_MAX_CELLS UINT64_C(100000000000000)
#define GM_MAX_REQUESTS UINT64_C(4000000000)
#define GM_MAX_THREADS 1024

/* A request is a byte: the letter, 0 for A to 25 for Z, plus GM_CRANE for a crane. */
enum { GM_LETTERS = 26, GM_LETTER_MASK = 31, GM_CRANE = 32 };

/* Rows of upper-case ASCII cells, `stride` bytes apart. Nothing past the last cell is read. */
typedef struct gm_rows {
    const char *cells;
    size_t stride;
} gm_rows;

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
/* Some rows of any instance, streamed or not. */
gm_status gm_instance_rows(const gm_instance *instance, size_t first, size_t count,
                           gm_buffer *space, gm_rows *rows, gm_error *error);
/* Brings a streamed instance's rows into `arena`. Does nothing to one that is in memory. */
gm_status gm_instance_load(gm_instance *instance, gm_arena *arena, gm_error *error);

/* ---- Workers ---- */

typedef enum gm_phase {
    GM_PHASE_IDLE,
    GM_PHASE_READ, /* or generate */
    GM_PHASE_PACK,
    GM_PHASE_SOLVE,
    GM_PHASE_FINISH, /* histograms, stitching and digests */
    GM_PHASE_WRITE,
    GM_PHASES
} gm_phase;

/* Where one thread's time went. */
typedef struct gm_phase_clock {
    uint64_t ns[GM_PHASES], since;
    gm_phase current;
} gm_phase_clock;

enum { GM_WORKER_LISTS = 64 };

/* One thread's reusable memory. A zeroed one is ready. Answers never depend on what it held. */
typedef struct gm_worker {
    gm_arena scratch;                 /* reset before each kernel call */
    gm_buffer lists[GM_WORKER_LISTS]; /* for a kernel's growing arrays; it clears those it uses */
    gm_buffer pulled;                 /* space for streamed rows */
    struct gm_tally *tally;           /* light's histogram, allocated on first use */
    gm_phase_clock *clock;            /* NULL unless profiling */
    gm_error error;                   /* why a row source failed */
} gm_worker;

void gm_worker_free(gm_worker *worker);
void gm_phase_switch(gm_phase_clock *clock, gm_phase phase);

static inline void gm_enter(gm_worker *worker, gm_phase phase) {
    if (GM_UNLIKELY(worker->clock)) gm_phase_switch(worker->clock, phase);
}

/* gm_instance_rows() for a kernel that is solving: the rows are valid until it asks for more. */
gm_status gm_worker_rows(gm_worker *worker, const gm_instance *instance, size_t first, size_t count,
                         gm_rows *rows);

/* ---- Kernels and problems ---- */

/* Rows `first` to `first + count - 1` of an instance. */
typedef struct gm_span {
    size_t first, count;
} gm_span;

/* Appends the answer's words to `out`. Fails only for lack of memory or with its row source. */
typedef gm_status gm_solve_fn(gm_worker *worker, const gm_instance *instance, gm_buffer *out);
/* Solves the first of `count` instances in memory, and with it as many of the next as it likes.
 * Appends the answers to `out`, and puts the size that `out` had after each one in `ends`. Returns
 * how many it solved; 0 leaves the first to the kernel's `solve`. */
typedef size_t gm_solve_several_fn(gm_worker *worker, const gm_instance *instances, size_t count,
                                   gm_buffer *out, size_t *ends);
/* Puts in `band`, which is empty, what the rows in `span` reduce to. See gm_banding. A source
 * that answers GM_STOPPED ends the band early. */
typedef gm_status gm_reduce_fn(gm_worker *worker, const gm_instance *instance, gm_span span,
                               gm_buffer *band);

typedef struct gm_kernel {
    const char *name, *summary;
    const char *parts; /* if it runs other kernels on parts of a grid, their names: "a+b" */
    bool baseline;     /* kept to be compared with, not to win */
    unsigned needs;    /* GM_CPU_ flags */
    bool (*accepts)(const gm_instance *instance); /* NULL if it takes every instance */
    gm_solve_fn *solve;
    gm_solve_several_fn *solve_several; /* optional */
    gm_reduce_fn *reduce; /* optional; only a kernel that has it meets streamed instances */
} gm_kernel;

/* How a problem's grid is solved in parts. A band is a run of rows reduced to its boundary:
 * 64-bit words without pointers, so it can be sent to another process. */
typedef struct gm_banding {
    size_t max_cells; /* in one call of `solve` or `reduce` */
    /* Extends `upper`, which may be empty, by the band just below it. */
    gm_status (*stitch)(gm_worker *worker, gm_buffer *upper, const gm_buffer *lower);
    /* Appends to `out` the answer of a band that holds every row. */
    gm_status (*close)(gm_worker *worker, const gm_buffer *band, gm_buffer *out);
} gm_banding;

struct gm_problem {
    const char *name;
    uint64_t tag;         /* an answer's first word */
    const char *alphabet; /* the valid cells */
    const char *grid_key; /* the JSON name of the rows */
    bool has_requests;
    bool has_histogram;       /* the answer is a list of lengths, not one number */
    const gm_kernel *kernels; /* the reference first; ends at a row without a name */
    /* What `auto` runs on a CPU with these features. */
    const gm_kernel *(*choose)(const gm_instance *instance, unsigned features);
    const gm_banding *banding; /* NULL if a grid cannot be split */
};

extern const gm_problem gm_light, gm_forklift;
extern const gm_problem *const gm_problems[]; /* ends with NULL */

const gm_problem *gm_problem_find(const char *name);
bool gm_kernel_runs_here(const gm_kernel *kernel);
/* The problem's kernel of this name if it runs here, or NULL. */
const gm_kernel *gm_kernel_find(const gm_problem *problem, const char *name);
/* The kernel that `name`, which may be "auto" or NULL, means for this instance on this CPU. If
 * there is none, returns NULL and says why. */
const gm_kernel *gm_kernel_for(const gm_instance *instance, const char *name, gm_error *error);
/* Solves one instance in memory on the calling thread. `answer` points into `out`, which is
 * cleared first. The kernel need not be in a table. */
gm_status gm_solve_one(gm_worker *worker, const gm_kernel *kernel, const gm_instance *instance,
                       gm_buffer *out, gm_answer *answer);

/* ---- The batch runner ---- */

typedef struct gm_feed gm_feed;

/* A stream of instances. Embed it as the first member of the stream's own state. */
struct gm_feed {
    /* Makes the next instance, keeping its data in `arena`, or returns false at the end. Called by
     * one thread at a time, with `instance` zeroed. A bad instance comes with `error` set. */
    bool (*next)(gm_feed *feed, gm_arena *arena, gm_instance *instance);
    /* Optional: the rest of making it, which many threads may do at once. `next` has set at least
     * the problem, index and sizes. May set `error`. Not called if `source` is set. */
    void (*complete)(const gm_feed *feed, gm_arena *arena, gm_instance *instance);
};

static inline void gm_feed_complete(const gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    if (feed->complete && !instance->error && !instance->source.pull)
        feed->complete(feed, arena, instance);
}

/* Feeds instances that are already made. They remain the caller's. */
typedef struct gm_array_feed {
    gm_feed feed;
    const gm_instance *next, *end;
} gm_array_feed;

gm_array_feed gm_feed_array(const gm_instance *instances, size_t count);

/* An error that lives in `arena`, for a bad instance. Never NULL: it may be "out of memory". */
const gm_error *gm_error_keep(gm_arena *arena, const gm_error *error);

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

typedef struct gm_run {
    const char *kernel; /* NULL for "auto" */
    /* Optional. Receives every result, bad ones too, in input order and one call at a time; they
     * are valid during the call. Any status but GM_OK ends the run. */
    gm_status (*sink)(void *context, const gm_result *results, size_t count);
    /* Optional. Told in order, as `sink` is, of the cells finished, also within a giant grid. Any
     * status but GM_OK ends the run. */
    gm_status (*advance)(void *context, uint64_t cells);
    void *context;
    gm_phase_clock *clocks; /* optional: one zeroed clock a thread */
    size_t band_rows;       /* if set, every grid that can be split is, this many rows a band */
} gm_run;

typedef struct gm_totals {
    uint64_t solved, failed, cells;
    uint64_t digest; /* the batch digest of the solved instances */
} gm_totals;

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

/* ---- Forklift, request by request ---- */

/* Fills left[r] with the containers left after request r, and removed[row * cols + col] with 1 +
 * the request that took each cell, or 0. `sealed` marks the empty cells that the outside has not
 * reached at the end. Any of the three may be NULL. The instance is in memory. */
gm_status gm_forklift_trace(const gm_instance *instance, uint64_t *left, uint32_t *removed,
                            bool *sealed);

#endif
