/*
 * A user's solution, run in another process under limits. It is not a sandbox.
 *
 * A status other than GM_OK means that we could not judge: an unreadable file, a missing compiler,
 * or GM_STOPPED for Ctrl-C. Whatever the solution itself does wrong is a verdict.
 */
#ifndef SOLUTION_H
#define SOLUTION_H

#include "stress/outcome.h"

typedef struct solution solution;

/* For one case. */
typedef struct solution_limits {
    double seconds; /* of processor time */
    uint64_t memory_mib, output_mib;
    uint64_t stack_mib; /* for C and C++; the other runtimes bound recursion themselves */
} solution_limits;

#define SOLUTION_DEFAULT_LIMITS ((solution_limits){10, 1024, 128, 256})

/* Compiles and loads a Programmers-style file. `*opened` is NULL unless the status is GM_OK and the
 * verdict VERDICT_RIGHT. The path is borrowed. */
gm_status solution_open(solution **opened, const char *path, solution_limits limits,
                        outcome *result, gm_error *error);
/* A shell command that reads an instance, as text or JSON, and prints its answer. */
gm_status solution_open_command(solution **opened, const char *command, bool json,
                                solution_limits limits, gm_error *error);
/* Ends its processes and removes its files. Takes NULL. */
void solution_close(solution *user);

/* Changes the time limit for the cases to come. */
void solution_set_seconds(solution *user, double seconds);

/* Both are NULL for a command. */
const gm_problem *solution_problem(const solution *user);
const char *solution_language(const solution *user);

/* Calls it, with fresh state, on an instance in memory whose right answer is `expected`. */
gm_status solution_run(solution *user, const gm_instance *instance, gm_answer expected,
                       outcome *result, gm_error *error);

#endif
