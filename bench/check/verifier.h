/* Second opinions. They use nothing of engine/ but the way to get at an instance's rows. */
#ifndef VERIFIER_H
#define VERIFIER_H

#include "input/instance.h"

/* Appends the answer's words, as uint64_t, to `words`. The instance may be streamed. */
typedef bool verifier(const gm_instance *instance, GArray *words, gm_error *error);

verifier verify_light, verify_forklift;

#endif
