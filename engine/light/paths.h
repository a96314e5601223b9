/*
 * Open paths, kept by their two ends alone.
 *
 * Each end knows the other and the path's length, so joining two paths takes two loads and two
 * stores however long they are, and no beam is ever followed. Lengths are modulo 2^32, which lets
 * a kernel store them with any offset that cancels around a cycle.
 */
#ifndef GM_PATHS_H
#define GM_PATHS_H

#include "light/band.h"

/* The path's length in the high half; the index of its other end in the low half. */
typedef uint64_t gm_end;

GM_INLINE gm_end gm_end_length(size_t length) {
    return (gm_end)length << 32;
}

GM_INLINE void gm_path_open(gm_end *ends, size_t tail, size_t head, size_t length) {
    ends[tail] = gm_end_length(length) + head;
    ends[head] = gm_end_length(length) + tail;
}

/* Makes one path of two, given what the first one's head and the second one's tail held. */
GM_INLINE void gm_path_splice(gm_end *ends, gm_end before, gm_end after) {
    const size_t first = (uint32_t)before, last = (uint32_t)after;
    ends[first] = before + after - first;
    ends[last] = before + after - last;
}

/* Continues the path that finishes at `head`, over a link of some length, with the one that starts
 * at `tail`. If they are one path, returns true, and its length is the high half of `*cycle`. */
GM_INLINE bool gm_path_join(gm_end *ends, size_t head, size_t tail, gm_end link, gm_end *cycle) {
    const gm_end before = ends[head] + link;
    gm_path_splice(ends, before, ends[tail]);
    *cycle = before;
    return (uint32_t)before == tail;
}

GM_INLINE void gm_path_connect(gm_end *ends, size_t head, size_t tail, gm_end link,
                               gm_tally *tally) {
    gm_end cycle;
    if (gm_path_join(ends, head, tail, link, &cycle)) gm_tally_add(tally, cycle >> 32, 1);
}

/* The path from `tail` as a band's passage, once each head has been overwritten with its port and
 * the length that it omits. `omitted` is the same for the tail. */
GM_INLINE gm_passage gm_path_passage(const gm_end *ends, size_t tail, size_t omitted) {
    gm_end head = ends[(uint32_t)ends[tail]];
    return (gm_passage){(uint32_t)head, (uint32_t)((ends[tail] >> 32) + (head >> 32) + omitted)};
}

#endif
