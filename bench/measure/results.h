/* What `bench`, `compare` and `history` find, in memory and in result files. docs/formats.md has
 * the format. No string is NULL. */
#ifndef RESULTS_H
#define RESULTS_H

#include "input/fields.h"
#include "measure/stats.h"
#include "output/table.h"
#include "solver/solver.h"

enum { RESULTS_FORMAT = 1 };

#define RESULTS_RISK 0.05 /* intervals are 95% ones */

typedef struct machine_info {
    const char *cpu, *system;
    uint64_t cores; /* that the process could use */
} machine_info;

/* ---- A benchmark: for each workload a run of rows, the baselines first ---- */

extern const char *const group_names[];

typedef enum row_role {
    ROLE_BASELINE, /* `reference` or `plain` */
    ROLE_ENGINE,   /* `auto` or a tuned kernel, of any build */
    ROLE_SOLUTION, /* a user's file, library or command */
    ROLE_READ      /* merely reading the input from memory: no kernel can be faster */
} row_role;

/* How long single instances take, each at the best of a few passes. All 0 if not asked for. */
typedef struct latency {
    double median_ns, p99_ns, worst_ns;
    const char *slowest; /* the arguments with which `gen` makes it, or its number in a file */
} latency;

typedef struct bench_row {
    input_group group;
    const char *workload; /* its name and flags, or the input file */
    const char *problem;
    input_sweep sweep;
    uint64_t seed;
    uint64_t rows, cols; /* 0 if the instances differ */
    uint64_t block;      /* the workload's instances */

    row_role role;
    const char *solver; /* as it was written */
    const char *label;  /* which no other solver in the run has: "auto", "v2.c", "read" */
    const char *chosen; /* what ran, such as "tiles", "strips+tiles" or "Python" */
    build_info build;
    const char *subject; /* in a history, the first line of the commit's message */
    uint64_t threads;    /* that really ran */

    uint64_t instances, cells; /* timed: a slow row takes only the first of the block */
    uint64_t digest;
    const char *checked_by, *reference_on; /* as in a check */
    bool failed;                           /* its check */
    const char *note;                      /* why there are no samples, or "" */
    uint64_t peak_bytes;                   /* beyond the input; 0 if unknown */
    double share_left;                     /* of forklift's containers; 0 for light */
    latency latency;

    size_t samples;   /* one a round. 0 means no result: too slow, declined or wrong */
    bool paired;      /* sample i of each row of the workload is from the same round */
    bool never_waits; /* on one thread, so any time off the CPU went to other programs */
    uint64_t passes;  /* over the instances, in one sample */
    double ns_per_cell[STATS_MAX_SAMPLES], cpu_ns_per_cell[STATS_MAX_SAMPLES];
} bench_row;

/* ---- A comparison ---- */

enum { BASE, NEW, SIDES };

typedef enum change_verdict {
    CHANGE_NONE,
    CHANGE_FASTER,
    CHANGE_SLOWER,
    CHANGE_TOO_NOISY,
    CHANGE_WRONG /* the answers differ, and the row has no figures */
} change_verdict;

extern const char *const change_names[];

typedef struct compare_row {
    const char *workload;
    input_sweep sweep;
    const char *chosen[SIDES]; /* the kernels that ran, or the solutions */
    uint64_t threads;
    uint64_t samples; /* rounds if paired, or else the shorter side's repetitions */
    double ns_per_cell[SIDES];
    estimate ratio; /* NEW's time over BASE's; the interval is corrected for the number of rows */
    change_verdict verdict;
} compare_row;

typedef struct compare_side {
    const char *name; /* as the user gave it */
    build_info build;
} compare_side;

/* ---- A result file holds one or the other ---- */

typedef enum results_kind { RESULTS_BENCH, RESULTS_COMPARISON } results_kind;

typedef struct results {
    results_kind kind;
    const char *date; /* ISO 8601, UTC */
    machine_info machine;
    build_info build;
    bool complete; /* false if the run was interrupted or failed part of the way */
    size_t count;  /* of `rows` or of `changes` */

    const char *warnings; /* lines, each ending in a newline */

    bench_row *rows;
    const char *history; /* the range of commits that the rows are of, or "" */

    compare_row *changes;
    compare_side sides[SIDES];
    bool paired;
    double threshold; /* of a history too; 0.03 is 3% */

    gm_buffer list;     /* owns the rows */
    gm_arena texts;     /* owns the strings */
    bool out_of_memory; /* check it once, at the end */
} results;

/* No rows yet; this machine, this build and now. */
void results_start(results *all, results_kind kind);
/* A copy of `text` that lives as long as `all`, on one line and in valid UTF-8. */
const char *results_keep(results *all, const char *text);
GM_PRINTF(2) void results_warn(results *all, const char *format, ...);
/* Both copy the row but not its strings. */
void results_add_row(results *all, const bench_row *row);
void results_add_change(results *all, const compare_row *change);
void results_free(results *all);

/* GM_BAD_INPUT unless `path`, which is borrowed, is a result file of a format that we know. Free
 * `all` whatever the status. */
gm_status results_load(results *all, const char *path, gm_error *error);
/* Appends the file's text to `out`. Check `out->failed`. */
void results_write(const results *all, gm_buffer *out);

/* How many rows, from `first` on, are of the same workload and group. */
size_t results_workload_rows(const results *all, size_t first);
/* A row's name in a plot or a table, such as "auto, 2 threads". */
typedef struct row_name {
    char text[512];
} row_name;

row_name name_of_row(const bench_row *row);
/* These need rows with samples. */
double row_ns_per_cell(const bench_row *row); /* the median */
double row_instances_per_second(const bench_row *row);
/* How many times as long as `base` it takes a cell. Paired rows are compared round by round. */
estimate row_ratio(const bench_row *row, const bench_row *base, double risk);
/* The inverse, with a 95% interval. */
estimate row_speedup(const bench_row *row, const bench_row *base);

/* A ratio earns a verdict only if it is beyond `threshold`, and its interval is clear of 1. */
change_verdict change_of(estimate ratio, double threshold);

#endif
