/* Strings, lists and answers, as JSON and programming languages write them. */
#include "input/notation/notation.h"
#include <inttypes.h>
#include <string.h>

typedef struct list {
    gm_reader *reader;
    value_role role;
    uint64_t previous; /* number of an answer, */
    size_t runs;       /* and how many runs of equal ones it has had */
} list;

/* ---- Items ---- */

static bool add_number(list *self, gm_token word) {
    /* No grid within GM_MAX_LOOKAHEAD has this many different lengths: their sum would be too
     * large. So a longer answer is wrong whatever follows, and the rest need not be kept. */
    enum { MOST_RUNS = 1 << 16 };
    uint64_t number;
    if (!parse_whole_number(word, &number))
        return refuse_token(self->reader, word,
                            "cannot be in an expected answer; write whole numbers");
    const bool is_first = !self->runs;
    if (is_first || number != self->previous) self->runs++;
    self->previous = number;
    if (self->runs > MOST_RUNS) return true;
    char text[32];
    g_snprintf(text, sizeof text, "%s%" PRIu64, is_first ? "" : ",", number);
    g_string_append(self->reader->draft.answer, text);
    return true;
}

static bool add_word(list *self, gm_token word) {
    if (self->role == ROLE_ROWS) return draft_add_cells(self->reader, word);
    if (self->role == ROLE_REQUESTS) return draft_add_request(self->reader, word);
    return add_number(self, word);
}

/* From after an opening quote to after the closing one. CSV doubles them. */
static bool read_words(list *self, gm_token quote, gm_cursor *at) {
    gm_reader *reader = self->reader;
    gm_token token = gm_scan(at);
    const bool is_doubled = token.kind == '"' && gm_is_word(gm_peek(*at));
    if (is_doubled) token = gm_scan(at);
    bool has_word = false;
    for (; token.kind != '"'; token = gm_scan(at)) {
        if (gm_ends_line(token) || is_closer(token))
            return refuse_token(reader, quote, "is not closed");
        const bool is_escape = token.kind == '\\' && gm_is_word(gm_peek(*at));
        if (is_escape && g_ascii_islower(*gm_bytes(at)))
            return refuse_token(reader, token, "starts an escape that is no letter");
        if (gm_is_separator(token) || token.kind == '\\') continue;
        const bool is_spaced_cell = self->role == ROLE_ROWS && token.size == 1;
        if (has_word && !is_spaced_cell)
            return refuse_token(reader, token,
                                "shares its quotes with another item; give each its own");
        if (!add_word(self, token)) return false;
        has_word = true;
    }
    if (is_doubled && gm_peek(*at).kind == '"') gm_scan(at);
    if (!has_word)
        return refuse_token(reader, quote, "starts an empty string; fill it or remove it");
    return true;
}

/* Reads the string from a copy that has its \u escapes undone. */
static bool read_escaped_words(list *self, gm_token quote, gm_cursor inside) {
    g_autofree char *text = text_of_token(quote, inside);
    g_autofree char *closed = g_strconcat(text, "\"", NULL);
    gm_stream plain;
    gm_stream_open_held(&plain, &(gm_buffer){.data = closed, .size = strlen(closed)}, 0,
                        inside.place);
    gm_cursor at = plain.at;
    if (!read_words(self, quote, &at)) return false;
    if (gm_available(&at, 1))
        return refuse_token(self->reader, quote, "starts a string with a quote in it");
    return true;
}

static bool read_string(list *self, gm_token quote, gm_cursor *at) {
    /* Nearly every string is one word, and needs no second look. */
    gm_cursor end = *at;
    const gm_token word = gm_scan(&end);
    if (gm_is_word(word) && gm_scan(&end).kind == '"') {
        *at = end;
        return add_word(self, word);
    }
    end = *at;
    const bool has_escape =
        skip_value(quote, &end) && memmem(gm_bytes(at), end.offset - at->offset, "\\u", 2);
    if (!has_escape) return read_words(self, quote, at);
    const gm_cursor inside = *at;
    *at = end;
    return read_escaped_words(self, quote, inside);
}

/* ---- Lists ---- */

