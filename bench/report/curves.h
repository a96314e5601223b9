/* Rows that differ in one workload flag, as curves: time against that flag, for each solver. */
#ifndef CURVES_H
#define CURVES_H

#include "measure/results.h"

typedef struct curve_point {
    const char *series, *flag; /* the workload less the flag that varies, and that flag */
    const char *solver;        /* with its threads */
    const char *label;         /* the flag's value */
    double position;           /* the same as a number, a size as its cells; NaN if it is a name */
    estimate ns_per_cell;
    size_t order[3]; /* of its series, its solver and itself, by first appearance */
} curve_point;

/* The points of one series and solver, by rising position. A slow solver may have only one. */
typedef struct curve {
    const curve_point *points;
    size_t count;
} curve;

typedef struct curves {
    gm_buffer points;
    gm_arena texts;
    bool failed; /* out of memory */
} curves;

/* Rows that were given no list are taken to vary in size. Borrows the results. */
curves curves_of(const results *run);
/* Moves `line`, which starts zeroed, to the next curve. Those of one series come together. */
bool curves_next(const curves *all, curve *line);
void curves_free(curves *all);

/* The e for which an instance's time best follows cells^e, by least squares on logarithms. NaN
 * unless the curve has two sizes of at least `min_cells`. */
double curve_exponent(curve line, double min_cells);

#endif
