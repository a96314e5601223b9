/* The text format, read on many threads. core/ranges.h has the protocol. */
#ifndef GM_TEXT_FEED_H
#define GM_TEXT_FEED_H

#include "io/io.h"
#include <stdatomic.h>

/* The start of a feed that reads the text format, and perhaps other notations too. Its owner
 * supplies `next`, which reads with `reader` and counts its `index`. */
typedef struct gm_text_feed {
    gm_feed feed;
    gm_text_reader reader;
    /* Set by `next` after each instance: whether a plain header at the reader's place would be
     * all that decides what comes next. */
    bool may_start;

    bool started; /* ranges were claimed since the last `resume` */
    uint64_t claimed;
    gm_file file; /* if it is regular, each thread reads its own range */

    /* Claiming reads these three while settling writes them. */
    _Atomic uint64_t settled;       /* the offset of the first instance that no range has given */
    _Atomic uint64_t instance_size; /* the mean in the latest range, in bytes */
    atomic_bool stopped_short;
    gm_place place;   /* of `settled` */
    gm_buffer unused; /* the text that ranges took from a pipe, from `settled` on */
} gm_text_feed;

/* The `ranges` of such a feed. */
extern const gm_ranges gm_text_ranges;

#endif
