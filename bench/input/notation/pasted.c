/*
 * An instance pasted from source code or from a table.
 *
 * Whatever the language, the values are the innermost lists: the rows, then any requests, then any
 * expected answer. Around them stand names, types, calls and punctuation, which are passed over,
 * except that a known name says what the next value is. Whatever else could be data is refused.
 */
#include "input/notation/notation.h"

typedef struct paste {
    gm_reader *reader;
    const draft *draft;
    gm_cursor at;
    gm_token open[MAX_NESTING]; /* the brackets around the values */
    size_t depth;
    value_role role;           /* given by a name since the last value */
    const gm_problem *problem; /* that the name belongs to */
    gm_token previous;         /* a whole list counts as its opening bracket */
    gm_token dangling;         /* a word that no value has followed yet */
    bool has_label;            /* a number came before the rows */
    gm_token doubtful_label;   /* that number, if it could be an answer */
} paste;

/* ---- Values ---- */

static bool read_as(paste *self, value_role role, gm_token first) {
    const gm_problem *problem = self->role == ROLE_ROWS ? self->problem : NULL;
    self->role = NO_ROLE;
    self->dangling.kind = 0;
    return read_list_or_number(self->reader, role, problem, first, &self->at);
}

static bool read_list(paste *self, gm_token opener) {
    const bool is_in_list = self->depth && self->open[self->depth - 1].kind != '(';
    if (is_in_list && !self->role)
        return refuse_token(self->reader, opener,
                            "starts a list within a list; write each row as one string, and each "
                            "instance on its own line");
    const gm_token first = first_item(self->at);
    if (self->role && !names_call(self->role, first)) return read_as(self, self->role, opener);
    if (!is_numeric(first))
        return read_as(self, self->draft->rows ? ROLE_REQUESTS : ROLE_ROWS, opener);
    if (self->draft->rows) return read_as(self, ROLE_ANSWER, opener);
    return refuse_token(self->reader, opener,
                        "starts a list of numbers, but the rows must come first");
}

/* A number before the rows is a label if it is written as one, or counts the instances. */
static void read_label(paste *self, gm_token number) {
    const uint64_t before = instances_before(self->reader);
    uint64_t value;
    const bool is_whole = parse_whole_number(number, &value);
    const bool counts = is_whole && (value == before || value == before + 1);
    const gm_token mark = gm_peek(self->at);
    if (is_whole && !counts && !gm_token_in(mark, ".):")) self->doubtful_label = number;
    if (mark.kind == ')') gm_scan(&self->at);
    self->has_label = true;
}

static bool read_number(paste *self, gm_token number) {
    const bool follows_lists = !self->depth && self->draft->rows;
    if (self->role == ROLE_ANSWER || follows_lists) return read_as(self, ROLE_ANSWER, number);
    if (self->depth || self->has_label)
        return refuse_token(self->reader, number, "is out of place; an expected answer goes last");
    read_label(self, number);
    return true;
}

/* ---- What stands around them ---- */

static bool touches(gm_token left, gm_token right) {
    return left.start.offset + left.size == right.start.offset;
}

/* Moves past the brackets of a type or a declaration: `String[]`, `grid[2]`, `[String]`. */
static bool skip_type_brackets(paste *self, gm_token opener) {
    gm_cursor ahead = self->at;
    const gm_token inside = gm_scan(&ahead);
    gm_token closer = inside;
    if (gm_is_word(inside)) closer = gm_scan(&ahead);
    if (closer.kind != ']' || is_light_row(inside)) return false;
    const gm_token before = self->previous, after = gm_peek(ahead);
    const bool follows_word = (gm_is_word(before) || before.kind == ']') && touches(before, opener);
    const bool leads_word = inside.kind == ']' && gm_is_word(after) && touches(closer, after);
    if (!follows_word && !leads_word && !is_capitalised(inside)) return false;
    self->at = ahead;
    self->previous = closer;
    return true;
}

/* A list holds no brackets. In parentheses a bare word is a variable, as in `solution(grid)`. */
static bool opens_value(gm_token opener, gm_cursor ahead) {
    if (opens_letter_lists(opener, ahead)) return true;
    gm_token token = scan_in_list(&ahead);
    if (opener.kind == '(' && token.kind != '"' && token.kind != GM_NUMBER) return false;
    while (!is_opener(token) && !is_closer(token) && token.kind != GM_END) token = gm_scan(&ahead);
    if (!is_opener(token)) return true;
    /* A bracket that starts a line is the next instance's, so this one was left open. */
    return opener.kind == '[' && token.start.place.column == 1;
}

