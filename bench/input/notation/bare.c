/*
 * Rows without a header. The rows are the lines shaped like the first. Requests may follow, as
 * lines of letters or as a list, and then an answer. Where that leaves two readings, the input is
 * refused.
 */
#include "input/notation/notation.h"

/* The lines read so far. */
typedef struct bare {
    gm_reader *reader;
    draft *draft;
    gm_line first_row, last_row;
    gm_line after_rows;
    gm_place gap; /* a row that is spaced from the one above unlike the others; line 0 if none */
    size_t request_lines;
    outline rest; /* the line after the rows and those of requests */
} bare;

static bool same_shape(const gm_line *a, const gm_line *b) {
    return gm_line_is_letters(b) && a->words == b->words && a->longest == b->longest &&
           a->letters == b->letters;
}

static bool could_be_requests(const gm_line *line) {
    if (!gm_line_is_letters(line)) return false;
    gm_cursor cursor = line->first.start;
    for (gm_token word; !gm_ends_line(word = gm_scan_item(&cursor));)
        if (!is_request(word)) return false;
    return true;
}

static bool add_words(gm_reader *reader, const gm_line *line, bool (*add)(gm_reader *, gm_token)) {
    gm_cursor cursor = line->first.start;
    for (gm_token word; !gm_ends_line(word = gm_scan_item(&cursor));)
        if (!add(reader, word)) return false;
    return true;
}

static bool add_row(gm_reader *reader, const gm_line *line) {
    return add_words(reader, line, draft_add_cells) &&
           draft_end_row(reader, line->first.start.place);
}

static bool refuse_line(const bare *self, const gm_line *line, const char *cause) {
    return refuse_at(self->reader, line->first.start.place,
                     "%s; put a header above the rows: `light ROWS COLUMNS` or "
                     "`forklift ROWS COLUMNS REQUESTS`",
                     cause);
}

/* ---- Reading ---- */

/* Whether a line that is shaped like a row is the first of the requests after all. */
static bool starts_requests(const bare *self, const gm_line *line, bool is_set_apart) {
    const gm_problem *problem = self->draft->problem;
    if (problem == &gm_light || !self->draft->rows || !could_be_requests(line)) return false;
    if (is_set_apart) return true;
    const bool is_last = gm_line_from(line->end).first.kind == GM_END;
    return problem == &gm_forklift && line->words == 1 && is_last;
}

static bool read_rows(bare *self) {
    bool (*is_in_case)(gm_token) = is_upper_case;
    if (is_lower_case(self->first_row.first)) is_in_case = is_lower_case;
    gm_line *line = &self->after_rows;
    for (*line = self->first_row; same_shape(&self->first_row, line);
         *line = gm_line_from(line->end)) {
        const bool spacing_changes =
            self->draft->rows > 1 && line->after_gap != self->last_row.after_gap;
        const bool is_first_change = spacing_changes && !self->gap.line;
        if (is_first_change) self->gap = line->first.start.place;
        if (starts_requests(self, line, is_first_change)) break;
        if (!is_in_case(line->first))
            return refuse_at(
                self->reader, line->first.start.place,
                "the letter case varies; start a title with #, and write the rows in one case");
        if (!add_row(self->reader, line)) return false;
        self->last_row = *line;
    }
    return true;
}

static bool read_request_lines(bare *self) {
    gm_line line = self->after_rows;
    while (self->draft->problem != &gm_light && could_be_requests(&line)) {
        if (!add_words(self->reader, &line, draft_add_request)) return false;
        self->request_lines++;
        line = gm_line_from(line.end);
    }
    self->rest = outline_of(line);
    return true;
}

/* ---- Two readings ---- */

static bool could_be_light(const bare *self) {
    if (self->draft->problem) return self->draft->problem == &gm_light;
    return !self->draft->not_light;
}

static bool check_gap(const bare *self, bool has_requests) {
    if (!self->gap.line || (has_requests && !could_be_light(self))) return true;
    return refuse_at(self->reader, self->gap,
                     "blank lines part some rows, so this may be one grid or several; remove "
                     "them, or put a header such as `light ROWS COLUMNS` above each grid");
}

static bool refuse_either_problem(const bare *self, const gm_line *line, const char *as_light) {
    return refuse_at(self->reader, line->first.start.place,
                     "these rows could be either problem, as this line could be %s or forklift "
                     "requests; pass --problem light or --problem forklift, or add a header",
                     as_light);
}

