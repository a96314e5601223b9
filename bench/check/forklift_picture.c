/* Warehouses in text, before and after some requests. */
#include "check/forklift.h"
#include "forklift/forklift.h"

enum { MAX_SIDE = 66, MAX_SIDE_BY_SIDE = 34 }; /* within 80 columns */

/* The rows after the first so many requests. */
static GStrv rows_after(const gm_instance *instance, size_t requests) {
    gm_instance prefix = *instance;
    prefix.request_count = requests;
    const size_t cells = instance_cells(instance);
    g_autofree uint32_t *removed = g_new(uint32_t, cells);
    g_autofree bool *sealed = g_new(bool, cells);
    if (gm_forklift_trace(&prefix, NULL, removed, sealed) != GM_OK) out_of_memory();

    g_autofree char *text = rows_as_text(instance, "\n");
    for (size_t cell = 0; cell < cells; cell++) {
        const size_t newlines = cell / instance->cols;
        if (removed[cell]) text[cell + newlines] = sealed[cell] ? '*' : '.';
    }
    return g_strsplit(text, "\n", -1);
}

/* The warehouse after so many requests, and after them all. */
static char *draw_change(const gm_instance *instance, size_t requests) {
    g_auto(GStrv) before = rows_after(instance, requests);
    g_auto(GStrv) after = rows_after(instance, instance->request_count);
    GString *lines = g_string_new(NULL);
    if (instance->cols <= MAX_SIDE_BY_SIDE) {
        for (size_t row = 0; row < instance->rows; row++) {
            const char *arrow = row == instance->rows / 2 ? "->" : "";
            g_string_append_printf(lines, "%s   %2s   %s\n", before[row], arrow, after[row]);
        }
    } else {
        g_autofree char *upper = g_strjoinv("\n", before);
        g_autofree char *lower = g_strjoinv("\n", after);
        g_string_append_printf(lines, "%s\n\n->\n\n%s", upper, lower);
    }
    return g_strchomp(g_string_free(lines, false));
}

text_picture picture_warehouse(const gm_instance *instance) {
    if (MAX(instance->rows, instance->cols) > MAX_SIDE_BY_SIDE) return picture_cells(instance);
    return (text_picture){.caption = "At the start and at the end (. is outside, * a sealed hole):",
                          .lines = draw_change(instance, 0)};
}

text_picture picture_last_request(const gm_instance *instance) {
    if (MAX(instance->rows, instance->cols) > MAX_SIDE) return (text_picture){0};
    return (text_picture){
        .caption = "Before and after it, as it should be (. is outside, * a sealed hole):",
        .lines = draw_change(instance, instance->request_count - 1)};
}
