/* Writing an instance as a line of JSON. */
#include "input/reader.h"

void gm_write_json_part(gm_buffer *out, const gm_instance *instance, gm_rows rows, gm_span span) {
    const gm_problem *problem = instance->problem;
    if (span.first == 0) gm_buffer_printf(out, "{\"%s\": [\"", problem->grid_key);
    gm_write_rows(out, rows, span, instance->cols, "\", \"");
    if (span.first + span.count < instance->rows) return;
    gm_buffer_printf(out, "\"]");
    if (problem->has_requests) {
        const char *quote = instance->request_count ? "\"" : "";
        gm_buffer_printf(out, ", \"requests\": [%s", quote);
        gm_write_requests(out, instance, "\", \"");
        gm_buffer_printf(out, "%s]", quote);
    }
    if (instance->expected.count) {
        gm_buffer_printf(out, ", \"expected\": ");
        gm_write_answer(out, problem, instance->expected);
    }
    gm_buffer_printf(out, "}\n");
}

void gm_write_json(gm_buffer *out, const gm_instance *instance) {
    gm_write_json_part(out, instance, instance->grid, (gm_span){.count = instance->rows});
}
