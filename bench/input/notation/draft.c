#include "input/notation/notation.h"
#include "io/cells.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void gm_warn(const gm_reader *reader, gm_place place, const char *format, ...) {
    char cause[sizeof reader->text.reader.error.cause];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    reader->options.warn(place, cause);
}

void gm_draft_reset(gm_reader *reader) {
    gm_draft *draft = &reader->draft;
    *draft = (gm_draft){.problem = reader->options.problem,
                        .cells = draft->cells,
                        .requests = draft->requests,
                        .expected = draft->expected};
    gm_buffer_clear(&draft->cells);
    gm_buffer_clear(&draft->requests);
    gm_buffer_clear(&draft->expected);
}

gm_status gm_draft_word(gm_reader *reader, gm_role role, gm_token word) {
    gm_draft *draft = &reader->draft;
    gm_buffer *into = role == GM_ROWS ? &draft->cells : &draft->requests;
    if (!gm_buffer_reserve(into, word.size + 1)) return gm_fail_memory(&reader->text.reader.error);
    char *added = into->data + into->size;
    if (role == GM_REQUESTS) {
        const int request = gm_parse_request(word);
        into->data[into->size++] = (char)request;
        return request < 0 ? gm_refuse_request(&reader->text.reader, word) : GM_OK;
    }
    if (gm_read_cells(&reader->text.reader, draft->problem, word, added, word.size))
        return GM_BAD_INPUT;
    into->data[into->size += word.size] = '\0';
    if (!draft->not_light && gm_count_cells(&gm_light, added, word.size) < word.size) {
        const size_t before = strspn(added, gm_light.alphabet);
        draft->not_light = added[before];
        draft->not_light_place = word.start.place;
        draft->not_light_place.column += before;
    }
    return GM_OK;
}

gm_status gm_draft_end_row(gm_reader *reader, gm_place place) {
    gm_draft *draft = &reader->draft;
    size_t cols = draft->cells.size - draft->rows * draft->cols;
    if (!cols) return gm_refuse(&reader->text.reader, place, "row %zu is empty", draft->rows + 1);
    if (draft->rows && cols != draft->cols)
        return gm_refuse(&reader->text.reader, place,
                         "ragged rows: row %zu has length %zu, but row 1 has %zu; make them equal",
                         draft->rows + 1, cols, draft->cols);
    draft->cols = cols;
    draft->rows++;
    return GM_OK;
}

static gm_status check_parts(gm_text_reader *in, const gm_draft *draft, const gm_problem *problem) {
    gm_place place = in->instance.place;
    if (!draft->rows)
        return gm_refuse(in, place, "no rows; give at least one, as `grid` or `storage`");
    if (problem == &gm_light && draft->not_light)
        return gm_refuse(in, draft->not_light_place,
                         "`%c` is not a light cell (S, L or R); if this is a forklift warehouse, "
                         "its requests are missing",
                         draft->not_light);
    if (draft->requests_given != problem->has_requests)
        return gm_refuse(in, place, "%s",
                         draft->requests_given
                             ? "light takes no requests; a forklift warehouse is named `storage`"
                             : "the requests are missing; write [] for none");
    return gm_check_size(draft->rows, draft->cols, draft->requests.size, &in->error);
}

static void *keep(gm_arena *arena, const gm_buffer *buffer) {
    void *copy = gm_arena_take(arena, gm_max(buffer->size, 1));
    return copy && buffer->size ? memcpy(copy, buffer->data, buffer->size) : copy;
}

gm_status gm_draft_finish(gm_reader *reader, gm_cursor end) {
    gm_draft *draft = &reader->draft;
    gm_text_reader *in = &reader->text.reader;
    gm_instance *instance = &in->instance;
    const gm_problem *problem = draft->problem;
    if (!problem) problem = draft->requests_given ? &gm_forklift : &gm_light;
    if (check_parts(in, draft, problem)) return GM_BAD_INPUT;
    instance->problem = problem;
    instance->rows = draft->rows;
    instance->cols = draft->cols;
    instance->grid = (gm_rows){keep(in->arena, &draft->cells), draft->cols};
    instance->requests = keep(in->arena, &draft->requests);
    instance->request_count = draft->requests.size;

    gm_buffer *words = &draft->cells; /* free again */
    gm_buffer_clear(words);
    if (draft->expected.failed) return gm_fail_memory(&in->error);
    if (draft->expected.size && problem->parse_answer(words, draft->expected.data, &in->error)) {
        in->error.place = draft->expected_place;
        return in->error.status;
    }
    instance->expected = (gm_answer){keep(in->arena, words), words->size / sizeof(uint64_t)};
    if (!instance->grid.cells || !instance->requests || !instance->expected.words)
        return gm_fail_memory(&in->error);
    in->stream.at = end;
    return GM_OK;
}
