/* Going on after a bad instance, at the next header, object or list that is no part of it. */
#include "input/notation/notation.h"

/* Whether the line holds one list, of requests that are no light grid. */
static bool is_lone_requests(const outline *line) {
    gm_cursor cursor = line->end;
    for (gm_token token; !gm_ends_line(token = gm_scan(&cursor));)
        if (is_opener(token)) return false;
    return lists_requests(line) && !lists_light_rows(line);
}

/* Whether the next line starts an instance. The bad one may claim one list of requests. */
static bool resumes_at_next_line(gm_reader *reader) {
    draft *bad = &reader->draft;
    const outline next = outline_of(gm_line_next(stream_of(reader)));
    const gm_cursor start = next.line.first.start;
    if (next.kind == NO_LINE || gm_line_is_header(&next.line) || at_object(start)) return true;
    if (next.kind != LIST_LINE || start.place.column > reader->file.indent) return false;
    if (next.role) return next.role == ROLE_ROWS;
    const bool lacks_requests = !bad->requests_given && bad->problem != &gm_light;
    if (!lacks_requests || !is_lone_requests(&next)) return true;
    bad->requests_given = true;
    return false;
}

/* Consumes a token or, if it opens brackets that close, all that they hold. */
static gm_token consume_item(gm_cursor *at, bool *is_bracketed) {
    const gm_token token = gm_scan(at);
    gm_cursor after = *at;
    *is_bracketed = is_opener(token) && skip_value(token, &after);
    if (*is_bracketed) *at = after;
    return token;
}

static void skip_bad_element(gm_reader *reader) {
    gm_cursor *at = &stream_of(reader)->at;
    for (bool is_first = true;; is_first = false) {
        bool is_bracketed;
        if (consume_item(at, &is_bracketed).kind == GM_END) reader->file.array.line = 0;
        if (!in_array(reader) || (is_first && is_bracketed) || at_object(*at)) return;
    }
}

void skip_bad_instance(gm_reader *reader) {
    gm_cursor *at = &stream_of(reader)->at;
    if (in_array(reader)) {
        skip_bad_element(reader);
        return;
    }
    /* The text format's reader stops at the fault, and the others at the instance's start. */
    bool at_new_line = at->offset > reader->file.start;
    bool at_bad_object = !at_new_line && at_object(*at);
    while (!at_new_line || !resumes_at_next_line(reader)) {
        bool is_bracketed;
        const gm_token token = consume_item(at, &is_bracketed);
        if (token.kind == GM_END) return;
        if (at_bad_object && is_bracketed && at_object(*at)) return;
        at_bad_object = false;
        at_new_line = token.kind == '\n';
    }
}
