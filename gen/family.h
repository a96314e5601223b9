/* Families: the patterns that a grid can have. Any window can be drawn without the rest. */
#ifndef GM_FAMILY_H
#define GM_FAMILY_H

#include "gen.h"
#include "palette.h"

/* All that decides the cells of one instance, and the window of them that is wanted. */
typedef struct gm_canvas {
    size_t rows, cols;
    gm_palette palette;
    char plain;             /* the cell that walls, corridors and solid parts are made of */
    gm_random cells, shape; /* for the uniform ground, and for what is drawn on it */
    size_t top, bottom, left, right; /* the window, which ends before `bottom` and `right` */
    char *out;                       /* its rows, with no gap between them */
} gm_canvas;

/* What the plain cell, Z, is to a warehouse's requests. */
typedef enum gm_plain_role {
    GM_PLAIN_UNUSED,
    GM_PLAIN_WALL,  /* never requested */
    GM_PLAIN_HOLLOW /* the first crane takes it */
} gm_plain_role;

struct gm_family {
    const char *name;
    void (*draw)(const gm_canvas *canvas); /* NULL leaves the ground bare */
    bool covers_ground;                    /* `draw` writes every cell */
    bool crane_first;
    gm_plain_role plain_role;
};

/* Uniform first; NULL past the last. */
const gm_family *gm_family_at(const gm_problem *problem, size_t position);
/* The number of letters, from A on, that a warehouse's ground and requests are drawn from. */
unsigned gm_drawn_letters(const gm_workload *workload);
/* The requests and cranes that go with one of the workload's grid sizes. */
gm_size gm_size_for_grid(const gm_workload *workload, size_t rows, size_t cols);
gm_size gm_smallest_size(const gm_workload *workload);

#endif
