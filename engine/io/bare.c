/*
 * Rows without a header. The rows are the lines shaped like the first, and any others are requests.
 * Where that leaves two readings, the input is refused rather than guessed at.
 */
#include "io/reader.h"

static bool same_shape(const gm_line *a, const gm_line *b) {
    return gm_line_is_letters(b) && a->words == b->words && a->longest == b->longest &&
           a->letters == b->letters;
}

static bool could_be_requests(const gm_line *line) {
    gm_cursor cursor = line->first.start;
    for (gm_token token; !gm_ends_line(token = gm_scan(&cursor));)
        if (gm_is_word(token) && gm_parse_request(gm_bytes(&token.start), token.size) < 0)
            return false;
    return gm_line_is_letters(line);
}

static gm_status add_row(gm_reader *reader, const gm_line *line) {
    gm_status status = gm_draft_line(reader, line);
    return status ? status : gm_draft_end_row(reader, line->first.start.place);
}

static gm_status add_requests(gm_reader *reader, const gm_line *line) {
    gm_cursor cursor = line->first.start;
    gm_status status = GM_OK;
    for (gm_token token; !status && !gm_ends_line(token = gm_scan(&cursor));)
        if (!gm_is_separator(token))
            status =
                gm_draft_request(reader, gm_bytes(&token.start), token.size, token.start.place);
    return status;
}

static gm_status refuse_line(gm_reader *reader, const gm_line *line, const char *cause) {
    return gm_refuse(reader, line->first.start.place,
                     "%s; put a header above the rows: `light ROWS COLUMNS` or "
                     "`forklift ROWS COLUMNS REQUESTS`",
                     cause);
}

/* `rest` is the line after the last row, and `more` says whether further lines follow it. */
static gm_status check_one_reading(gm_reader *reader, const gm_line *last_row, const gm_line *rest,
                                   bool more) {
    const gm_draft *draft = &reader->draft;
    if (draft->problem == &gm_light) return GM_OK;
    bool has_rest = rest->first.kind != GM_END, spaced = last_row->words > 1;
    bool row_or_requests = draft->rows > 1 && could_be_requests(last_row);
    if (!draft->problem && !draft->not_light) {
        if (!has_rest && (!row_or_requests || spaced)) return GM_OK;
        return gm_refuse(
            reader, (has_rest ? rest : last_row)->first.start.place,
            "these rows could be either problem, as this line could be %s row of light "
            "or forklift requests; pass --problem light or --problem forklift, or add "
            "a header",
            has_rest ? "a ragged" : "a");
    }
    bool set_apart = has_rest && (rest->after_gap > last_row->after_gap ||
                                  (!more && (spaced || rest->words > 1)));
    if (!row_or_requests || set_apart) return GM_OK;
    return refuse_line(reader, last_row, "this line could be a row or requests");
}

gm_status gm_read_bare(gm_reader *reader) {
    gm_draft *draft = &reader->draft;
    gm_line first = gm_line_next(&reader->stream), last_row = first, line = first;
    gm_status status = GM_OK;
    /* Blank lines may follow every row or none: one alone ends the rows. */
    while (same_shape(&first, &line) && (draft->rows < 2 || line.after_gap == last_row.after_gap)) {
        if ((status = add_row(reader, &line))) return status;
        last_row = line;
        line = gm_line_from(line.end);
    }

    gm_line rest = line;
    size_t request_lines = 0;
    bool may_have_requests = !draft->problem || draft->problem->has_requests;
    for (; may_have_requests && could_be_requests(&line); line = gm_line_from(line.end)) {
        if ((status = add_requests(reader, &line))) return status;
        request_lines++;
    }
    if (line.first.kind != GM_END) {
        if (same_shape(&first, &line) && !request_lines)
            return refuse_line(reader, &line, "a blank line may part two grids, or lie within one");
        if (!gm_line_is_letters(&line) && line.words + line.others != 1)
            return refuse_line(reader, &line, "this line is neither a row nor requests");
        bool like_requests = may_have_requests && line.words > 1 && line.longest == 2;
        status = like_requests ? add_requests(reader, &line)
                               : add_row(reader, request_lines ? &rest : &line);
        return status ? status : refuse_line(reader, &line, "this row is spaced unlike the first");
    }
    if ((status = check_one_reading(reader, &last_row, &rest, request_lines > 1))) return status;
    draft->has_requests = request_lines || (draft->problem && draft->problem->has_requests);
    if (!(status = gm_draft_finish(reader))) reader->stream.at = line.end;
    return status;
}
