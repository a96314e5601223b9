/* Collecting an instance whose size is not known beforehand, and refusing a bad one. */
#include "input/notation/notation.h"
#include "io/cells.h"
#include <string.h>

bool refuse_at(gm_reader *reader, gm_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gm_refuse(&reader->text.reader, place, "%s", cause);
    return false;
}

bool refuse_token(gm_reader *reader, gm_token token, const char *cause) {
    gm_refuse_token(&reader->text.reader, token, cause);
    return false;
}

draft draft_new(void) {
    return (draft){
        .cells = g_string_new(NULL), .requests = g_string_new(NULL), .answer = g_string_new(NULL)};
}

void draft_free(draft *self) {
    g_string_free(self->cells, true);
    g_string_free(self->requests, true);
    g_string_free(self->answer, true);
}

void draft_reset(gm_reader *reader) {
    draft *self = &reader->draft;
    *self = (draft){.problem = reader->options.problem,
                    .cells = g_string_truncate(self->cells, 0),
                    .requests = g_string_truncate(self->requests, 0),
                    .answer = g_string_truncate(self->answer, 0)};
}

bool draft_add_cells(gm_reader *reader, gm_token word) {
    draft *self = &reader->draft;
    g_string_set_size(self->cells, self->cells->len + word.size);
    char *added = self->cells->str + self->cells->len - word.size;
    if (gm_read_cells(&reader->text.reader, self->problem, word, added, word.size)) return false;
    if (self->not_light || gm_count_cells(&gm_light, added, word.size) == word.size) return true;
    const size_t before = strspn(added, gm_light.alphabet);
    self->not_light = added[before];
    self->not_light_place = word.start.place;
    self->not_light_place.column += before;
    return true;
}

bool draft_end_row(gm_reader *reader, gm_place place) {
    draft *self = &reader->draft;
    const size_t cols = self->cells->len - self->rows * self->cols;
    if (!cols) return refuse_at(reader, place, "row %zu is empty", self->rows + 1);
    if (self->rows && cols != self->cols)
        return refuse_at(reader, place,
                         "ragged rows: row %zu has length %zu, but row 1 has %zu; make them equal",
                         self->rows + 1, cols, self->cols);
    self->cols = cols;
    self->rows++;
    return true;
}

bool draft_add_request(gm_reader *reader, gm_token word) {
    const int request = gm_parse_request(word);
    if (request < 0) {
        gm_refuse_request(&reader->text.reader, word);
        return false;
    }
    g_string_append_c(reader->draft.requests, (char)request);
    return true;
}

const gm_problem *draft_problem(const draft *self) {
    if (self->problem) return self->problem;
    return self->requests_given ? &gm_forklift : &gm_light;
}

static bool check_parts(gm_reader *reader) {
    const draft *self = &reader->draft;
    const gm_problem *problem = draft_problem(self);
    const gm_place place = reader->text.reader.instance.place;
    if (!self->rows && self->answer->len)
        return refuse_at(reader, self->answer_place,
                         "this answer has no rows; give them beside it, as a list");
    if (!self->rows)
        return refuse_at(reader, place, "no rows; give at least one, as `grid` or `storage`");
    if (problem == &gm_light && self->not_light)
        return refuse_at(reader, self->not_light_place,
                         "`%c` is not a light cell (S, L or R); if this is a forklift warehouse, "
                         "its requests are missing",
                         self->not_light);
    if (self->requests_given && !problem->has_requests)
        return refuse_at(reader, place,
                         "light takes no requests; a forklift warehouse is named `storage`");
    if (!self->requests_given && problem->has_requests)
        return refuse_at(reader, place, "the requests are missing; write [] for none");
    return !gm_check_size(self->rows, self->cols, self->requests->len, &reader->text.reader.error);
}

/* An instance's memory is the engine's, where a lack of it is that instance's error. */
static void *keep_in_arena(gm_text_reader *in, const void *bytes, size_t size) {
    void *copy = gm_arena_take(in->arena, MAX(size, 1));
    if (!copy) gm_fail_memory(&in->error);
    if (copy && size) memcpy(copy, bytes, size);
    return copy;
}

static void keep_answer(gm_text_reader *in, const draft *self) {
    gm_buffer words = {0};
    if (in->instance.problem->parse_answer(&words, self->answer->str, &in->error))
        in->error.place = self->answer_place;
    else
        in->instance.expected = (gm_answer){.words = keep_in_arena(in, words.data, words.size),
                                            .count = words.size / sizeof(uint64_t)};
    gm_buffer_free(&words);
}

bool draft_finish(gm_reader *reader, gm_cursor end) {
    const draft *self = &reader->draft;
    gm_text_reader *in = &reader->text.reader;
    gm_instance *instance = &in->instance;
    if (!check_parts(reader)) return false;
    instance->problem = draft_problem(self);
    instance->rows = self->rows;
    instance->cols = self->cols;
    instance->grid.cells = keep_in_arena(in, self->cells->str, self->cells->len);
    instance->grid.stride = self->cols;
    instance->requests = keep_in_arena(in, self->requests->str, self->requests->len);
    instance->request_count = self->requests->len;
    if (!in->error.status && self->answer->len) keep_answer(in, self);
    if (in->error.status) return false;
    in->stream.at = end;
    return true;
}
