/* Tries a solver on one instance at a time, against the right answer. */
#ifndef TESTER_H
#define TESTER_H

#include "solver/solver.h"

/* Set the first two members, and zero the rest. */
typedef struct tester {
    solver *solver;
    gm_error *error;
    gm_status status; /* the first failure of our own; nothing is tried after it */
    outcome result;   /* of the last instance */
    gm_worker worker;
    gm_buffer words[2];
} tester;

/* Whether the instance, which is in memory, shows a fault. `origin` is its workload, or NULL. */
bool tester_fails(tester *self, const gm_instance *instance, const gm_workload *origin);
/* The answer that counts as right, valid until the next call. Check the status. */
gm_answer tester_answer(tester *self, const gm_instance *instance);
/* Takes whether an allocation succeeded, and returns whether all is still well. */
bool tester_ok(tester *self, bool allocated);
void tester_free(tester *self);

/* Whether the reference is quick enough to give the right answer. */
bool within_reference(const gm_instance *instance);

#endif
