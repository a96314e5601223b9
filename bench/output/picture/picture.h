/* A picture in memory: boxes, smooth lines, capital letters, and PNG. */
#ifndef PICTURE_H
#define PICTURE_H

#include "os/program.h"

typedef struct colour {
    uint8_t red, green, blue;
} colour;

/* In pixels from the top left corner. */
typedef struct point {
    double x, y;
} point;

typedef struct picture {
    size_t width, height;
    colour *pixels;
} picture;

/* The colour `share` of the way from one to the other. */
colour colour_between(colour from, colour to, double share);

picture *picture_new(size_t width, size_t height, colour background);
/* Takes NULL. */
void picture_free(picture *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(picture, picture_free)

/* What falls outside the picture is left out. */
void picture_box(picture *image, size_t x, size_t y, size_t width, size_t height, colour ink);
void picture_line(picture *image, point from, point to, double thickness, colour ink);

/* Writes in capitals, but for x, `height` tall and as far apart. Returns where the text ends. */
double picture_text(picture *image, point corner, double height, const char *text, colour ink);
void picture_letter(picture *image, point centre, double height, char letter, colour ink);

GBytes *picture_to_png(const picture *image);
/* NULL unless the bytes are a PNG file of opaque colours, of at most `max_side` pixels a side. */
picture *picture_from_png(const void *bytes, size_t size, size_t max_side);

#endif
