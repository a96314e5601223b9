/* What a line starts: an instance in one of the notations, a part of one, or nothing. */
#include "input/notation/notation.h"

/* ---- Lists ---- */

/* Moves past the rest of a title's tag, as in `[Draft 2]` or `[PCCP] Warehouse`. */
static bool skip_tag(gm_cursor *cursor) {
    gm_cursor ahead = *cursor;
    const gm_token first = gm_scan(&ahead);
    if (!gm_is_word(first) || first.kind == GM_NUMBER) return false;
    gm_token token = first;
    while (gm_is_word(token)) token = gm_scan(&ahead);
    if (token.kind != ']') return false;
    const gm_token after = gm_peek(ahead);
    const bool text_follows = gm_is_word(after) && after.kind != GM_NUMBER && !role_of_word(after);
    if (!starts_prose(first) && !text_follows) return false;
    *cursor = ahead;
    return true;
}

/* Whether the token opens an object, or a list that is not of numbers. */
static bool opens_list(gm_token token, gm_cursor after) {
    if (!is_opener(token)) return false;
    const gm_token inside = gm_peek(after);
    if (token.kind == '{') return true;
    if (token.kind == '(') return gm_token_in(inside, "\"\n");
    return !is_numeric(inside) && !starts_prose(inside);
}

/* Up to the next bracket. */
static bool lists_only(const outline *line, bool (*is_item)(gm_token word)) {
    gm_cursor cursor = line->end;
    for (gm_token token; (token = gm_scan(&cursor)).kind != GM_END;) {
        if (is_opener(token) || is_closer(token)) break;
        if (gm_is_word(token) && !is_item(token)) return false;
    }
    return true;
}

bool lists_requests(const outline *line) {
    return !is_opener(gm_peek(line->end)) && lists_only(line, is_request);
}

bool lists_light_rows(const outline *line) {
    return gm_peek(line->end).kind != ']' && lists_only(line, is_light_row);
}

/* ---- Roles ---- */

/* What a line shows before its list, or else in all. */
typedef struct lead {
    value_role name; /* of its first known name */
    size_t words;    /* other than numbers */
    bool has_number;
    bool has_label; /* such as #1 */
    gm_token last;  /* word or number */
    bool ends_in_list;
} lead;

static lead scan_lead(gm_cursor *cursor) {
    lead found = {.name = NO_ROLE};
    gm_token token = {.kind = 0};
    while (!gm_ends_line(token = scan_after(token, cursor))) {
        if (token.kind == '[' && skip_tag(cursor)) {
            found.words++;
            continue;
        }
        found.ends_in_list = opens_list(token, *cursor);
        if (found.ends_in_list) break;
        if (token.kind == '#') found.has_label = true;
        if (!gm_is_word(token)) continue;
        found.last = token;
        if (is_numeric(token))
            found.has_number = true;
        else
            found.words++;
        if (!found.name && !found.has_number) found.name = role_of_word(token);
    }
    return found;
}

static value_role role_of_list(const lead *found, gm_cursor inside) {
    const bool is_numbered_case = found->has_number || found->has_label;
    if (is_numbered_case && !found->name) return ROLE_ROWS;
    const gm_token first = first_item(inside);
    if (is_numeric(first)) return found->words ? found->name : ROLE_ANSWER;
    if (!found->has_number && names_call(found->name, first)) return NO_ROLE;
    return found->name;
}

/* A line gives a value, or ends in the name of one that is on the next line. */
static value_role role_of_text(const lead *found) {
    if (is_numeric(found->last)) return found->words ? found->name : ROLE_ANSWER;
    return role_of_word(found->last) ? found->name : NO_ROLE;
}

/* ---- Bare rows ---- */

static bool is_one_word(const gm_line *line, const lead *found) {
    return gm_line_is_letters(line) && line->words == 1 && !found->has_label;
}

static outline outline_without_rows(gm_line line, lead *found) {
    outline result = {.line = line, .kind = TEXT_LINE, .end = line.first.start};
    *found = scan_lead(&result.end);
    const bool starts_header = line.first.kind == GM_NUMBER || gm_problem_named(line.first);
    if (line.first.kind == GM_END) {
        result.kind = NO_LINE;
    } else if (starts_header && gm_line_is_header(&line)) {
        result.kind = HEADER_LINE;
    } else if (found->ends_in_list) {
        result.kind = LIST_LINE;
        result.role = role_of_list(found, result.end);
    } else {
        result.role = role_of_text(found);
        result.has_value = is_numeric(found->last);
    }
    return result;
}

/* A word that is not in upper case is a title, unless the line below could go with it as a row. */
static bool word_starts_rows(const gm_line *line) {
    const gm_token word = line->first;
    lead found;
    const outline below = outline_without_rows(gm_line_from(line->end), &found);
    if (is_one_word(&below.line, &found) && below.line.letters == word.size) return true;
    if (!is_lower_case(word)) return false;
    if (below.kind == LIST_LINE) return !role_of_word(word) && lists_requests(&below);
    if (!gm_line_is_letters(&below.line)) return below.kind == NO_LINE;
    return is_lower_case(below.line.first) || is_request(below.line.first);
}

static bool starts_rows(const gm_line *line, const lead *found) {
    if (!gm_line_is_letters(line)) return false;
    if (line->longest == 1) return true;
    if (line->words > 1) return false;
    if (is_upper_case(line->first) || is_light_row(line->first)) return true;
    return is_one_word(line, found) && word_starts_rows(line);
}

outline outline_of(gm_line line) {
    lead found;
    outline result = outline_without_rows(line, &found);
    if (result.kind == TEXT_LINE && starts_rows(&line, &found)) result.kind = ROW_LINE;
    return result;
}
