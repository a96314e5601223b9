/* Opening files, choosing each instance's notation, and going on after a bad instance. */
#include "input/decode.h"
#include "input/notation/notation.h"
#include "system/system.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Files ---- */

static const struct {
    const char *start, *cause;
} foreign_files[] = {
    {"\x1F\x8B", "this is a gzip file; pipe it through `gzip -dc`"},
    {"\xFD\x37zXZ", "this is an xz file; pipe it through `xz -dc`"},
    {"\x28\xB5\x2F\xFD", "this is a zstd file; pipe it through `zstd -dc`"},
    {"BZh91AY&", "this is a bzip2 file; pipe it through `bzip2 -dc`"},
    {"PK\3\4", "this is a zip archive or an office document; unpack it, or save it as text"},
    {"{\\rtf", "this is rich text (RTF); save it as plain text"},
};

static void expect_text(gm_stream *stream) {
    const size_t size = gm_available(&stream->at, 8);
    if (size >= 3 && !memcmp(gm_bytes(&stream->at), "\0\0", 3))
        gm_stream_fail(stream, GM_BAD_INPUT, "this is a binary file, not text");
    for (size_t i = 0; i < GM_COUNT(foreign_files); i++) {
        const char *start = foreign_files[i].start;
        if (size >= strlen(start) && !memcmp(gm_bytes(&stream->at), start, strlen(start)))
            gm_stream_fail(stream, GM_BAD_INPUT, foreign_files[i].cause);
    }
    gm_decode_stream(stream);
}

static void open_file(gm_stream *stream, const char *path) {
    const bool is_stdin = !strcmp(path, "-");
    int file = is_stdin ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    /* A socket, or another user's pipe, cannot be opened again by name. */
    if (file < 0 && (is_stdin || !strcmp(path, "/dev/stdin")))
        file = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    struct stat about = {0};
    const int cause = file < 0 || fstat(file, &about) ? errno : 0;
    gm_stream_open_file(stream, is_stdin ? "<stdin>" : path, file);
    if (cause || S_ISDIR(about.st_mode)) {
        stream->at.place.line = stream->at.place.column = 0;
        gm_stream_fail(stream, cause == ENOMEM ? GM_NO_MEMORY : GM_BAD_INPUT,
                       cause ? strerror(cause) : "this is a folder; name the files in it");
    }
    if (S_ISFIFO(about.st_mode)) pipe_enlarge(file);
    expect_text(stream);
}

/* ---- One instance ---- */

static void begin(gm_reader *reader) {
    const gm_cursor *at = &reader->text.reader.stream.at;
    reader->start = at->offset;
    reader->indent = at->place.column;
    reader->text.reader.instance.place = at->place;
}

/* Whether the line opens a JSON array. `[]` is one only as a whole file. */
static bool opens_array(const gm_outline *line, bool at_top) {
    if (line->line.first.kind != '[' || line->kind != GM_LIST) return false;
    gm_cursor ahead = line->end;
    return gm_at_object(ahead) || (at_top && gm_scan_over_lines(&ahead).kind == ']' &&
                                   gm_scan_over_lines(&ahead).kind == GM_END);
}

/* Consumes what comes before the array's next element, or its end. True if there is an element. */
static bool find_array_element(gm_reader *reader) {
    for (gm_cursor *at = &reader->text.reader.stream.at; reader->array.line;) {
        gm_cursor after = *at;
        gm_token token = gm_scan(&after);
        if (!gm_token_in(token, ",\n]")) return true;
        if (token.kind == ']') reader->array.line = 0;
        *at = after;
    }
    return false;
}

static gm_status read_array_element(gm_reader *reader) {
    gm_token token = gm_peek(reader->text.reader.stream.at);
    reader->text.reader.stream.at = token.start;
    begin(reader);
    if (gm_at_object(token.start)) return gm_read_object(reader);
    if (token.kind != GM_END)
        return gm_refuse_token(&reader->text.reader, token,
                               "stands where an object or `]` should be");
    return gm_refuse(&reader->text.reader, reader->array,
                     "this array is not closed; was the file cut short?");
}

static gm_status read_from_line(gm_reader *reader, const gm_outline *o) {
    const gm_line *line = &o->line;
    reader->text.reader.stream.at = line->first.start;
    begin(reader);
    if (gm_at_object(line->first.start)) return gm_read_object(reader);
    if (o->kind == GM_LIST || line->first.kind == '[') return gm_read_pasted(reader);
    if (gm_line_is_header(line) || gm_problem_named(line->first))
        return gm_read_text(&reader->text.reader);
    if (o->is_shuffled)
        return gm_refuse(
            &reader->text.reader, line->first.start.place,
            "put the table's columns in the order of the problem page: rows, requests, result");
    if (o->role > GM_ROWS) return gm_read_pasted(reader);
    if (gm_line_is_letters(line) && (line->words == 1 || line->longest == 1))
        return gm_read_bare(reader);
    return gm_refuse(&reader->text.reader, line->first.start.place,
                     "the line that starts with %s is not a header, a single row, a list or JSON; "
                     "correct it, or start a remark with #",
                     gm_quote_token(line->first).text);
}

/* Returns GM_STOPPED at the end of the file. */
static gm_status read_instance(gm_reader *reader) {
    gm_cursor *at = &reader->text.reader.stream.at;
    for (bool at_top = !at->offset; !find_array_element(reader); at_top = false) {
        begin(reader);
        if (gm_at_plain_header(&reader->text.reader)) return gm_read_text(&reader->text.reader);
        gm_draft_reset(reader);
        gm_outline line = gm_skip_remarks(reader, at_top);
        if (line.kind == GM_NO_LINE) return GM_STOPPED;
        if (!opens_array(&line, at_top)) return read_from_line(reader, &line);
        reader->array = line.line.first.start.place;
        *at = line.end;
    }
    gm_draft_reset(reader);
    return read_array_element(reader);
}

