/*
 * What a line is.
 *
 * An instance starts at a header, at a list of letters or at a bare row. Between instances two
 * kinds of line are passed over: a table's heading, and prose. So is a title at the top of a file,
 * whatever it says. If such a line could be data it gets a warning, and if it looks like a damaged
 * list it is left for a notation to refuse.
 */
#include "input/notation/notation.h"
#include <string.h>

enum { MAX_TITLE_LINES = 8 };

gm_role gm_role_of(gm_token name, const gm_problem **problem) {
    /* The last is how the judge's result panel says "expected value". */
    static const char *const answers[] = {"expected", "expect", "result", "answer",
                                          "output",   "return", "기댓값"};
    if (!gm_is_word(name)) return GM_NO_ROLE;
    for (const gm_problem *const *each = gm_problems; *each; each++)
        if (gm_token_is(name, (*each)->grid_key)) {
            *problem = *each;
            return GM_ROWS;
        }
    for (size_t i = 0; i < GM_COUNT(answers); i++)
        if (gm_token_is(name, answers[i])) return GM_EXPECTED;
    return gm_token_is(name, "requests") ? GM_REQUESTS : GM_NO_ROLE;
}

bool gm_is_capitalised(gm_token token) {
    if (token.kind != GM_LETTERS_ONLY) return false;
    return gm_bytes(&token.start)[0] < 'a' && gm_bytes(&token.start)[token.size - 1] >= 'a';
}

bool gm_consists_of(gm_token token, const char *characters) {
    size_t i = 0;
    while (i < token.size && strchr(characters, gm_bytes(&token.start)[i])) i++;
    return i == token.size;
}

static bool is_prose(gm_token word) {
    if (word.kind != GM_OTHER_WORD)
        return gm_is_capitalised(word) && !gm_consists_of(word, "SLRslr");
    const char *text = gm_bytes(&word.start), *last = text + word.size - 1;
    while (text < last && isdigit((uint8_t)*text)) text++; /* Korean writes 2개 as one word */
    return *text & 0x80;
}

/* ---- One line ---- */

/* Moves past the rest of a title's tag, as in `[Draft 2]` or `[PCCP] Warehouse`. */
static bool skip_tag(gm_cursor *cursor) {
    gm_cursor ahead = *cursor;
    gm_token first = gm_scan(&ahead), token = first;
    while (gm_is_word(token)) token = gm_scan(&ahead);
    if (token.kind != ']' || first.kind == ']') return false;
    gm_token after = gm_peek(ahead);
    const bool is_text = gm_is_word(after) && after.kind != GM_NUMBER &&
                         !gm_role_of(after, &(const gm_problem *){0});
    if (first.kind == GM_NUMBER || (!is_prose(first) && !is_text)) return false;
    *cursor = ahead;
    return true;
}

static bool opens_list(gm_token token, gm_token inside) {
    if (token.kind == '(') return gm_token_in(inside, "\"\n");
    if (token.kind != '[') return token.kind == '{';
    return !gm_is_word(inside) || (inside.kind == GM_LETTERS_ONLY && !gm_is_capitalised(inside));
}

static gm_role role_of_line(const gm_outline *outline) {
    gm_cursor cursor = outline->line.first.start;
    gm_role role = GM_NO_ROLE;
    bool named = false, in_list = false;
    for (gm_token token; !gm_ends_line(token = gm_scan(&cursor));) {
        if (gm_is_numeric(token)) {
            if (role || gm_line_is_header(&outline->line)) return role;
            return outline->kind == GM_LIST && !in_list ? GM_ROWS : named ? role : GM_EXPECTED;
        }
        if (in_list && gm_is_word(token)) return role == GM_EXPECTED ? GM_NO_ROLE : role;
        if (!role) role = gm_role_of(token, &(const gm_problem *){0});
        named |= gm_is_word(token);
        in_list = gm_is_opener(token) || (in_list && token.kind == '"');
    }
    return role;
}

/* A heading holds rules, and names of which most are known. */
static void detect_heading(gm_outline *o) {
    gm_cursor cursor = o->line.first.start;
    gm_role last = GM_NO_ROLE;
    int lead = 0; /* of the known names over the others */
    bool named = false, shuffled = false;
    for (gm_token token; !gm_ends_line(token = gm_scan_item(&cursor));) {
        if (gm_token_in(token, "-=:+*`")) continue;
        if (!gm_is_word(token) || gm_is_numeric(token)) return;
        const gm_role role = gm_role_of(token, &(const gm_problem *){0});
        lead += role ? 1 : -1;
        named = true;
        shuffled |= role && role < last;
        last = role ? role : last;
    }
    o->is_heading = !named || lead > 0;
    o->is_shuffled = o->is_heading && shuffled;
}

