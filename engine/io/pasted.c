/*
 * An instance pasted from source code or from a table.
 *
 * Whatever the language, the values are the innermost lists: the rows, then any requests, then any
 * expected answer. Around them stand names, types, calls and punctuation, which are passed over,
 * except that a known name says what the next value is. Nothing that could be data is passed over.
 */
#include "io/reader.h"
#include <string.h>

typedef struct paste {
    gm_reader *reader;
    gm_cursor at;
    gm_token open[GM_MAX_NESTING]; /* the brackets around the values */
    size_t depth;
    gm_role role; /* given by a name since the last value */
    const gm_problem *problem;
    gm_token previous; /* a whole list counts as its opening bracket */
    gm_token dangling; /* a word that no value has followed yet */
} paste;

static bool is_opener(gm_token token) {
    return gm_token_in(token, "([{");
}

static bool is_closer(gm_token token) {
    return gm_token_in(token, ")]}");
}

static bool ends_items(gm_token token) {
    return is_opener(token) || is_closer(token) || token.kind == GM_END;
}

static gm_role role_of(gm_token token, const gm_problem **problem) {
    return gm_is_word(token) ? gm_role_of(gm_bytes(&token.start), token.size, problem) : GM_NO_ROLE;
}

static bool consists_of(gm_token token, const char *characters) {
    size_t i = 0;
    while (i < token.size && strchr(characters, gm_bytes(&token.start)[i])) i++;
    return i == token.size;
}

static gm_status refuse_token(paste *p, gm_token token, const char *cause) {
    return gm_refuse(p->reader, token.start.place, "%s %s", gm_quote_token(token).text, cause);
}

static gm_status check_closes(paste *p, gm_token opener, gm_token closer) {
    if (closer.kind == (opener.kind == '(' ? ')' : opener.kind + 2)) return GM_OK; /* in ASCII */
    return refuse_token(p, opener, "is not closed by its own kind of bracket");
}

/* ---- Lists ---- */

static gm_status add_word(paste *p, gm_role role, gm_token word) {
    const char *text = gm_bytes(&word.start);
    if (role == GM_ROWS) return gm_draft_cells(p->reader, text, word.size, word.start.place);
    if (role == GM_REQUESTS) return gm_draft_request(p->reader, text, word.size, word.start.place);
    if (word.kind != GM_NUMBER || gm_token_value(word) > GM_MAX_EXPECTED)
        return refuse_token(p, word, "cannot be in an expected answer; write whole numbers");
    return gm_draft_expect_number(p->reader, gm_token_value(word));
}

/* Backslashes are how Markdown and shells protect brackets and quotes. */
static gm_token scan_in_list(gm_cursor *cursor) {
    gm_token token;
    do token = gm_scan_over_lines(cursor);
    while (token.kind == '\\');
    return token;
}

/* From after an opening quote to after the closing one. CSV doubles them. */
static gm_status read_string(paste *p, gm_role role, gm_token quote) {
    size_t words = 0;
    gm_token token = gm_scan(&p->at);
    bool doubled = token.kind == '"' && gm_peek(p->at).kind == GM_LETTERS_ONLY;
    if (doubled) token = gm_scan(&p->at);
    for (; token.kind != '"'; token = gm_scan(&p->at)) {
        if (gm_ends_line(token) || is_closer(token)) return refuse_token(p, quote, "is not closed");
        if (gm_is_separator(token) || token.kind == '\\') continue;
        if (words++ && (role != GM_ROWS || token.size > 1))
            return refuse_token(p, token, "shares its quotes with another item; give each its own");
        gm_status status = add_word(p, role, token);
        if (status) return status;
    }
    if (doubled && gm_peek(p->at).kind == '"') gm_scan(&p->at);
    return words ? GM_OK : refuse_token(p, quote, "starts an empty string; fill it or remove it");
}

static gm_status read_items(paste *p, gm_role role, gm_token opener) {
    gm_token token = scan_in_list(&p->at);
    bool quoted = token.kind == '"';
    while (!ends_items(token)) {
        if (token.kind == ',') return refuse_token(p, token, "has no item before it");
        if (quoted != (token.kind == '"'))
            return refuse_token(p, token, "is unlike the first item; quote all of them or none");
        gm_status status = quoted ? read_string(p, role, token) : add_word(p, role, token);
        if (!status && role == GM_ROWS) status = gm_draft_end_row(p->reader, token.start.place);
        if (status) return status;
        token = scan_in_list(&p->at);
        if (token.kind == ',')
            token = scan_in_list(&p->at);
        else if (!ends_items(token))
            return refuse_token(p, token,
                                "needs a comma before it, or a closing bracket is missing");
    }
    return check_closes(p, opener, token);
}

