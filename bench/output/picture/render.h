/* An instance as a picture: its grid, with a caption underneath. */
#ifndef RENDER_H
#define RENDER_H

#include "core/runner.h"
#include "output/picture/picture.h"

enum { RENDER_MARGIN = 16, RENDER_TEXT = 9, RENDER_MAX_CELL = 96 }; /* pixels */

typedef struct rendering {
    size_t pixels; /* the most that the grid may take, across or down */
    picture image;
    char note[160]; /* how a large grid was cropped or scaled, or "" */
    gm_arena arena;
} rendering;

/* Draws an instance, streamed or not. Free the rendering whatever the status. */
gm_status render(rendering *view, const gm_instance *instance, gm_error *error);
void render_free(rendering *view);

/* ---- For each problem's own drawing ---- */

gm_status render_light(rendering *view, const gm_instance *instance, gm_error *error);
gm_status render_forklift(rendering *view, const gm_instance *instance, gm_error *error);

extern const colour render_paper, render_ink;

/* Starts the picture, with room inside its margin for a grid of this size. The caption is the
 * instance's size and `facts`, then a line left for a legend at `*legend` unless that is NULL, then
 * the note. False if out of memory. */
bool render_start(rendering *view, const gm_instance *instance, size_t width, size_t height,
                  const char *facts, point *legend);

#endif
