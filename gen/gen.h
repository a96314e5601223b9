/*
 * Workloads and their instances. Instance i depends only on the workload, the seed and i, and is
 * the same in every release.
 */
#ifndef GM_GEN_H
#define GM_GEN_H

#include "core/runner.h"

typedef struct gm_family gm_family;
typedef struct gm_preset gm_preset;

typedef struct gm_workload {
    const char *name;
    const gm_problem *problem;
    const gm_preset *preset; /* the defaults that go with the name */
    const gm_family *family;
    size_t rows, cols;             /* the largest size */
    size_t least_rows, least_cols; /* the start of a side's range, or 0 if the side is fixed */
    uint64_t seed, first, count;
    bool count_given; /* otherwise timing commands pick enough */
    uint32_t mix[3];  /* light: the weights of S, L and R */
    unsigned letters, cranes;
    size_t requests;                 /* like `cranes`, those of the largest size */
    bool requests_vary, cranes_vary; /* with each instance's size */
} gm_workload;

typedef struct gm_size {
    size_t rows, cols, requests;
    unsigned cranes;
} gm_size;

/* A workload flag without its dashes, and its value: {"size", "64x64"}. */
typedef struct gm_setting {
    const char *flag, *value;
} gm_setting;

/* The named workloads, and a problem's families, by position; NULL past the last. */
const char *gm_workload_name(size_t position);
const char *gm_family_name(const gm_problem *problem, size_t position);

/* The workload `name`, changed by the settings, whose order does not matter. */
gm_status gm_workload_make(gm_workload *workload, const char *name, const gm_setting *settings,
                           size_t count, gm_error *error);
/* Appends the words that make this workload again, such as `light-large --size 64x64 --seed 7`:
 * its name and each flag that differs from it. */
void gm_workload_describe(const gm_workload *workload, gm_buffer *out);
/* Undoes gm_workload_describe(). */
gm_status gm_workload_parse(gm_workload *workload, const char *words, gm_error *error);

/* Whether its instances differ in size. */
bool gm_workload_is_mixed(const gm_workload *workload);
/* The size of instance `index`, without making it. */
gm_size gm_workload_size(const gm_workload *workload, uint64_t index);

/* Makes instance `index` in `arena`, whole. */
gm_status gm_generate(const gm_workload *workload, uint64_t index, gm_arena *arena,
                      gm_instance *instance);
/* The same, but its cells are made when they are pulled. Borrows the workload. */
gm_status gm_generate_streamed(const gm_workload *workload, uint64_t index, gm_arena *arena,
                               gm_instance *instance);

/* Feeds instances `first` to `first + count - 1`, large grids streamed. Borrows the
 * workload. */
typedef struct gm_workload_feed {
    gm_feed feed;
    const gm_workload *workload;
    uint64_t made;
} gm_workload_feed;

gm_workload_feed gm_feed_workload(const gm_workload *workload);

#endif
