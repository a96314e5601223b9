#include "output/picture/render.h"
#include <stdlib.h>

gm_status render(rendering *view, const gm_instance *instance, gm_error *error) {
    return (instance->problem == &gm_light ? render_light : render_forklift)(view, instance, error);
}

void render_free(rendering *view) {
    free(view->image.pixels);
    gm_arena_free(&view->arena);
}
