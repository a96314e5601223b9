/* Plots, drawn by gnuplot as SVG. Every text may be a user's. */
#ifndef PLOT_H
#define PLOT_H

#include "os/program.h"

typedef struct plot plot;

/* With a `position_title`, each series is a curve. Without one, or where two points of a series
 * share a position or have none, a series is a heading and each of its points a row below that. */
typedef struct plot_style {
    const char *value_title, *position_title;
    const char *(*figure)(double value); /* writes a row's value; figure_of() unless set */
    bool parity; /* a line marks 1 across rows, or among curves where value equals position */
    bool joined; /* a line runs through the rows of each series */
} plot_style;

typedef struct plot_point {
    const char *series;
    const char *label; /* names the row, or the position on a curve */
    double position;   /* NaN if it has none */
    double value;
    double low, high; /* the ends of its bar, or 0 */
} plot_point;

plot *plot_new(plot_style style);
/* Takes NULL. */
void plot_free(plot *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plot, plot_free)

/* Series and rows appear in the order in which they are added, and a curve's points must come by
 * rising position. A value that no axis could hold, such as 0 or 10^300, is left out. */
void plot_add(plot *chart, plot_point point);
bool plot_is_empty(const plot *chart);
/* An <svg> element whose ids begin with `name`. Free it. */
char *plot_draw(const plot *chart, const char *name, gm_error *error);

#endif
