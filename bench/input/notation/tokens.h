/* What single words and brackets are, beyond what the library's scanner says. */
#ifndef TOKENS_H
#define TOKENS_H

#include "io/io.h"

enum { MAX_NESTING = 32 };

/* Adds the punctuation of word processors, the judge's pages and Markdown. */
extern const gm_dialect pasted_dialect;

/* The next token after `previous`. In `Case #1: ...` the `#1` is a token of kind '#',
 * and starts no comment. */
gm_token scan_after(gm_token previous, gm_cursor *cursor);
/* The next token, over line ends and the backslashes that Markdown and shells add. */
gm_token scan_in_list(gm_cursor *cursor);

/* ---- Words ---- */

/* What a name in JSON, source code or a table stands for. */
typedef enum value_role { NO_ROLE, ROLE_ROWS, ROLE_REQUESTS, ROLE_ANSWER } value_role;

value_role role_of_name(const char *name, size_t size);
value_role role_of_word(gm_token name);
/* The problem whose rows have this name, or NULL. */
const gm_problem *problem_of_name(const char *name, size_t size);

/* Each is false unless the token is all letters. */
bool is_upper_case(gm_token token);
bool is_lower_case(gm_token token);
bool is_capitalised(gm_token token); /* like `String` or `Draft` */
bool is_light_row(gm_token token);   /* in either case */
bool is_request(gm_token token);
/* Whether the word is how prose starts: capitalised, or not in ASCII. */
bool starts_prose(gm_token word);

/* Whether it starts and ends with a digit. */
bool is_numeric(gm_token token);
/* Such as 11, or the 11.0 of a spreadsheet. `value` may be NULL. */
bool parse_whole_number(gm_token token, uint64_t *value);

/* ---- Brackets and strings. Each is given a token, and a cursor after it. ---- */

static inline bool is_opener(gm_token token) {
    return token.kind == '[' || token.kind == '(' || token.kind == '{';
}

static inline bool is_closer(gm_token token) {
    return token.kind == ']' || token.kind == ')' || token.kind == '}';
}

bool closes_bracket(gm_token closer, gm_token opener);
/* Passes a word, a string, or brackets and all that they hold. False if the value is not whole. */
bool skip_value(gm_token first, gm_cursor *at);
/* The text of a word, or of a whole string without its quotes and \u escapes. Free it. */
char *text_of_token(gm_token first, gm_cursor at);
/* The first item of a list, without its quotes. `at` is after the opening bracket. */
gm_token first_item(gm_cursor at);
/* Whether a name in this role, before a list that starts so, is that of a call's result and not of
 * the list, as in `result = solution([...])`. */
bool names_call(value_role role, gm_token first);
/* Whether the bracket starts rows that are lists of letters. */
bool opens_letter_lists(gm_token opener, gm_cursor at);
/* An object starts with a key and a colon, which `{"SL", "LR"}` lacks. */
bool at_object(gm_cursor cursor);

#endif
