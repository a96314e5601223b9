/*
 * The random source: SplitMix64 (Steele, Lea and Flood). It is counter-based: word n of a stream is
 * a hash of the stream's state and n, so any word can be had without those before it.
 *
 * The seed, an instance's number and the purpose of the words choose a stream (instance.c). So any
 * rows of a grid can be made by themselves, on any thread.
 *
 * Generated instances rest on every bit of this file, so none of it may change.
 * tests/cases/generated.pins records the output of every workload and family. The tests of this
 * source check how often each letter occurs; that neighbours, rows, instances and seeds are
 * independent; and two exact laws of light. Mix 0:1:1 has 3 sqrt(3) - 5 cycles per cell, and any
 * mix has pL^4 + pR^4 cycles of length 4 per cell, where pL and pR are the shares of L and R.
 */
#ifndef GM_RANDOM_H
#define GM_RANDOM_H

#include <stdint.h>

#define GM_RANDOM_STEP UINT64_C(0x9E3779B97F4A7C15) /* 2^64 over the golden ratio */

typedef struct gm_random {
    uint64_t state;
} gm_random;

/* The word that lies `n` words ahead. */
static inline uint64_t gm_random_at(gm_random random, uint64_t n) {
    uint64_t word = random.state + (n + 1) * GM_RANDOM_STEP;
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

/* An unrelated stream for each label. Either fork a stream or draw from it, not both. */
static inline gm_random gm_random_fork(gm_random random, uint64_t label) {
    return (gm_random){gm_random_at(random, label)};
}

static inline gm_random gm_random_seed(uint64_t seed) {
    return gm_random_fork((gm_random){seed}, 0);
}

static inline uint64_t gm_random_next(gm_random *random) {
    uint64_t word = gm_random_at(*random, 0);
    random->state += GM_RANDOM_STEP;
    return word;
}

/* From 0 to `limit` - 1, or 0 if `limit` is. */
static inline uint64_t gm_random_below(gm_random *random, uint64_t limit) {
    return (uint64_t)((__uint128_t)gm_random_next(random) * limit >> 64);
}

#endif
