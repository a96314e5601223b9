/*
 * An instance with a header: the text format, or judge style, whose header has no name.
 *
 * The bulk path assumes that the rows are plain: upper case, one a line, ending as the header does.
 * It reads a block of them to where the kernel will find them, line ends and all. If each line end
 * is in its place and the block holds rows * cols cells, there is no room for anything else. If
 * not, the block goes back, and the step falls to one row and doubles with each success, so
 * failures cost no more than successes. A row that fails alone is read by tokens, which tolerates
 * what people type and places every error. Headers and requests have the same two paths.
 */
#include "io/cells.h"
#include "io/file_grid.h"
#include "io/io.h"
#include <inttypes.h>
#include <string.h>

enum { BLOCK = 8 * GM_READ_SIZE }; /* checked while it is still in the cache */

/* ---- The header ---- */

/* The size of the plain line end at `text`, or 0. */
static size_t line_end_size(const char *text) {
    return text[0] == '\n' ? 1 : text[0] == '\r' && text[1] == '\n' ? 2 : 0;
}

size_t gm_scan_plain_header(const char *start, size_t available, gm_header *out) {
    enum { DIGITS = 12 };
    char padded[GM_PLAIN_HEADER_BYTES];
    if (!available) return 0;
    if (available < sizeof padded)
        start = memcpy(memset(padded, 0, sizeof padded), start, available);

    const gm_problem *const *problem = gm_problems;
    while (*problem && (*problem)->name[0] != start[0]) problem++;
    if (!*problem) return 0;
    const char *next = start;
    for (const char *name = (*problem)->name; *name;)
        if (*next++ != *name++) return 0;
    *out = (gm_header){.problem = *problem, .count = 2 + (*problem)->has_requests};
    for (size_t i = 0; i < out->count; i++) {
        if (*next++ != ' ') return 0;
        const char *digits = next;
        for (; next < digits + DIGITS && *next >= '0' && *next <= '9'; next++)
            out->numbers[i] = 10 * out->numbers[i] + (*next - '0');
        if (next == digits) return 0;
    }
    return line_end_size(next) ? next + line_end_size(next) - start : 0;
}

bool gm_at_plain_header(gm_text_reader *reader) {
    const gm_cursor *at = &reader->stream.at;
    if (reader->header_end > at->offset) return true;
    const size_t available = gm_available(at, GM_PLAIN_HEADER_BYTES);
    if (!available) return false;
    reader->header_end =
        at->offset + gm_scan_plain_header(gm_bytes(at), available, &reader->header);
    return reader->header_end > at->offset;
}

