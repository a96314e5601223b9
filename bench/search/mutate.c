#include "search/mutate.h"
#include <string.h>

typedef struct mutation {
    sample *to;
    gm_random *random;
    size_t rows, cols;
    char *cells;
    sample before; /* for a change that reads what it overwrites */
} mutation;

static size_t below(const mutation *self, size_t limit) {
    return gm_random_below(self->random, limit);
}

/* From 1 to `most`, with every order of magnitude as likely as another. */
static size_t any_scale(const mutation *self, size_t most) {
    const size_t scale = (size_t)1 << below(self, 65 - (size_t)__builtin_clzll(most));
    return gm_min(scale / 2 + 1 + below(self, scale - scale / 2), most);
}

static gm_span any_span(const mutation *self, size_t size) {
    const size_t count = any_scale(self, size);
    return (gm_span){below(self, size - count + 1), count};
}

/* Mostly a letter that matters already: one of the grid's, or one that is requested. */
static char any_letter(const mutation *self) {
    const gm_buffer *requests = &self->to->requests;
    const char *alphabet = self->to->instance.problem->alphabet;
    const size_t source = below(self, 4);
    if (source == 0) return alphabet[below(self, strlen(alphabet))];
    if (source == 1 && requests->size)
        return (char)('A' + (requests->data[below(self, 2) ? 0 : below(self, requests->size)] &
                             GM_LETTER_MASK));
    return self->cells[below(self, self->rows * self->cols)];
}

/* ---- Cells ---- */

static void change_cells(mutation *self) {
    const char letter = any_letter(self);
    for (size_t count = any_scale(self, 1 + self->rows * self->cols / 16); count; count--)
        self->cells[below(self, self->rows * self->cols)] = letter;
}

static void fill_block(mutation *self) {
    const gm_span rows = any_span(self, self->rows), cols = any_span(self, self->cols);
    const char letter = any_letter(self);
    for (size_t y = rows.first; y < rows.first + rows.count; y++)
        memset(self->cells + y * self->cols + cols.first, letter, cols.count);
}

/* Repeats a small block over a larger one, or over the whole grid. */
static void tile_block(mutation *self) {
    const bool whole = below(self, 2);
    const gm_span rows = whole ? (gm_span){0, self->rows} : any_span(self, self->rows);
    const gm_span cols = whole ? (gm_span){0, self->cols} : any_span(self, self->cols);
    const gm_span tile_rows = any_span(self, self->rows), tile_cols = any_span(self, self->cols);
    for (size_t y = 0; y < rows.count; y++)
        for (size_t x = 0; x < cols.count; x++)
            self->cells[(rows.first + y) * self->cols + cols.first + x] =
                cell_at(&self->before.instance, tile_rows.first + y % tile_rows.count,
                        tile_cols.first + x % tile_cols.count);
}

/* Walls with a gap at alternate ends make the longest way through a block. */
static void draw_serpentine(mutation *self) {
    const bool whole = below(self, 2), across = below(self, 2);
    const gm_span rows = whole ? (gm_span){0, self->rows} : any_span(self, self->rows);
    const gm_span cols = whole ? (gm_span){0, self->cols} : any_span(self, self->cols);
    const char wall = any_letter(self), floor = any_letter(self);
    const size_t length = across ? cols.count : rows.count,
                 width = across ? rows.count : cols.count;
    for (size_t y = 0; y < rows.count; y++)
        for (size_t x = 0; x < cols.count; x++) {
            const size_t line = across ? y : x, along = across ? x : y;
            const bool inside = along > 0 && along + 1 < length && line + 1 < width;
            const bool open = inside && (line % 2 || along == (line % 4 ? length - 2 : 1));
            self->cells[(rows.first + y) * self->cols + cols.first + x] =
                (char)(open ? floor : wall);
        }
}

