/* An instance as a picture: its grid, with a caption underneath. */
#ifndef RENDER_H
#define RENDER_H

#include "core/runner.h"
#include "output/picture/picture.h"

/* Both draw an instance, streamed or not, whose grid takes at most `pixels` across or down. `note`
 * is set to how a large grid was cropped or scaled, or to "". */
picture *render_light(const gm_instance *instance, size_t pixels, const char **note,
                      gm_error *error);
picture *render_forklift(const gm_instance *instance, size_t pixels, const char **note,
                         gm_error *error);

#endif