static gm_status scan_header(gm_text_reader *reader, gm_header *out) {
    static const char form[] =
        "a header is `light ROWS COLUMNS` or `forklift ROWS COLUMNS REQUESTS`";
    gm_token first = gm_line_next(&reader->stream).first, token;
    gm_cursor cursor = first.start;
    *out = (gm_header){.problem = gm_problem_named(first)};
    if (out->problem) gm_scan(&cursor);
    size_t most = out->problem && !out->problem->has_requests ? 2 : 3;
    while (!gm_ends_line(token = gm_scan_item(&cursor))) {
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
static gm_status check_promise(gm_text_reader *reader, uint64_t rows, uint64_t cols,
                               uint64_t requests) {
    if (gm_check_size(rows, cols, requests, &reader->error)) return GM_BAD_INPUT;
    uint64_t least = rows * cols + requests;
    if (least < 4 * BLOCK || !gm_stream_ends_within(&reader->stream, least)) return GM_OK;
    return gm_refuse(reader, reader->instance.place,
                     "the header promises %" PRIu64 " cells and requests, more than the rest of "
                     "the input holds; correct the header, or see if the file was cut short",
                     least);
}

static gm_status read_header(gm_text_reader *reader) {
    gm_header *out = &reader->header;
    gm_cursor *at = &reader->stream.at;
    if (gm_at_plain_header(reader))
        gm_advance_lines(at, 1, reader->header_end - at->offset);
    else if (scan_header(reader, out))
        return GM_BAD_INPUT;
    reader->stride = out->numbers[1] + 1 + (gm_bytes(at)[-2] == '\r');
    reader->rows_done = 0;
    reader->step = SIZE_MAX;
    if (!out->problem) out->problem = reader->problem;
    if (reader->problem && reader->problem != out->problem)
        return gm_refuse(reader, reader->instance.place,
                         "this belongs to %s, but --problem says %s", out->problem->name,
                         reader->problem->name);
    return check_promise(reader, out->numbers[0], out->numbers[1], out->numbers[2]);
}

/* ---- Counts that disagree with the header ---- */

/* Whether an instance has to end before this line. */
static bool is_boundary(const gm_line *line) {
    return line->first.kind == GM_END || gm_line_is_header(line) || line->first.kind == '{' ||
           line->first.kind == '[';
}

static gm_status refuse_count(gm_text_reader *reader, gm_place place, const char *things,
                              size_t promised, size_t found) {
    return gm_refuse(reader, place,
                     "too few %s: found %zu, but the header on line %" PRIu64
                     " says %zu; correct the header or add the rest",
                     things, found, reader->instance.place.line, promised);
}

/* An answer to the promised part of a longer instance would be a wrong answer. */
static gm_status check_nothing_follows(gm_text_reader *reader) {
    gm_cursor *at = &reader->stream.at;
    size_t line_end = gm_available(at, 2) >= 2 ? line_end_size(gm_bytes(at)) : 0;
    if (line_end) gm_advance_lines(at, 1, line_end);
    if (at->place.column == 1 && gm_at_plain_header(reader)) return GM_OK;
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

static bool are_plain_rows(const gm_text_reader *reader, const char *text, size_t count) {
    const size_t cols = reader->instance.cols, stride = reader->stride, size = count * stride;
    if (gm_count_cells(reader->instance.problem, text, size) != count * cols) return false;
    for (size_t end = stride; end <= size; end += stride) {
        if (text[end - 1] != '\n') return false;
        if (stride > cols + 1 && text[end - 2] != '\r') return false;
    }
    return true;
}

/* Text that will stay where it is need not be copied. */
static bool borrow_plain_rows(gm_text_reader *reader) {
    gm_cursor *at = &reader->stream.at;
    const size_t rows = reader->instance.rows, size = rows * reader->stride;
    if (!reader->stream.is_held || gm_available(at, 0) < size) return false;
    if (!are_plain_rows(reader, gm_bytes(at), rows)) return false;
    reader->instance.grid = (gm_rows){gm_bytes(at), reader->stride};
    gm_advance_lines(at, rows, size);
    return true;
}

static bool read_plain_rows(gm_text_reader *reader, char *out, size_t count) {
    const size_t size = count * reader->stride;
    const size_t taken = gm_stream_take(&reader->stream, out, size);
    const bool plain = taken == size && are_plain_rows(reader, out, count);
    if (plain)
        gm_advance_lines(&reader->stream.at, count, 0);
    else
        gm_stream_give_back(&reader->stream, out, taken);
    return plain;
}

static gm_status read_row(gm_text_reader *reader, char *out) {
    const gm_instance *instance = &reader->instance;
    gm_line line = gm_line_next(&reader->stream);
    gm_place place = line.first.start.place;
    if (is_boundary(&line))
        return refuse_count(reader, place, "rows", instance->rows, reader->rows_done);
    gm_cursor cursor = line.first.start;
    size_t length = 0;
    for (gm_token word; !gm_ends_line(word = gm_scan_item(&cursor)); length += word.size) {
        const size_t kept = gm_min(length, instance->cols);
        if (gm_read_cells(reader, instance->problem, word, out + kept, instance->cols - kept))
            return GM_BAD_INPUT;
    }
    if (length != instance->cols) {
        if (line.words == 1) place.column += gm_min(length, instance->cols);
        return gm_refuse(reader, place,
                         "row %zu has length %zu, but the header on line %" PRIu64
                         " says %zu rows of %zu columns; correct the row or the header",
                         reader->rows_done + 1, length, instance->place.line, instance->rows,
                         instance->cols);
    }
    reader->stream.at = line.end;
    return GM_OK;
}

static gm_status read_rows(gm_text_reader *reader, char *out, size_t count) {
    while (count) {
        size_t step = gm_min(count, reader->step);
        if (step * reader->stride > BLOCK) step = gm_max(BLOCK / reader->stride, 1);
        bool plain = read_plain_rows(reader, out, step);
        reader->step = plain ? gm_max(reader->step, 2 * step) : 1;
        if (!plain && step > 1) continue;
        gm_status status = plain ? GM_OK : read_row(reader, out);
        if (status) return status;
        count -= step;
        reader->rows_done += step;
        out += step * reader->stride;
    }
    return GM_OK;
}

gm_status gm_read_streamed_rows(gm_text_reader *reader, size_t count, gm_buffer *space) {
    gm_status status = reader->error.status;
    gm_buffer_clear(space);
    if (!status && !gm_buffer_reserve(space, count * reader->stride))
        status = gm_fail_memory(&reader->error);
    if (!status) status = read_rows(reader, space->data, count);
    if (!status && reader->rows_done == reader->instance.rows && reader->instance.source.sequential)
        check_nothing_follows(reader);
    if (reader->stream.failure.status) reader->error = reader->stream.failure;
    return reader->error.status;
}

static gm_status pull_rows(const gm_instance *instance, size_t first, size_t count,
                           gm_buffer *space, gm_rows *rows, gm_error *error) {
    (void)first;
    gm_text_reader *reader = instance->source.context;
    if (gm_read_streamed_rows(reader, count, space)) *error = reader->error;
    *rows = (gm_rows){space->data, reader->stride};
    return reader->error.status;
}

void gm_skip_streamed_rows(gm_text_reader *reader) {
    const gm_instance *instance = &reader->instance;
    gm_buffer space = {0};
    while (!reader->error.status && reader->rows_done < instance->rows) {
        size_t count = gm_min(instance->rows - reader->rows_done, BLOCK / instance->cols + 1);
        gm_read_streamed_rows(reader, count, &space);
    }
    gm_buffer_free(&space);
}

/* Checks the rows of a grid that is to stay in its file, as far as they are plain. */
static void pass_plain_rows(gm_text_reader *reader) {
    const size_t rows = reader->instance.rows, step = gm_ceil_div(BLOCK, reader->stride);
    gm_buffer space = {0};
    for (size_t count; (count = gm_min(step, rows - reader->rows_done)); reader->rows_done += count)
        if (!gm_buffer_reserve(&space, count * reader->stride) ||
            !read_plain_rows(reader, space.data, count))
            break;
    gm_buffer_free(&space);
}

/* A fault in the rows is worth more to the user than the lack of memory that it led to. */
static gm_status refuse_untidy(gm_text_reader *reader) {
    const gm_place place = reader->stream.at.place;
    gm_skip_streamed_rows(reader);
    if (reader->error.status) return reader->error.status;
    gm_refuse(reader, place,
              "out of memory: a grid this large can stay in its file only if each row is a line of "
              "upper-case letters and nothing else, and one at or soon after this line is not");
    return reader->error.status = GM_NO_MEMORY;
}

/* Reads all the rows. If they are too many to load and every one is plain, they stay in their file.
 */
static gm_status read_grid(gm_text_reader *reader) {
    gm_instance *instance = &reader->instance;
    const size_t stride = reader->stride;
    if (borrow_plain_rows(reader)) return GM_OK;
    const size_t most_loaded = reader->most_loaded ? reader->most_loaded : GM_LOADED_CELLS;
    char *cells = NULL;
    if (instance->rows * instance->cols < most_loaded)
        cells = gm_arena_take(reader->arena, instance->rows * stride);
    if (!cells && reader->header.problem &&
        gm_worth_windows(instance->problem, instance->rows, instance->cols) &&
        gm_file_grid_open(&reader->stream, stride, reader->arena, &instance->source)) {
        pass_plain_rows(reader);
        if (reader->rows_done == instance->rows) return GM_OK;
    }
    if (!cells) cells = gm_arena_take(reader->arena, instance->rows * stride);
    if (!cells && instance->source.pull) return refuse_untidy(reader);
    if (!cells) return gm_fail_memory(&reader->error);
    const size_t passed = reader->rows_done;
    if (passed && gm_instance_copy(instance, passed, cells, stride, &reader->error))
        return reader->error.status;
    instance->source = (gm_row_source){0};
    instance->grid = (gm_rows){cells, stride};
    return read_rows(reader, cells + passed * stride, instance->rows - passed);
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

static gm_status read_requests(gm_text_reader *reader, size_t count) {
    uint8_t *requests = gm_arena_take(reader->arena, gm_max(count, 1));
    if (!requests) return gm_fail_memory(&reader->error);
    gm_cursor *at = &reader->stream.at;
    size_t done = 0;
    while ((done += read_plain_requests(at, requests + done, count - done)) < count) {
        gm_cursor after = *at;
        gm_token token = gm_scan(&after);
        if (token.kind != '\n' && !gm_is_separator(token)) {
            int request = gm_parse_request(token);
            if (request < 0) {
                gm_line line = gm_line_from(*at);
                if (is_boundary(&line))
                    return refuse_count(reader, token.start.place, "requests", count, done);
                return gm_refuse_request(reader, token);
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
static gm_status read_request_count(gm_text_reader *reader, uint64_t *count) {
    gm_instance *instance = &reader->instance;
    gm_line line = gm_line_next(&reader->stream);
    if (line.first.kind == GM_NUMBER && !gm_line_is_header(&line)) {
        reader->stream.at = line.first.start;
        *count = gm_token_value(gm_scan(&reader->stream.at));
        return check_promise(reader, 1, 1, *count);
    }
    bool light = !reader->problem;
    for (size_t row = 0; light && row < instance->rows; row++)
        light = gm_count_cells(&gm_light, instance->grid.cells + row * instance->grid.stride,
                               instance->cols) == instance->cols;
    instance->problem = &gm_light;
    if (light) return GM_OK;
    return gm_refuse(reader, line.first.start.place,
                     "found %s where the number of requests should follow the %zu rows; if this is "
                     "light, whose cells are S, L and R, start the header with `light`",
                     gm_quote_token(line.first).text, instance->rows);
}

gm_status gm_read_text(gm_text_reader *reader) {
    gm_instance *instance = &reader->instance;
    gm_header *head = &reader->header;
    gm_status status = read_header(reader);
    if (status) return status;
    instance->problem = head->problem ? head->problem : &gm_forklift;
    instance->rows = head->numbers[0];
    instance->cols = head->numbers[1];
    if (!instance->problem->has_requests &&
        gm_worth_streaming(instance->problem, instance->rows, instance->cols)) {
        if (!gm_file_grid_pass(reader))
            instance->source = (gm_row_source){pull_rows, reader, .sequential = true};
        return GM_OK;
    }

    status = read_grid(reader);
    if (!status && instance->problem->has_requests && head->count == 2)
        status = read_request_count(reader, &head->numbers[2]);
    if (!status && instance->problem->has_requests)
        status = read_requests(reader, head->numbers[2]);
    return status ? status : check_nothing_follows(reader);
}

gm_status gm_read_next_text(gm_text_reader *reader, gm_arena *arena) {
    gm_stream *stream = &reader->stream;
    const bool ended = !gm_at_plain_header(reader) && gm_line_next(stream).first.kind == GM_END;
    reader->arena = arena;
    reader->instance = (gm_instance){.place = stream->at.place};
    const gm_status status = ended ? GM_STOPPED : gm_read_text(reader);
    if (status && !reader->error.place.line) reader->error.place = reader->instance.place;
    return stream->failure.status ? (reader->error = stream->failure).status : status;
}