static gm_line_kind kind_of(const gm_line *line, bool prose) {
    if (line->first.kind == GM_END) return GM_NO_LINE;
    if (gm_line_is_header(line) && (line->first.kind == GM_NUMBER || gm_problem_named(line->first)))
        return GM_HEADER;
    if (prose) return GM_PROSE;
    return gm_line_is_letters(line) && (line->words == 1 || line->longest <= 2) ? GM_ROW
                                                                                : GM_OTHER_LINE;
}

/* Sets `last` to the line's end, which includes any comment, or to the bracket of its list. */
static gm_outline outline_up_to(gm_line line, gm_token *last) {
    gm_outline o = {.line = line, .end = line.first.start};
    bool leads = true, prose = false, quoted = false, bracketed = false, assigns = false;
    gm_token token;
    while (!gm_ends_line(token = gm_scan(&o.end))) {
        if (leads) prose |= is_prose(token.kind == '[' ? gm_peek(o.end) : token);
        if (token.kind == '[' && skip_tag(&o.end)) continue;
        if (gm_is_opener(token) && opens_list(token, gm_peek(o.end))) break;
        leads &= !gm_is_word(token) || token.kind == GM_NUMBER;
        quoted |= token.kind == '"';
        bracketed |= gm_token_in(token, "[]");
        assigns |= gm_token_in(token, "=:");
        if (!gm_token_in(token, ",;|\")"))
            o.ends_in_value = gm_is_numeric(token) || token.kind == ']';
    }
    o.kind = gm_ends_line(token) ? kind_of(&line, prose) : GM_LIST;
    o.role = role_of_line(&o);
    o.is_damaged = (quoted || bracketed || o.role > GM_ROWS) && (o.ends_in_value || !prose);
    o.is_doubtful = !prose || quoted || (o.ends_in_value && assigns);
    if (o.kind > GM_LIST) detect_heading(&o);
    *last = token;
    return o;
}

gm_outline gm_outline_of(gm_line line) {
    gm_token token;
    gm_outline o = outline_up_to(line, &token);
    if (o.kind <= GM_LIST || token.size < 2 || *gm_bytes(&token.start) != '#') return o;

    /* In `Case #1: [...]` the # starts no comment. Other comments may hide data too. */
    gm_advance(&token.start, 1);
    const gm_outline rest = outline_up_to((gm_line){.first = gm_peek(token.start)}, &token);
    o.is_doubtful |= rest.kind == GM_LIST || rest.is_damaged;
    return rest.kind == GM_LIST && rest.line.first.kind == GM_NUMBER ? rest : o;
}

bool gm_lists_requests(const gm_outline *line) {
    gm_cursor cursor = line->end;
    bool light = gm_peek(cursor).kind != ']';
    for (gm_token token;
         (token = gm_scan(&cursor)).kind != GM_END && !gm_token_in(token, "([{}])");)
        light &= !gm_is_word(token) || gm_consists_of(token, "SLRslr");
    return !light;
}

/* ---- Between instances ---- */

/* The first line after this one that could start an instance, if one comes soon. */
static gm_line_kind instance_after(gm_outline o) {
    for (int titles = 0; titles < MAX_TITLE_LINES; titles++) {
        o = gm_outline_of(gm_line_from(o.end));
        if (o.kind <= GM_ROW && !o.is_heading) return o.kind;
    }
    return GM_NO_LINE;
}

static bool is_remark(const gm_outline *o, gm_line_kind next, bool at_top) {
    const gm_line *line = &o->line;
    if (o->is_heading && (o->kind != GM_ROW || next == GM_LIST || next == GM_HEADER))
        return !o->is_shuffled || next == GM_HEADER;
    if (at_top ? next == GM_NO_LINE : o->kind != GM_PROSE) return false;
    if (o->is_damaged && !(at_top && next == GM_HEADER)) return false;
    if (next != GM_ROW)
        return o->kind != GM_ROW || (line->longest > 2 && !gm_consists_of(line->first, "SLRslr"));
    /* Above bare rows, it must be neither a mistyped row nor a mistyped header. */
    return !gm_line_is_header(line) &&
           (o->kind == GM_PROSE || (line->longest > 2 && line->words + line->numbers > 1));
}

gm_outline gm_skip_remarks(gm_reader *reader, bool at_top) {
    for (;;) {
        const gm_outline o = gm_outline_of(gm_line_next(&reader->text.reader.stream));
        const gm_line_kind next = o.kind > GM_LIST ? instance_after(o) : GM_NO_LINE;
        if (o.kind <= GM_LIST || !is_remark(&o, next, at_top)) return o;
        if (!o.is_heading &&
            (o.is_doubtful || next == GM_ROW || (o.ends_in_value && reader->lacks_answer)))
            gm_warn(reader, o.line.first.start.place,
                    "a line that starts with %s is passed over; correct it if it is data, or put # "
                    "before it",
                    gm_quote_token(o.line.first).text);
        reader->text.reader.stream.at = o.end;
    }
}