static gm_status read_list(paste *p, gm_token opener) {
    gm_draft *draft = &p->reader->draft;
    int around = p->depth ? p->open[p->depth - 1].kind : '(';
    if (around == '[' || (around == '{' && !p->role))
        return refuse_token(p, opener,
                            "starts a list within a list, or one under an unknown key; write each "
                            "row as one string, and each instance on its own line");
    gm_cursor ahead = p->at;
    gm_token first = scan_in_list(&ahead);
    gm_role role = p->role;
    /* In `result = solution([...])` the name is not that of the list. */
    if (role == GM_EXPECTED && first.kind != GM_NUMBER && !is_closer(first)) role = GM_NO_ROLE;
    if (!role && !draft->rows && first.kind == GM_NUMBER)
        return refuse_token(p, opener, "starts a list of numbers, but the rows must come first");
    if (!role) role = !draft->rows ? GM_ROWS : first.kind == GM_NUMBER ? GM_EXPECTED : GM_REQUESTS;

    gm_status status = GM_OK;
    if (role == GM_EXPECTED)
        status = gm_draft_expect(p->reader, true, opener.start.place);
    else if (role == GM_ROWS ? draft->rows : draft->has_requests)
        status = refuse_token(p, opener, "starts a list too many; give each instance its own line");
    else if (role == GM_ROWS && p->role == GM_ROWS)
        status = gm_draft_problem(p->reader, p->problem, opener.start.place);
    draft->has_requests |= role == GM_REQUESTS;
    p->role = GM_NO_ROLE;
    p->dangling.kind = 0;
    if (!status) status = read_items(p, role, opener);
    if (status || role != GM_ROWS || draft->rows) return status;
    return refuse_token(p, opener, "starts an empty list; give at least one row");
}

/* ---- What stands around them ---- */

/* Moves past the brackets of a type or a declaration: `String[]`, `grid[2]`, `[String]`. */
static bool skip_type_brackets(paste *p, gm_token opener) {
    gm_cursor ahead = p->at;
    gm_token inside = gm_scan(&ahead), closer = gm_is_word(inside) ? gm_scan(&ahead) : inside;
    gm_token after = gm_peek(ahead);
    bool follows_word = gm_is_word(p->previous) &&
                        p->previous.start.offset + p->previous.size == opener.start.offset;
    bool leads_word = inside.kind == ']' && gm_is_word(after) && after.start.offset == ahead.offset;
    if (opener.kind != '[' || closer.kind != ']') return false;
    if (!follows_word && !leads_word && !gm_is_capitalised(inside)) return false;
    p->at = ahead;
    return true;
}

/* A list holds no brackets. In parentheses a bare word is a variable, as in `solution(grid)`. */
static bool opens_list(gm_token opener, gm_cursor ahead) {
    gm_token token = scan_in_list(&ahead);
    if (opener.kind == '(' && token.kind != '"' && token.kind != GM_NUMBER) return false;
    while (!ends_items(token)) token = gm_scan(&ahead);
    return !is_opener(token) || (opener.kind == '[' && token.start.place.column == 1);
}

static gm_status read_opener(paste *p, gm_token opener) {
    if (skip_type_brackets(p, opener)) return GM_OK;
    if (opens_list(opener, p->at)) return read_list(p, opener);
    if (p->depth == GM_MAX_NESTING)
        return gm_refuse(p->reader, opener.start.place, "brackets nest past the limit of %d",
                         GM_MAX_NESTING);
    p->open[p->depth++] = opener;
    return GM_OK;
}

static gm_status read_word(paste *p, gm_token word) {
    if (word.kind == GM_NUMBER) {
        if (p->role != GM_EXPECTED && (p->depth || !p->reader->draft.rows))
            return refuse_token(p, word, "is out of place; an expected answer goes last");
        p->role = GM_NO_ROLE;
        p->dangling.kind = 0;
        gm_status status = gm_draft_expect(p->reader, false, word.start.place);
        return status ? status : add_word(p, GM_EXPECTED, word);
    }
    gm_role role = role_of(word, &p->problem);
    gm_token next = gm_peek(p->at);
    bool like_data = next.kind == '"' || consists_of(word, gm_forklift.alphabet);
    if (!role && like_data && !gm_token_in(next, "=:"))
        return refuse_token(p, word, "is outside every list; is a bracket missing?");
    if (role) p->role = role;
    p->dangling = word;
    return GM_OK;
}

