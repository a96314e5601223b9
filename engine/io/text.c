/*
 * An instance with a header: the text format, or judge style, whose header has no name.
 *
 * The bulk path bets that the rows are plain: upper case, one a line, ending as the header does. It
 * reads a block of them to where the kernel will find them, line ends and all. If each line end is
 * in its place and the block holds rows * cols cells, there is no room for anything else. If not,
 * the block goes back, and the stake falls to one row and doubles with each win, so losses cost no
 * more than wins. A row that loses alone is read by tokens, which tolerates what people type and
 * places every error. Headers and requests have the same two paths.
 */
#include "io/cells.h"
#include "io/reader.h"
#include <inttypes.h>
#include <string.h>

enum { BLOCK = 8 * GM_READ_SIZE }; /* checked while it is still in the cache */

typedef struct header {
    const gm_problem *problem; /* NULL in judge style */
    uint64_t numbers[3];       /* rows, columns, requests */
    size_t count;
} header;

/* ---- The header ---- */

/* The size of the plain line end at `text`, or 0. */
static size_t line_end_size(const char *text) {
    return text[0] == '\n' ? 1 : text[0] == '\r' && text[1] == '\n' ? 2 : 0;
}

/* Returns the size of the plain header that comes next, with its line end, or 0. */
static size_t scan_plain_header(gm_stream *stream, header *out) {
    enum { LONGEST = 64, DIGITS = 12 };
    char padded[LONGEST];
    size_t available = gm_available(&stream->at, LONGEST);
    if (!available) return 0;
    const char *start = gm_bytes(&stream->at);
    if (available < LONGEST) start = memcpy(memset(padded, 0, LONGEST), start, available);

    const gm_problem *const *problem = gm_problems;
    while (*problem && (*problem)->name[0] != start[0]) problem++;
    if (!*problem) return 0;
    const char *next = start;
    for (const char *name = (*problem)->name; *name;)
        if (*next++ != *name++) return 0;
    *out = (header){.problem = *problem, .count = 2 + (*problem)->has_requests};
    for (size_t i = 0; i < out->count; i++) {
        if (*next++ != ' ') return 0;
        const char *digits = next;
        for (; next < digits + DIGITS && *next >= '0' && *next <= '9'; next++)
            out->numbers[i] = 10 * out->numbers[i] + (*next - '0');
        if (next == digits) return 0;
    }
    return line_end_size(next) ? next + line_end_size(next) - start : 0;
}

bool gm_at_plain_header(gm_stream *stream) {
    return scan_plain_header(stream, &(header){0});
}

const gm_problem *gm_problem_named(gm_token token) {
    const gm_problem *const *problem = gm_problems;
    while (*problem && !gm_token_is(token, (*problem)->name)) problem++;
    return *problem;
}

static gm_status scan_header(gm_reader *reader, header *out) {
    static const char form[] =
        "a header is `light ROWS COLUMNS` or `forklift ROWS COLUMNS REQUESTS`";
    gm_token first = gm_line_next(&reader->stream).first, token;
    gm_cursor cursor = first.start;
    *out = (header){.problem = gm_problem_named(first)};
    if (out->problem) gm_scan(&cursor);
    size_t most = out->problem && !out->problem->has_requests ? 2 : 3;
    while (!gm_ends_line(token = gm_scan(&cursor))) {
        if (gm_is_separator(token)) continue;
        if (token.kind != GM_NUMBER || out->count == most)
            return gm_refuse(reader, token.start.place, "unexpected %s; %s",
                             gm_quote_token(token).text, form);
        out->numbers[out->count++] = gm_token_value(token);
    }
    if (out->count < (out->problem ? most : 2))
        return gm_refuse(reader, token.start.place, "a number is missing; %s", form);
    if (out->count == 3) out->problem = &gm_forklift;
    reader->stream.at = cursor;
    return GM_OK;
}

/* Refuses a size before memory is set aside for it. Small ones get a closer look later. */
static gm_status check_promise(gm_reader *reader, uint64_t rows, uint64_t cols, uint64_t requests) {
    if (gm_check_size(rows, cols, requests, &reader->error)) return GM_BAD_INPUT;
    uint64_t least = rows * cols + requests;
    if (least < 4 * BLOCK || !gm_stream_ends_within(&reader->stream, least)) return GM_OK;
    return gm_refuse(reader, reader->instance.place,
                     "the header promises %" PRIu64 " cells and requests, more than the rest of "
                     "the input holds; correct the header, or see if the file was cut short",
                     least);
}

