#include "input/notation/tokens.h"
#include <ctype.h>
#include <glib.h>
#include <string.h>

/* ---- Scanning ---- */

static int fold(unsigned code) {
    enum { FIRST_QUOTE = 0x2018, LAST_QUOTE = 0x201F, WIDE_COLON = 0xFF1A };
    enum { PANEL_ARROW = 0x3009, OLD_PANEL_ARROW = 0x232A }; /* after each label of the judge's */
    if (code >= FIRST_QUOTE && code <= LAST_QUOTE) return '"';
    if (code == WIDE_COLON || code == PANEL_ARROW || code == OLD_PANEL_ARROW) return ':';
    return GM_NOT_ASCII;
}

/* A Markdown fence, with at most the name of a language after it. */
static bool starts_fence(int first, gm_cursor after) {
    if (first != '`' || gm_peek(after).kind != '`') return false;
    gm_token token = gm_scan(&after);
    while (token.kind == '`') token = gm_scan(&after);
    const bool names_language = gm_is_word(token) && g_ascii_islower(*gm_bytes(&token.start));
    if (names_language && !is_light_row(token)) token = gm_scan(&after);
    while (gm_token_in(token, "+")) token = gm_scan(&after); /* as in c++ */
    return gm_ends_line(token);
}

const gm_dialect pasted_dialect = {.fold = fold, .starts_comment = starts_fence};

gm_token scan_after(gm_token previous, gm_cursor *cursor) {
    const gm_token token = gm_scan(cursor);
    const bool is_comment = gm_ends_line(token) && token.size > 1 && *gm_bytes(&token.start) == '#';
    if (!is_comment || !gm_is_word(previous) || is_numeric(previous)) return token;
    if (!g_ascii_isdigit(gm_bytes(&token.start)[1])) return token;
    *cursor = token.start;
    gm_advance(cursor, 1);
    const gm_token number = gm_scan(cursor);
    return (gm_token){.kind = '#', .start = token.start, .size = 1 + number.size};
}

gm_token scan_in_list(gm_cursor *cursor) {
    gm_token token = gm_scan_over_lines(cursor);
    while (token.kind == '\\') token = gm_scan_over_lines(cursor);
    return token;
}

/* ---- Words ---- */

static bool is_name(const char *text, size_t size, const char *name) {
    return size == strlen(name) && g_ascii_strncasecmp(text, name, size) == 0;
}

const gm_problem *problem_of_name(const char *name, size_t size) {
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        if (is_name(name, size, (*problem)->grid_key)) return *problem;
    return NULL;
}

value_role role_of_name(const char *name, size_t size) {
    /* The last is how the judge's result panel says "expected value". */
    static const char *const answers[] = {"expected", "expect", "result", "answer",
                                          "output",   "return", "기댓값"};
    if (problem_of_name(name, size)) return ROLE_ROWS;
    if (is_name(name, size, "requests")) return ROLE_REQUESTS;
    for (size_t i = 0; i < GM_COUNT(answers); i++)
        if (is_name(name, size, answers[i])) return ROLE_ANSWER;
    return NO_ROLE;
}

value_role role_of_word(gm_token name) {
    return gm_is_word(name) ? role_of_name(gm_bytes(&name.start), name.size) : NO_ROLE;
}

static size_t count_capitals(gm_token word) {
    const char *text = gm_bytes(&word.start);
    size_t capitals = 0;
    for (size_t i = 0; i < word.size; i++)
        if (g_ascii_isupper(text[i])) capitals++;
    return capitals;
}

bool is_upper_case(gm_token token) {
    return token.kind == GM_LETTERS_ONLY && count_capitals(token) == token.size;
}

bool is_lower_case(gm_token token) {
    return token.kind == GM_LETTERS_ONLY && count_capitals(token) == 0;
}

bool is_capitalised(gm_token token) {
    if (token.kind != GM_LETTERS_ONLY) return false;
    const char *text = gm_bytes(&token.start);
    return g_ascii_isupper(text[0]) && g_ascii_islower(text[token.size - 1]);
}

bool is_light_row(gm_token token) {
    if (token.kind != GM_LETTERS_ONLY) return false;
    const char *text = gm_bytes(&token.start);
    for (size_t i = 0; i < token.size; i++)
        if (!strchr(gm_light.alphabet, g_ascii_toupper(text[i]))) return false;
    return true;
}

bool is_request(gm_token token) {
    return gm_parse_request(token) >= 0;
}

bool starts_prose(gm_token word) {
    if (word.kind != GM_OTHER_WORD) return is_capitalised(word) && !is_light_row(word);
    const char *text = gm_bytes(&word.start), *last = text + word.size - 1;
    while (text < last && g_ascii_isdigit(*text)) text++; /* Korean writes 2개 as one word */
    return !isascii(*text);
}

