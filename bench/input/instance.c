#include "input/instance.h"
#include "input/block.h"
#include <string.h>

size_t axis_size(const gm_instance *instance, axis along) {
    return (size_t[AXES]){instance->request_count, instance->rows, instance->cols}[along];
}

static void append_without(gm_buffer *out, const void *bytes, size_t size, gm_span cut) {
    size_t resume = cut.first + cut.count;
    if (cut.first) gm_buffer_append(out, bytes, cut.first);
    if (resume < size) gm_buffer_append(out, (const char *)bytes + resume, size - resume);
}

bool sample_cut(sample *to, const gm_instance *from, axis along, gm_span cut) {
    gm_span cuts[AXES] = {{0}};
    cuts[along] = cut;
    gm_buffer_clear(&to->cells);
    gm_buffer_clear(&to->requests);
    for (size_t row = 0; row < from->rows; row++)
        if (along != AXIS_ROWS || row < cut.first || row >= cut.first + cut.count)
            append_without(&to->cells, from->grid.cells + row * from->grid.stride, from->cols,
                           cuts[AXIS_COLS]);
    append_without(&to->requests, from->requests, from->request_count, cuts[AXIS_REQUESTS]);
    size_t cols = from->cols - cuts[AXIS_COLS].count;
    to->instance = (gm_instance){.problem = from->problem,
                                 .rows = from->rows - cuts[AXIS_ROWS].count,
                                 .cols = cols,
                                 .grid = {to->cells.data, cols},
                                 .requests = (const uint8_t *)to->requests.data,
                                 .request_count = to->requests.size};
    return !to->cells.failed && !to->requests.failed;
}

bool sample_copy(sample *to, const gm_instance *from) {
    return sample_cut(to, from, AXIS_ROWS, (gm_span){0});
}

static gm_status keep(void *to, const gm_instance *instance, gm_error *error) {
    return sample_copy(to, instance) ? GM_OK : gm_fail_memory(error);
}

gm_status sample_from_text(sample *to, const char *text, gm_error *error) {
    if (*text != '[')
        return source_visit(&(input_source){.workload = text}, (gm_span){0, 1}, true, keep, to,
                            error);
    gm_reader *reader = gm_reader_open_text("a case", text, strlen(text), (gm_reader_options){0});
    const gm_status status =
        reader ? feed_visit(gm_reader_feed(reader), true, keep, to, error) : gm_fail_memory(error);
    gm_reader_close(reader);
    return status;
}

void sample_swap(sample *one, sample *other) {
    const sample old = *one;
    *one = *other;
    *other = old;
}

void sample_free(sample *owned) {
    gm_buffer_free(&owned->cells);
    gm_buffer_free(&owned->requests);
}

void write_rows(gm_buffer *out, const gm_instance *instance, const char *separator) {
    for (size_t row = 0; row < instance->rows; row++) {
        gm_buffer_append(out, separator, row ? strlen(separator) : 0);
        gm_buffer_append(out, instance->grid.cells + row * instance->grid.stride, instance->cols);
    }
}

void write_requests(gm_buffer *out, const gm_instance *instance, const char *separator) {
    for (size_t i = 0; i < instance->request_count; i++) {
        char letter = (char)('A' + (instance->requests[i] & GM_LETTER_MASK));
        gm_buffer_append(out, separator, i ? strlen(separator) : 0);
        gm_buffer_append(out, (char[]){letter, letter}, instance->requests[i] & GM_CRANE ? 2 : 1);
    }
}