static gm_status read_header(gm_reader *reader, header *out) {
    gm_cursor *at = &reader->stream.at;
    size_t plain_size = scan_plain_header(&reader->stream, out);
    if (plain_size) gm_advance_lines(at, 1, plain_size);
    gm_status status = plain_size ? GM_OK : scan_header(reader, out);
    if (status) return status;
    bool crlf = gm_bytes(at)[-2] == '\r';
    reader->text = (gm_text_rows){.stride = out->numbers[1] + 1 + crlf, .stake = SIZE_MAX};
    if (out->problem) status = gm_draft_problem(reader, out->problem, reader->instance.place);
    return status ? status
                  : check_promise(reader, out->numbers[0], out->numbers[1], out->numbers[2]);
}

/* ---- Counts that disagree with the header ---- */

/* Whether an instance has to end before this line. */
static bool is_boundary(const gm_line *line) {
    return line->first.kind == GM_END || gm_line_is_header(line) || line->first.kind == '{' ||
           line->first.kind == '[';
}

static gm_status refuse_count(gm_reader *reader, gm_place place, const char *things,
                              size_t promised, size_t found) {
    return gm_refuse(reader, place,
                     "too few %s: found %zu, but the header on line %" PRIu64
                     " says %zu; correct the header or add the rest",
                     things, found, reader->instance.place.line, promised);
}

/* An answer to the promised part of a longer instance would be a wrong answer. */
static gm_status check_nothing_follows(gm_reader *reader) {
    gm_cursor *at = &reader->stream.at;
    size_t line_end = gm_available(at, 2) >= 2 ? line_end_size(gm_bytes(at)) : 0;
    if (line_end) gm_advance_lines(at, 1, line_end);
    if (gm_at_plain_header(&reader->stream)) return GM_OK;
    gm_line line = gm_line_next(&reader->stream);
    if (!gm_line_is_letters(&line) && (at->place.column == 1 || line.first.kind == GM_END))
        return GM_OK;
    const gm_instance *instance = &reader->instance;
    bool requests = instance->problem->has_requests;
    return gm_refuse(reader, line.first.start.place,
                     "too many %s: %s follows the %zu that the header on line %" PRIu64
                     " promises; correct the header, or start a remark with #",
                     requests ? "requests" : "rows", gm_quote_token(line.first).text,
                     requests ? instance->request_count : instance->rows, instance->place.line);
}

/* ---- Rows ---- */

static bool read_plain_rows(gm_reader *reader, char *out, size_t count) {
    size_t cols = reader->instance.cols, stride = reader->text.stride, size = count * stride;
    size_t taken = gm_stream_take(&reader->stream, out, size);
    bool plain =
        taken == size && gm_count_cells(reader->instance.problem, out, size) == count * cols;
    for (size_t end = stride; plain && end <= size; end += stride)
        plain = out[end - 1] == '\n' && (stride == cols + 1 || out[end - 2] == '\r');
    if (plain)
        gm_advance_lines(&reader->stream.at, count, 0);
    else
        gm_stream_give_back(&reader->stream, out, taken);
    return plain;
}

static gm_status read_row(gm_reader *reader, char *out) {
    const gm_instance *instance = &reader->instance;
    gm_buffer *cells = &reader->draft.cells;
    gm_line line = gm_line_next(&reader->stream);
    gm_place place = line.first.start.place;
    if (is_boundary(&line))
        return refuse_count(reader, place, "rows", instance->rows, reader->text.done);
    gm_buffer_clear(cells);
    gm_status status = gm_draft_line(reader, &line);
    if (status) return status;
    if (cells->size != instance->cols) {
        if (line.words == 1) place.column += gm_min(cells->size, instance->cols);
        return gm_refuse(reader, place,
                         "row %zu has length %zu, but the header on line %" PRIu64
                         " says %zu rows of %zu columns; correct the row or the header",
                         reader->text.done + 1, cells->size, instance->place.line, instance->rows,
                         instance->cols);
    }
    memcpy(out, cells->data, cells->size);
    reader->stream.at = line.end;
    return GM_OK;
}

static gm_status read_rows(gm_reader *reader, char *out, size_t count) {
    gm_text_rows *text = &reader->text;
    while (count) {
        size_t step = gm_min(count, text->stake);
        if (step * text->stride > BLOCK) step = gm_max(BLOCK / text->stride, 1);
        bool won = read_plain_rows(reader, out, step);
        text->stake = won ? gm_max(text->stake, 2 * step) : 1;
        if (!won && step > 1) continue;
        gm_status status = won ? GM_OK : read_row(reader, out);
        if (status) return status;
        count -= step;
        text->done += step;
        out += step * text->stride;
    }
    return GM_OK;
}

static gm_status pull_rows(const gm_instance *instance, size_t first, size_t count,
                           gm_buffer *space, gm_rows *rows, gm_error *error) {
    gm_reader *reader = instance->source.context;
    gm_status status = reader->error.status;
    gm_buffer_clear(space);
    if (!status && !gm_buffer_reserve(space, count * reader->text.stride))
        status = gm_fail_memory(&reader->error);
    if (!status) status = read_rows(reader, space->data, count);
    if (!status && first + count == instance->rows) status = check_nothing_follows(reader);
    if (reader->stream.failure.status) reader->error = reader->stream.failure;
    if (status || reader->error.status) *error = reader->error;
    *rows = (gm_rows){space->data, reader->text.stride};
    return reader->error.status;
}

