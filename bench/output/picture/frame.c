/* What both problems' pictures share: the margin and the caption. */
#include "output/picture/render.h"
#include <stdio.h>
#include <string.h>

enum { LINE = 20, LEGEND_WIDTH = 480 };

const colour render_paper = {18, 21, 28}, render_ink = {214, 219, 228};

bool render_start(rendering *view, const gm_instance *instance, size_t width, size_t height,
                  const char *facts, point *legend) {
    char title[160];
    snprintf(title, sizeof title, "%s %zux%zu, %s", instance->problem->name, instance->rows,
             instance->cols, facts);
    size_t lines = 1 + (legend != NULL) + (*view->note != 0);
    width = gm_max(width, RENDER_TEXT * gm_max(strlen(title), strlen(view->note)));
    if (legend) width = gm_max(width, LEGEND_WIDTH);
    if (!picture_start(&view->image, width + 2 * RENDER_MARGIN,
                       height + 2 * RENDER_MARGIN + lines * LINE, render_paper))
        return false;

    point pen = {RENDER_MARGIN + 0.5, height + RENDER_MARGIN + LINE - RENDER_TEXT + 2.5};
    picture_text(&view->image, pen, RENDER_TEXT, title, render_ink);
    if (legend) *legend = (point){pen.x, pen.y + LINE};
    pen.y += (lines - 1) * LINE;
    picture_text(&view->image, pen, RENDER_TEXT, view->note, (colour){255, 196, 87});
    return true;
}