static gm_status read_token(paste *p, gm_token token) {
    if (is_opener(token)) return read_opener(p, token);
    if (gm_is_word(token)) return read_word(p, token);
    if (is_closer(token))
        return p->depth ? check_closes(p, p->open[--p->depth], token)
                        : refuse_token(p, token, "closes no bracket");
    if (gm_token_in(token, "+*") && p->previous.kind == '[' && p->reader->draft.rows)
        return refuse_token(p, token, "makes an expression; write the list out");
    if (token.kind == ',') p->role = GM_NO_ROLE;
    return token.kind >= ' ' || token.kind == '\n' ? GM_OK : refuse_token(p, token, "is not text");
}

/* ---- Where an instance ends ---- */

/* The role of the line's first value, if a name or its being a number tells. */
static gm_role role_of_line(const gm_line *line) {
    gm_cursor cursor = line->first.start;
    gm_role role = GM_NO_ROLE;
    bool named = false, in_list = false;
    for (gm_token token; !gm_ends_line(token = gm_scan(&cursor));) {
        if (token.kind == GM_NUMBER)
            return role || named || gm_line_is_header(line) ? role : GM_EXPECTED;
        if (in_list && gm_is_word(token)) return role == GM_EXPECTED ? GM_NO_ROLE : role;
        if (!role) role = role_of(token, &(const gm_problem *){0});
        named |= gm_is_word(token);
        in_list = is_opener(token) || (in_list && token.kind == '"');
    }
    return role;
}

bool gm_continues_pasted(const gm_line *line) {
    return role_of_line(line) > GM_ROWS;
}

static bool could_be_light(const gm_line *line) {
    gm_cursor cursor = line->end;
    for (gm_token token; !ends_items(token = gm_scan(&cursor));)
        if (gm_is_word(token) && !consists_of(token, "SLRslr")) return false;
    return gm_peek(line->end).kind != ']';
}

static bool continues_on(const paste *p, const gm_line *line) {
    const gm_draft *draft = &p->reader->draft;
    if (p->role || gm_token_in(p->previous, "=:")) return true;
    gm_role role = role_of_line(line);
    if (role == GM_EXPECTED) return !draft->expects;
    if (role == GM_REQUESTS) return !draft->has_requests;
    if (!line->has_list || !draft->rows) return line->has_list;
    /* A list without a name is requests only if some are due: it may be the next grid. */
    if (role || draft->has_requests) return false;
    return draft->problem ? draft->problem->has_requests
                          : draft->not_light && !could_be_light(line);
}

gm_status gm_read_pasted(gm_reader *reader, bool one_group) {
    paste p = {.reader = reader, .at = reader->stream.at};
    do {
        gm_token token = gm_scan(&p.at);
        if (token.kind == GM_END) break;
        if (token.kind == '\n' && !p.depth) {
            gm_line line = gm_line_from(p.at);
            if (!continues_on(&p, &line)) break;
            p.at = line.first.start;
        }
        gm_status status = read_token(&p, token);
        if (status) return status;
        p.previous = token;
    } while (p.depth || !one_group);
    if (p.depth) return refuse_token(&p, p.open[p.depth - 1], "is not closed");
    if (p.dangling.kind)
        return refuse_token(&p, p.dangling,
                            "is not a list or a whole number; remove it, or put # before it");
    gm_status status = gm_draft_finish(reader);
    if (!status) reader->stream.at = p.at;
    return status;
}

gm_heading gm_heading_of(const gm_line *line) {
    gm_cursor cursor = line->first.start;
    gm_heading heading = line->first.kind == GM_END ? GM_NO_HEADING : GM_HEADING;
    gm_role last = GM_NO_ROLE;
    for (gm_token token; !gm_ends_line(token = gm_scan(&cursor));) {
        if (gm_is_separator(token) || gm_token_in(token, "-=:+*`")) continue;
        gm_role role = role_of(token, &(const gm_problem *){0});
        if (!role) return GM_NO_HEADING;
        if (role <= last) heading = GM_SHUFFLED_HEADING;
        last = role;
    }
    return heading;
}
