#include "search/mutate.h"
#include "check/cases.h"
#include <string.h>

typedef struct mutation {
    owned_instance *to;
    const gm_instance *before; /* a copy, for a change that reads what it overwrites */
    gm_random *random;
} mutation;

typedef struct rectangle {
    gm_span rows, cols;
} rectangle;

static size_t below(const mutation *self, size_t limit) {
    return gm_random_below(self->random, limit);
}

static bool one_in(const mutation *self, size_t odds) {
    return random_one_in(self->random, odds);
}

static size_t cell_count(const mutation *self) {
    return instance_cells(self->before);
}

static void set_cell(const mutation *self, size_t row, size_t col, char letter) {
    self->to->cells[row * self->to->instance.cols + col] = letter;
}

/* From 1 to `most`, with every order of magnitude as likely as another. */
static size_t any_scale(const mutation *self, size_t most) {
    const size_t scale = (size_t)1 << below(self, g_bit_storage(most) + 1);
    return gm_min(random_between(self->random, scale / 2 + 1, scale), most);
}

static gm_span any_span(const mutation *self, size_t size) {
    const size_t count = any_scale(self, size);
    return (gm_span){.first = below(self, size - count + 1), .count = count};
}

static rectangle any_rectangle(const mutation *self) {
    const gm_span rows = any_span(self, self->before->rows);
    return (rectangle){.rows = rows, .cols = any_span(self, self->before->cols)};
}

static rectangle any_rectangle_or_all(const mutation *self) {
    if (one_in(self, 2)) return any_rectangle(self);
    return (rectangle){.rows.count = self->before->rows, .cols.count = self->before->cols};
}

/* Mostly a letter that matters already: one of the grid's, or one that is requested. */
static char any_letter(const mutation *self) {
    const gm_instance *before = self->before;
    const char *alphabet = before->problem->alphabet;
    if (one_in(self, 4)) return alphabet[below(self, strlen(alphabet))];
    if (before->request_count && one_in(self, 3)) {
        const size_t position = one_in(self, 2) ? 0 : below(self, before->request_count);
        return alphabet[before->requests[position] & GM_LETTER_MASK];
    }
    return before->grid.cells[below(self, cell_count(self))];
}

/* ---- Cells ---- */

static void change_cells(const mutation *self) {
    const char letter = any_letter(self);
    for (size_t count = any_scale(self, 1 + cell_count(self) / 16); count; count--)
        self->to->cells[below(self, cell_count(self))] = letter;
}

static void fill_rectangle(const mutation *self) {
    const rectangle area = any_rectangle(self);
    const char letter = any_letter(self);
    for (size_t y = 0; y < area.rows.count; y++)
        for (size_t x = 0; x < area.cols.count; x++)
            set_cell(self, area.rows.first + y, area.cols.first + x, letter);
}

static void repeat_motif(const mutation *self) {
    const rectangle area = any_rectangle_or_all(self);
    const rectangle motif = any_rectangle(self);
    for (size_t y = 0; y < area.rows.count; y++)
        for (size_t x = 0; x < area.cols.count; x++)
            set_cell(self, area.rows.first + y, area.cols.first + x,
                     cell_at(self->before, motif.rows.first + y % motif.rows.count,
                             motif.cols.first + x % motif.cols.count));
}

/* Every other line is a wall, with a gap at alternate ends. */
static bool is_serpentine_floor(size_t line, size_t lines, size_t along, size_t length) {
    const bool is_frame = along == 0 || along + 1 == length || line + 1 == lines;
    if (is_frame) return false;
    if (line % 2) return true;
    const size_t gap = line % 4 ? length - 2 : 1;
    return along == gap;
}

/* That makes the longest way through a rectangle. */
static void draw_serpentine(const mutation *self) {
    const rectangle area = any_rectangle_or_all(self);
    const bool runs_across = one_in(self, 2);
    const char wall = any_letter(self);
    const char floor = any_letter(self);
    for (size_t y = 0; y < area.rows.count; y++)
        for (size_t x = 0; x < area.cols.count; x++) {
            bool is_floor;
            if (runs_across)
                is_floor = is_serpentine_floor(y, area.rows.count, x, area.cols.count);
            else
                is_floor = is_serpentine_floor(x, area.cols.count, y, area.rows.count);
            set_cell(self, area.rows.first + y, area.cols.first + x, is_floor ? floor : wall);
        }
}

static void merge_letters(const mutation *self) {
    const char from = any_letter(self);
    const char to = any_letter(self);
    for (size_t i = 0; i < cell_count(self); i++)
        if (self->to->cells[i] == from) self->to->cells[i] = to;
}

