/* What both problems' pictures share: the margin and the caption. */
#ifndef FRAME_H
#define FRAME_H

#include "core/runner.h"
#include "os/files.h"
#include "output/picture/picture.h"

/* In pixels. The last is the most that a grid may take, across or down. */
enum { FRAME_MARGIN = 16, FRAME_TEXT = 9, FRAME_MAX_CELL = 96, FRAME_MAX_PIXELS = 8192 };

extern const colour frame_paper, frame_ink;

/* Its lines, from the top. */
typedef struct frame_caption {
    const char *facts; /* after the instance's size */
    point *legend;     /* optional: is set to the start of a line that is left free */
    const char *note;  /* or "" */
} frame_caption;

/* A picture with room inside its margin for a grid of this size. */
picture *frame_new(const gm_instance *instance, size_t width, size_t height, frame_caption caption);

/* Such a picture as a PNG file. */
extern const file_kind frame_file_kind;

#endif
