/* Call stacks, sampled by Linux's perf. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include "base/base.h"

/* Runs a command, which ends with NULL, under perf and appends what `perf script` prints. Callers
 * are right only if `unwind` is set, which is slower. */
gm_status samples_record(const char *const *command, bool unwind, gm_buffer *script,
                         gm_error *error);
/* From that text, appends a table of the hottest functions to `hottest`, and to `folded` a line
 * "outer;inner count" for each stack. Returns the number of samples. Check both buffers. */
size_t samples_summarise(const char *script, gm_buffer *hottest, gm_buffer *folded);

#endif