static bool read_opener(paste *self, gm_token opener) {
    if (opens_value(opener, self->at)) return read_list(self, opener);
    if (self->depth == MAX_NESTING)
        return refuse_at(self->reader, opener.start.place, "brackets nest past the limit of %d",
                         MAX_NESTING);
    self->open[self->depth++] = opener;
    return true;
}

static bool read_closer(paste *self, gm_token closer) {
    if (!self->depth) return refuse_token(self->reader, closer, "closes no bracket");
    const gm_token opener = self->open[--self->depth];
    if (closes_bracket(closer, opener)) return true;
    return refuse_token(self->reader, opener, "is not closed by its own kind of bracket");
}

static bool read_word(paste *self, gm_token word) {
    self->dangling = word;
    if (role_of_word(word)) {
        self->role = role_of_word(word);
        self->problem = problem_of_name(gm_bytes(&word.start), word.size);
        return true;
    }
    const gm_token next = gm_peek(self->at);
    const bool is_declared = next.kind == '[' && touches(word, next);
    const bool could_be_row = word.size > 1 && is_light_row(word) && !is_declared;
    const bool could_be_data = next.kind == '"' || is_upper_case(word) || could_be_row;
    if (could_be_data && !gm_token_in(next, "=:"))
        return refuse_token(self->reader, word, "is outside every list; is a bracket missing?");
    return true;
}

static bool read_token(paste *self, gm_token token) {
    if (is_opener(token)) return read_opener(self, token);
    if (is_closer(token)) return read_closer(self, token);
    if (is_numeric(token)) return read_number(self, token);
    if (gm_is_word(token)) return read_word(self, token);
    const bool follows_list = self->previous.kind == '[' && self->draft->rows;
    if (follows_list && gm_token_in(token, "+*"))
        return refuse_token(self->reader, token, "makes an expression; write the list out");
    if (token.kind < ' ' && token.kind != '\n')
        return refuse_token(self->reader, token, "is not text");
    if (token.kind == ',') self->role = NO_ROLE;
    return true;
}

/* ---- The whole ---- */

static bool continues_on(const paste *self, const outline *next) {
    const draft *instance = self->draft;
    const bool value_is_due = self->role || gm_token_in(self->previous, "=:");
    if (value_is_due) return true;
    if (next->role == ROLE_ANSWER) return !instance->answer->len;
    if (next->role == ROLE_REQUESTS) return !instance->requests_given;
    if (next->kind != LIST_LINE) return false;
    if (!instance->rows) return true;
    /* A list without a name is requests only if some are due: it may be the next grid. */
    if (next->role || instance->requests_given) return false;
    if (instance->problem) return instance->problem->has_requests;
    return instance->not_light && !lists_light_rows(next);
}

static bool finish(paste *self) {
    gm_reader *reader = self->reader;
    if (self->depth) return refuse_token(reader, self->open[self->depth - 1], "is not closed");
    if (self->dangling.kind)
        return refuse_token(reader, self->dangling,
                            "is not a list or a whole number; remove it, or put # before it");
    const bool lacks_number = self->draft->requests_given && !self->draft->answer->len;
    if (self->doubtful_label.kind && lacks_number)
        return refuse_token(reader, self->doubtful_label,
                            "could be a label or an answer; put a colon after a label, and an "
                            "answer after the lists");
    return draft_finish(reader, self->at);
}

bool read_pasted(gm_reader *reader, gm_cursor start) {
    paste self = {.reader = reader, .draft = &reader->draft, .at = start};
    for (gm_token token; (token = scan_after(self.previous, &self.at)).kind != GM_END;) {
        if (token.kind == '\n' && !self.depth) {
            const outline next = outline_of(gm_line_from(self.at));
            if (!continues_on(&self, &next)) break;
            self.at = next.line.first.start;
        }
        if (token.kind == '[' && skip_type_brackets(&self, token)) continue;
        if (!read_token(&self, token)) return false;
        self.previous = token;
    }
    return finish(&self);
}
