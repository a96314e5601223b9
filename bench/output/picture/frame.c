#include "output/picture/frame.h"
#include <string.h>

enum { LINE = 20, LEGEND_WIDTH = 480 };

const colour frame_paper = {18, 21, 28}, frame_ink = {214, 219, 228};
static const colour note_ink = {255, 196, 87};

picture *frame_new(const gm_instance *instance, size_t width, size_t height,
                   frame_caption caption) {
    const char *title = keep("%s %zux%zu, %s", instance->problem->name, instance->rows,
                             instance->cols, caption.facts);
    size_t lines = 1;
    if (caption.legend) lines++;
    if (*caption.note) lines++;
    width = gm_max(width, FRAME_TEXT * gm_max(strlen(title), strlen(caption.note)));
    if (caption.legend) width = gm_max(width, LEGEND_WIDTH);
    picture *image = picture_new(width + 2 * FRAME_MARGIN, height + 2 * FRAME_MARGIN + lines * LINE,
                                 frame_paper);

    point pen = {.x = FRAME_MARGIN + 0.5, .y = height + FRAME_MARGIN + LINE - FRAME_TEXT + 2.5};
    picture_text(image, pen, FRAME_TEXT, title, frame_ink);
    if (caption.legend) *caption.legend = (point){.x = pen.x, .y = pen.y + LINE};
    pen.y += (lines - 1) * LINE;
    picture_text(image, pen, FRAME_TEXT, caption.note, note_ink);
    return image;
}

/* Every release's pictures have a border of just the paper's colour. Arrows may reach halfway into
 * the margin. */
static bool is_our_picture(const char *content, size_t size) {
    const size_t border = FRAME_MARGIN / 2;
    g_autoptr(picture) image = picture_from_png(content, size, FRAME_MAX_PIXELS + 8 * FRAME_MARGIN);
    if (!image || MIN(image->width, image->height) < 2 * FRAME_MARGIN) return false;
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++) {
            const size_t to_edge = MIN(MIN(x, image->width - 1 - x), MIN(y, image->height - 1 - y));
            const colour *pixel = &image->pixels[y * image->width + x];
            if (to_edge < border && memcmp(pixel, &frame_paper, sizeof *pixel) != 0) return false;
        }
    return true;
}

const file_kind frame_file_kind = {.name = "a picture that gridmill drew",
                                   .matches = is_our_picture};
