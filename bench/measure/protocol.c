#include "measure/protocol.h"
#include <string.h>

const field source_fields[] = {
    {FIELD(block_source, workload, TEXT)},
    {FIELD(block_source, file, TEXT)},
    {FIELD(block_source, problem, TEXT)},
    {0},
};

const field task_fields[] = {
    {FIELD(block_task, kernel, TEXT)},
    {FIELD(block_task, threads, COUNT)},
    {FIELD(block_task, instances, COUNT)},
    {0},
};

const field answer_fields[] = {
    {FIELD(block_answer, digest, DIGEST)},
    {FIELD(block_answer, cells, COUNT)},
    {FIELD(block_answer, ns, REAL)},
    {FIELD(block_answer, kernels, TEXT)},
    {FIELD(block_answer, share_left, REAL)},
    {FIELD(block_answer, unexpected_line, COUNT)},
    {0},
};

const field pace_fields[] = {
    {FIELD(block_pace, seconds, REAL)},
    {FIELD(block_pace, laps, COUNT)},
    {0},
};

const field timing_fields[] = {
    {FIELD(block_timing, digest, DIGEST)},
    {FIELD(block_timing, steady, FLAG)},
    {FIELD(block_timing, peak_bytes, COUNT)},
    {0},
};

const field lap_fields[] = {
    {FIELD(lap, passes, COUNT)},
    {FIELD(lap, ns, REAL)},
    {FIELD(lap, cpu_ns, REAL)},
    {0},
};

bool names_include(const char *list, const char *name) {
    for (size_t length; *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, ",+");
        if (length == strlen(name) && strncmp(list, name, length) == 0) return true;
    }
    return false;
}

void result_note(const gm_result *result, gm_buffer *kernels, uint64_t *unexpected_line) {
    if (!kernels->size || !names_include(kernels->data, result->kernel->name))
        gm_buffer_printf(kernels, "%s%s", kernels->size ? "+" : "", result->kernel->name);
    if (result->expected.count && !*unexpected_line &&
        !gm_answers_equal(result->answer, result->expected))
        *unexpected_line = result->place.line;
}
