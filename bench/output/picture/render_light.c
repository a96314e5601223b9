/*
 * Light: every beam, in the colour of its cycle. Beams keep to the right, like traffic, so the two
 * that cross a side of a cell lie apart and a turn is a quarter circle around a corner.
 */
#include "output/picture/render.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MIN_CELL = 8, LABELLED_CELL = 40 }; /* pixels */
enum { FOLLOWED_SIDE = 4096 };             /* a few seconds of following beams */
enum { EAST, SOUTH, WEST, NORTH, HEADINGS };

static const double lane = 0.17; /* from a cell's centre line, in cells */

typedef struct extent {
    size_t rows, cols;
} extent;

/* Both parts are at the top left of the grid. */
typedef struct scene {
    extent followed, shown;
    char *cells;     /* those followed */
    uint32_t *cycle; /* of each beam that enters a shown cell, from 1 */
    size_t cell;     /* pixels a side */
} scene;

static gm_status load_cells(scene *at, const gm_instance *instance, gm_error *error) {
    gm_buffer space = {0};
    gm_status status = GM_OK;
    for (size_t y = 0; y < at->followed.rows && !status; y++) {
        gm_rows row;
        status = gm_instance_rows(instance, y, 1, &space, &row, error);
        if (!status) memcpy(at->cells + y * at->followed.cols, row.cells, at->followed.cols);
    }
    gm_buffer_free(&space);
    return status;
}

static size_t step(size_t position, size_t size, bool forward, bool back) {
    if (forward) return position + 1 < size ? position + 1 : 0;
    return back ? (position ? position : size) - 1 : position;
}

static void follow(const scene *at, size_t beam, uint32_t cycle) {
    size_t rows = at->followed.rows, cols = at->followed.cols, heading = beam % HEADINGS;
    size_t y = beam / HEADINGS / at->shown.cols, x = beam / HEADINGS % at->shown.cols;
    for (;;) {
        if (y < at->shown.rows && x < at->shown.cols) {
            uint32_t *mark = &at->cycle[(y * at->shown.cols + x) * HEADINGS + heading];
            if (*mark) return;
            *mark = cycle;
        }
        char cell = at->cells[y * cols + x];
        heading = (heading + (cell == 'R') - (cell == 'L')) % HEADINGS;
        x = step(x, cols, heading == EAST, heading == WEST);
        y = step(y, rows, heading == SOUTH, heading == NORTH);
    }
}

/* Irrational steps of hue and paleness never repeat, and keep neighbours far apart. */
static colour cycle_colour(uint32_t cycle) {
    double hue = 2 * M_PI * (0.6180339887 * cycle - 0.05), pale = fmod(0.4142135624 * cycle, 1);
    double swing = 108 - 40 * pale, middle = 255 - swing;
    return (colour){(uint8_t)(middle + swing * cos(hue)),
                    (uint8_t)(middle + swing * cos(hue - 2 * M_PI / 3)),
                    (uint8_t)(middle + swing * cos(hue + 2 * M_PI / 3))};
}

/* Where a beam that enters heading east is, from the centre of a unit cell, `part` of the way. */
static point course(char cell, double part) {
    if (cell == 'S') return (point){part - 0.5, lane};
    double side = cell == 'R' ? 1 : -1, radius = 0.5 - side * lane, angle = part * M_PI / 2;
    return (point){radius * sin(angle) - 0.5, side * (0.5 - radius * cos(angle))};
}

static point place(point at, size_t heading, point centre, double size) {
    for (size_t turn = 0; turn < heading; turn++) at = (point){-at.y, at.x};
    return (point){centre.x + at.x * size, centre.y + at.y * size};
}

