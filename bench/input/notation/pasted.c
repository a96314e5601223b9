/*
 * An instance pasted from source code or from a table.
 *
 * Whatever the language, the values are the innermost lists: the rows, then any requests, then any
 * expected answer. Around them stand names, types, calls and punctuation, which are passed over,
 * except that a known name says what the next value is. Nothing that could be data is passed over
 * in silence.
 */
#include "input/notation/notation.h"

typedef struct paste {
    gm_reader *reader;
    gm_cursor at;
    gm_token open[GM_MAX_NESTING]; /* the brackets around the values */
    size_t depth;
    gm_role role; /* given by a name since the last value */
    const gm_problem *problem;
    gm_token previous; /* a whole list counts as its opening bracket */
    gm_token dangling; /* a word that no value has followed yet */
    gm_token label;    /* a number before the rows */
} paste;

static gm_status refuse(paste *p, gm_token token, const char *cause) {
    return gm_refuse_token(&p->reader->text.reader, token, cause);
}

static gm_status read_value(paste *p, gm_role role, gm_token first) {
    const gm_problem *named = p->role == GM_ROWS ? p->problem : NULL;
    p->role = GM_NO_ROLE;
    p->dangling.kind = 0;
    return gm_read_value(p->reader, role, named, first, &p->at);
}

static gm_status read_list(paste *p, gm_token opener) {
    const size_t rows = p->reader->draft.rows;
    if (p->depth && p->open[p->depth - 1].kind != '(' && !p->role)
        return refuse(p, opener,
                      "starts a list within a list; write each row as one string, and each "
                      "instance on its own line");
    gm_cursor ahead = p->at;
    gm_token first = gm_scan_in_list(&ahead);
    if (first.kind == '"') first = gm_scan_item(&ahead);
    const bool numbers = gm_is_numeric(first);
    gm_role role = p->role;
    /* In `result = solution([...])` the name is not that of the list. */
    if (role == GM_EXPECTED && !numbers && !gm_is_closer(first)) role = GM_NO_ROLE;
    if (!role && !rows && numbers)
        return refuse(p, opener, "starts a list of numbers, but the rows must come first");
    return read_value(p,
                      role      ? role
                      : !rows   ? GM_ROWS
                      : numbers ? GM_EXPECTED
                                : GM_REQUESTS,
                      opener);
}

/* Moves past the brackets of a type or a declaration: `String[]`, `grid[2]`, `[String]`. */
static bool skip_type_brackets(paste *p, gm_token opener) {
    gm_cursor ahead = p->at;
    gm_token inside = gm_scan(&ahead), closer = gm_is_word(inside) ? gm_scan(&ahead) : inside;
    gm_token after = gm_peek(ahead);
    bool follows_word = (gm_is_word(p->previous) || p->previous.kind == ']') &&
                        p->previous.start.offset + p->previous.size == opener.start.offset;
    bool leads_word = inside.kind == ']' && gm_is_word(after) && after.start.offset == ahead.offset;
    if (opener.kind != '[' || closer.kind != ']') return false;
    if (!follows_word && !leads_word && !gm_is_capitalised(inside)) return false;
    p->at = ahead;
    p->previous = closer;
    return true;
}

/* A list holds no brackets. In parentheses a bare word is a variable, as in `solution(grid)`. */
static bool opens_list(gm_token opener, gm_cursor ahead) {
    if (gm_opens_letter_lists(opener, ahead)) return true;
    gm_token token = gm_scan_in_list(&ahead);
    if (opener.kind == '(' && token.kind != '"' && token.kind != GM_NUMBER) return false;
    while (!gm_token_in(token, "([{}])") && token.kind != GM_END) token = gm_scan(&ahead);
    return !gm_is_opener(token) || (opener.kind == '[' && token.start.place.column == 1);
}

static gm_status read_opener(paste *p, gm_token opener) {
    if (opens_list(opener, p->at)) return read_list(p, opener);
    if (p->depth == GM_MAX_NESTING)
        return gm_refuse(&p->reader->text.reader, opener.start.place,
                         "brackets nest past the limit of %d", GM_MAX_NESTING);
    p->open[p->depth++] = opener;
    return GM_OK;
}

static gm_status read_number(paste *p, gm_token number) {
    if (p->role == GM_EXPECTED || (!p->depth && p->reader->draft.rows))
        return read_value(p, GM_EXPECTED, number);
    if (p->depth || p->label.kind)
        return refuse(p, number, "is out of place; an expected answer goes last");
    p->label = number;
    if (gm_peek(p->at).kind == ')') gm_scan(&p->at);
    return GM_OK;
}

static gm_status read_word(paste *p, gm_token word) {
    gm_role role = gm_role_of(word, &p->problem);
    gm_token next = gm_peek(p->at);
    bool like_data = next.kind == '"' || gm_consists_of(word, gm_forklift.alphabet);
    if (!role && like_data && !gm_token_in(next, "=:"))
        return refuse(p, word, "is outside every list; is a bracket missing?");
    if (role) p->role = role;
    p->dangling = word;
    return GM_OK;
}

static gm_status read_token(paste *p, gm_token token) {
    if (gm_is_opener(token)) return read_opener(p, token);
    if (gm_is_numeric(token)) return read_number(p, token);
    if (gm_is_word(token)) return read_word(p, token);
    if (gm_is_closer(token) && !p->depth) return refuse(p, token, "closes no bracket");
    if (gm_is_closer(token) && !gm_closes(token, p->open[--p->depth].kind))
        return refuse(p, p->open[p->depth], "is not closed by its own kind of bracket");
    if (gm_token_in(token, "+*") && p->previous.kind == '[' && p->reader->draft.rows)
        return refuse(p, token, "makes an expression; write the list out");
    if (token.kind == ',') p->role = GM_NO_ROLE;
    return token.kind >= ' ' || token.kind == '\n' ? GM_OK : refuse(p, token, "is not text");
}

static bool continues_on(const paste *p, const gm_outline *next) {
    const gm_draft *draft = &p->reader->draft;
    if (p->role || gm_token_in(p->previous, "=:")) return true;
    if (next->role == GM_EXPECTED) return !draft->expected.size;
    if (next->role == GM_REQUESTS) return !draft->requests_given;
    if (next->kind != GM_LIST || !draft->rows) return next->kind == GM_LIST;
    /* A list without a name is requests only if some are due: it may be the next grid. */
    if (next->role || draft->requests_given) return false;
    return draft->problem ? draft->problem == &gm_forklift
                          : draft->not_light && gm_lists_requests(next);
}

gm_status gm_read_pasted(gm_reader *reader) {
    paste p = {.reader = reader, .at = reader->text.reader.stream.at};
    for (gm_token token; (token = gm_scan(&p.at)).kind != GM_END;) {
        if (token.kind == '\n' && !p.depth) {
            const gm_outline next = gm_outline_of(gm_line_from(p.at));
            if (!continues_on(&p, &next)) break;
            p.at = next.line.first.start;
        }
        if (token.kind == '[' && skip_type_brackets(&p, token)) continue;
        gm_status status = read_token(&p, token);
        if (status) return status;
        p.previous = token;
    }
    if (p.depth) return refuse(&p, p.open[p.depth - 1], "is not closed");
    if (p.dangling.kind)
        return refuse(&p, p.dangling,
                      "is not a list or a whole number; remove it, or put # before it");
    if (p.label.kind && reader->draft.requests_given && !reader->draft.expected.size)
        gm_warn(reader, p.label.start.place,
                "a number before the rows is taken for a label; "
                "an expected answer goes last");
    return gm_draft_finish(reader, p.at);
}
