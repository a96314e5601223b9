/* What `bench` and `compare` find, in memory and in result files. docs/result-files.md has the
 * format. No string is NULL. */
#ifndef RESULTS_H
#define RESULTS_H

#include "measure/fields.h"
#include "measure/stats.h"
#include "measure/table.h"

enum { RESULTS_FORMAT = 1 };

#define RESULTS_RISK 0.05 /* intervals are 95% ones */

typedef struct machine_info {
    const char *cpu, *system;
    uint64_t cores; /* that the process could use */
} machine_info;

typedef struct build_info {
    const char *version, *commit, *compiler, *flags;
} build_info;

extern const build_info this_build;
extern const field build_fields[];

/* ---- A benchmark: for each workload a run of rows, the baselines first ---- */

typedef enum row_group { GROUP_WORKLOADS, GROUP_SIZE_SWEEP, GROUP_THREAD_SWEEP } row_group;

extern const char *const group_names[];

typedef enum row_role {
    ROLE_BASELINE, /* `reference` or `plain` */
    ROLE_ENGINE,   /* `auto` or a tuned kernel */
    ROLE_SOLUTION, /* a user's file */
    ROLE_READ      /* merely reading the input from memory: no kernel can be faster */
} row_role;

#define ROW_FAILED "FAILED: " /* starts the note of a row that failed its check */

typedef struct bench_row {
    row_group group;
    const char *workload; /* its name and flags, or the input file */
    const char *problem;
    uint64_t seed;
    uint64_t rows, cols; /* 0 if the instances differ */
    uint64_t block;      /* the workload's instances */

    row_role role;
    const char *kernel; /* as asked for, such as "auto"; a solution's file; "read" */
    const char *chosen; /* what ran, such as "tiles" or "bitboard+frontier" */
    uint64_t threads;

    uint64_t instances, cells; /* timed: a slow row takes only the first of the block */
    uint64_t digest;
    const char *checked_by; /* the independent kernel that gave the same digest */
    const char *note;       /* why there are no samples, or "" */
    uint64_t peak_bytes;    /* beyond the input; 0 if unknown */
    double share_left;      /* of forklift's containers; 0 for light */

    size_t samples;  /* repetitions. 0 means no result: too slow, refused or wrong */
    uint64_t passes; /* over the instances, in one repetition */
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
    const char *chosen[SIDES]; /* the kernels that ran */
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

    bench_row *rows;

    compare_row *changes;
    compare_side sides[SIDES];
    bool paired;
    double threshold;     /* 0.03 is 3% */
    const char *warnings; /* lines, each ending in a newline */

    gm_buffer list; /* owns the rows */
    gm_arena texts; /* owns the strings */
    bool failed;    /* out of memory: check once, at the end */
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
bool row_failed(const bench_row *row); /* its check */
/* These need rows with samples. */
double row_ns_per_cell(const bench_row *row); /* the median */
double row_instances_per_second(const bench_row *row);
estimate row_speedup(const bench_row *row, const bench_row *baseline);

#endif