static void draw_beam(picture *image, char cell, size_t heading, point centre, double size,
                      colour ink) {
    double thickness = fmin(0.6 + size / 14, 4.5), steps = cell == 'S' ? 1 : ceil(sqrt(size));
    for (int i = 0; i < steps; i++)
        picture_line(image, place(course(cell, i / steps), heading, centre, size),
                     place(course(cell, (i + 1) / steps), heading, centre, size), thickness, ink);
    if (size < LABELLED_CELL) return;
    point tip = place(course(cell, 0.08), heading, centre, size);
    for (int side = -1; side <= 1; side += 2)
        picture_line(image, tip, place((point){-0.54, lane + 0.06 * side}, heading, centre, size),
                     thickness * 0.7, ink);
}

static void draw_scene(const scene *at, picture *image) {
    size_t count = at->shown.rows * at->shown.cols, size = at->cell;
    for (size_t i = 0; i < count; i++)
        if ((i / at->shown.cols + i % at->shown.cols) % 2 == 0)
            picture_box(image, RENDER_MARGIN + i % at->shown.cols * size,
                        RENDER_MARGIN + i / at->shown.cols * size, size, size,
                        colour_between(render_paper, render_ink, 0.06));
    for (size_t i = 0; i < count; i++) {
        size_t y = i / at->shown.cols, x = i % at->shown.cols;
        char cell = at->cells[y * at->followed.cols + x];
        point centre = {RENDER_MARGIN + (x + 0.5) * size, RENDER_MARGIN + (y + 0.5) * size};
        if (size >= LABELLED_CELL)
            picture_letter(image, place((point){-0.39, -0.39}, EAST, centre, size), size / 7.0,
                           cell, colour_between(render_paper, render_ink, 0.7));
        for (size_t heading = 0; heading < HEADINGS; heading++)
            draw_beam(image, cell, heading, centre, size,
                      cycle_colour(at->cycle[i * HEADINGS + heading]));
    }
}

/* Chooses what to follow and to show, and notes what that leaves out. */
static scene frame(rendering *view, extent grid) {
    scene at = {.cell = view->pixels / gm_max(grid.rows, grid.cols), .followed = grid};
    at.cell = gm_min(gm_max(at.cell, MIN_CELL), RENDER_MAX_CELL);
    at.shown.rows = gm_min(grid.rows, view->pixels / at.cell);
    at.shown.cols = gm_min(grid.cols, view->pixels / at.cell);
    if (at.shown.rows == grid.rows && at.shown.cols == grid.cols) return at;
    int used = snprintf(view->note, sizeof view->note, "cropped to the top left %zux%zu cells",
                        at.shown.rows, at.shown.cols);
    if (grid.rows * grid.cols <= FOLLOWED_SIDE * FOLLOWED_SIDE) return at;
    at.followed = (extent){gm_min(grid.rows, FOLLOWED_SIDE), gm_min(grid.cols, FOLLOWED_SIDE)};
    snprintf(view->note + used, sizeof view->note - used, ", coloured as if it wrapped at %zux%zu",
             at.followed.rows, at.followed.cols);
    return at;
}

gm_status render_light(rendering *view, const gm_instance *instance, gm_error *error) {
    scene at = frame(view, (extent){instance->rows, instance->cols});
    size_t beams = at.shown.rows * at.shown.cols * HEADINGS;
    at.cells = gm_arena_take(&view->arena, at.followed.rows * at.followed.cols);
    at.cycle = gm_arena_take(&view->arena, beams * sizeof *at.cycle);
    if (!at.cells || !at.cycle) return gm_fail_memory(error);
    gm_status status = load_cells(&at, instance, error);
    if (status) return status;

    uint32_t cycles = 0;
    memset(at.cycle, 0, beams * sizeof *at.cycle);
    for (size_t beam = 0; beam < beams; beam++)
        if (!at.cycle[beam]) follow(&at, beam, ++cycles);

    char facts[64];
    snprintf(facts, sizeof facts, "%u cycle%s%s", cycles, cycles == 1 ? "" : "s",
             *view->note ? " in view" : "");
    if (!render_start(view, instance, at.shown.cols * at.cell, at.shown.rows * at.cell, facts,
                      NULL))
        return gm_fail_memory(error);
    draw_scene(&at, &view->image);
    return GM_OK;
}
