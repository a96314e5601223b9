/* Where instances come from. */
#ifndef GM_FEED_H
#define GM_FEED_H

#include "core/ranges.h"

/* A stream of instances. Embed it as the first member of the stream's own state. */
struct gm_feed {
    /* Makes the next instance, keeping its data in `arena`, or returns false at the end. Called by
     * one thread at a time, with `instance` zeroed. A bad instance comes with `error` set. */
    bool (*next)(gm_feed *feed, gm_arena *arena, gm_instance *instance);
    /* Optional: the rest of making it, which many threads may do at once. `next` has set at least
     * the problem, index and sizes. May set `error`. Not called if `source` is set. */
    void (*complete)(const gm_feed *feed, gm_arena *arena, gm_instance *instance);
    const gm_ranges *ranges; /* optional: lets the runner read on many threads */
};

static inline void gm_feed_complete(const gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    if (feed->complete && !instance->error && !instance->source.pull)
        feed->complete(feed, arena, instance);
}

/* Feeds instances that are already made. They remain the caller's. */
typedef struct gm_array_feed {
    gm_feed feed;
    const gm_instance *next, *end;
} gm_array_feed;

gm_array_feed gm_feed_array(const gm_instance *instances, size_t count);

/* An error that lives in `arena`, for a bad instance. Never NULL: it may be "out of memory". */
const gm_error *gm_error_keep(gm_arena *arena, const gm_error *error);

#endif
