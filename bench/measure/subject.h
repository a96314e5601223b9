/* What `bench` and `compare` time: workloads, suites and input files, each as a block. */
#ifndef SUBJECT_H
#define SUBJECT_H

#include "gen.h"
#include "measure/protocol.h"
#include <stdio.h>

typedef struct subject {
    const char *name; /* a workload and its flags, or a file */
    row_group group;
    const gm_problem *problem;
    block_source source;
    uint64_t seed, count, cells;
    uint64_t rows, cols; /* 0 if the instances differ */
} subject;

enum { MAX_SUBJECTS = 64, FEW_CELLS = 250000 /* a branch predictor may learn fewer by heart */ };

/* A zeroed one is empty. */
typedef struct subjects {
    subject list[MAX_SUBJECTS];
    size_t count;
    gm_arena texts;
    FILE *input; /* held open, so that every process reads the same file */
} subjects;

/* How many instances are timed on `threads` threads, unless the workload gives a count. */
uint64_t workload_enough(const gm_workload *workload, unsigned threads);

gm_status subjects_add_workload(subjects *all, gm_workload workload, unsigned threads,
                                gm_error *error);
/* `suite` is "quick" or "full". */
gm_status subjects_add_suite(subjects *all, const char *suite, uint64_t seed, unsigned threads,
                             gm_error *error);
gm_status subjects_add_sweeps(subjects *all, uint64_t seed, unsigned threads, gm_error *error);
/* One subject for each problem in the file, which may be a pipe, or "-" for standard input. */
gm_status subjects_add_file(subjects *all, const char *path, gm_error *error);
void subjects_free(subjects *all);

#endif