/* Leaves the cells to be set. */
static void reshape(const mutation *self, size_t rows, size_t cols) {
    owned_instance *to = self->to;
    to->cells = g_realloc(to->cells, rows * cols);
    to->instance.rows = rows;
    to->instance.cols = cols;
    to->instance.grid = (gm_rows){.cells = to->cells, .stride = cols};
}

/* One of the seven other ways to turn or mirror the grid. */
static void flip(const mutation *self) {
    enum { UPSIDE_DOWN = 1, MIRRORED = 2, TRANSPOSED = 4 };
    const size_t way = random_between(self->random, 1, 7);
    const size_t rows = self->before->rows, cols = self->before->cols;
    if (way & TRANSPOSED) reshape(self, cols, rows);
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < cols; x++) {
            const size_t from_y = way & UPSIDE_DOWN ? rows - 1 - y : y;
            const size_t from_x = way & MIRRORED ? cols - 1 - x : x;
            const char letter = cell_at(self->before, from_y, from_x);
            if (way & TRANSPOSED)
                set_cell(self, x, y, letter);
            else
                set_cell(self, y, x, letter);
        }
}

/* Drops a few rows or columns, or grows back to the full size. Light's cycles depend on the common
 * factors of the two sides. */
static void resize(const mutation *self) {
    const gm_instance *before = self->before;
    const size_t side = before->problem->contest.max_side - below(self, 4);
    if (one_in(self, 2))
        reshape(self, side, before->cols);
    else
        reshape(self, before->rows, side);
    for (size_t y = 0; y < self->to->instance.rows; y++)
        for (size_t x = 0; x < self->to->instance.cols; x++)
            set_cell(self, y, x, cell_at(before, y % before->rows, x % before->cols));
}

/* ---- Requests ---- */

static uint8_t any_request(const mutation *self) {
    const uint8_t letter = (uint8_t)(any_letter(self) - 'A');
    return one_in(self, 4) ? letter | GM_CRANE : letter;
}

/* Early requests matter most. */
static size_t any_position(const mutation *self) {
    const size_t count = self->before->request_count;
    if (one_in(self, 2)) return below(self, count);
    return any_scale(self, count) - 1;
}

static void change_request(const mutation *self) {
    const size_t position = any_position(self);
    self->to->requests[position] = any_request(self);
}

/* A request that is repeated soon removes nothing, and so keeps a costly warehouse as it is. */
static void repeat_request(const mutation *self) {
    const size_t first = any_scale(self, self->before->request_count) - 1;
    uint8_t request = self->to->requests[first];
    if (one_in(self, 2)) request = any_request(self);
    if (!one_in(self, 4)) request &= GM_LETTER_MASK;
    size_t count = self->before->request_count - first;
    if (one_in(self, 2)) count = any_scale(self, count);
    memset(self->to->requests + first, request, count);
}

/* Delays the later requests. A crane at the front changes the warehouse for all of them. */
static void insert_request(const mutation *self) {
    uint8_t *requests = self->to->requests;
    const size_t count = self->before->request_count;
    const size_t position = one_in(self, 2) ? 0 : below(self, count);
    memmove(requests + position + 1, requests + position, count - position - 1);
    requests[position] = any_request(self);
    if (position == 0) requests[position] |= GM_CRANE;
}

/* One that is listed twice is twice as likely. */
static void (*const changes[])(const mutation *) = {
    change_cells, change_cells, fill_rectangle, fill_rectangle, repeat_motif, draw_serpentine,
    merge_letters, flip, resize,
    /* These need requests. */
    change_request, repeat_request, repeat_request, insert_request};
enum { REQUEST_CHANGES = 4 };

void mutate(owned_instance *to, const gm_instance *from, gm_random *random) {
    g_auto(owned_instance) before = {0};
    const mutation self = {.to = to, .before = &before.instance, .random = random};
    const size_t choices = GM_COUNT(changes) - (from->request_count ? 0 : REQUEST_CHANGES);
    instance_copy(to, from);
    for (size_t count = any_scale(&self, 3); count; count--) {
        instance_copy(&before, &to->instance);
        changes[below(&self, choices)](&self);
    }
}

void mutate_one_letter(owned_instance *changed, gm_random *random) {
    const mutation self = {.to = changed, .before = &changed->instance, .random = random};
    const size_t cells = cell_count(&self);
    const size_t spot = below(&self, cells + changed->instance.request_count);
    if (spot < cells)
        changed->cells[spot] = any_letter(&self);
    else
        changed->requests[spot - cells] = any_request(&self);
}
