#include "output/picture/render.h"
#include "cli/cli.h"
#include "input/reader.h"
#include <inttypes.h>

static int draw(const gm_instance *instance, size_t pixels, const char *path) {
    rendering view = {.pixels = pixels};
    gm_buffer png = {0};
    gm_error error;
    gm_status status = render(&view, instance, &error);
    if (!status && !picture_write_png(&view.image, &png)) status = gm_fail_memory(&error);
    if (!status) status = file_save(path, png.data, png.size, &error);
    if (!status && *view.note) complain(EXIT_DONE, "the grid is %s; see --pixels", view.note);
    gm_buffer_free(&png);
    render_free(&view);
    return status ? complain_of(&error) : EXIT_DONE;
}

static int draw_from(gm_feed *feed, uint64_t index, size_t pixels, const char *path) {
    gm_arena arena = {0};
    gm_instance instance;
    uint64_t seen = 0;
    do {
        gm_arena_reset(&arena);
        instance = (gm_instance){0};
    } while (feed->next(feed, &arena, &instance) && !instance.error && seen++ < index);
    if (seen > index && feed->complete && !instance.source.pull)
        feed->complete(feed, &arena, &instance);

    int exit_status;
    if (instance.error)
        exit_status = complain_of(instance.error);
    else if (seen > index)
        exit_status = draw(&instance, pixels, path);
    else
        exit_status = complain(EXIT_BAD_INPUT,
                               "there is no instance %" PRIu64 ": the input holds %" PRIu64
                               ", numbered from 0",
                               index, seen);
    gm_arena_free(&arena);
    return exit_status;
}

static int run(const cli_args *args) {
    const char *generate = cli_text(args, "generate", NULL), *path = cli_text(args, "out", NULL);
    const char *input = args->operand_count ? args->operands[0] : "-";
    const gm_problem *problem = cli_problem(args, cli_text(args, "problem", NULL));
    uint64_t index = cli_integer(args, "index", 0, INT64_MAX, 0);
    size_t pixels = cli_integer(args, "pixels", 64, 8192, 1024);
    gm_workload workload = {0};
    if (generate)
        workload = cli_workload(args, generate);
    else
        cli_no_workload(args);
    if (generate && args->operand_count) cli_refuse(args, "give a file or --generate, not both");
    if (generate && (index || workload.count > 1))
        cli_refuse(args, "a picture shows one instance; --first chooses a generated one");
    cli_exclude(args, "generate", "problem");
    if (!path) cli_refuse(args, "name the picture with --out FILE.png");

    gm_error error;
    if (file_check_writable(path, &error)) return complain_of(&error);
    if (generate) {
        gm_workload_feed generator = gm_feed_workload(&workload);
        return draw_from(&generator.feed, 0, pixels, path);
    }
    if (file_declare_input(input, &error)) return complain_of(&error);
    gm_reader *reader = gm_reader_open(&input, 1, (gm_reader_options){.problem = problem});
    if (!reader) return complain_of_memory();
    int exit_status = draw_from(gm_reader_feed(reader), index, pixels, path);
    gm_reader_close(reader);
    return exit_status;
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
