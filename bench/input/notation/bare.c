/*
 * Rows without a header. The rows are the lines shaped like the first, and any others are requests.
 * Where that leaves two readings, the input is refused rather than guessed at.
 */
#include "input/notation/notation.h"

static bool same_shape(const gm_line *a, const gm_line *b) {
    return gm_line_is_letters(b) && a->words == b->words && a->longest == b->longest &&
           a->letters == b->letters;
}

static bool is_in_case(gm_token word, bool lower) {
    for (size_t i = 0; i < word.size; i++)
        if ((gm_bytes(&word.start)[i] >= 'a') != lower) return false;
    return true;
}

static bool could_be_requests(const gm_line *line) {
    gm_cursor cursor = line->first.start;
    for (gm_token token; !gm_ends_line(token = gm_scan(&cursor));)
        if (gm_is_word(token) && gm_parse_request(token) < 0) return false;
    return gm_line_is_letters(line);
}

static gm_status add_line(gm_reader *reader, gm_role role, const gm_line *line) {
    gm_cursor cursor = line->first.start;
    for (gm_token word; !gm_ends_line(word = gm_scan_item(&cursor));)
        if (gm_draft_word(reader, role, word)) return reader->text.reader.error.status;
    return role == GM_ROWS ? gm_draft_end_row(reader, line->first.start.place) : GM_OK;
}

static gm_status refuse_line(gm_reader *reader, const gm_line *line, const char *cause) {
    return gm_refuse(&reader->text.reader, line->first.start.place,
                     "%s; put a header above the rows: `light ROWS COLUMNS` or "
                     "`forklift ROWS COLUMNS REQUESTS`",
                     cause);
}

/* The lines read so far. */
typedef struct block {
    gm_line first, last_row;
    gm_line rest; /* the line after the rows */
    gm_place gap; /* a row that is spaced from the one above unlike the others; line 0 if none */
    size_t request_lines;
} block;

static gm_status read_rows(gm_reader *reader, block *b) {
    const gm_draft *draft = &reader->draft;
    bool lower = *gm_bytes(&b->first.first.start) >= 'a';
    for (; same_shape(&b->first, &b->rest); b->rest = gm_line_from(b->rest.end)) {
        if (draft->rows > 1 && b->rest.after_gap != b->last_row.after_gap && !b->gap.line) {
            b->gap = b->rest.first.start.place;
            if (draft->problem != &gm_light && could_be_requests(&b->rest)) break;
        }
        bool requests_due = draft->problem == &gm_forklift && draft->rows && b->rest.words == 1;
        if (requests_due && could_be_requests(&b->rest) &&
            gm_line_from(b->rest.end).first.kind == GM_END)
            break;
        if (!is_in_case(b->rest.first, lower))
            return gm_refuse(
                &reader->text.reader, b->rest.first.start.place,
                "the letter case varies; start a title with #, and write the rows in one case");
        gm_status status = add_line(reader, GM_ROWS, &b->rest);
        if (status) return status;
        b->last_row = b->rest;
    }
    return GM_OK;
}

/* Says what is wrong with a line that is neither like the first row nor requests. */
static gm_status refuse_odd_line(gm_reader *reader, const block *b, const gm_line *line) {
    gm_cursor cursor = line->first.start;
    bool mistyped_row =
        gm_scan(&cursor).kind == GM_OTHER_WORD && gm_ends_line(gm_scan_item(&cursor));
    if (!gm_line_is_letters(line) && !mistyped_row)
        return refuse_line(reader, line, "this line is neither a row nor requests");
    bool like_requests = line->words > 1 && line->longest == 2;
    gm_status status =
        like_requests ? add_line(reader, GM_REQUESTS, line) : add_line(reader, GM_ROWS, &b->rest);
    return status ? status : refuse_line(reader, line, "this line is spaced unlike the first row");
}

static gm_status check_one_reading(gm_reader *reader, const block *b) {
    const gm_draft *draft = &reader->draft;
    bool maybe_light = draft->problem ? draft->problem == &gm_light : !draft->not_light;
    if (b->gap.line && (maybe_light || !b->request_lines))
        return gm_refuse(&reader->text.reader, b->gap,
                         "blank lines part some rows, so this may be one grid or several; remove "
                         "them, or put a header such as `light ROWS COLUMNS` above each grid");
    if (draft->problem == &gm_light) return GM_OK;

    bool spaced = b->first.words > 1;
    bool row_or_requests = draft->rows > 1 && could_be_requests(&b->last_row);
    if (maybe_light) {
        if (!b->request_lines && (!row_or_requests || spaced)) return GM_OK;
        return gm_refuse(&reader->text.reader,
                         (b->request_lines ? b->rest : b->last_row).first.start.place,
                         "these rows could be either problem, as this line could be a %srow of "
                         "light or forklift requests; pass --problem light or --problem forklift, "
                         "or add a header",
                         b->request_lines ? "ragged " : "");
    }
    if (b->request_lines > 1 && b->rest.words > 1)
        return refuse_line(reader, &b->rest, "these lines could be rows or requests");
    bool set_apart = b->request_lines && (b->rest.after_gap > b->last_row.after_gap ||
                                          (b->request_lines == 1 && (spaced || b->rest.words > 1)));
    if (!row_or_requests || set_apart) return GM_OK;
    return refuse_line(reader, &b->last_row, "this line could be a row or requests");
}

gm_status gm_read_bare(gm_reader *reader) {
    gm_draft *draft = &reader->draft;
    block b = {.first = gm_line_next(&reader->text.reader.stream)};
    b.rest = b.first;
    gm_status status = read_rows(reader, &b);
    gm_line line = b.rest;
    for (; !status && draft->problem != &gm_light && could_be_requests(&line); b.request_lines++) {
        status = add_line(reader, GM_REQUESTS, &line);
        line = gm_line_from(line.end);
    }
    if (status) return status;
    if (line.first.kind != GM_END) return refuse_odd_line(reader, &b, &line);
    if ((status = check_one_reading(reader, &b))) return status;
    draft->requests_given = b.request_lines || draft->problem == &gm_forklift;
    return gm_draft_finish(reader, line.end);
}
