#include "io/reader.h"
#include <string.h>
#include <strings.h>

static bool is_name(const char *text, size_t size, const char *name) {
    return size == strlen(name) && !strncasecmp(text, name, size);
}

gm_role gm_role_of(const char *name, size_t size, const gm_problem **problem) {
    /* The last is how the problem pages' test runs say "expected value". */
    static const char *const answers[] = {"expected", "expect", "result", "answer",
                                          "output",   "return", "기댓값"};
    for (const gm_problem *const *each = gm_problems; *each; each++)
        if (is_name(name, size, (*each)->grid_key)) {
            *problem = *each;
            return GM_ROWS;
        }
    for (size_t i = 0; i < GM_COUNT(answers); i++)
        if (is_name(name, size, answers[i])) return GM_EXPECTED;
    return is_name(name, size, "requests") ? GM_REQUESTS : GM_NO_ROLE;
}

static gm_status append(gm_reader *reader, gm_buffer *buffer, const void *bytes, size_t size) {
    return gm_buffer_append(buffer, bytes, size) ? GM_OK : gm_fail_memory(&reader->error);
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

gm_status gm_draft_problem(gm_reader *reader, const gm_problem *problem, gm_place place) {
    const gm_problem *settled = reader->draft.problem;
    if (settled && settled != problem)
        return gm_refuse(reader, place, "this belongs to %s, but %s says %s", problem->name,
                         reader->options.problem ? "--problem" : "an earlier name", settled->name);
    reader->draft.problem = problem;
    return GM_OK;
}

/* ---- Rows ---- */

gm_status gm_draft_cells(gm_reader *reader, const char *text, size_t size, gm_place place) {
    gm_draft *draft = &reader->draft;
    if (append(reader, &draft->cells, text, size)) return GM_NO_MEMORY;
    char *cells = draft->cells.data + draft->cells.size - size;
    bool is_light = draft->problem == &gm_light;
    for (size_t i = 0; i < size; i++, place.column++) {
        char cell = cells[i] &= ~32;
        bool fits_light = (cell == 'S') | (cell == 'L') | (cell == 'R');
        if (!gm_is_letter(cell) || (is_light && !fits_light)) {
            size_t end = i + 1;
            while (end < size && (text[end] & 0xC0) == 0x80) end++;
            return gm_refuse(reader, place, "%s is not a cell; write %s",
                             gm_quote_text(text + i, end - i).text,
                             is_light ? "S, L or R" : "a letter from A to Z");
        }
        if (!draft->not_light && !fits_light) {
            draft->not_light = cell;
            draft->not_light_place = place;
        }
    }
    return GM_OK;
}

gm_status gm_draft_line(gm_reader *reader, const gm_line *line) {
    gm_cursor cursor = line->first.start;
    gm_status status = GM_OK;
    for (gm_token token; !status && !gm_ends_line(token = gm_scan(&cursor));)
        if (!gm_is_separator(token))
            status = gm_draft_cells(reader, gm_bytes(&token.start), token.size, token.start.place);
    return status;
}

gm_status gm_draft_end_row(gm_reader *reader, gm_place place) {
    gm_draft *draft = &reader->draft;
    size_t cols = draft->cells.size - draft->rows * draft->cols;
    if (!cols) return gm_refuse(reader, place, "row %zu is empty", draft->rows + 1);
    if (draft->rows && cols != draft->cols)
        return gm_refuse(reader, place,
                         "ragged rows: row %zu has length %zu, but row 1 has %zu; make them equal",
                         draft->rows + 1, cols, draft->cols);
    draft->cols = cols;
    draft->rows++;
    return GM_OK;
}

/* ---- Requests ---- */

int gm_parse_request(const char *text, size_t size) {
    if (size < 1 || size > 2 || !gm_is_letter(text[0]) || (text[0] | 32) != (text[size - 1] | 32))
        return -1;
    return (text[0] | 32) - 'a' + (size == 2 ? GM_CRANE : 0);
}

gm_status gm_refuse_request(gm_reader *reader, const char *text, size_t size, gm_place place) {
    return gm_refuse(reader, place,
                     "%s is not a request; write one letter for the forklift (A), or the same "
                     "letter twice for the crane (AA), and separate the requests",
                     gm_quote_text(text, size).text);
}

gm_status gm_draft_request(gm_reader *reader, const char *text, size_t size, gm_place place) {
    int request = gm_parse_request(text, size);
    if (request < 0) return gm_refuse_request(reader, text, size, place);
    return append(reader, &reader->draft.requests, &(uint8_t){request}, 1);
}

/* ---- The expected answer ---- */

gm_status gm_draft_expect(gm_reader *reader, bool is_list, gm_place place) {
    gm_draft *draft = &reader->draft;
    if (draft->expects) return gm_refuse(reader, place, "a second expected answer; give one");
    draft->expects = is_list ? GM_EXPECTS_LIST : GM_EXPECTS_NUMBER;
    draft->expected_place = place;
    return append(reader, &draft->expected, &(uint64_t){0}, sizeof(uint64_t)); /* for the tag */
}

/* Lengths keep their order, so that a list out of order fails its check, as on the judge. */
gm_status gm_draft_expect_number(gm_reader *reader, uint64_t number) {
    gm_buffer *expected = &reader->draft.expected;
    uint64_t *end = (uint64_t *)(expected->data + expected->size), pair[] = {number, 1};
    if (expected->size > sizeof pair && end[-2] == number) {
        end[-1]++;
        return GM_OK;
    }
    bool is_list = reader->draft.expects == GM_EXPECTS_LIST;
    return append(reader, expected, pair, is_list ? sizeof pair : sizeof number);
}

/* ---- The whole ---- */

static gm_status check_parts(gm_reader *reader, const gm_problem *problem) {
    const gm_draft *draft = &reader->draft;
    gm_place place = reader->instance.place;
    if (!draft->rows)
        return gm_refuse(reader, place, "no rows; give at least one, as `grid` or `storage`");
    if (problem == &gm_light && draft->not_light)
        return gm_refuse(reader, draft->not_light_place,
                         "`%c` is not a light cell (S, L or R); if this is a forklift warehouse, "
                         "its requests are missing",
                         draft->not_light);
    if (draft->has_requests != problem->has_requests)
        return gm_refuse(reader, place, "%s",
                         draft->has_requests
                             ? "light takes no requests; a forklift warehouse is named `storage`"
                             : "the requests are missing; write [] for none");
    if (draft->expects && (draft->expects == GM_EXPECTS_LIST) != problem->has_histogram)
        return gm_refuse(reader, draft->expected_place, "the expected answer of %s must be %s",
                         problem->name, problem->has_histogram ? "a list" : "one number");
    return gm_check_size(draft->rows, draft->cols, draft->requests.size, &reader->error);
}

static void *keep(gm_reader *reader, const gm_buffer *buffer) {
    void *copy = gm_arena_take(reader->arena, gm_max(buffer->size, 1));
    return copy && buffer->size ? memcpy(copy, buffer->data, buffer->size) : copy;
}

gm_status gm_draft_finish(gm_reader *reader) {
    const gm_draft *draft = &reader->draft;
    const gm_problem *problem = draft->problem;
    if (!problem) problem = draft->has_requests ? &gm_forklift : &gm_light;
    gm_status status = check_parts(reader, problem);
    if (status) return status;

    gm_instance *instance = &reader->instance;
    instance->problem = problem;
    instance->rows = draft->rows;
    instance->cols = draft->cols;
    instance->grid = (gm_rows){keep(reader, &draft->cells), draft->cols};
    instance->requests = keep(reader, &draft->requests);
    instance->request_count = draft->requests.size;
    uint64_t *words = keep(reader, &draft->expected);
    if (!instance->grid.cells || !instance->requests || !words)
        return gm_fail_memory(&reader->error);
    if (draft->expects) {
        words[0] = problem->tag;
        instance->expected = (gm_answer){words, draft->expected.size / sizeof *words};
    }
    return GM_OK;
}
