#include "input/instance.h"
#include "input/reader.h"
#include <string.h>

size_t axis_size(const gm_instance *instance, axis along) {
    const size_t sizes[AXES] = {[AXIS_REQUESTS] = instance->request_count,
                                [AXIS_ROWS] = instance->rows,
                                [AXIS_COLS] = instance->cols};
    return sizes[along];
}

bool within_contest(const gm_problem *problem, size_t rows, size_t cols, size_t requests) {
    const gm_limits limits = problem->contest;
    const bool sides_fit = MIN(rows, cols) >= limits.min_side && MAX(rows, cols) <= limits.max_side;
    return sides_fit && requests >= limits.min_requests && requests <= limits.max_requests;
}

/* ---- Copies ---- */

static void copy_without(void *to, const void *from, size_t size, gm_span cut) {
    const size_t resume = cut.first + cut.count;
    if (cut.first) memcpy(to, from, cut.first);
    if (resume < size) memcpy((char *)to + cut.first, (const char *)from + resume, size - resume);
}

void instance_cut(owned_instance *to, const gm_instance *from, axis along, gm_span cut) {
    gm_span cuts[AXES] = {{0}};
    cuts[along] = cut;
    const size_t rows = from->rows - cuts[AXIS_ROWS].count;
    const size_t cols = from->cols - cuts[AXIS_COLS].count;
    const size_t request_count = from->request_count - cuts[AXIS_REQUESTS].count;
    char *cells = g_malloc(rows * cols + 1);
    uint8_t *requests = g_malloc(request_count + 1);
    for (size_t row = 0; row < rows; row++) {
        const size_t source = row < cuts[AXIS_ROWS].first ? row : row + cuts[AXIS_ROWS].count;
        copy_without(cells + row * cols, from->grid.cells + source * from->grid.stride, from->cols,
                     cuts[AXIS_COLS]);
    }
    copy_without(requests, from->requests, from->request_count, cuts[AXIS_REQUESTS]);
    const gm_instance copy = {.problem = from->problem,
                              .rows = rows,
                              .cols = cols,
                              .grid = {.cells = cells, .stride = cols},
                              .requests = requests,
                              .request_count = request_count};
    instance_clear(to);
    *to = (owned_instance){.instance = copy, .cells = cells, .requests = requests};
}

void instance_copy(owned_instance *to, const gm_instance *from) {
    instance_cut(to, from, AXIS_ROWS, (gm_span){0});
}

static bool copy_visited(void *to, const gm_instance *instance, gm_error *error) {
    (void)error;
    instance_copy(to, instance);
    return true;
}

bool instance_from_feed(owned_instance *to, gm_feed *feed, gm_error *error) {
    return feed_visit(feed, true, copy_visited, to, error);
}

void instance_generate(owned_instance *to, const gm_workload *workload, uint64_t index) {
    g_auto(gm_arena) arena = {0};
    gm_instance instance;
    if (gm_generate(workload, index, &arena, &instance) != GM_OK) out_of_memory();
    instance_copy(to, &instance);
}

bool instance_from_text(owned_instance *to, const char *text, gm_error *error) {
    if (*text == '[') {
        g_autoptr(gm_reader) reader =
            gm_reader_open_text("a case", text, strlen(text), (gm_reader_options){0});
        return instance_from_feed(to, gm_reader_feed(reader), error);
    }
    gm_workload workload;
    if (gm_workload_parse(&workload, text, error) != GM_OK) return false;
    instance_generate(to, &workload, workload.first);
    return true;
}

void instance_clear(owned_instance *owned) {
    g_free(owned->cells);
    g_free(owned->requests);
    *owned = (owned_instance){0};
}

/* ---- Text ---- */

char *rows_as_text(const gm_instance *instance, const char *between) {
    gm_buffer text = {0};
    gm_write_rows(&text, instance->grid, (gm_span){.count = instance->rows}, instance->cols,
                  between);
    return buffer_take_text(&text);
}

char *requests_as_text(const gm_instance *instance, const char *between) {
    gm_buffer text = {0};
    gm_write_requests(&text, instance, between);
    return buffer_take_text(&text);
}

char *instance_as_text(const gm_instance *instance) {
    gm_buffer text = {0};
    gm_write_text(&text, instance);
    return buffer_take_text(&text);
}

char *instance_as_json(const gm_instance *instance) {
    gm_buffer text = {0};
    gm_write_json(&text, instance);
    return buffer_take_text(&text);
}