/* Where any requests are lines of letters, they must differ from the rows. */
static bool check_lines(const bare *self) {
    if (!check_gap(self, self->request_lines > 0)) return false;
    if (self->draft->problem == &gm_light) return true;
    const gm_line *requests = &self->after_rows;
    const bool cells_are_spaced = self->first_row.words > 1;
    const bool last_row_could_be_requests =
        self->draft->rows > 1 && could_be_requests(&self->last_row);
    if (could_be_light(self)) {
        if (self->request_lines)
            return refuse_either_problem(self, requests, "a ragged row of light");
        if (!last_row_could_be_requests || cells_are_spaced) return true;
        return refuse_either_problem(self, &self->last_row, "a row of light");
    }
    if (self->request_lines > 1 && requests->words > 1)
        return refuse_line(self, requests, "these lines could be rows or requests");
    if (!last_row_could_be_requests) return true;
    const bool follow_gap = self->request_lines && requests->after_gap && !self->last_row.after_gap;
    const bool are_one_line = self->request_lines == 1 && (cells_are_spaced || requests->words > 1);
    if (follow_gap || are_one_line) return true;
    return refuse_line(self, &self->last_row, "this line could be a row or requests");
}

static bool check_list(const bare *self) {
    const bool could_be_grid = !self->rest.role && lists_light_rows(&self->rest);
    if (could_be_grid && could_be_light(self))
        return refuse_either_problem(self, &self->rest.line, "another grid of light");
    return check_gap(self, true);
}

/* Says what is wrong with a line that is neither like the first row nor requests. */
static bool refuse_rest(const bare *self) {
    gm_reader *reader = self->reader;
    const gm_line *line = &self->rest.line;
    const bool starts_instance = self->rest.kind == HEADER_LINE || self->rest.kind == LIST_LINE;
    if (starts_instance && self->draft->rows == 1 && !self->request_lines)
        return refuse_token(reader, self->first_row.first,
                            "could be a row, but another instance starts below it; put # before "
                            "a title, or a header above a row");
    gm_cursor cursor = line->first.start;
    const bool is_mistyped_row =
        gm_scan(&cursor).kind == GM_OTHER_WORD && gm_ends_line(gm_scan_item(&cursor));
    if (!gm_line_is_letters(line) && !is_mistyped_row)
        return refuse_line(self, line, "this line is neither a row nor requests");
    /* Reading the line as what it most resembles finds the fault. */
    const bool resembles_requests = line->words > 1 && line->longest == 2;
    if (resembles_requests && !add_words(reader, line, draft_add_request)) return false;
    if (!resembles_requests && !add_row(reader, &self->after_rows)) return false;
    return refuse_line(self, line, "this line is spaced unlike the first row");
}

/* ---- The whole ---- */

static bool has_list_of_requests(const bare *self) {
    const outline *rest = &self->rest;
    if (self->request_lines || self->draft->problem == &gm_light) return false;
    if (rest->role) return rest->role == ROLE_REQUESTS && rest->kind != ROW_LINE;
    return rest->kind == LIST_LINE && !at_object(rest->line.first.start) && lists_requests(rest);
}

bool read_bare(gm_reader *reader, const remarks *above) {
    bare self = {.reader = reader, .draft = &reader->draft, .first_row = above->next.line};
    if (!read_rows(&self) || !read_request_lines(&self)) return false;
    const bool has_list = has_list_of_requests(&self);
    const bool has_answer = self.rest.role == ROLE_ANSWER && self.rest.kind != ROW_LINE;
    if (!has_list && !has_answer && self.rest.kind != NO_LINE) return refuse_rest(&self);
    if (has_list && !check_list(&self)) return false;
    if (!has_list && !check_lines(&self)) return false;

    const bool is_forklift = has_list || self.request_lines || self.draft->problem == &gm_forklift;
    if (!check_remarks_above_rows(reader, above, is_forklift ? &gm_forklift : &gm_light))
        return false;
    self.draft->requests_given = is_forklift && !has_list;
    if (self.rest.kind == NO_LINE) return draft_finish(reader, self.rest.end);
    return read_pasted(reader, self.rest.line.first.start);
}
