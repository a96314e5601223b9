/* Strings, lists and answers, as JSON and programming languages write them. */
#include "input/json_load.h"
#include "input/notation/notation.h"
#include <stdlib.h>
#include <string.h>

gm_token gm_scan_in_list(gm_cursor *cursor) {
    gm_token token;
    do token = gm_scan_over_lines(cursor);
    while (token.kind == '\\');
    return token;
}

/* ---- Passing over a value ---- */

/* A straight quote is closed by its like, and a curly one by any. */
static bool skip_string(gm_token quote, gm_cursor *at) {
    for (bool escaped = false;;) {
        gm_cursor before = *at;
        int c = gm_scan_character(at), byte = c == GM_END ? '\n' : *gm_bytes(&before);
        if (byte == '\n' || byte == '\r') return false;
        if (c == '"' && !escaped && (quote.size > 1 || byte == *gm_bytes(&quote.start)))
            return true;
        escaped = c == '\\' && !escaped;
    }
}

/* A line end needs punctuation beside it, so a bracket left open takes few lines with it. */
bool gm_skip_value(gm_token first, gm_cursor *at) {
    int open[GM_MAX_NESTING];
    size_t depth = 0;
    for (gm_token token = first;;) {
        if (token.kind == GM_END || (token.kind == '"' && !skip_string(token, at))) return false;
        if (gm_is_closer(token) && !(depth && gm_closes(token, open[--depth]))) return false;
        if (gm_is_opener(token) && depth == GM_MAX_NESTING) return false;
        if (gm_is_opener(token)) open[depth++] = token.kind;
        if (!depth) return true;
        const bool goes_on = gm_token_in(token, ",:([{");
        if ((token = gm_scan(at)).kind != '\n') continue;
        token = gm_scan_over_lines(at);
        if (!goes_on && !gm_token_in(token, ",:)]}")) return false;
    }
}

gm_status gm_unescape(gm_reader *reader, gm_token quote, gm_stream *plain) {
    gm_cursor end = quote.start;
    gm_scan(&end);
    const bool is_whole = skip_string(quote, &end);
    const size_t size = end.offset - quote.start.offset;
    if (!is_whole || !memmem(gm_bytes(&quote.start), size, "\\u", 2)) return GM_OK;
    gm_buffer list = {0};
    json_t *value = NULL;
    gm_buffer_printf(&list, "[%.*s]", (int)size, gm_bytes(&quote.start));
    gm_status status =
        list.failed ? GM_NO_MEMORY : gm_json_load(list.data, list.size, &value, NULL);
    if (!status) {
        gm_stream_open_text(plain, NULL, "", 0);
        plain->at.place = quote.start.place;
        if (!gm_buffer_printf(&plain->window, "%s\"", json_string_value(json_array_get(value, 0))))
            status = GM_NO_MEMORY;
    }
    json_decref(value);
    gm_buffer_free(&list);
    return status == GM_NO_MEMORY ? gm_fail_memory(&reader->text.reader.error) : GM_OK;
}

/* ---- Reading one ---- */

typedef struct list {
    gm_reader *reader;
    gm_role role;
    double previous; /* number of an answer, */
    size_t runs;     /* and how often it has changed */
} list;

static gm_status add_number(list *l, gm_token word) {
    /* No grid within GM_MAX_LOOKAHEAD has this many different lengths: their sum would be too
     * large. So a longer answer is wrong whatever follows, and the rest need not be kept. */
    enum { MOST_RUNS = 1 << 16 };
    char text[32] = "", *end;
    memcpy(text, gm_bytes(&word.start), gm_min(word.size, sizeof text - 1));
    const double number = strtod(text, &end); /* data frames write 11 as 11.0 */
    if ((size_t)(end - text) != word.size || !(number >= 0 && number <= 0x1p53) ||
        number != (double)(uint64_t)number)
        return gm_refuse_token(&l->reader->text.reader, word,
                               "cannot be in an expected answer; write whole numbers");
    gm_buffer *expected = &l->reader->draft.expected;
    const bool is_first = !l->runs;
    l->runs += is_first || number != l->previous;
    l->previous = number;
    if (l->runs > MOST_RUNS) return GM_OK;
    if (!is_first) gm_buffer_append(expected, ",", 1);
    gm_write_number(expected, (uint64_t)number);
    return GM_OK;
}

static gm_status add_word(list *l, gm_token word) {
    return l->role == GM_EXPECTED ? add_number(l, word) : gm_draft_word(l->reader, l->role, word);
}

/* From after an opening quote to after the closing one. CSV doubles them. */
static gm_status read_words(list *l, gm_token quote, gm_cursor *at) {
    gm_text_reader *in = &l->reader->text.reader;
    size_t words = 0;
    gm_token token = gm_scan(at);
    bool doubled = token.kind == '"' && gm_is_word(gm_peek(*at));
    if (doubled) token = gm_scan(at);
    for (; token.kind != '"'; token = gm_scan(at)) {
        if (gm_ends_line(token) || gm_is_closer(token))
            return gm_refuse_token(in, quote, "is not closed");
        if (token.kind == '\\' && gm_is_word(gm_peek(*at)) && *gm_bytes(at) >= 'a')
            return gm_refuse_token(in, token, "starts an escape that is no letter");
        if (gm_is_separator(token) || token.kind == '\\') continue;
        if (words++ && (l->role != GM_ROWS || token.size > 1))
            return gm_refuse_token(in, token,
                                   "shares its quotes with another item; give each its own");
        if (add_word(l, token)) return in->error.status;
    }
    if (doubled && gm_peek(*at).kind == '"') gm_scan(at);
    return words ? GM_OK
                 : gm_refuse_token(in, quote, "starts an empty string; fill it or remove it");
}

