/*
 * An object in JSON, Python or JavaScript. It is read where it lies, by the same rules as pasted
 * lists: a JSON library would build a tree of some 40 bytes an item, and lose each item's place.
 */
#include "input/notation/notation.h"
#include <string.h>

static bool refuse_instead_of(gm_reader *reader, gm_token token, const char *wanted) {
    return refuse_at(reader, token.start.place, "bad JSON: found %s where %s should be",
                     gm_quote_token(token).text, wanted);
}

static bool read_known_value(gm_reader *reader, const char *name, gm_token first, gm_cursor *at) {
    const value_role role = role_of_name(name, strlen(name));
    const gm_problem *problem = problem_of_name(name, strlen(name));
    if (role != ROLE_ANSWER || first.kind != '"')
        return read_list_or_number(reader, role, problem, first, at);
    if (!read_list_or_number(reader, role, problem, gm_scan(at), at)) return false;
    const gm_token quote = gm_scan(at);
    return quote.kind == '"' || refuse_instead_of(reader, quote, "a closing quote");
}

static bool read_member(gm_reader *reader, gm_token key, gm_cursor *at, possible_answers *answers) {
    const gm_cursor in_key = *at;
    const bool is_key = gm_is_word(key) || key.kind == '"';
    if (!is_key || !skip_value(key, at)) return refuse_instead_of(reader, key, "a key or `}`");
    g_autofree char *name = g_strstrip(text_of_token(key, in_key));
    const gm_token colon = gm_scan_over_lines(at);
    if (colon.kind != ':') return refuse_instead_of(reader, colon, "`:`");

    gm_token first = scan_in_list(at);
    if (gm_is_word(first) && is_opener(gm_peek(*at))) first = gm_scan(at); /* a call */
    if (gm_token_is(first, "null") || gm_token_is(first, "None")) return true;
    if (role_of_name(name, strlen(name))) return read_known_value(reader, name, first, at);
    const gm_cursor in_value = *at;
    if (!skip_value(first, at))
        return refuse_at(reader, first.start.place,
                         "bad JSON: this value is not closed, or nests past the limit of %d",
                         MAX_NESTING);
    return check_unknown_value(reader, key, first, in_value, answers);
}

bool read_json_object(gm_reader *reader) {
    gm_cursor at = stream_of(reader)->at;
    gm_scan_over_lines(&at);
    possible_answers answers = {0};
    for (gm_token token = scan_in_list(&at); token.kind != '}';) {
        if (!read_member(reader, token, &at, &answers)) return false;
        token = scan_in_list(&at);
        if (token.kind == ',') token = scan_in_list(&at);
    }
    return check_possible_answers(reader, &answers) && draft_finish(reader, at);
}
