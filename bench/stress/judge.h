/* Judges a solution, or else the kernels, on one instance at a time. */
#ifndef JUDGE_H
#define JUDGE_H

#include "gen.h"
#include "stress/sample.h"
#include "stress/solution.h"

enum { JUDGE_VARIANTS = 9, JUDGE_MAX_THREADS = 5 };

/* Set the first four members, and zero the rest. */
typedef struct judge {
    solution *user;     /* NULL to judge the kernels */
    const char *kernel; /* the only one to judge, or NULL */
    gm_error *error;
    bool threaded;    /* the kernels run on several threads too */
    gm_status status; /* the first failure of our own; nothing is judged after it */
    outcome result;   /* of the last instance */
    gm_worker worker;
    gm_buffer answers[JUDGE_VARIANTS];
    sample variants[JUDGE_VARIANTS];
    gm_runner *runners[JUDGE_MAX_THREADS + 1]; /* by their threads */
} judge;

/* Whether the instance, which is in memory, shows a fault. `origin` is its workload, or NULL. */
bool judge_fails(judge *court, const gm_instance *instance, const gm_workload *origin);
/* The answer that counts as right, valid until `slot` is next used. Check the status. */
gm_answer judge_answer(judge *court, const gm_instance *instance, size_t slot);
/* Makes a failed allocation the judge's status. Returns whether all is well. */
bool judge_has(judge *court, bool memory);
void judge_free(judge *court);

/* Runs each kernel on the instance in every way that the runner can, until one is wrong. */
void judge_kernels(judge *court, const gm_instance *instance, gm_answer expected);
/* Appends what that covers for a problem. */
void judge_describe_kernels(const char *only, const gm_problem *problem, gm_buffer *out);
/* Whether the reference solves it in about a tenth of a second. */
bool within_reference(const gm_instance *instance);

#endif
