/* A picture in memory: boxes, smooth lines, capital letters, and PNG. */
#ifndef PICTURE_H
#define PICTURE_H

#include "base/base.h"

typedef struct colour {
    uint8_t red, green, blue;
} colour;

/* In pixels from the top left corner. */
typedef struct point {
    double x, y;
} point;

typedef struct picture {
    size_t width, height;
    colour *pixels; /* free() them */
} picture;

/* The colour `share` of the way from one to the other. */
colour colour_between(colour from, colour to, double share);

/* False if out of memory. */
bool picture_start(picture *image, size_t width, size_t height, colour background);

/* What falls outside the picture is left out. */
void picture_box(picture *image, size_t x, size_t y, size_t width, size_t height, colour ink);
void picture_line(picture *image, point from, point to, double thickness, colour ink);

/* Writes in capitals, but for x, `height` tall and as far apart. Returns where the text ends. */
double picture_text(picture *image, point corner, double height, const char *text, colour ink);
void picture_letter(picture *image, point centre, double height, char letter, colour ink);

/* Appends the picture to `out` as a PNG file. False if out of memory. */
bool picture_write_png(const picture *image, gm_buffer *out);

#endif
