#include "output/picture/render.h"
#include "cli/feed.h"
#include "input/instance.h"
#include "output/picture/frame.h"
#include <inttypes.h>

typedef struct drawing {
    uint64_t index;
    size_t pixels;
    const char *path;
} drawing;

static bool draw(const gm_instance *instance, drawing wanted, gm_error *error) {
    const char *note = "";
    g_autoptr(picture) image = NULL;
    if (instance->problem == &gm_light)
        image = render_light(instance, wanted.pixels, &note, error);
    else
        image = render_forklift(instance, wanted.pixels, &note, error);
    if (!image) return false;

    g_autoptr(GBytes) png = picture_to_png(image);
    size_t size;
    const void *bytes = g_bytes_get_data(png, &size);
    if (!file_save(wanted.path, &frame_file_kind, bytes, size, error)) return false;
    if (*note) notify("the grid is %s; see --pixels", note);
    return true;
}

typedef struct search {
    drawing wanted;
    uint64_t seen;
    bool is_drawn;
} search;

/* Stops at that instance, so that the input is read no further. */
static bool draw_if_wanted(void *context, const gm_instance *instance, gm_error *error) {
    search *self = context;
    if (self->seen++ < self->wanted.index) return true;
    self->is_drawn = draw(instance, self->wanted, error);
    return false;
}

static int draw_feed(gm_feed *feed, drawing wanted) {
    gm_error error;
    if (!file_check_output(wanted.path, &frame_file_kind, &error)) return complain_of(&error);
    search self = {.wanted = wanted};
    if (feed_visit(feed, false, draw_if_wanted, &self, &error))
        fail(&error, GM_BAD_INPUT,
             "there is no instance %" PRIu64 ": the input holds %" PRIu64 ", numbered from 0",
             wanted.index, self.seen);
    return self.is_drawn ? EXIT_DONE : complain_of(&error);
}

static int run(const cli_args *args) {
    const drawing wanted = {.index = cli_integer(args, "index", 0, INT64_MAX, 0),
                            .pixels = cli_integer(args, "pixels", 64, FRAME_MAX_PIXELS, 1024),
                            .path = cli_text(args, "out", NULL)};
    if (!wanted.path) cli_refuse(args, "name the picture with --out FILE.png");
    g_auto(cli_feed) given = {0};
    gm_error error;
    if (!cli_feed_open(&given, args, &error)) return complain_of(&error);
    if (cli_given(args, "generate") && (wanted.index || given.workload.count > 1))
        cli_refuse(args, "a picture shows one instance; --first chooses a generated one");
    return draw_feed(given.feed, wanted);
}

static const cli_option options[] = {
    {"out", "FILE.png", "the picture to write"},
    {"generate", "WORKLOAD", "draw a generated instance instead of a file's"},
    {"index", "I", "which of the file's instances to draw (default 0, the first)"},
    {"pixels", "N", "the most that the grid may take, across or down (default 1024)"},
    {"problem", "light|forklift", "settle input that could be either problem"},
    {0},
};

const cli_command cli_render_command = {
    .name = "render",
    .summary = "Draw an instance as a PNG picture",
    .usage = "[FILE | --generate WORKLOAD] --out FILE.png [OPTION...]",
    .details = "Light shows each cycle in its own colour; a large grid is cropped. Forklift\n"
               "shows when each container left, and the sealed holes; a large one is scaled\n"
               "down. Reads standard input where no file, or -, is named.\n",
    .examples = "echo '[\"SL\",\"LR\"]' | gridmill render --out light.png\n"
                "gridmill gen forklift --count 5 | gridmill render --index 3 --out case.png\n"
                "gridmill render --generate forklift-holes --out holes.png\n",
    .options = options,
    .takes_workload = true,
    .max_operands = 1,
    .run = run,
};
