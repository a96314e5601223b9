/* Rows that differ in one workload flag, as curves: time against that flag, for each solver. */
#ifndef CURVES_H
#define CURVES_H

#include "measure/results.h"
#include "output/document.h"

typedef struct curve_point {
    const char *label; /* the flag's value */
    double position;   /* the same as a number, a size as its cells; NaN if it is a name */
    estimate ns_per_cell;
} curve_point;

typedef struct curve {
    const char *solver; /* with its threads */
    bool only_reads;
    GArray *points; /* by rising position. A slow solver may have only one */
} curve;

typedef struct sweep {
    const char *series, *flag; /* the workload less the flag that varies, and that flag */
    GPtrArray *curves;
} sweep;

/* Every sweep that has more than one value. Rows that were given no list are taken to vary in size.
 * Free it with g_ptr_array_unref(). */
GPtrArray *sweeps_of(const results *all);

/* The e for which an instance's time best follows cells^e, by least squares on logarithms. NaN
 * unless the sweep is of sizes, and the curve has two of at least `min_cells`. */
double curve_exponent(const sweep *along, const curve *line, double min_cells);
/* A table of those, if there are any. `verbose` adds that of mere reading. */
void show_growth(document *out, const results *all, bool verbose);

#endif
