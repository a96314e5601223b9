/*
 * The checker says what the right answer is, for every command.
 *
 * Each problem has a verifier: a plain solver that is quick at any size, and shares no code with
 * any kernel. It answers every instance, and its answer must keep the problem's invariants. The
 * reference answers too where it can do so quickly, and the two must agree.
 *
 * Before a solver is called wrong on an instance that the reference has not solved, the reference
 * solves it after all, unless that would take minutes. If it sides with the solver, the fault is
 * ours: that is an error, never a verdict.
 */
#ifndef CHECKER_H
#define CHECKER_H

#include "solver/solver.h"

/* Sets `instance->expected` to the right answer, whose words it keeps in `words`. An expected
 * answer that came with the instance and is wrong is GM_BAD_INPUT, with its place. */
bool checker_answer(gm_instance *instance, gm_buffer *words, gm_error *error);
/* The same for all of an input: fills in its key. */
bool checker_answer_input(input *in, gm_error *error);

/* solver_solve(), judged by the right answer. */
bool checker_solve(solver *tried, const gm_instance *instance, run_limits limits, outcome *result,
                   gm_error *error);
/* Call this before blaming a solver for what it did in a session. `failed` is the instance, with
 * its answer from the key, or NULL if that is unknown. */
bool checker_confirm(const input *in, const outcome *result, const gm_instance *failed,
                     gm_error *error);

/* Runs a solution on the judge's small cases until it fails one, which `failed` then holds. */
bool checker_try_small_cases(solver *tried, const gm_problem *problem, run_limits limits,
                             outcome *result, owned_instance *failed, gm_error *error);

#endif
