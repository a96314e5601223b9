/*
 * The reader's parts.
 *
 *   reader.c   tells what the next instance looks like, and finds its feet after a bad one
 *   text.c     an instance with a header. Plain rows take the bulk path, straight into place
 *   json.c     an object, through Jansson
 *   pasted.c   lists, as in source code and tables
 *   bare.c     rows without a header
 *   draft.c    collects an instance of unknown size, and holds the rules that all notations share
 */
#ifndef GM_READER_H
#define GM_READER_H

#include "io/scan.h"

#define GM_MAX_EXPECTED (UINT64_C(1) << 53) /* past any answer, and exact as a double */

typedef struct gm_draft {
    const gm_problem *problem; /* NULL until something settles it */
    size_t rows, cols;
    gm_buffer cells, requests, expected;
    bool has_requests;
    enum { GM_EXPECTS_NOTHING, GM_EXPECTS_NUMBER, GM_EXPECTS_LIST } expects;
    char not_light; /* the first cell that light does not have, or 0 */
    gm_place not_light_place, expected_place;
} gm_draft;

/* The rows of a text instance, which may be read after the instance is handed out. */
typedef struct gm_text_rows {
    size_t done, stride;
    size_t stake; /* the most rows to try at once on the bulk path */
} gm_text_rows;

struct gm_reader {
    gm_feed feed;
    gm_reader_options options;
    const char *const *paths;
    size_t paths_left;
    uint64_t index;

    gm_stream stream;
    gm_cursor start; /* of the current instance; its bytes may be gone */
    gm_place array;  /* of the JSON array that it is in; line 0 if none */
    gm_instance instance;
    gm_arena *arena;
    gm_error error;
    bool lost; /* the current instance is bad, and its end is unknown */
    gm_text_rows text;
    gm_draft draft;
};

/* Sets the reader's error and returns GM_BAD_INPUT. One without a place gets the instance's. */
GM_PRINTF(3) gm_status gm_refuse(gm_reader *reader, gm_place place, const char *format, ...);

/* ---- Notations. Each consumes one instance and fills in `reader->instance`. ---- */

/* Whether a header exactly as gridmill writes it comes next. */
bool gm_at_plain_header(gm_stream *stream);
/* The problem that a header's first word names, or NULL. */
const gm_problem *gm_problem_named(gm_token token);
gm_status gm_read_text(gm_reader *reader);
/* Consumes the rows of a streamed instance that nobody pulled. */
void gm_skip_streamed_rows(gm_reader *reader);

bool gm_at_json_object(gm_cursor cursor);
gm_status gm_read_json(gm_reader *reader);

/* With `one_group`, the instance ends where its first bracket closes. */
gm_status gm_read_pasted(gm_reader *reader, bool one_group);
/* Whether the line can only be the requests or the answer of a pasted instance. */
bool gm_continues_pasted(const gm_line *line);
/* Whether the line is a table's header row or rule, and then if its columns are out of order. */
typedef enum gm_heading { GM_NO_HEADING, GM_HEADING, GM_SHUFFLED_HEADING } gm_heading;
gm_heading gm_heading_of(const gm_line *line);

gm_status gm_read_bare(gm_reader *reader);

/* ---- The draft. Texts are in either case, and `place` is where they start. ---- */

/* What a name in JSON, source code or a table stands for. */
typedef enum gm_role { GM_NO_ROLE, GM_ROWS, GM_REQUESTS, GM_EXPECTED } gm_role;

/* Also sets `problem` if the name belongs to one. */
gm_role gm_role_of(const char *name, size_t size, const gm_problem **problem);
/* The request that the text means, or -1. */
int gm_parse_request(const char *text, size_t size);
gm_status gm_refuse_request(gm_reader *reader, const char *text, size_t size, gm_place place);

void gm_draft_reset(gm_reader *reader);
/* Settles the problem, unless it is already another. */
gm_status gm_draft_problem(gm_reader *reader, const gm_problem *problem, gm_place place);
gm_status gm_draft_cells(gm_reader *reader, const char *text, size_t size, gm_place place);
/* Adds the cells of a whole line. */
gm_status gm_draft_line(gm_reader *reader, const gm_line *line);
gm_status gm_draft_end_row(gm_reader *reader, gm_place place);
gm_status gm_draft_request(gm_reader *reader, const char *text, size_t size, gm_place place);
/* Starts an expected answer, whose numbers follow. */
gm_status gm_draft_expect(gm_reader *reader, bool is_list, gm_place place);
gm_status gm_draft_expect_number(gm_reader *reader, uint64_t number);
/* Checks the whole, and makes it the reader's instance. */
gm_status gm_draft_finish(gm_reader *reader);

#endif