char *answer_as_text(const gm_problem *problem, gm_answer answer) {
    gm_buffer text = {0};
    gm_write_answer(&text, problem, answer);
    return buffer_take_text(&text);
}

char *answer_start_as_text(const gm_problem *problem, gm_answer answer, size_t max_bytes) {
    gm_buffer text = {0};
    const bool is_cut = problem->write_answer(&text, answer, &(gm_answer_progress){0}, max_bytes);
    if (is_cut) gm_buffer_printf(&text, ",...]");
    return buffer_take_text(&text);
}

/* ---- In pieces ---- */

enum { PIECE_BYTES = 1 << 16 };

static bool read_band(band_reader *self, const gm_instance *instance, size_t first,
                      gm_error *error) {
    const size_t count = MIN(gm_ceil_div(PIECE_BYTES, instance->cols), instance->rows - first);
    self->span = (gm_span){.first = first, .count = count};
    return gm_instance_rows(instance, first, count, &self->space, &self->rows, error) == GM_OK;
}

const char *band_reader_row(band_reader *self, const gm_instance *instance, size_t row,
                            gm_error *error) {
    const bool is_read = row < self->span.first + self->span.count;
    if (!is_read && !read_band(self, instance, row, error)) return NULL;
    return self->rows.cells + (row - self->span.first) * self->rows.stride;
}

void band_reader_clear(band_reader *self) {
    gm_buffer_free(&self->space);
}

bool band_writer_flush(band_writer *self, gm_error *error) {
    const bool is_taken = self->take_text(self->context, &self->text, error);
    gm_buffer_clear(&self->text);
    return is_taken;
}

bool band_writer_add(band_writer *self, const gm_instance *instance, gm_error *error) {
    for (size_t row = 0; row < instance->rows; row += self->band.span.count) {
        if (!read_band(&self->band, instance, row, error)) return false;
        self->write_part(&self->text, instance, self->band.rows, self->band.span);
        check_buffer(&self->text);
        if (self->text.size >= 2 * PIECE_BYTES && !band_writer_flush(self, error)) return false;
    }
    return true;
}

void band_writer_clear(band_writer *self) {
    gm_buffer_free(&self->text);
    band_reader_clear(&self->band);
}

void write_answer_in_pieces(gm_buffer *text, const gm_result *result, bool (*flush)(void *context),
                            void *context) {
    gm_answer_progress progress = {0};
    while (result->problem->write_answer(text, result->answer, &progress, PIECE_BYTES))
        if (!flush(context)) return;
}

bool write_answer_lines(gm_buffer *text, const gm_result *results, size_t count) {
    enum { MAX_BYTES = 2 << 20 };
    for (const gm_result *result = results; result < results + count; result++) {
        gm_answer_progress progress = {0};
        if (result->error) return false;
        if (result->problem->write_answer(text, result->answer, &progress, MAX_BYTES)) return false;
        gm_buffer_append(text, "\n", 1);
    }
    return !text->failed;
}

/* ---- Feeds ---- */

bool feed_visit(gm_feed *feed, bool load, instance_visitor *visit, void *context, gm_error *error) {
    g_auto(gm_arena) arena = {0};
    for (;; gm_arena_reset(&arena)) {
        gm_instance instance = {0};
        if (!feed->next(feed, &arena, &instance)) return true;
        gm_feed_complete(feed, &arena, &instance);
        if (instance.error) {
            *error = *instance.error;
            return false;
        }
        if (load && gm_instance_load(&instance, &arena, error) != GM_OK) return false;
        if (!visit(context, &instance, error)) return false;
    }
}

/* ---- Files of answers ---- */

static bool is_answer(const char *line) {
    g_auto(gm_buffer) words = {0};
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        if ((*problem)->parse_answer(&words, line, &(gm_error){0}) == GM_OK) return true;
    return false;
}

static bool holds_answers(const char *content, size_t size) {
    if (strlen(content) != size) return false;
    g_autofree char *text = g_strchomp(g_strdup(content));
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        const bool is_cut_short = !rest && size >= MAX_INSPECTED_BYTES;
        if (is_cut_short) return !line[strspn(line, "0123456789[],")];
        if (!is_answer(g_strchomp(line))) return false;
    }
    return true;
}

const file_kind answers_file_kind = {.name = "a list of answers", .matches = holds_answers};
