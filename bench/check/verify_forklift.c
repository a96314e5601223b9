/*
 * Forklift's verifier.
 *
 * Idea: the outside only grows. A cell that it touches waits, with the others of its letter, until
 * that letter is next asked for; if a crane has taken the letter, it joins the outside at once.
 * Nothing is ever removed from the grid: the answer is counted by letter.
 */
#include "check/verifier.h"
#include "os/machine.h"
#include <string.h>

enum { TOUCHED = 0 };

typedef struct warehouse {
    char *cells; /* letters, or TOUCHED, inside a ring of TOUCHED */
    size_t width;
    GArray *waiting[GM_LETTERS]; /* positions */
    GArray *opened;              /* cells that are outside, but whose neighbours may be untouched */
    size_t listed, max_listed;   /* in all those lists, and the most that memory holds */
    bool craned[GM_LETTERS];
    uint64_t left[GM_LETTERS];
} warehouse;

static GArray *position_list_new(void) {
    return g_array_new(false, false, sizeof(size_t));
}

static void touch(warehouse *self, size_t position) {
    if (self->cells[position] == TOUCHED) return;
    const int letter = self->cells[position] - 'A';
    self->cells[position] = TOUCHED;
    self->listed++;
    g_array_append_val(self->craned[letter] ? self->opened : self->waiting[letter], position);
}

/* A layer at a time, so that the lists stay as small as the outside's edge. */
static void spread_outside(warehouse *self) {
    while (self->opened->len && self->listed <= self->max_listed) {
        g_autoptr(GArray) layer = self->opened;
        self->opened = position_list_new();
        for (size_t i = 0; i < layer->len; i++) {
            const size_t position = g_array_index(layer, size_t, i);
            touch(self, position - self->width);
            touch(self, position - 1);
            touch(self, position + 1);
            touch(self, position + self->width);
        }
        self->listed -= layer->len;
    }
}

static void serve(warehouse *self, uint8_t request) {
    const int letter = request & GM_LETTER_MASK;
    GArray *taken = self->waiting[letter];
    self->waiting[letter] = self->opened;
    self->opened = taken;
    self->left[letter] -= taken->len;
    if (request & GM_CRANE) {
        self->craned[letter] = true;
        self->left[letter] = 0;
    }
    spread_outside(self);
}

static bool load_grid(warehouse *self, const gm_instance *instance, gm_error *error) {
    const size_t rows = instance->rows, cols = instance->cols, width = self->width;
    if (gm_instance_copy(instance, rows, self->cells + width + 1, width, error) != GM_OK)
        return false;
    for (size_t y = 1; y <= rows; y++)
        for (size_t x = 1; x <= cols; x++) self->left[self->cells[y * width + x] - 'A']++;
    for (size_t y = 1; y <= rows; y++) {
        touch(self, y * width + 1);
        touch(self, y * width + cols);
    }
    for (size_t x = 1; x <= cols; x++) {
        touch(self, width + x);
        touch(self, rows * width + x);
    }
    return true;
}

static bool fail_as_too_large(const gm_instance *instance, gm_error *error) {
    return fail(error, GM_NO_MEMORY, "out of memory: a warehouse of %zux%zu is too large to check",
                instance->rows, instance->cols);
}

static bool serve_all(warehouse *self, const gm_instance *instance, gm_error *error) {
    if (!load_grid(self, instance, error)) return false;
    for (size_t i = 0; i < instance->request_count; i++) {
        if (!check_not_interrupted(error)) return false;
        serve(self, instance->requests[i]);
        if (self->listed > self->max_listed) return fail_as_too_large(instance, error);
    }
    return true;
}

bool verify_forklift(const gm_instance *instance, GArray *words, gm_error *error) {
    const size_t width = instance->cols + 2, size = (instance->rows + 2) * width;
    if (size > memory_available()) return fail_as_too_large(instance, error);
    g_autofree char *cells = g_malloc0(size);
    warehouse self = {.cells = cells,
                      .width = width,
                      .opened = position_list_new(),
                      .max_listed = (memory_available() - size) / sizeof(size_t)};
    for (size_t letter = 0; letter < GM_LETTERS; letter++)
        self.waiting[letter] = position_list_new();
    const bool finished = serve_all(&self, instance, error);

    uint64_t answer[] = {instance->problem->tag, 0};
    for (size_t letter = 0; letter < GM_LETTERS; letter++) {
        answer[1] += self.left[letter];
        g_array_unref(self.waiting[letter]);
    }
    g_array_unref(self.opened);
    g_array_append_vals(words, answer, GM_COUNT(answer));
    return finished;
}