static void merge_letters(mutation *self) {
    const char from = any_letter(self), to = any_letter(self);
    for (size_t i = 0; i < self->rows * self->cols; i++)
        if (self->cells[i] == from) self->cells[i] = to;
}

/* One of the eight ways to turn or mirror the grid. */
static void flip(mutation *self) {
    const size_t way = 1 + below(self, 7);
    gm_instance *instance = &self->to->instance;
    if (way & 4) instance->rows = self->cols, instance->cols = instance->grid.stride = self->rows;
    for (size_t y = 0; y < self->rows; y++)
        for (size_t x = 0; x < self->cols; x++)
            self->cells[way & 4 ? x * self->rows + y : y * self->cols + x] =
                cell_at(&self->before.instance, way & 1 ? self->rows - 1 - y : y,
                        way & 2 ? self->cols - 1 - x : x);
}

/* Drops a few rows or columns, or grows back to the full size. Light's cycles depend on the common
 * factors of the two sides. */
static void resize(mutation *self) {
    gm_instance *instance = &self->to->instance;
    const gm_limits limits = instance->problem->contest;
    size_t *side = below(self, 2) ? &instance->rows : &instance->cols;
    *side = limits.max_side - below(self, 4);
    instance->grid.stride = instance->cols;
    gm_buffer *cells = &self->to->cells;
    cells->size = 0;
    if (!gm_buffer_reserve(cells, instance->rows * instance->cols)) return;
    for (size_t y = 0; y < instance->rows; y++)
        for (size_t x = 0; x < instance->cols; x++)
            cells->data[cells->size++] =
                cell_at(&self->before.instance, y % self->rows, x % self->cols);
    instance->grid.cells = cells->data;
}

/* ---- Requests ---- */

static char any_request(const mutation *self) {
    return (char)((any_letter(self) - 'A') | (below(self, 4) ? 0 : GM_CRANE));
}

static void change_request(mutation *self) {
    gm_buffer *requests = &self->to->requests;
    requests
        ->data[below(self, 2) ? any_scale(self, requests->size) - 1 : below(self, requests->size)] =
        any_request(self);
}

/* A request that is repeated soon removes nothing, and so keeps a costly warehouse as it is. */
static void repeat_request(mutation *self) {
    gm_buffer *requests = &self->to->requests;
    const size_t first = any_scale(self, requests->size) - 1, rest = requests->size - first;
    const int request = below(self, 2) ? any_request(self) : requests->data[first];
    memset(requests->data + first, below(self, 4) ? request & GM_LETTER_MASK : request,
           below(self, 2) ? rest : any_scale(self, rest));
}

/* Delays the rest of the stream, or with a crane at the front, changes the warehouse for all of it.
 */
static void insert_request(mutation *self) {
    gm_buffer *requests = &self->to->requests;
    const size_t at = below(self, 2) ? 0 : below(self, requests->size);
    memmove(requests->data + at + 1, requests->data + at, requests->size - at - 1);
    requests->data[at] = (char)(any_request(self) | (at ? 0 : GM_CRANE));
}

bool mutate(sample *to, const gm_instance *from, gm_random *random) {
    static void (*const changes[])(mutation *) = {
        change_cells,    change_cells,   fill_block,    fill_block, tile_block,
        draw_serpentine, merge_letters,  flip,          resize,     change_request,
        repeat_request,  repeat_request, insert_request};
    enum { FOR_REQUESTS = 4 };
    mutation self = {to, .random = random};
    bool good = sample_copy(to, from);
    for (size_t count = any_scale(&self, 3);
         count && good && sample_copy(&self.before, &to->instance); count--) {
        self.rows = to->instance.rows, self.cols = to->instance.cols, self.cells = to->cells.data;
        changes[below(&self, GM_COUNT(changes) - (to->requests.size ? 0 : FOR_REQUESTS))](&self);
        good = !to->cells.failed;
    }
    good &= !self.before.cells.failed && !self.before.requests.failed;
    sample_free(&self.before);
    return good;
}
