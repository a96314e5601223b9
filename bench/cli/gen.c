#include "cli/cli.h"
#include "input/instance.h"
#include "input/reader.h"
#include <unistd.h>

typedef struct generation {
    gm_workload workload;
    uint64_t number; /* of the instance in hand, from 0 */
    gm_instance instance;
    band_writer writer;
} generation;

static bool print_text(void *context, const gm_buffer *text, gm_error *error) {
    const generation *self = context;
    if (!output_write(text->data, text->size)) return fail(error, GM_STOPPED, "the output failed");
    const double done = self->number + (double)self->writer.band.span.first / self->instance.rows;
    if (!isatty(STDOUT_FILENO)) progress_bar(MIN(done / self->workload.count, 1), "generating");
    return true;
}

static bool print_all(generation *self, gm_error *error) {
    g_auto(gm_arena) requests = {0};
    for (; self->number < self->workload.count; self->number++) {
        const uint64_t index = self->workload.first + self->number;
        gm_arena_reset(&requests);
        if (gm_generate_streamed(&self->workload, index, &requests, &self->instance))
            out_of_memory();
        if (!band_writer_add(&self->writer, &self->instance, error)) return false;
    }
    return band_writer_flush(&self->writer, error);
}

static int gen(const cli_args *args) {
    generation self = {
        .workload = cli_workload(args, args->operands[0]),
        .writer = {.write_part = gm_write_text_part, .take_text = print_text, .context = &self}};
    if (cli_chose(args, "format", "json")) self.writer.write_part = gm_write_json_part;
    pipe_enlarge(STDOUT_FILENO);
    gm_error error;
    const bool finished = print_all(&self, &error);
    band_writer_clear(&self.writer);
    /* program_finish() explains an output that failed. */
    if (finished || error.status == GM_STOPPED) return EXIT_DONE;
    out_of_memory();
}

static const cli_option options[] = {
    {"format", "text|json", "how to write the instances (default text)"},
    {0},
};

const cli_command cli_gen_command = {
    .name = "gen",
    .summary = "Write generated instances to standard output",
    .usage = "WORKLOAD [OPTION...]",
    .details = "Instance i depends only on the workload, the seed and i: it is the same on\n"
               "every machine and in every release.\n",
    .examples = "gridmill gen light --size 4x8\n"
                "gridmill gen forklift --count 1000 --format json > cases.jsonl\n"
                "gridmill gen forklift --size 2000x2000 --family blobs | gridmill solve\n",
    .options = options,
    .takes_workload = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = gen,
};
