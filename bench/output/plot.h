/* Plots, drawn by gnuplot as SVG. */
#ifndef PLOT_H
#define PLOT_H

#include "output/labels.h"
#include "measure/stats.h"

/* With a `position_title`, each series is a curve. Without one, a series is a heading, and each of
 * its points a row below that. The titles and the unit are the program's words, never a user's. */
typedef struct plot {
    const char *value_title, *position_title;
    const char *unit; /* follows the value of a row; may be NULL */
    bool parity;      /* a line marks 1 across rows, or among curves where value equals position */
    bool joined;      /* a line runs through the rows of each series */
    /* The rest is private, and starts zeroed. */
    gm_buffer points;
    labels names;
} plot;

static inline estimate exactly(double value) {
    return (estimate){value, value, value, true};
}

/* Copies the texts, which may be any UTF-8. Series and rows appear in the order in which they are
 * added. `label` names the row, or the position on a curve. A value that no axis could hold, such
 * as 0 or 10^300, is left out. */
void plot_add(plot *chart, const char *series, const char *label, double position, estimate value);
/* Appends an <svg> element whose ids begin with `name`, or nothing if there are no points, and
 * frees the plot. */
gm_status plot_finish(plot *chart, const char *name, gm_buffer *svg, gm_error *error);

#endif
