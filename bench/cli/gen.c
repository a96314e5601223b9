#include "cli/cli.h"
#include "input/reader.h"
#include <unistd.h>

enum { BAND_BYTES = 1 << 16, WRITE_BYTES = 1 << 17 };

typedef struct printer {
    gm_workload workload;
    void (*write_part)(gm_buffer *out, const gm_instance *instance, gm_rows rows, gm_span span);
    gm_arena requests;
    gm_buffer band, text;
} printer;

/* False once the output fails, which program_finish() explains. */
static bool flush(gm_buffer *text) {
    const bool written = output_write(text->data, text->size);
    gm_buffer_clear(text);
    return written;
}

/* A band at a time, so that memory follows the grid's width and not its area. */
static bool print_instance(printer *self, uint64_t number) {
    const gm_workload *workload = &self->workload;
    gm_instance instance;
    gm_arena_reset(&self->requests);
    if (gm_generate_streamed(workload, workload->first + number, &self->requests, &instance))
        out_of_memory();
    for (gm_span span = {0}; span.first < instance.rows; span.first += span.count) {
        gm_rows rows;
        gm_error error;
        span.count = gm_min(gm_ceil_div(BAND_BYTES, instance.cols), instance.rows - span.first);
        if (gm_instance_rows(&instance, span.first, span.count, &self->band, &rows, &error))
            out_of_memory();
        self->write_part(&self->text, &instance, rows, span);
        check_buffer(&self->text);
        if (self->text.size < WRITE_BYTES) continue;
        if (!flush(&self->text)) return false;
        const double done = number + (double)span.first / instance.rows;
        if (!isatty(STDOUT_FILENO)) progress_bar(done / workload->count, "generating");
    }
    return true;
}

static int gen(const cli_args *args) {
    printer self = {.workload = cli_workload(args, args->operands[0]),
                    .write_part = gm_write_text_part};
    if (cli_chose(args, "format", "json")) self.write_part = gm_write_json_part;
    pipe_enlarge(STDOUT_FILENO);

    for (uint64_t number = 0; number < self.workload.count; number++)
        if (!print_instance(&self, number)) break;
    flush(&self.text);
    gm_arena_free(&self.requests);
    gm_buffer_free(&self.band);
    gm_buffer_free(&self.text);
    return EXIT_DONE;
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