typedef bool item_reader(list *self, gm_token first, gm_cursor *at);

static bool read_item(list *self, gm_token first, gm_cursor *at) {
    if (first.kind == '"') return read_string(self, first, at);
    if (gm_token_is(first, "null") && is_lower_case(first))
        return refuse_token(self->reader, first, "is no item; fill it in or remove it");
    return add_word(self, first);
}

/* Reads to after the closing bracket. The items are lists if `is_nested`. */
static bool read_items(list *self, gm_token opener, gm_cursor *at, item_reader *read,
                       bool is_nested) {
    gm_reader *reader = self->reader;
    gm_token token = scan_in_list(at);
    const bool are_quoted = token.kind == '"';
    while (!is_closer(token) && token.kind != GM_END && is_opener(token) == is_nested) {
        if (token.kind == ',') return refuse_token(reader, token, "has no item before it");
        if (are_quoted != (token.kind == '"'))
            return refuse_token(reader, token,
                                "is unlike the first item; quote all of them or none");
        if (!read(self, token, at)) return false;
        token = scan_in_list(at);
        if (token.kind == ',')
            token = scan_in_list(at);
        else if (!is_closer(token) && token.kind != GM_END)
            return refuse_token(reader, token,
                                "needs a comma before it, or a closing bracket is missing");
    }
    if (closes_bracket(token, opener)) return true;
    return refuse_token(reader, opener,
                        "is not closed by its own kind of bracket, or holds a list");
}

static bool read_cell(list *self, gm_token first, gm_cursor *at) {
    const GString *cells = self->reader->draft.cells;
    const size_t before = cells->len;
    if (!read_item(self, first, at)) return false;
    if (cells->len == before + 1) return true;
    return refuse_at(self->reader, first.start.place,
                     "in a row that is a list, write one cell an item");
}

static bool read_row_of_cells(list *self, gm_token opener, gm_cursor *at) {
    return read_items(self, opener, at, read_cell, false) &&
           draft_end_row(self->reader, opener.start.place);
}

static bool read_row(list *self, gm_token first, gm_cursor *at) {
    return read_item(self, first, at) && draft_end_row(self->reader, first.start.place);
}

/* ---- Values ---- */

static bool read_rows(list *self, gm_token opener, gm_cursor *at) {
    if (opens_letter_lists(opener, *at))
        return read_items(self, opener, at, read_row_of_cells, true);
    if (!read_items(self, opener, at, read_row, false)) return false;
    if (self->reader->draft.rows) return true;
    return refuse_token(self->reader, opener, "starts an empty list; give at least one row");
}

static bool read_answer(list *self, gm_token first, gm_cursor *at) {
    draft *instance = &self->reader->draft;
    if (instance->answer->len)
        return refuse_at(self->reader, first.start.place, "a second expected answer; give one");
    instance->answer_place = first.start.place;
    if (!is_opener(first)) return add_number(self, first);
    g_string_append_c(instance->answer, '[');
    if (!read_items(self, first, at, read_item, false)) return false;
    g_string_append_c(instance->answer, ']');
    return true;
}

bool read_list_or_number(gm_reader *reader, value_role role, const gm_problem *problem,
                         gm_token first, gm_cursor *at) {
    draft *instance = &reader->draft;
    list self = {.reader = reader, .role = role};
    if (role == ROLE_ANSWER) return read_answer(&self, first, at);
    if (!is_opener(first)) return refuse_token(reader, first, "is not a list; put it in [ ]");
    const bool is_repeated = role == ROLE_ROWS ? instance->rows > 0 : instance->requests_given;
    if (is_repeated)
        return refuse_token(reader, first,
                            "starts a list too many; give each instance its own line");
    if (role == ROLE_REQUESTS) {
        instance->requests_given = true;
        return read_items(&self, first, at, read_item, false);
    }
    if (problem && instance->problem && problem != instance->problem)
        return refuse_at(reader, first.start.place, "this belongs to %s, but --problem says %s",
                         problem->name, instance->problem->name);
    if (problem) instance->problem = problem;
    return read_rows(&self, first, at);
}