void gm_skip_streamed_rows(gm_reader *reader) {
    const gm_instance *instance = &reader->instance;
    gm_buffer space = {0};
    while (!reader->error.status && reader->text.done < instance->rows) {
        size_t count = gm_min(instance->rows - reader->text.done, BLOCK / instance->cols + 1);
        pull_rows(instance, reader->text.done, count, &space, &(gm_rows){0}, &(gm_error){0});
    }
    gm_buffer_free(&space);
}

/* ---- Requests ---- */

/* Reads up to `count` that are in the window, upper case, and one space apart. */
static size_t read_plain_requests(gm_cursor *at, uint8_t *out, size_t count) {
    size_t available = gm_available(at, 0), used = 0, done = 0;
    const uint8_t *text = (const uint8_t *)gm_bytes(at);
    if (available && text[0] == ' ') used++;
    while (done < count && used + 3 <= available) {
        unsigned request = text[used] - 'A';
        size_t end = used + 1;
        if (request >= GM_LETTERS) break;
        if (GM_UNLIKELY(text[end] > ' ')) {
            if (text[end] != text[used] || text[++end] > ' ') break;
            request += GM_CRANE;
        }
        out[done++] = request;
        used = end;
        if (text[end] != ' ') break;
        used++;
    }
    gm_advance(at, used);
    return done;
}

static gm_status read_requests(gm_reader *reader, size_t count) {
    uint8_t *requests = gm_arena_take(reader->arena, gm_max(count, 1));
    if (!requests) return gm_fail_memory(&reader->error);
    gm_cursor *at = &reader->stream.at;
    size_t done = 0;
    while ((done += read_plain_requests(at, requests + done, count - done)) < count) {
        gm_cursor after = *at;
        gm_token token = gm_scan(&after);
        if (token.kind != '\n' && !gm_is_separator(token)) {
            int request = gm_parse_request(gm_bytes(&token.start), token.size);
            if (request < 0) {
                gm_line line = gm_line_from(*at);
                if (is_boundary(&line))
                    return refuse_count(reader, token.start.place, "requests", count, done);
                return gm_refuse_request(reader, gm_bytes(&token.start), token.size,
                                         token.start.place);
            }
            requests[done++] = request;
        }
        *at = after;
    }
    reader->instance.requests = requests;
    reader->instance.request_count = count;
    return GM_OK;
}

/* ---- The whole ---- */

/* In judge style it is the number of requests, after the rows, that makes a warehouse. */
static gm_status read_request_count(gm_reader *reader, uint64_t *count) {
    gm_instance *instance = &reader->instance;
    gm_line line = gm_line_next(&reader->stream);
    if (line.first.kind == GM_NUMBER && !gm_line_is_header(&line)) {
        reader->stream.at = line.first.start;
        *count = gm_token_value(gm_scan(&reader->stream.at));
        return check_promise(reader, 1, 1, *count);
    }
    bool light = !reader->draft.problem;
    for (size_t row = 0; light && row < instance->rows; row++)
        light = gm_count_cells(&gm_light, instance->grid.cells + row * instance->grid.stride,
                               instance->cols) == instance->cols;
    instance->problem = &gm_light;
    if (light) return GM_OK;
    return gm_refuse(reader, line.first.start.place,
                     "found %s where the number of requests should follow the %zu rows; if this is "
                     "light, whose cells are S, L and R, pass --problem light",
                     gm_quote_token(line.first).text, instance->rows);
}

gm_status gm_read_text(gm_reader *reader) {
    gm_instance *instance = &reader->instance;
    header head;
    gm_status status = read_header(reader, &head);
    if (status) return status;
    instance->problem = reader->draft.problem ? reader->draft.problem : &gm_forklift;
    instance->rows = head.numbers[0];
    instance->cols = head.numbers[1];
    if (!instance->problem->has_requests &&
        gm_worth_streaming(instance->problem, instance->rows, instance->cols)) {
        instance->source = (gm_row_source){pull_rows, reader, .sequential = true};
        return GM_OK;
    }

    char *cells = gm_arena_take(reader->arena, instance->rows * reader->text.stride);
    if (!cells) return gm_fail_memory(&reader->error);
    instance->grid = (gm_rows){cells, reader->text.stride};
    status = read_rows(reader, cells, instance->rows);
    if (!status && instance->problem->has_requests && head.count == 2)
        status = read_request_count(reader, &head.numbers[2]);
    if (!status && instance->problem->has_requests) status = read_requests(reader, head.numbers[2]);
    return status ? status : check_nothing_follows(reader);
}
