/* Choosing the notation of the next instance. */
#include "input/decode.h"
#include "input/notation/notation.h"
#include <string.h>

/* Has the next instance start at `start`. */
static void begin_at(gm_reader *reader, gm_cursor start) {
    reader->file.start = start.offset;
    reader->file.indent = start.place.column;
    reader->text.reader.instance.place = start.place;
}

static void consume_up_to(gm_reader *reader, gm_cursor start) {
    stream_of(reader)->at = start;
    begin_at(reader, start);
}

static bool read_text(gm_reader *reader) {
    return gm_read_text(&reader->text.reader) == GM_OK;
}

/* The text format is ASCII outside its comments, and is much faster to read unconverted. So unless
 * its characters are wide, a file's encoding is looked into only where something else starts. */
static void settle_encoding(gm_reader *reader) {
    enum { GLIMPSE = 256 };
    gm_stream *stream = stream_of(reader);
    if (reader->file.encoding_known) return;
    const size_t size = MIN(gm_available(&stream->at, GLIMPSE), GLIMPSE);
    const bool is_wide = size && memchr(gm_bytes(&stream->at), '\0', size);
    if (!is_wide && outline_of(gm_line_next(stream)).kind == HEADER_LINE) return;
    gm_decode_stream(stream);
    reader->file.encoding_known = true;
}

/* ---- JSON arrays ---- */

/* `[]` is one only as a whole file. */
static bool opens_array(const gm_reader *reader, const outline *line) {
    if (line->line.first.kind != '[' || line->kind != LIST_LINE) return false;
    gm_cursor ahead = line->end;
    if (at_object(ahead)) return true;
    if (instances_before(reader) || gm_scan_over_lines(&ahead).kind != ']') return false;
    return gm_scan_over_lines(&ahead).kind == GM_END;
}

/* Consumes what comes before the array's next element, or its end. True if there is an element. */
static bool find_array_element(gm_reader *reader) {
    gm_cursor *at = &stream_of(reader)->at;
    while (in_array(reader)) {
        gm_cursor after = *at;
        const gm_token token = gm_scan(&after);
        if (!gm_token_in(token, ",\n]")) return true;
        if (token.kind == ']') reader->file.array.line = 0;
        *at = after;
    }
    return false;
}

static bool read_array_element(gm_reader *reader) {
    const gm_token token = gm_peek(stream_of(reader)->at);
    consume_up_to(reader, token.start);
    if (at_object(token.start)) return read_json_object(reader);
    if (token.kind == GM_END)
        return refuse_at(reader, reader->file.array,
                         "this array is not closed; was the file cut short?");
    return refuse_token(reader, token, "stands where an object or `]` should be");
}

/* ---- Any other start ---- */

static bool read_after(gm_reader *reader, const remarks *above) {
    const outline *next = &above->next;
    const gm_token first = next->line.first;
    if (next->kind == ROW_LINE) {
        begin_at(reader, first.start);
        return read_bare(reader, above);
    }
    consume_up_to(reader, first.start);
    if (next->kind == NO_LINE) return false;
    if (at_object(first.start)) return read_json_object(reader);
    if (next->role == ROLE_ANSWER && previous_lacks_answer(reader))
        return refuse_at(
            reader, first.start.place,
            "this answer is apart from the instance above it; write it straight after "
            "pasted lists or bare rows, or inside an object, as the text format has none");
    const bool is_pasted = next->kind == LIST_LINE || first.kind == '[';
    if (is_pasted || next->role == ROLE_ANSWER) return read_pasted(reader, first.start);
    if (gm_line_is_header(&next->line) || gm_problem_named(first)) return read_text(reader);
    return refuse_at(reader, first.start.place,
                     "the line that starts with %s is not a header, a single row, a list or JSON; "
                     "correct it, or start a remark with #",
                     gm_quote_token(first).text);
}

bool read_any_notation(gm_reader *reader) {
    gm_stream *stream = stream_of(reader);
    draft_reset(reader);
    while (!find_array_element(reader)) {
        begin_at(reader, stream->at);
        if (gm_at_plain_header(&reader->text.reader)) return read_text(reader);
        settle_encoding(reader);
        const remarks above = find_remarks(reader);
        begin_at(reader, stream->at);
        if (!check_remarks(reader, &above)) return false;
        if (!opens_array(reader, &above.next)) return read_after(reader, &above);
        reader->file.array = above.next.line.first.start.place;
        stream->at = above.next.end;
    }
    return read_array_element(reader);
}
