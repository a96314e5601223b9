#include "io/reader.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TITLE_LINES = 8 };

gm_status gm_refuse(gm_reader *reader, gm_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->error.cause, sizeof reader->error.cause, format, arguments);
    va_end(arguments);
    reader->error.status = GM_BAD_INPUT;
    reader->error.place = place;
    return GM_BAD_INPUT;
}

/* ---- Between instances ---- */

/* Whether an instance starts here that shows its own extent, as bare rows do not. */
static bool starts_instance(const gm_line *line) {
    return line->has_list || (gm_line_is_header(line) &&
                              (line->first.kind == GM_NUMBER || gm_problem_named(line->first)));
}

/* A title must not be data that lost its header. A lone word could be a row, so only the first
 * line may be one, and not one that light would take. */
static bool could_be_title(const gm_line *line, bool is_first) {
    if (!gm_line_is_letters(line)) return line->first.kind != GM_END;
    if (line->longest <= 2) return false;
    if (line->words > 1) return true;
    const char *word = gm_bytes(&line->first.start);
    for (size_t i = 0; i < line->letters; i++)
        if (!strchr(gm_light.alphabet, word[i] & ~32)) return is_first;
    return false;
}

/* The next line, looking past a table's heading or the file's title if an instance follows. */
static gm_line skip_titles(gm_reader *reader, bool at_top) {
    gm_line first = gm_line_next(&reader->stream), line = first;
    bool needs_header = false; /* above a list, such a title could be a part of it */
    for (int titles = 0; !starts_instance(&line); titles++) {
        gm_heading heading = gm_heading_of(&line);
        bool skippable = heading ? heading == GM_HEADING : at_top && could_be_title(&line, !titles);
        if (!skippable || titles == MAX_TITLE_LINES) return first;
        needs_header |= !heading && (line.has_quote || gm_continues_pasted(&line));
        bool leads = heading && line.end.offset == first.end.offset;
        line = gm_line_from(line.end);
        if (leads && line.has_quote) first = line; /* a table's row, if perhaps a damaged one */
    }
    return needs_header && line.has_list ? first : line;
}

static void skip_line(gm_stream *stream) {
    while (!gm_ends_line(gm_scan(&stream->at))) continue;
}

/* After a bad instance, consumes what is left of it. */
static void find_next_instance(gm_reader *reader) {
    gm_stream *stream = &reader->stream;
    if (reader->array.line) {
        int kind;
        do kind = gm_scan_over_lines(&stream->at).kind;
        while (kind != GM_END && !gm_at_json_object(stream->at));
        if (kind == GM_END) reader->array.line = 0;
        return;
    }
    if (stream->at.offset <= reader->start.offset) skip_line(stream);
    for (gm_line line; (line = gm_line_next(stream)).first.kind != GM_END; skip_line(stream)) {
        bool indented = line.first.start.place.column > reader->start.place.column;
        if (gm_line_is_header(&line) || gm_at_json_object(line.first.start) ||
            (line.has_list && !indented && !gm_continues_pasted(&line)))
            return;
    }
}

/* Whether the line opens a JSON array. `[]` is one only as a whole file. */
static bool opens_array(const gm_line *line, bool at_top) {
    if (line->first.kind != '[') return false;
    gm_cursor ahead = line->end;
    return gm_at_json_object(ahead) || (at_top && gm_scan_over_lines(&ahead).kind == ']' &&
                                        gm_scan_over_lines(&ahead).kind == GM_END);
}

/* Consumes what comes before the array's next element, or its end. True if there is an element. */
static bool find_array_element(gm_reader *reader) {
    for (gm_cursor after = reader->stream.at; reader->array.line; reader->stream.at = after) {
        gm_token token = gm_scan(&after);
        if (!gm_token_in(token, ",\n]")) return true;
        if (token.kind == ']') reader->array.line = 0;
    }
    return false;
}

/* ---- One instance ---- */

static void begin_at(gm_reader *reader, gm_cursor start) {
    reader->stream.at = reader->start = start;
    reader->instance.place = start.place;
}

static gm_status read_array_element(gm_reader *reader) {
    gm_token token = gm_peek(reader->stream.at);
    begin_at(reader, token.start);
    if (gm_at_json_object(token.start)) return gm_read_json(reader);
    if (token.kind == GM_END)
        return gm_refuse(reader, reader->array,
                         "this array is not closed; was the file cut short?");
    return gm_refuse(reader, token.start.place, "found %s where an object or `]` should be",
                     gm_quote_token(token).text);
}

