/* Forklift: every container, coloured by the request that took it. */
#include "forklift/forklift.h"
#include "input/instance.h"
#include "output/picture/frame.h"
#include "output/picture/render.h"

enum { LETTERED_CELL = 12, MIN_THICKNESS = 8, RAMP_WIDTH = 120 }; /* pixels */

static const colour still_there = {88, 94, 106}, sealed_hole = {255, 64, 129};

typedef struct scene {
    gm_instance instance;
    uint32_t *removed; /* as gm_forklift_trace() fills them */
    bool *sealed;
} scene;

/* From dark blue to yellow, ever lighter, so that it reads in grey and to the colour-blind. */
static colour ramp(double share) {
    static const colour stops[] = {
        {44, 52, 140}, {36, 112, 178}, {38, 168, 160}, {130, 208, 100}, {250, 232, 80}};
    size_t last = GM_COUNT(stops) - 1;
    double position = share * last;
    size_t stop = gm_min((size_t)position, last - 1);
    return colour_between(stops[stop], stops[stop + 1], position - stop);
}

static colour time_colour(const scene *at, size_t cell) {
    if (!at->removed[cell]) return still_there;
    return ramp((at->removed[cell] - 1.0) / gm_max(at->instance.request_count - 1, 1));
}

/* The mean colour of some cells. */
static colour blend(const scene *at, gm_span rows, gm_span cols) {
    uint64_t red = 0, green = 0, blue = 0, count = 0;
    for (size_t y = rows.first; y < rows.first + rows.count; y++)
        for (size_t x = cols.first; x < cols.first + cols.count; x++, count++) {
            size_t cell = y * at->instance.cols + x;
            colour ink = at->sealed[cell] ? sealed_hole : time_colour(at, cell);
            red += ink.red;
            green += ink.green;
            blue += ink.blue;
        }
    count = gm_max(count, 1);
    return (colour){(uint8_t)(red / count), (uint8_t)(green / count), (uint8_t)(blue / count)};
}

/* The cells, one at least, under a pixel. */
static gm_span under(size_t pixel, size_t pixels, size_t cells) {
    size_t first = pixel * cells / pixels;
    return (gm_span){first, gm_max((pixel + 1) * cells / pixels - first, 1)};
}

static void draw_plain(const scene *at, picture *image, size_t width, size_t height) {
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            picture_box(
                image, FRAME_MARGIN + x, FRAME_MARGIN + y, 1, 1,
                blend(at, under(y, height, at->instance.rows), under(x, width, at->instance.cols)));
}

/* There is room for a letter, and to mark a sealed hole by a frame around its colour. */
static void draw_lettered(const scene *at, picture *image, size_t size) {
    const gm_instance *instance = &at->instance;
    for (size_t cell = 0; cell < instance_cells(instance); cell++) {
        size_t row = cell / instance->cols, col = cell % instance->cols;
        size_t x = FRAME_MARGIN + col * size, y = FRAME_MARGIN + row * size;
        size_t side = size - 1 - size / 32, frame = at->sealed[cell] ? 1 + size / 12 : 0;
        colour fill = time_colour(at, cell);
        picture_box(image, x, y, side, side, sealed_hole);
        picture_box(image, x + frame, y + frame, side - 2 * frame, side - 2 * frame, fill);
        picture_letter(image, (point){x + side / 2.0, y + side / 2.0}, size * 0.42,
                       cell_at(instance, row, col), fill.green > 150 ? frame_paper : frame_ink);
    }
}

static double draw_key(picture *image, point pen, colour ink, const char *meaning) {
    picture_box(image, pen.x + 20, pen.y - 1, 12, 12, ink);
    return picture_text(image, (point){pen.x + 40, pen.y}, FRAME_TEXT, meaning, frame_ink);
}

static void draw_legend(picture *image, point pen) {
    pen.x = picture_text(image, pen, FRAME_TEXT, "taken first ", frame_ink);
    for (size_t x = 0; x < RAMP_WIDTH; x++)
        picture_box(image, pen.x + x, pen.y - 1, 1, 12, ramp(x / (RAMP_WIDTH - 1.0)));
    pen.x = picture_text(image, (point){pen.x + RAMP_WIDTH, pen.y}, FRAME_TEXT, " last", frame_ink);
    pen.x = draw_key(image, pen, still_there, "left");
    draw_key(image, pen, sealed_hole, "sealed hole");
}

static const char *describe_scene(const scene *at) {
    const gm_instance *instance = &at->instance;
    size_t left = 0, sealed = 0;
    for (size_t cell = 0; cell < instance_cells(instance); cell++) {
        if (!at->removed[cell]) left++;
        if (at->sealed[cell]) sealed++;
    }
    return keep("%zu request%s, %zu left, %zu sealed", instance->request_count,
                plural(instance->request_count), left, sealed);
}

picture *render_forklift(const gm_instance *instance, size_t pixels, const char **note,
                         gm_error *error) {
    const size_t cells = instance_cells(instance);
    g_auto(gm_arena) arena = {0};
    g_autofree uint32_t *removed = g_new(uint32_t, cells);
    g_autofree bool *sealed = g_new(bool, cells);
    scene at = {.instance = *instance, .removed = removed, .sealed = sealed};
    if (gm_instance_load(&at.instance, &arena, error) != GM_OK) return NULL;
    if (gm_forklift_trace(&at.instance, NULL, removed, sealed) != GM_OK) out_of_memory();

    const size_t side = MAX(instance->rows, instance->cols);
    const size_t cell_size = MIN(pixels / side, FRAME_MAX_CELL);
    const size_t longer = cell_size ? cell_size * side : pixels;
    const size_t width = MAX(instance->cols * longer / side, MIN_THICKNESS);
    const size_t height = MAX(instance->rows * longer / side, MIN_THICKNESS);
    *note = cell_size ? "" : keep("scaled down to %zux%zu", height, width);

    point legend;
    const frame_caption caption = {.facts = describe_scene(&at), .note = *note, .legend = &legend};
    picture *image = frame_new(instance, width, height, caption);
    draw_legend(image, legend);
    if (cell_size >= LETTERED_CELL)
        draw_lettered(&at, image, cell_size);
    else
        draw_plain(&at, image, width, height);
    return image;
}