static gm_status read_string(list *l, gm_token quote, gm_cursor *at) {
    /* Nearly every string is one word, and needs no second look. */
    gm_cursor ahead = *at;
    const gm_token word = gm_scan(&ahead);
    if (gm_is_word(word) && gm_scan(&ahead).kind == '"') {
        *at = ahead;
        return add_word(l, word);
    }
    gm_stream plain = {0};
    gm_status status = gm_unescape(l->reader, quote, &plain);
    gm_cursor unescaped = plain.at;
    if (!status) status = read_words(l, quote, plain.text ? &unescaped : at);
    if (plain.text) skip_string(quote, at);
    gm_stream_close(&plain);
    return status;
}

bool gm_opens_letter_lists(gm_token opener, gm_cursor at) {
    if (opener.kind == '(' || !gm_is_opener(gm_scan_in_list(&at))) return false;
    gm_token item = gm_scan_in_list(&at);
    if (item.kind == '"') item = gm_scan_item(&at);
    return item.kind == GM_LETTERS_ONLY && item.size == 1;
}

/* `is_row`: the items are the cells of one row. */
static gm_status read_items(list *l, gm_token opener, gm_cursor *at, bool is_row) {
    gm_text_reader *in = &l->reader->text.reader;
    const gm_buffer *cells = &l->reader->draft.cells;
    const bool nested = l->role == GM_ROWS && !is_row && gm_opens_letter_lists(opener, *at);
    gm_token token = gm_scan_in_list(at);
    const bool quoted = token.kind == '"';
    while (!gm_is_closer(token) && token.kind != GM_END && gm_is_opener(token) == nested) {
        if (token.kind == ',') return gm_refuse_token(in, token, "has no item before it");
        if (quoted != (token.kind == '"'))
            return gm_refuse_token(in, token,
                                   "is unlike the first item; quote all of them or none");
        if (gm_token_is(token, "null") && *gm_bytes(&token.start) == 'n')
            return gm_refuse_token(in, token, "is no item; fill it in or remove it");
        const size_t before = cells->size;
        gm_status status = nested   ? read_items(l, token, at, true)
                           : quoted ? read_string(l, token, at)
                                    : add_word(l, token);
        if (!status && is_row && cells->size > before + 1)
            status =
                gm_refuse(in, token.start.place, "in a row that is a list, write one cell an item");
        if (!status && l->role == GM_ROWS && !is_row)
            status = gm_draft_end_row(l->reader, token.start.place);
        if (status) return status;
        token = gm_scan_in_list(at);
        if (token.kind == ',')
            token = gm_scan_in_list(at);
        else if (!gm_is_closer(token) && token.kind != GM_END)
            return gm_refuse_token(in, token,
                                   "needs a comma before it, or a closing bracket is missing");
    }
    if (gm_closes(token, opener.kind)) return GM_OK;
    return gm_refuse_token(in, opener, "is not closed by its own kind of bracket, or holds a list");
}

static gm_status read_expected(list *l, gm_token first, gm_cursor *at) {
    gm_draft *draft = &l->reader->draft;
    if (draft->expected.size)
        return gm_refuse(&l->reader->text.reader, first.start.place,
                         "a second expected answer; give one");
    draft->expected_place = first.start.place;
    if (!gm_is_opener(first)) return add_number(l, first);
    gm_buffer_append(&draft->expected, "[", 1);
    gm_status status = read_items(l, first, at, false);
    gm_buffer_append(&draft->expected, "]", 1);
    return status;
}

gm_status gm_read_value(gm_reader *reader, gm_role role, const gm_problem *problem, gm_token first,
                        gm_cursor *at) {
    gm_text_reader *in = &reader->text.reader;
    gm_draft *draft = &reader->draft;
    list l = {.reader = reader, .role = role};
    if (role == GM_EXPECTED) return read_expected(&l, first, at);
    if (!gm_is_opener(first)) return gm_refuse_token(in, first, "is not a list; put it in [ ]");
    if (role == GM_ROWS ? draft->rows : draft->requests_given)
        return gm_refuse_token(in, first,
                               "starts a list too many; give each instance its own line");
    if (problem && draft->problem && problem != draft->problem)
        return gm_refuse(in, first.start.place, "this belongs to %s, but --problem says %s",
                         problem->name, draft->problem->name);
    if (problem) draft->problem = problem;
    draft->requests_given |= role == GM_REQUESTS;
    gm_status status = read_items(&l, first, at, false);
    if (status || role != GM_ROWS || draft->rows) return status;
    return gm_refuse_token(in, first, "starts an empty list; give at least one row");
}