/* ---- After a bad instance ---- */

/* Whether the line holds one list, of requests that are no light grid. */
static bool is_lone_requests(const gm_outline *line) {
    gm_cursor cursor = line->end;
    for (gm_token token; !gm_ends_line(token = gm_scan(&cursor));)
        if (gm_is_opener(token) || (token.kind == GM_LETTERS_ONLY && gm_parse_request(token) < 0))
            return false;
    return gm_lists_requests(line);
}

/* Whether the next line starts an instance, and is no part of the bad one. */
static bool resumes_here(gm_reader *reader) {
    gm_draft *draft = &reader->draft;
    const gm_outline o = gm_outline_of(gm_line_next(&reader->text.reader.stream));
    const gm_cursor start = o.line.first.start;
    if (o.kind == GM_NO_LINE || gm_line_is_header(&o.line) || gm_at_object(start)) return true;
    if (o.kind != GM_LIST || o.role > GM_ROWS || start.place.column > reader->indent) return false;
    if (o.role || draft->requests_given || draft->problem == &gm_light || !is_lone_requests(&o))
        return true;
    draft->requests_given = true;
    return false;
}

/* Consumes what is left of it. Brackets that close are passed whole, whatever they hold. */
static void find_next_instance(gm_reader *reader) {
    gm_cursor *at = &reader->text.reader.stream.at;
    const bool in_array = reader->array.line,
               was_object = at->offset <= reader->start && gm_at_object(*at);
    for (bool new_line = at->offset > reader->start;
         in_array || !new_line || !resumes_here(reader);) {
        const gm_token token = gm_scan(at);
        const bool is_first = token.start.offset == reader->start;
        gm_cursor after = *at;
        const bool whole = gm_is_opener(token) && gm_skip_value(token, &after);
        if (whole) *at = after;
        if (token.kind == GM_END) reader->array.line = 0;
        if (token.kind == GM_END || (in_array && is_first && whole)) return;
        if ((in_array || (was_object && is_first && whole)) && gm_at_object(*at)) return;
        new_line = token.kind == '\n';
    }
}

/* ---- The feed ---- */

/* Skips whatever is unread of the previous instance. False if its error ends the input. */
static bool finish_previous(gm_reader *reader) {
    gm_text_reader *in = &reader->text.reader;
    if (in->instance.source.pull) gm_skip_streamed_rows(in);
    if (!in->error.status) return true;
    if (!reader->options.keep_going || in->error.status == GM_NO_MEMORY) return false;
    if (in->stream.failure.status)
        gm_stream_close(&in->stream);
    else
        find_next_instance(reader);
    return true;
}

/* Clears only what a notation may leave unset: zeroing the whole would cost a small grid 2%. */
static void start_instance(gm_instance *instance, uint64_t index) {
    instance->index = index;
    instance->grid.cells = NULL;
    instance->source = (gm_row_source){0};
    instance->requests = NULL;
    instance->request_count = 0;
    instance->expected = (gm_answer){0};
    instance->error = NULL;
}

static bool next(gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    gm_reader *reader = (gm_reader *)feed;
    gm_text_reader *in = &reader->text.reader;
    gm_stream *stream = &in->stream;
    if (!finish_previous(reader)) return false;
    reader->lacks_answer = in->instance.rows && !in->instance.expected.count;
    in->arena = arena;
    start_instance(&in->instance, in->index);
    in->error.status = GM_OK;

    gm_status status = GM_STOPPED;
    while (status == GM_STOPPED) {
        if (!stream->at.stream) {
            if (!reader->paths_left) return false;
            reader->paths_left--;
            reader->array.line = in->header_end = reader->lacks_answer = 0;
            open_file(stream, *reader->paths++);
        }
        status = stream->failure.status ? GM_OK : read_instance(reader);
        if (status && !in->error.place.file) in->error.place = in->instance.place;
        if (stream->failure.status) status = (in->error = stream->failure).status;
        if (status == GM_STOPPED) gm_stream_close(stream);
    }
    if (status)
        in->instance = (gm_instance){.index = in->index,
                                     .place = in->error.place,
                                     .error = gm_error_keep(arena, &in->error)};
    *instance = in->instance;
    in->index++;
    reader->text.may_start = !status && !instance->source.pull && !reader->array.line;
    return true;
}

gm_reader *gm_reader_open(const char *const *paths, size_t count, gm_reader_options options) {
    gm_reader *reader = malloc(sizeof *reader);
    if (!options.warn) options.warn = gm_print_warning;
    if (!reader) return NULL;
    *reader = (gm_reader){.text.feed = {.next = next, .ranges = &gm_text_ranges},
                          .text.reader.problem = options.problem,
                          .options = options,
                          .paths = paths,
                          .paths_left = count};
    return reader;
}

gm_reader *gm_reader_open_text(const char *name, const char *text, size_t size,
                               gm_reader_options options) {
    gm_reader *reader = gm_reader_open(NULL, 0, options);
    if (!reader) return NULL;
    gm_stream_open_text(&reader->text.reader.stream, name, text, size);
    expect_text(&reader->text.reader.stream);
    return reader;
}

gm_feed *gm_reader_feed(gm_reader *reader) {
    return &reader->text.feed;
}

void gm_reader_close(gm_reader *reader) {
    if (!reader) return;
    gm_stream_close(&reader->text.reader.stream);
    gm_buffer_free(&reader->draft.cells);
    gm_buffer_free(&reader->draft.requests);
    gm_buffer_free(&reader->draft.expected);
    free(reader);
}
