/* Faults, for commands that meet one without searching for it. */
#ifndef FAULT_H
#define FAULT_H

#include "output/document.h"
#include "solver/solver.h"

/* The verdict on a solver that did not load, with what its toolchain said. */
void show_loading_fault(document *out, const char *name, const outcome *loading);
/* Shrinks an instance that the solver fails, for at most `seconds`, and shows the result with the
 * right answer and the solver's. */
bool show_counterexample(document *out, solver *failing, const gm_instance *instance,
                         run_limits limits, double seconds, gm_error *error);

#endif
