/*
 * Tokens and lines. This is where the ways of saving and typing a file end: above it there is one
 * kind of space, quote and line end, and no comment.
 */
#ifndef GM_SCAN_H
#define GM_SCAN_H

#include "core/instance.h"
#include "io/stream.h"

/* A token's kind is one of these, or its ASCII character: '\n', '"', '[' and so on. */
enum { GM_END = 128, GM_LETTERS_ONLY, GM_NUMBER, GM_OTHER_WORD, GM_NOT_ASCII = 255 };

typedef struct gm_token {
    int kind;
    gm_cursor start;
    size_t size; /* in bytes */
} gm_token;

/* What a program adds for text that was pasted from elsewhere. */
typedef struct gm_dialect {
    /* The ASCII character that one outside ASCII counts as, or GM_NOT_ASCII. */
    int (*fold)(unsigned code);
    /* Whether a line that starts with this character is a comment. */
    bool (*starts_comment)(int first, gm_cursor after);
} gm_dialect;

/* The next character as the ASCII one that it counts as, GM_NOT_ASCII, or GM_END. */
int gm_scan_character(gm_cursor *cursor);
/* A comment is a part of its line end. */
gm_token gm_scan(gm_cursor *cursor);
/* The next token that is not a line end. */
gm_token gm_scan_over_lines(gm_cursor *cursor);

static inline gm_token gm_peek(gm_cursor cursor) {
    return gm_scan(&cursor);
}

static inline bool gm_is_letter(int c) {
    return (unsigned)(c | 32) - 'a' < GM_LETTERS;
}

static inline bool gm_is_word(gm_token token) {
    return token.kind > GM_END;
}

static inline bool gm_ends_line(gm_token token) {
    return token.kind == '\n' || token.kind == GM_END;
}

bool gm_token_in(gm_token token, const char *characters);
/* Commas and the like, which count as spaces between cells and requests. */
bool gm_is_separator(gm_token token);
/* Whether the token is `word`, in either case. */
bool gm_token_is(gm_token token, const char *word);
/* A number token's value, or UINT64_MAX if it is that or more. */
uint64_t gm_token_value(gm_token token);

/* The start of some input in backquotes, safe to print. */
typedef struct gm_quote {
    char text[64];
} gm_quote;

gm_quote gm_quote_text(const char *text, size_t size);
gm_quote gm_quote_token(gm_token token);

/* The plain words that a line starts with: letters and numbers, and separators between them. */
typedef struct gm_line {
    gm_token first;                 /* that is not a separator; a line end if the line is blank */
    size_t words, letters, longest; /* of the words that are all letters */
    size_t numbers;
    bool is_plain;  /* it holds nothing else, and then */
    gm_cursor end;  /* this is past it */
    bool after_gap; /* blank lines came before it */
} gm_line;

/* The first line from `cursor` on that is not blank, or the end of the input. */
gm_line gm_line_from(gm_cursor cursor);
/* The same from the stream's `at`, consuming the blank lines. */
gm_line gm_line_next(gm_stream *stream);
/* The next token on the line that is not a separator, or the line's end. */
gm_token gm_scan_item(gm_cursor *cursor);
/* Letters and nothing else, as in a row or a line of requests. */
bool gm_line_is_letters(const gm_line *line);
/* Two numbers or more, perhaps after a word. */
bool gm_line_is_header(const gm_line *line);

#endif
