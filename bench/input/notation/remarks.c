/*
 * Titles and remarks: the lines between instances.
 *
 * Before a file's first instance a line may say anything. After it, a line must be a table's
 * heading or start as prose does. Either way it is passed over only if nothing in it could be a
 * row, a request or an answer. That is judged by the shape of its words and never by their meaning,
 * so it holds in any language.
 */
#include "input/notation/notation.h"
#include <ctype.h>
#include <string.h>

/* A walk over one line's tokens. */
typedef struct walk {
    gm_cursor at;
    gm_token token, previous;
} walk;

static walk walk_line(const outline *line) {
    return (walk){.at = line->line.first.start};
}

static bool step(walk *w) {
    w->previous = w->token;
    w->token = scan_after(w->previous, &w->at);
    return !gm_ends_line(w->token);
}

static outline line_after(const outline *line) {
    return outline_of(gm_line_from(line->end));
}

/* ---- Which lines start no instance ---- */

/* A rule, or names of which most are known. */
static bool is_table_heading(const outline *line) {
    size_t known = 0, unknown = 0;
    for (walk w = walk_line(line); step(&w);) {
        if (gm_is_separator(w.token) || gm_token_in(w.token, "-=:+*`~")) continue;
        if (!gm_is_word(w.token) || is_numeric(w.token)) return false;
        if (role_of_word(w.token))
            known++;
        else
            unknown++;
    }
    return known > unknown || !unknown;
}

static bool is_prose(const outline *line) {
    for (walk w = walk_line(line); step(&w);)
        if (gm_is_word(w.token) && w.token.kind != GM_NUMBER) return starts_prose(w.token);
    return false;
}

/* Such as `ligth 2 2` or `light 2x2`, which the text format's reader explains best. */
static bool is_mistyped_header(const outline *line) {
    gm_cursor cursor = line->line.first.start;
    const bool is_named = gm_problem_named(gm_scan(&cursor));
    const gm_token second = gm_scan(&cursor);
    const bool has_size = gm_is_word(second) && second.kind != GM_LETTERS_ONLY;
    if (!gm_line_is_header(&line->line) && !(is_named && has_size && !starts_prose(second)))
        return false;
    const line_kind below = line_after(line).kind;
    return below == ROW_LINE || below == NO_LINE;
}

static bool is_remark(const gm_reader *reader, const outline *line) {
    if (line->kind != TEXT_LINE) return false;
    if (line->has_value && line->role == ROLE_ANSWER) return false;
    if (is_mistyped_header(line)) return false;
    return !instances_before(reader) || is_prose(line) || is_table_heading(line);
}

remarks find_remarks(gm_reader *reader) {
    gm_stream *stream = stream_of(reader);
    remarks found = {.next = outline_of(gm_line_next(stream))};
    found.start = stream->at;
    while (is_remark(reader, &found.next)) found.next = line_after(&found.next);
    return found;
}

static outline first_remark(const remarks *found) {
    return outline_of(gm_line_from(found->start));
}

static bool is_among(const remarks *found, const outline *line) {
    return line->line.first.start.offset < found->next.line.first.start.offset;
}

/* ---- Rows and requests ---- */

static bool is_quoted(const walk *w) {
    return w->previous.kind == '"' && gm_peek(w->at).kind == '"';
}

/* Prose has no word of light's letters alone, no word in capitals that is quoted, and no two
 * neighbours that are requests, or equally long and in capitals or quotes. */
static bool find_letters(const outline *line, gm_token *found) {
    gm_token before = {.kind = 0};
    bool before_stands_out = false;
    for (walk w = walk_line(line); step(&w);) {
        const gm_token word = w.token;
        if (!gm_is_word(word)) continue;
        *found = word;
        if (word.size > 1 && is_light_row(word)) return true;
        if (is_upper_case(word) && is_quoted(&w)) return true;
        const bool stands_out = is_upper_case(word) || (is_lower_case(word) && is_quoted(&w));
        const bool ends_contraction = w.previous.kind == '"' && !is_quoted(&w); /* Kim's */
        *found = before;
        if (is_request(before) && is_request(word) && !ends_contraction) return true;
        if (before_stands_out && stands_out && before.size == word.size) return true;
        before = ends_contraction ? w.previous : word;
        before_stands_out = stands_out;
    }
    return false;
}

