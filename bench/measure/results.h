/*
 * What was measured: a list of rows, each of one solver on one input. `bench`, `compare` and
 * `history` are views of rows, and so is a result file, whose format is in docs/formats.md.
 *
 * No string is NULL, and each lasts as long as the program.
 */
#ifndef RESULTS_H
#define RESULTS_H

#include "measure/stats.h"
#include "os/machine.h"
#include "solver/solver.h"
#include <jansson.h>

#define RESULTS_RISK 0.05 /* intervals are 95% ones */

typedef struct result_row result_row;

/* How long single instances take, each at the best of a few passes. All 0 if not asked for. */
typedef struct latency {
    double median_ns, p99_ns, worst_ns;
    const char *slowest; /* the command that makes it, or its number in a file */
} latency;

typedef enum change_verdict {
    CHANGE_NONE,
    CHANGE_FASTER,
    CHANGE_SLOWER,
    CHANGE_TOO_NOISY,
    CHANGE_WRONG,         /* a side failed its check, and there are no figures */
    CHANGE_NOT_COMPARABLE /* the sides were not measured alike */
} change_verdict;

/* A row against an earlier one: NEW's against BASE's, or a commit's against the one before. */
typedef struct row_change {
    const result_row *base; /* NULL if there is none, and then the rest is unset */
    estimate ratio;         /* its time over the base's; the interval allows for all the rows */
    uint64_t repetitions;   /* that the ratio rests on */
    change_verdict verdict;
    const char *note; /* what differs between sides that are not comparable, or "" */
} row_change;

struct result_row {
    input_group group;
    const char *workload; /* its name and flags, or the input file */
    const char *problem;
    input_sweep sweep;
    uint64_t seed;
    uint64_t rows, cols;   /* 0 if the instances differ */
    uint64_t block;        /* the input's instances */
    uint64_t content_hash; /* of a file's instances; 0 for a workload, or if unknown */

    solver_role role;
    const char *solver; /* as it was written */
    const char *label;  /* which no other solver in the run has: "auto", "v2.c", "read" */
    const char *chosen; /* what ran, such as "tiles", "strips+tiles" or "Python" */
    build_info build;
    const char *subject;    /* in a history, the first line of the commit's message */
    uint64_t threads;       /* that really ran */
    unsigned threads_asked; /* this is not saved */
    timing_method method;

    uint64_t instances, cells; /* timed: a slow row takes a fair sample of the block */
    uint64_t digest;           /* of their answers */
    const char *checked_by;    /* joined by '+' */
    const char *reference_on;  /* "" if the reference solved them all, or such as "3 of them" */
    bool failed;               /* its check */
    const char *note;          /* why it has no times, or "" */
    uint64_t peak_bytes;       /* beyond the input; 0 if unknown */
    double share_left;         /* of forklift's containers; 0 for light */
    latency latency;

    size_t repetitions; /* one a round. A saved comparison keeps only their summary */
    bool paired;        /* repetition i of each such row of the input is from the same round */
    bool never_waits;   /* on one thread, so any time off the CPU went to other programs */
    double other_load;  /* the CPUs that other programs kept busy meanwhile; NaN if unknown */
    uint64_t passes;    /* over the instances, in one repetition */
    double wall[STATS_MAX_SAMPLES], cpu[STATS_MAX_SAMPLES]; /* ns a cell */

    /* What row_summarise() sets. The figures are medians, or 0 if it has no times. */
    const char *status; /* "ok", "failed" or "not timed" */
    estimate ns_per_cell;
    double cpu_ns_per_cell, instances_per_second;

    row_change change;
};

enum { BASE, NEW, SIDES };

typedef struct compare_side {
    const char *name; /* as the user gave it */
    build_info build;
} compare_side;

typedef enum results_kind { RESULTS_BENCH, RESULTS_COMPARISON, RESULTS_STANDINGS } results_kind;

typedef struct results {
    results_kind kind;
    const char *date; /* ISO 8601, UTC */
    machine_info machine;
    build_info build;
    bool complete; /* false if the run was interrupted or failed part of the way */
    /* Each input's rows come together, the baselines first. In a comparison they come in pairs:
     * BASE's, then NEW's, which has the change. */
    GPtrArray *rows;
    GPtrArray *warnings;

    double threshold;          /* of a comparison or a history; 0.03 is 3% */
    const char *history;       /* the range of commits that the rows are of, or "" */
    compare_side sides[SIDES]; /* of a comparison, */
    bool paired;               /* and whether both were live */
    json_t *standings;         /* the judge's, which take the place of rows; or NULL */
} results;

/* Names by value, as files have them. Each list ends with NULL. */
extern const char *const group_names[];
extern const char *const role_names[];
extern const char *const method_names[];
extern const char *const change_names[];

/* No rows yet; this machine, this build and now. */
results *results_new(results_kind kind);
/* Takes NULL. */
void results_free(results *all);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(results, results_free)

/* Adds a warning, unless it has that one. */
GM_PRINTF(2) void results_warn(results *all, const char *format, ...);
void results_take_warnings(results *all, const results *from);
/* Adds a copy of the row, and returns that. */
result_row *results_add(results *all, const result_row *row);

static inline result_row *results_row(const results *all, size_t position) {
    return g_ptr_array_index(all->rows, position);
}

/* How many rows, from `first` on, are of the same workload and group. */
size_t results_input_rows(const results *all, size_t first);
size_t results_count_changes(const results *all, change_verdict sought);
bool results_have_failure(const results *all);
/* Whether a row of that solver, or with NULL of any, was timed or failed. */
bool results_have_finding(const results *all, const char *word);
/* Gives each row of a history its change from the last commit before it that was timed. */
void results_find_steps(results *all);

/* A row whose strings are all "", and whose load is unknown. */
result_row row_blank(void);
/* The same, but it describes the input. */
result_row row_for(const input *in);
void row_summarise(result_row *row);
/* For a row of a comparison: its kernels or language, or else the nearest that is known. */
const char *what_ran(const results *all, const result_row *row);
bool row_is_timed(const result_row *row);
/* Whether other programs' turns on its CPU added more than this share to its time. */
bool row_lost_turns(const result_row *row, double share);
/* Whether other programs seem to have taken enough of the machine to slow it. */
bool row_met_load(const result_row *row, machine_info machine);
/* The same, with evidence enough to blame the machine. */
bool row_surely_met_load(const result_row *row, machine_info machine);

/* The rest need rows with repetitions. */

/* Whether the two are set against each other by processor time, which leaves out other programs'
 * turns. Otherwise it is by the wall clock. */
bool rows_use_cpu_time(const result_row *one, const result_row *other);
/* How many times as long as `base` it takes a cell. Paired rows are compared round by round. */
estimate row_ratio(const result_row *row, const result_row *base, double risk);
/* The inverse, with a 95% interval. */
estimate row_speedup(const result_row *row, const result_row *base);
/* A ratio earns a verdict only if it is beyond `threshold`, and its interval is clear of 1. */
change_verdict change_of(estimate ratio, double threshold);
bool change_is_clear(change_verdict finding); /* faster or slower */
row_change row_change_from(const result_row *row, const result_row *base, double risk,
                           double threshold);

#endif