static gm_status read_from_line(gm_reader *reader, const gm_line *line) {
    begin_at(reader, line->first.start);
    if (gm_at_json_object(line->first.start)) return gm_read_json(reader);
    if (line->has_list || line->first.kind == '[') return gm_read_pasted(reader, false);
    if (gm_line_is_header(line) || gm_problem_named(line->first)) return gm_read_text(reader);
    if (gm_heading_of(line) == GM_SHUFFLED_HEADING)
        return gm_refuse(
            reader, line->first.start.place,
            "put the table's columns in the order of the problem page: rows, requests, result");
    if (gm_continues_pasted(line)) return gm_read_pasted(reader, false);
    if (gm_line_is_letters(line) && (line->words == 1 || line->longest == 1))
        return gm_read_bare(reader);
    return gm_refuse(reader, line->first.start.place,
                     "the line that starts with %s is not a header, a single row, a list or JSON; "
                     "correct it, or start a remark with #",
                     gm_quote_token(line->first).text);
}

/* Returns GM_STOPPED at the end of the file. */
static gm_status read_instance(gm_reader *reader) {
    gm_stream *stream = &reader->stream;
    bool at_top = !stream->at.offset;
    for (; !find_array_element(reader); at_top = false) {
        begin_at(reader, stream->at);
        if (gm_at_plain_header(stream)) return gm_read_text(reader);
        gm_line line = skip_titles(reader, at_top);
        if (line.first.kind == GM_END) return GM_STOPPED;
        if (!opens_array(&line, at_top)) return read_from_line(reader, &line);
        reader->array = line.first.start.place;
        stream->at = line.end;
    }
    return read_array_element(reader);
}

/* ---- The feed ---- */

/* Deals with what the previous instance left behind. False if it has to be the last. */
static bool settle_previous(gm_reader *reader) {
    if (reader->instance.source.pull) {
        gm_skip_streamed_rows(reader);
        reader->lost = true;
    }
    gm_status status = reader->error.status;
    if (!status) return true;
    if (!reader->options.keep_going || status == GM_NO_MEMORY) return false;
    if (reader->stream.failure.status)
        gm_stream_close(&reader->stream);
    else if (reader->lost)
        find_next_instance(reader);
    return true;
}

static bool next(gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    gm_reader *reader = (gm_reader *)feed;
    gm_stream *stream = &reader->stream;
    if (!settle_previous(reader)) return false;
    reader->arena = arena;
    reader->instance = (gm_instance){.index = reader->index};
    reader->error.status = GM_OK;
    reader->lost = true;
    gm_draft_reset(reader);

    gm_status status = GM_STOPPED;
    while (status == GM_STOPPED) {
        if (!stream->at.stream) {
            if (!reader->paths_left) return false;
            reader->paths_left--;
            reader->array.line = 0;
            gm_stream_open(stream, *reader->paths++, NULL, 0);
        }
        status = stream->failure.status ? GM_OK : read_instance(reader);
        if (status && !reader->error.place.file) reader->error.place = reader->instance.place;
        if (stream->failure.status) status = (reader->error = stream->failure).status;
        if (status == GM_STOPPED) gm_stream_close(stream);
    }
    reader->error.status = status; /* a notation may have failed before another one worked */
    if (status)
        reader->instance = (gm_instance){.index = reader->index,
                                         .place = reader->error.place,
                                         .error = gm_error_keep(arena, &reader->error)};
    *instance = reader->instance;
    reader->index++;
    return true;
}

gm_reader *gm_reader_open(const char *const *paths, size_t count, gm_reader_options options) {
    gm_reader *reader = malloc(sizeof *reader);
    if (reader)
        *reader =
            (gm_reader){.feed.next = next, .options = options, .paths = paths, .paths_left = count};
    return reader;
}

gm_reader *gm_reader_open_text(const char *name, const char *text, size_t size,
                               gm_reader_options options) {
    gm_reader *reader = gm_reader_open(NULL, 0, options);
    if (reader) gm_stream_open(&reader->stream, name, text ? text : "", size);
    return reader;
}

gm_feed *gm_reader_feed(gm_reader *reader) {
    return &reader->feed;
}

void gm_reader_close(gm_reader *reader) {
    if (!reader) return;
    gm_stream_close(&reader->stream);
    gm_buffer_free(&reader->draft.cells);
    gm_buffer_free(&reader->draft.requests);
    gm_buffer_free(&reader->draft.expected);
    free(reader);
}
