/*
 * The notations other than the text format. ../reader.c chooses one for each instance.
 *
 *   lines.c    tells what a line is: data, a table's heading, or a remark
 *   object.c   a JSON object, or one in Python or JavaScript
 *   pasted.c   lists, as in source code and tables
 *   lists.c    the strings, lists and answers that those two hold
 *   bare.c     rows without a header
 *   draft.c    collects an instance of unknown size, and checks the whole
 */
#ifndef GM_NOTATION_H
#define GM_NOTATION_H

#include "input/reader.h"
#include "io/text_feed.h"
#include <ctype.h>

enum { GM_MAX_NESTING = 32 };

typedef struct gm_draft {
    const gm_problem *problem; /* NULL until something settles it */
    size_t rows, cols;
    gm_buffer cells, requests, expected; /* the last as the contest writes it */
    bool requests_given;
    char not_light; /* the first cell that light does not have, or 0 */
    gm_place not_light_place, expected_place;
} gm_draft;

struct gm_reader {
    gm_text_feed text; /* its reader has the stream, the instance and the error of every notation */
    gm_reader_options options;
    const char *const *paths;
    size_t paths_left;

    uint64_t start, indent; /* the offset and column where the current instance starts */
    gm_place array;         /* of the JSON array that it is in; line 0 if none */
    bool lacks_answer;      /* the file's previous instance has no expected answer */
    gm_draft draft;
};

GM_PRINTF(3) void gm_warn(const gm_reader *reader, gm_place place, const char *format, ...);

/* ---- Each consumes one instance, or, if it is bad, nothing. ---- */

gm_status gm_read_object(gm_reader *reader);
gm_status gm_read_pasted(gm_reader *reader);
gm_status gm_read_bare(gm_reader *reader);

/* ---- Lines ---- */

/* What a name in JSON, source code or a table stands for. */
typedef enum gm_role { GM_NO_ROLE, GM_ROWS, GM_REQUESTS, GM_EXPECTED } gm_role;

/* Also sets `problem` if the name belongs to one. */
gm_role gm_role_of(gm_token name, const gm_problem **problem);
/* Like `String` or `Draft`, and so unlike a row. */
bool gm_is_capitalised(gm_token token);
bool gm_consists_of(gm_token token, const char *characters);

/* Those up to GM_LIST are never passed over. */
typedef enum gm_line_kind {
    GM_NO_LINE, /* the input has ended */
    GM_HEADER,
    GM_LIST,  /* it holds an object, or a list that is not of numbers */
    GM_ROW,   /* one word, or only short ones: a row or requests */
    GM_PROSE, /* it starts with a capitalised word, or one that is not ASCII */
    GM_OTHER_LINE
} gm_line_kind;

/* What a line holds, up to its first list. */
typedef struct gm_outline {
    gm_line line;
    gm_line_kind kind;
    gm_role role;                 /* of its first value, if a name or its being a number tells */
    bool is_heading, is_shuffled; /* a table's header row or rule; its columns are out of order */
    bool is_damaged;              /* it looks like a part of a pasted instance */
    bool is_doubtful;             /* it holds something else that could be data */
    bool ends_in_value;
    gm_cursor end; /* past the line, or past the bracket of its list */
} gm_outline;

gm_outline gm_outline_of(gm_line line);
/* Consumes the headings and remarks that come next, and outlines the line after them. */
gm_outline gm_skip_remarks(gm_reader *reader, bool at_top);
/* Whether the line's list could be requests, and not a light grid. */
bool gm_lists_requests(const gm_outline *line);

/* ---- Values. Each is given its first token, and a cursor after that, which it moves. ---- */

/* Such as 11, or the 11.0 of a spreadsheet. */
static inline bool gm_is_numeric(gm_token token) {
    const char *text = gm_is_word(token) ? gm_bytes(&token.start) : NULL;
    return text && isdigit((uint8_t)text[0]) && isdigit((uint8_t)text[token.size - 1]);
}

static inline bool gm_is_opener(gm_token token) {
    return gm_token_in(token, "([{");
}

static inline bool gm_is_closer(gm_token token) {
    return gm_token_in(token, ")]}");
}

static inline bool gm_closes(gm_token closer, int opener) {
    return closer.kind == (opener == '(' ? ')' : opener + 2); /* in ASCII */
}

/* The next token, over line ends and the backslashes that Markdown and shells add. */
gm_token gm_scan_in_list(gm_cursor *cursor);
/* An object starts with a key and a colon, which `{"SL", "LR"}` lacks. */
bool gm_at_object(gm_cursor cursor);
/* Passes a word, a string, or brackets and all that they hold. False if the value is not whole. */
bool gm_skip_value(gm_token first, gm_cursor *at);
/* If a string has \u escapes, opens `plain`, which is zeroed, on what follows its opening quote
 * with them undone. */
gm_status gm_unescape(gm_reader *reader, gm_token quote, gm_stream *plain);
/* Whether the bracket starts rows that are lists of letters. */
bool gm_opens_letter_lists(gm_token opener, gm_cursor at);
/* Reads a list, or an expected number, into the draft. `problem` is the one that its name belongs
 * to, or NULL. */
gm_status gm_read_value(gm_reader *reader, gm_role role, const gm_problem *problem, gm_token first,
                        gm_cursor *at);

/* ---- The draft ---- */

void gm_draft_reset(gm_reader *reader);
/* Adds a word to the current row, or to the requests. */
gm_status gm_draft_word(gm_reader *reader, gm_role role, gm_token word);
gm_status gm_draft_end_row(gm_reader *reader, gm_place place);
/* Checks the whole, makes it the reader's instance, and consumes the input up to `end`. */
gm_status gm_draft_finish(gm_reader *reader, gm_cursor end);

#endif
