/* What solvers are run on: a workload's instances, or one problem's instances in a file. An input
 * only describes them, so that any process can make or read them again. */
#ifndef INPUT_H
#define INPUT_H

#include "gen.h"
#include "os/machine.h"

/* A workload and its flags, as gm_workload_describe() writes them; or if that is "", a file. */
typedef struct input_source {
    const char *workload, *file, *problem;
    bool stream; /* make or read the instances in each pass, rather than hold them in memory */
} input_source;

typedef enum input_group { GROUP_WORKLOADS, GROUP_SIZE_SWEEP, GROUP_THREAD_SWEEP } input_group;

/* An input's place on a curve, where a workload flag was given a list. Otherwise all are "". */
typedef struct input_sweep {
    const char *flag, *value; /* such as "letters" and "8" */
    const char *series;       /* the workload and its other flags */
} input_sweep;

typedef struct input {
    const char *name; /* a workload and its flags, or a file */
    const gm_problem *problem;
    input_source source;
    input_group group;
    input_sweep sweep;
    uint64_t seed, count, cells;
    uint64_t rows, cols;      /* 0 if the instances differ */
    bool from_suite;          /* we chose it, not the user */
    bool beyond_contest;      /* some instance is outside the contest's limits */
    double reference_seconds; /* roughly what the reference needs for all the instances */
    uint64_t easy_count;      /* how many of the first it solves in EASY_SECONDS */
} input;

#define EASY_SECONDS 1.0      /* what the reference is given to vouch for a row */
#define DISPUTE_SECONDS 120.0 /* and to decide who is wrong */
enum { MOST_PROBLEMS = 8 };
enum { FEW_CELLS = 250000 }; /* a branch predictor may learn fewer by heart */

/* A list of inputs, which owns their texts. A zeroed one is empty. */
typedef struct inputs {
    input *list;
    size_t count;
    /* Set these before adding. A workload without a count gets enough for so many threads. */
    unsigned threads;
    bool stream;
    /* The rest is private. */
    gm_buffer storage;
    gm_arena texts;
    held_file file;
} inputs;

/* Adds the workload `name` with these flags. A value may be a list such as "4,8,26": then every
 * combination is added. */
gm_status inputs_add_workloads(inputs *all, const char *name, const gm_setting *flags, size_t count,
                               gm_error *error);
/* The same for one workload. `like` gives its group, its sweep and `from_suite`. */
gm_status inputs_add_workload(inputs *all, gm_workload workload, input like, gm_error *error);
/* `name` is "quick" or "full", for the named workloads; or "sizes" or "threads", for a sweep. */
gm_status inputs_add_suite(inputs *all, const char *name, uint64_t seed, gm_error *error);
/* One input for each problem in the file, which may be a pipe, or "-" for standard input. A list
 * takes one file. */
gm_status inputs_add_file(inputs *all, const char *path, gm_error *error);
/* The same for one instance in memory. */
gm_status inputs_add_instance(inputs *all, const gm_instance *instance, gm_error *error);
void inputs_free(inputs *all);

/* Whether an instance of this size is within the contest's limits. */
bool within_contest(const gm_problem *problem, size_t rows, size_t cols, size_t requests);

#endif
