#include "solver/engine/block.h"
#include <string.h>

/* Packs the rows together, so that a file's line ends do not show in times. */
static bool keep_instance(void *context, const gm_instance *instance, gm_error *error) {
    block *self = context;
    gm_instance copy = *instance;
    char *cells = arena_take(&self->data, instance_cells(instance));
    if (gm_instance_copy(instance, copy.rows, cells, copy.cols, error) != GM_OK) return false;
    copy.grid = (gm_rows){.cells = cells, .stride = copy.cols};
    copy.source = (gm_row_source){0};
    copy.requests = arena_copy(&self->data, copy.requests, copy.request_count);
    copy.expected.words =
        arena_copy(&self->data, copy.expected.words, copy.expected.count * sizeof(uint64_t));
    g_array_append_val(self->instances, copy);
    return true;
}

bool block_load(block *self, input_source source, gm_error *error) {
    block_clear(self);
    self->source = source;
    if (source.stream) return true;
    self->instances = g_array_new(false, false, sizeof(gm_instance));
    return source_visit(&source, false, keep_instance, self, error);
}

size_t block_count(const block *self) {
    return self->instances ? self->instances->len : 0;
}

bool block_run(const block *self, gm_runner *runner, gm_span which, const gm_run *run,
               gm_totals *totals, gm_error *error) {
    if (self->instances) {
        gm_array_feed held =
            gm_feed_array(&g_array_index(self->instances, gm_instance, which.first), which.count);
        gm_runner_run(runner, &held.feed, run, totals);
        return true;
    }
    g_autoptr(source_feed) opened = source_open(&self->source, which, error);
    if (opened) gm_runner_run(runner, source_as_feed(opened), run, totals);
    return opened != NULL;
}

/* The C library's search for a byte that is not there runs at the speed of memory. */
static void scan(const void *bytes, size_t size) {
    const void *volatile found = size ? memchr(bytes, 0xFF, size) : NULL;
    (void)found;
}

void block_scan(const block *self, size_t count) {
    for (size_t i = 0; i < MIN(count, block_count(self)); i++) {
        const gm_instance *instance = &g_array_index(self->instances, gm_instance, i);
        scan(instance->grid.cells, instance_cells(instance));
        scan(instance->requests, instance->request_count);
    }
}

void block_clear(block *self) {
    if (self->instances) g_array_unref(self->instances);
    gm_arena_free(&self->data);
    *self = (block){0};
}