/* A bracket that closes no other is what is left of a list. */
static bool find_stray_bracket(const outline *line, gm_token *found) {
    size_t depth = 0;
    for (walk w = walk_line(line); step(&w);) {
        *found = w.token;
        if (gm_token_in(w.token, "[{")) depth++;
        if (!gm_token_in(w.token, "]}")) continue;
        if (!depth) return true;
        depth--;
    }
    return false;
}

/* ---- Answers ---- */

/* Whether the word is a whole number, perhaps within a Korean word such as 11개. */
static bool holds_number(gm_token word, uint64_t *number) {
    if (!gm_is_word(word)) return false;
    const char *text = gm_bytes(&word.start);
    while (word.size && !isascii(text[word.size - 1])) word.size--;
    for (; word.size && !isascii(*text); text++) {
        word.start.offset++;
        word.size--;
    }
    return word.size && parse_whole_number(word, number);
}

static bool find_number(const outline *line, gm_token *found) {
    for (walk w = walk_line(line); step(&w);) {
        *found = w.token;
        if (holds_number(w.token, NULL)) return true;
    }
    return false;
}

static bool is_value(gm_token word) {
    return holds_number(word, NULL) || is_upper_case(word) || is_request(word);
}

static bool ends_label(const walk *w) {
    const bool is_in_time = w->token.kind == ':' && is_numeric(w->previous) &&
                            gm_available(&w->at, 1) && g_ascii_isdigit(*gm_bytes(&w->at));
    return gm_token_in(w->token, ":=>") && !is_in_time;
}

/* Values that end the line, after a label or in brackets: `Want: 11`, `Top = ABC`, `Want [4,4]`. */
static bool find_labelled_value(const outline *line, gm_token *found) {
    bool is_labelled = false, has_value = false;
    for (walk w = walk_line(line); step(&w);) {
        const bool opens_numbers = w.token.kind == '[' && is_numeric(gm_peek(w.at));
        const bool is_prose_or_date =
            (gm_is_word(w.token) && !is_value(w.token)) || gm_token_in(w.token, "/:");
        if (ends_label(&w) || opens_numbers) {
            is_labelled = true;
            has_value = false;
        } else if (is_prose_or_date) {
            is_labelled = false;
        } else if (gm_is_word(w.token) && !has_value) {
            *found = w.token;
            has_value = true;
        }
    }
    return is_labelled && has_value;
}

static numbered_heading heading_of(const outline *line) {
    numbered_heading heading = {.words = 0};
    for (walk w = walk_line(line); step(&w);) {
        heading.exists = holds_number(w.token, &heading.number);
        if (heading.exists) break;
        g_autofree char *text = g_strndup(gm_bytes(&w.token.start), w.token.size);
        heading.words = 31 * heading.words + g_str_hash(text);
    }
    return heading;
}

static bool counts_on(numbered_heading before, numbered_heading heading) {
    return before.exists && heading.words == before.words && heading.number == before.number + 1;
}

static bool names_answer(const outline *line) {
    for (walk w = walk_line(line); step(&w);)
        if (role_of_word(w.token) == ROLE_ANSWER) return true;
    return false;
}

/* Any number could be the answer that the instance above lacks, unless it counts the instances. */
static bool number_could_be_answer(const gm_reader *reader, const remarks *found,
                                   const outline *line) {
    if (!instances_before(reader)) return names_answer(line);
    if (!previous_lacks_answer(reader)) return false;
    return found->next.kind == NO_LINE || !counts_on(reader->file.heading, heading_of(line));
}

/* ---- Checks ---- */

static bool refuse_remark(gm_reader *reader, const outline *line, gm_token token,
                          const char *meaning) {
    stream_of(reader)->at = line->line.first.start;
    reader->file.start = line->line.first.start.offset;
    return refuse_at(reader, token.start.place,
                     "%s could be %s, but its line is no part of an instance; if it is data, %s, "
                     "and otherwise put # before the line",
                     gm_quote_token(token).text, meaning,
                     holds_number(token, NULL) ? "write `expected: ...` after the lists"
                                               : "write it as the rest is written");
}

