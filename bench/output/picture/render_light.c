/*
 * Light: every beam, in the colour of its cycle. Beams keep to the right, like traffic, so the two
 * that cross a side of a cell lie apart and a turn is a quarter circle around a corner.
 */
#include "output/picture/frame.h"
#include "output/picture/render.h"
#include <math.h>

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

static size_t step(size_t position, size_t size, bool forward, bool back) {
    if (forward) return position + 1 < size ? position + 1 : 0;
    if (back) return position > 0 ? position - 1 : size - 1;
    return position;
}

/* No solver tells which cycle a beam belongs to, so the beams are followed here. */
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
        if (cell == 'R') heading = (heading + 1) % HEADINGS;
        if (cell == 'L') heading = (heading + HEADINGS - 1) % HEADINGS;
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
            picture_box(image, FRAME_MARGIN + i % at->shown.cols * size,
                        FRAME_MARGIN + i / at->shown.cols * size, size, size,
                        colour_between(frame_paper, frame_ink, 0.06));
    for (size_t i = 0; i < count; i++) {
        size_t y = i / at->shown.cols, x = i % at->shown.cols;
        char cell = at->cells[y * at->followed.cols + x];
        point centre = {FRAME_MARGIN + (x + 0.5) * size, FRAME_MARGIN + (y + 0.5) * size};
        if (size >= LABELLED_CELL)
            picture_letter(image, place((point){-0.39, -0.39}, EAST, centre, size), size / 7.0,
                           cell, colour_between(frame_paper, frame_ink, 0.7));
        for (size_t heading = 0; heading < HEADINGS; heading++)
            draw_beam(image, cell, heading, centre, size,
                      cycle_colour(at->cycle[i * HEADINGS + heading]));
    }
}

static size_t area_of(extent part) {
    return part.rows * part.cols;
}

static extent corner_of(extent grid, size_t side) {
    return (extent){.rows = MIN(grid.rows, side), .cols = MIN(grid.cols, side)};
}

static scene plan_scene(extent grid, size_t pixels) {
    const size_t cell = CLAMP(pixels / MAX(grid.rows, grid.cols), MIN_CELL, FRAME_MAX_CELL);
    const bool is_huge = area_of(grid) > (size_t)FOLLOWED_SIDE * FOLLOWED_SIDE;
    return (scene){.followed = is_huge ? corner_of(grid, FOLLOWED_SIDE) : grid,
                   .shown = corner_of(grid, pixels / cell),
                   .cell = cell};
}

static const char *describe_cropping(const scene *at, extent grid) {
    if (area_of(at->shown) == area_of(grid)) return "";
    const char *cropped =
        keep("cropped to the top left %zux%zu cells", at->shown.rows, at->shown.cols);
    if (area_of(at->followed) == area_of(grid)) return cropped;
    return keep("%s, coloured as if it wrapped at %zux%zu", cropped, at->followed.rows,
                at->followed.cols);
}

picture *render_light(const gm_instance *instance, size_t pixels, const char **note,
                      gm_error *error) {
    const extent grid = {.rows = instance->rows, .cols = instance->cols};
    scene at = plan_scene(grid, pixels);
    const size_t beams = area_of(at.shown) * HEADINGS;
    g_autofree char *cells = g_new(char, area_of(at.followed));
    g_autofree uint32_t *cycle = g_new0(uint32_t, beams);
    at.cells = cells;
    at.cycle = cycle;
    if (gm_instance_copy(instance, at.followed.rows, cells, at.followed.cols, error) != GM_OK)
        return NULL;

    uint32_t cycles = 0;
    for (size_t beam = 0; beam < beams; beam++)
        if (!cycle[beam]) follow(&at, beam, ++cycles);

    *note = describe_cropping(&at, grid);
    const char *facts = keep("%u cycle%s%s", cycles, plural(cycles), **note ? " in view" : "");
    picture *image = frame_new(instance, at.shown.cols * at.cell, at.shown.rows * at.cell,
                               (frame_caption){.facts = facts, .note = *note});
    draw_scene(&at, image);
    return image;
}
