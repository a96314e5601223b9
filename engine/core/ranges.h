/*
 * Reading a feed on many threads.
 *
 * A thread claims the next range of the input, which costs almost nothing, and reads it away from
 * every lock. It cannot know yet how many instances and lines came before. Ranges are then settled
 * in order, each in constant time, which numbers them.
 *
 * A range holds only good, ordinary instances. At anything else it stops short, the ranges claimed
 * after it are dropped, and the feed's `next` resumes from that place. So errors have one source,
 * and the instances are those that `next` alone would give, wherever the ranges are cut.
 */
#ifndef GM_RANGES_H
#define GM_RANGES_H

#include "core/instance.h"

/* What a job should hold: enough cells and requests to hide the locks, and within L2. */
enum { GM_JOB_WORK = 1 << 17, GM_JOB_INSTANCES = 256 };

/* Each thread has one. Its offsets are in the feed's own unit. */
typedef struct gm_range {
    uint64_t start, end; /* as claimed: it has the instances that start between these */
    gm_buffer text;      /* for input that can only be read in turn */

    uint64_t first, stop; /* as read: where its first instance starts, and the one after its last */
    uint64_t lines;       /* between those two */
    size_t count;         /* of its instances; settling may drop them all */
    uint64_t index, line; /* as settled: to be added to each instance's own */
} gm_range;

typedef struct gm_feed gm_feed;

typedef struct gm_ranges {
    /* Claims the next range, of `size` unless that is 0. Called as `next` is, by one thread at a
     * time. False if what comes next is for `next` to read. */
    bool (*claim)(gm_feed *feed, size_t size, gm_range *range);
    /* Makes up to GM_JOB_INSTANCES instances, as `next` does, and sets the range's
     * `count`. None is streamed. Many threads may do this at once. */
    void (*read)(const gm_feed *feed, gm_range *range, gm_arena *arena, gm_instance *instances);
    /* Optional, with `resume`, for a feed whose `read` counts indices and lines from 0. Called in
     * the order of the claims, by one thread at a time, which may be while another claims. */
    void (*settle)(gm_feed *feed, gm_range *range);
    /* Called once every claimed range is settled, before `next` is called again. */
    void (*resume)(gm_feed *feed);
} gm_ranges;

#endif
