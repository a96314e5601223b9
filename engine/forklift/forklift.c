/* The forklift problem: its kernels, and which one `auto` runs. */
#include "forklift/forklift.h"

enum { REFERENCE, PLAIN };

static const gm_kernel kernels[] = {
    [REFERENCE] = {.name = "reference",
                   .summary = "searches afresh from the outside for every request",
                   .baseline = true,
                   .solve = gm_forklift_reference},
    [PLAIN] = {.name = "plain",
               .summary = "the textbook incremental solution",
               .baseline = true,
               .solve = gm_forklift_plain},
    {0},
};

static const gm_kernel *choose(const gm_instance *instance, unsigned features) {
    (void)instance, (void)features;
    return &kernels[PLAIN];
}

const gm_problem gm_forklift = {.name = "forklift",
                                .tag = GM_FORKLIFT_TAG,
                                .alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
                                .grid_key = "storage",
                                .has_requests = true,
                                .kernels = kernels,
                                .choose = choose};
