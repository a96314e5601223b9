#include "solver/engine/variants.h"
#include "input/instance.h"
#include "io/io.h"
#include "random.h"
#include <string.h>

enum { MAX_VARIANT_WORK = 5000 }; /* cells, or requests times the shorter side */

/* Every other variant is a corner of the instance, so that a batch has mixed sizes. */
static gm_instance shape_of_variant(const gm_instance *instance, size_t number, gm_random *random) {
    gm_instance shape = *instance;
    if (number % 2 == 0) {
        shape.rows -= gm_random_below(random, shape.rows);
        shape.cols -= gm_random_below(random, shape.cols);
        shape.request_count -= gm_random_below(random, shape.request_count);
    }
    while (instance_cells(&shape) > MAX_VARIANT_WORK) {
        if (shape.rows > shape.cols)
            shape.rows /= 2;
        else
            shape.cols /= 2;
    }
    shape.request_count = MIN(shape.request_count, MAX_VARIANT_WORK / MIN(shape.rows, shape.cols));
    return shape;
}

/* A variant has other cells, and most have their requests in another order, so that mixing up two
 * neighbours shows. It is small enough for the reference. */
static void add_variant(variants *self, size_t number, gm_random *random) {
    const gm_problem *problem = self->members->problem;
    const gm_instance shape = shape_of_variant(self->members, number, random);
    owned_instance *variant = &self->owned[number];
    instance_copy(variant, &shape);
    const size_t cells = instance_cells(&shape);
    for (size_t i = 0; i <= cells / 8; i++) {
        char *cell = &variant->cells[gm_random_below(random, cells)];
        const char next_letter = strchr(problem->alphabet, *cell)[1];
        *cell = next_letter ? next_letter : problem->alphabet[0];
    }
    for (size_t i = 0; i < shape.request_count; i++)
        variant->requests[i] = shape.requests[(i + number / 3) % shape.request_count];
    gm_instance *member = &self->members[number];
    *member = variant->instance;
    if (gm_solve_one(&self->worker, problem->kernels, member, &self->answers[number],
                     &member->expected) != GM_OK)
        out_of_memory();
}

void variants_make(variants *self, const gm_instance *instance) {
    self->members[0] = *instance;
    if (!instance->grid.cells) return;
    gm_random random = gm_random_seed(instance->rows << 32 | instance->cols);
    for (size_t number = 1; number < MEMBERS; number++) add_variant(self, number, &random);
}

void variants_clear(variants *self) {
    for (size_t i = 0; i < MEMBERS; i++) {
        instance_clear(&self->owned[i]);
        gm_buffer_free(&self->answers[i]);
    }
    gm_worker_free(&self->worker);
}

/* ---- Streaming ---- */

/* Copies the cells, so that a kernel that keeps them too long reads others. */
static gm_status copy_window(const gm_instance *instance, gm_span rows, gm_span cols,
                             gm_buffer *space, gm_rows *window, gm_error *error) {
    const gm_instance *member = instance->source.context;
    gm_buffer_clear(space);
    for (size_t row = rows.first; row < rows.first + rows.count; row++)
        gm_buffer_append(space, member->grid.cells + row * member->grid.stride + cols.first,
                         cols.count);
    *window = (gm_rows){.cells = space->data, .stride = cols.count};
    return space->failed ? gm_fail_memory(error) : GM_OK;
}

static gm_status copy_rows(const gm_instance *instance, size_t first, size_t count,
                           gm_buffer *space, gm_rows *rows, gm_error *error) {
    return copy_window(instance, (gm_span){.first = first, .count = count},
                       (gm_span){.count = instance->cols}, space, rows, error);
}

gm_instance member_as_streamed(const gm_instance *member, bool sequential) {
    gm_instance streamed = *member;
    streamed.grid = (gm_rows){0};
    streamed.source =
        (gm_row_source){.pull = copy_rows, .context = (void *)member, .sequential = sequential};
    if (!sequential) streamed.source.window = copy_window;
    return streamed;
}

/* ---- Text ---- */

static bool append_text(void *file, const gm_buffer *text, gm_error *error) {
    return held_file_append(file, text->data, text->size, error);
}

/* In pieces, so that a giant is in memory only once. */
bool members_write(const gm_instance *members, size_t count, held_file *file, gm_error *error) {
    g_auto(band_writer)
        writer = {.write_part = gm_write_text_part, .take_text = append_text, .context = file};
    for (size_t i = 0; i < count; i++)
        if (!band_writer_add(&writer, &members[i % MEMBERS], error)) return false;
    return band_writer_flush(&writer, error);
}