/* Lists are read in the problem page's order, so a heading must not promise another. */
static bool check_column_order(gm_reader *reader, const outline *line) {
    value_role latest = NO_ROLE;
    for (walk w = walk_line(line); step(&w);) {
        const value_role column = role_of_word(w.token);
        if (column && column < latest)
            return refuse_at(reader, line->line.first.start.place,
                             "put the table's columns in the order of the problem page: rows, "
                             "requests, result");
        if (column) latest = column;
    }
    return true;
}

static bool check_remark(gm_reader *reader, const remarks *found, const outline *line) {
    gm_token token;
    if (find_letters(line, &token)) return refuse_remark(reader, line, token, "a row or a request");
    if (find_stray_bracket(line, &token))
        return refuse_remark(reader, line, token, "the end of a list");
    if (find_labelled_value(line, &token))
        return refuse_remark(reader, line, token,
                             holds_number(token, NULL) ? "an answer" : "a row or a request");
    if (find_number(line, &token) && number_could_be_answer(reader, found, line))
        return refuse_remark(reader, line, token, "an answer");
    const bool heads_lists = found->next.kind != HEADER_LINE && is_table_heading(line);
    return !heads_lists || check_column_order(reader, line);
}

bool check_remarks(gm_reader *reader, const remarks *found) {
    const bool is_all_remarks = !instances_before(reader) && found->next.kind == NO_LINE;
    numbered_heading latest = reader->file.heading;
    for (outline line = first_remark(found); is_among(found, &line); line = line_after(&line)) {
        if (!check_remark(reader, found, &line)) return false;
        if (is_all_remarks && !is_table_heading(&line))
            return refuse_token(
                reader, line.line.first,
                "starts no header, row, list or JSON, and neither does any later line");
        const numbered_heading heading = heading_of(&line);
        if (heading.exists) latest = heading;
    }
    reader->file.heading = latest;
    return true;
}

/* ---- Above bare rows, where no header or bracket says which row is the first ---- */

/* Whether the line is as wide as a row, and a row but for a slip: `Azwqy`, `AZ9QY`, `AZW QY`. */
static bool is_mistyped_row(const outline *line, const char *alphabet, size_t cols) {
    size_t width = 0, cells = 0;
    bool is_spaced = false;
    for (walk w = walk_line(line); step(&w);) {
        if (gm_is_separator(w.token)) continue;
        is_spaced |= width && w.token.start.offset > w.previous.start.offset + w.previous.size;
        width += w.at.place.column - w.token.start.place.column;
        const char *text = gm_bytes(&w.token.start);
        for (size_t i = 0; i < w.token.size; i++)
            if (text[i] && strchr(alphabet, g_ascii_toupper(text[i]))) cells++;
    }
    if (width != cols) return false;
    return is_spaced ? cells == width : 2 * cells >= width;
}

/* A word as wide as a row that stands out from its line by its case, or follows a label. */
static bool find_row(const outline *line, gm_token first_row, size_t cols, gm_token *found) {
    for (walk w = walk_line(line); step(&w);) {
        *found = w.token;
        if (w.token.kind != GM_LETTERS_ONLY || w.token.size != cols) continue;
        gm_cursor ahead = w.at;
        const gm_token after = scan_after(w.token, &ahead);
        const bool is_label = gm_token_in(after, ":=#");
        const bool is_set_apart = !gm_is_word(w.previous) && !gm_is_word(after) && !is_label;
        const bool is_unlike_rows = is_lower_case(w.token) && !is_lower_case(first_row);
        const bool is_prose_case = is_unlike_rows || is_capitalised(w.token);
        if (is_set_apart || !is_prose_case) return true;
    }
    return false;
}

bool check_remarks_above_rows(gm_reader *reader, const remarks *found, const gm_problem *problem) {
    const size_t cols = reader->draft.cols;
    for (outline line = first_remark(found); is_among(found, &line); line = line_after(&line)) {
        gm_token token = line.line.first;
        if (is_mistyped_row(&line, problem->alphabet, cols))
            return refuse_remark(reader, &line, token, "a row");
        if (!find_row(&line, found->next.line.first, cols, &token)) continue;
        if (problem != &gm_light || is_light_row(token))
            return refuse_remark(reader, &line, token, "a row");
    }
    return true;
}
