#include "cli/cli.h"
#include "input/instance.h"
#include "input/reader.h"
#include <unistd.h>

enum { WRITE_BYTES = 1 << 17 };

/* False once the output fails, which program_finish() explains. */
static bool flush(gm_buffer *text) {
    const bool written = output_write(text->data, text->size);
    gm_buffer_clear(text);
    return written;
}

static bool print_instance(band_writer *writer, const gm_instance *instance, uint64_t number,
                           uint64_t count) {
    for (size_t row = 0; row < instance->rows;) {
        gm_error error;
        if (!band_writer_add(writer, instance, &row, &error)) out_of_memory();
        if (writer->text.size < WRITE_BYTES) continue;
        if (!flush(&writer->text)) return false;
        const double done = number + (double)row / instance->rows;
        if (!isatty(STDOUT_FILENO)) progress_bar(done / count, "generating");
    }
    return true;
}

static int gen(const cli_args *args) {
    const gm_workload workload = cli_workload(args, args->operands[0]);
    g_auto(band_writer) writer = {.write_part = gm_write_text_part};
    if (cli_chose(args, "format", "json")) writer.write_part = gm_write_json_part;
    pipe_enlarge(STDOUT_FILENO);

    g_auto(gm_arena) requests = {0};
    for (uint64_t number = 0; number < workload.count; number++) {
        gm_instance instance;
        gm_arena_reset(&requests);
        if (gm_generate_streamed(&workload, workload.first + number, &requests, &instance))
            out_of_memory();
        if (!print_instance(&writer, &instance, number, workload.count)) break;
    }
    flush(&writer.text);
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