bool is_numeric(gm_token token) {
    if (!gm_is_word(token)) return false;
    const char *text = gm_bytes(&token.start);
    return g_ascii_isdigit(text[0]) && g_ascii_isdigit(text[token.size - 1]);
}

bool parse_whole_number(gm_token token, uint64_t *value) {
    char text[32] = "", *end;
    if (!is_numeric(token) || token.size >= sizeof text) return false;
    memcpy(text, gm_bytes(&token.start), token.size);
    if (strpbrk(text, "xX")) return false; /* 0x10 is a size, if anything */
    const double number = g_ascii_strtod(text, &end);
    if (*end || number > 0x1p53 || number != (double)(uint64_t)number) return false;
    if (value) *value = (uint64_t)number;
    return true;
}

/* ---- Brackets and strings ---- */

bool closes_bracket(gm_token closer, gm_token opener) {
    if (opener.kind == '(') return closer.kind == ')';
    if (opener.kind == '[') return closer.kind == ']';
    return closer.kind == '}';
}

/* A straight quote is closed by its like, and a curly one by any. Sets `end` to the closing one. */
static bool skip_string(gm_token quote, gm_cursor *at, gm_cursor *end) {
    const bool is_curly = quote.size > 1;
    for (bool escaped = false;;) {
        *end = *at;
        const int character = gm_scan_character(at);
        if (character == GM_END) return false;
        const char byte = *gm_bytes(end);
        if (byte == '\n' || byte == '\r') return false;
        const bool matches = is_curly || byte == *gm_bytes(&quote.start);
        if (character == '"' && matches && !escaped) return true;
        escaped = character == '\\' && !escaped;
    }
}

/* A line end needs punctuation beside it, so a bracket left open takes few lines with it. */
static bool scan_in_value(gm_token *token, gm_cursor *at) {
    const bool goes_on = gm_token_in(*token, ",:([{");
    *token = gm_scan(at);
    if (token->kind != '\n') return true;
    *token = gm_scan_over_lines(at);
    return goes_on || gm_token_in(*token, ",:)]}");
}

bool skip_value(gm_token first, gm_cursor *at) {
    gm_token open[MAX_NESTING];
    size_t depth = 0;
    gm_token token = first;
    do {
        if (token.kind == GM_END) return false;
        if (token.kind == '"' && !skip_string(token, at, &(gm_cursor){0})) return false;
        if (is_opener(token)) {
            if (depth == MAX_NESTING) return false;
            open[depth++] = token;
        } else if (is_closer(token)) {
            if (!depth || !closes_bracket(token, open[depth - 1])) return false;
            depth--;
        }
        if (!depth) return true;
    } while (scan_in_value(&token, at));
    return false;
}

/* The character that the escape \uXXXX at `text` stands for, or 0. */
static gunichar unicode_escape(const char *text, const char *end) {
    if (end - text < 6 || text[0] != '\\' || text[1] != 'u') return 0;
    gunichar code = 0;
    for (size_t i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(text[i])) return 0;
        code = 16 * code + (gunichar)g_ascii_xdigit_value(text[i]);
    }
    return g_unichar_validate(code) ? code : 0;
}

char *text_of_token(gm_token first, gm_cursor at) {
    if (first.kind != '"') return g_strndup(gm_bytes(&first.start), first.size);
    const gm_cursor start = at;
    gm_cursor closing;
    skip_string(first, &at, &closing);
    GString *plain = g_string_new(NULL);
    for (const char *text = gm_bytes(&start), *end = gm_bytes(&closing); text < end;) {
        const gunichar code = unicode_escape(text, end);
        if (code)
            g_string_append_unichar(plain, code);
        else
            g_string_append_c(plain, *text ? *text : '?'); /* a NUL would cut the text short */
        text += code ? 6 : 1;
    }
    return g_string_free(plain, false);
}

gm_token first_item(gm_cursor at) {
    const gm_token first = scan_in_list(&at);
    if (first.kind != '"') return first;
    return gm_scan_item(&at);
}

bool names_call(value_role role, gm_token first) {
    return role == ROLE_ANSWER && !is_numeric(first) && !is_closer(first);
}

bool opens_letter_lists(gm_token opener, gm_cursor at) {
    if (opener.kind == '(' || !is_opener(scan_in_list(&at))) return false;
    const gm_token item = first_item(at);
    return item.kind == GM_LETTERS_ONLY && item.size == 1;
}

bool at_object(gm_cursor cursor) {
    if (gm_scan_over_lines(&cursor).kind != '{') return false;
    const gm_token key = gm_scan_over_lines(&cursor);
    if (key.kind == '"') skip_value(key, &cursor);
    return key.kind == '}' || gm_scan_over_lines(&cursor).kind == ':';
}
