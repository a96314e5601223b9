/* The check behind every figure: an independent kernel must give the same digest. */
#ifndef WITNESS_H
#define WITNESS_H

#include "measure/subject.h"

typedef struct testimony {
    const gm_kernel *kernel;
    uint64_t instances, digest;
} testimony;

/* What is known about one block. Zero it but for the subject. */
typedef struct witnesses {
    const subject *about;
    testimony known[32];
    size_t count;
} witnesses;

/* Notes what a kernel answered for the first `instances`, to spare running it again. */
void witnesses_record(witnesses *all, testimony heard);
/* Gives the digest of the first `instances` by a kernel of this program that is not among
 * `suspects`: the plainest that has answered, or else the plainest that is not the reference. If
 * that one is a part of a suspect and bears out the `claimed` digest, a second has the last word.
 */
gm_status witnesses_ask(witnesses *all, const char *suspects, uint64_t instances, uint64_t claimed,
                        testimony *heard, gm_error *error);
/* Fills `why` and returns false if the answer is wrong by that testimony or by the input. */
bool testimony_confirms(testimony heard, const block_answer *answer, gm_error *why);

#endif
