/*
 * The notations that people write instances in. The library reads the text format itself.
 *
 *   choose.c   picks the notation of the next instance
 *   recover.c  finds the instance after a bad one
 *   line.c     tells what a line starts
 *   remarks.c  passes over titles and remarks, and refuses those that could be data
 *   object.c   a JSON object, or one in Python or JavaScript
 *   keys.c     passes over an object's other keys, and refuses those that could be data
 *   pasted.c   lists, as in source code and tables
 *   lists.c    the strings, lists and answers that objects and pasted code hold
 *   bare.c     rows without a header
 *   draft.c    collects an instance of unknown size, and checks the whole
 *   tokens.c   what single words and brackets are
 *   write.c    writes JSON
 *
 * A function that reads returns false once it has refused the input, with the reader's error set.
 */
#ifndef NOTATION_H
#define NOTATION_H

#include "input/notation/tokens.h"
#include "input/reader.h"
#include "io/text_feed.h"
#include <glib.h>

/* An instance as far as it has been read. */
typedef struct draft {
    const gm_problem *problem; /* NULL until something settles it */
    size_t rows, cols;
    GString *cells, *requests;
    GString *answer; /* as the contest writes it; empty if none is given */
    bool requests_given;
    char not_light; /* the first cell that light does not have, or 0 */
    gm_place not_light_place, answer_place;
} draft;

/* A remark such as `Example 2`. */
typedef struct numbered_heading {
    bool exists;
    guint words; /* a hash of those before the number */
    uint64_t number;
} numbered_heading;

/* What the open file has shown so far. */
typedef struct file_state {
    uint64_t first_index;
    uint64_t answered_until; /* the index after the last instance that had an answer, or was bad */
    bool encoding_known;
    numbered_heading heading; /* the latest */
    gm_place array;           /* of the JSON array that is open; line 0 if none is */
    uint64_t start, indent;   /* the offset and column where the current instance starts */
} file_state;

struct gm_reader {
    gm_text_feed text; /* its reader has the stream, instance and error of every notation */
    gm_reader_options options;
    const char *const *paths;
    size_t paths_left;
    file_state file;
    draft draft;
};

static inline gm_stream *stream_of(gm_reader *reader) {
    return &reader->text.reader.stream;
}

static inline bool in_array(const gm_reader *reader) {
    return reader->file.array.line != 0;
}

/* In this file. */
static inline uint64_t instances_before(const gm_reader *reader) {
    return reader->text.reader.index - reader->file.first_index;
}

static inline bool previous_lacks_answer(const gm_reader *reader) {
    return instances_before(reader) && reader->file.answered_until != reader->text.reader.index;
}

/* Both return false. The second quotes the token before the cause. */
GM_PRINTF(3) bool refuse_at(gm_reader *reader, gm_place place, const char *format, ...);
bool refuse_token(gm_reader *reader, gm_token token, const char *cause);

/* ---- Lines ---- */

typedef enum line_kind {
    NO_LINE,     /* the input has ended */
    HEADER_LINE, /* of the text format */
    LIST_LINE,   /* it holds an object, or a list that is not of numbers */
    ROW_LINE,    /* the first of some bare rows */
    TEXT_LINE
} line_kind;

/* What a line holds, up to its first list. */
typedef struct outline {
    gm_line line;
    line_kind kind;
    value_role role; /* of the value that it gives or announces, if that shows */
    bool has_value;  /* it ends in a number, or a list of them */
    gm_cursor end;   /* past the line, or past the bracket of its list */
} outline;

outline outline_of(gm_line line);
/* Whether the list of a LIST_LINE holds requests and nothing else. */
bool lists_requests(const outline *line);
/* Whether it could be light's rows. */
bool lists_light_rows(const outline *line);

/* ---- Titles and remarks ---- */

/* The lines from the stream's `at` on that start no instance. */
typedef struct remarks {
    gm_cursor start;
    outline next; /* the line after them */
} remarks;

remarks find_remarks(gm_reader *reader);
/* Refuses a remark that could be a row, a request or an answer. */
bool check_remarks(gm_reader *reader, const remarks *found);
/* Refuses one that could be the first of the bare rows below it, which are in the draft. */
bool check_remarks_above_rows(gm_reader *reader, const remarks *found, const gm_problem *problem);

/* ---- Instances. Each reader consumes one or, if it is bad, nothing. ---- */

/* In any notation. False at the end of the file too, with no error. */
bool read_any_notation(gm_reader *reader);
void skip_bad_instance(gm_reader *reader);

bool read_json_object(gm_reader *reader);
/* From `start` on. The draft may have its rows already. */
bool read_pasted(gm_reader *reader, gm_cursor start);
bool read_bare(gm_reader *reader, const remarks *above);

/* ---- Values. Each function is given the first token, and a cursor after it to move. ---- */

/* Reads a list, or a number, into the draft. `problem` is the one that its name belongs to, or
 * NULL. */
bool read_list_or_number(gm_reader *reader, value_role role, const gm_problem *problem,
                         gm_token first, gm_cursor *at);

/* The first unknown keys of an object whose values could be answers. Kind 0 if there is none. */
typedef struct possible_answers {
    gm_token any_problem, forklift;
} possible_answers;

/* Passes a whole value of an unknown key, unless it could be rows or requests. */
bool check_unknown_value(gm_reader *reader, gm_token key, gm_token first, gm_cursor at,
                         possible_answers *found);
/* At the object's end: refuses a key that could hold the answer that the draft lacks. */
bool check_possible_answers(gm_reader *reader, const possible_answers *found);

/* ---- The draft ---- */

draft draft_new(void);
void draft_free(draft *self);
void draft_reset(gm_reader *reader);
/* Adds a word to the current row. */
bool draft_add_cells(gm_reader *reader, gm_token word);
bool draft_end_row(gm_reader *reader, gm_place place);
bool draft_add_request(gm_reader *reader, gm_token word);
/* What it would be if it ended now. */
const gm_problem *draft_problem(const draft *self);
/* Checks the whole, makes it the reader's instance, and consumes the input up to `end`. */
bool draft_finish(gm_reader *reader, gm_cursor end);

#endif
