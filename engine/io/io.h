/* The text format: a header, the rows, and any requests. */
#ifndef GM_IO_H
#define GM_IO_H

#include "core/runner.h"
#include "io/scan.h"

/* ---- Reading. A function that fails leaves the cause in the reader's `error`. ---- */

enum {
    GM_PLAIN_HEADER_BYTES = 64, /* at most */
    /* A window of a file costs a system call for each of its rows, which is as much as solving it.
     * So a warehouse stays in its file only from this size on. */
    GM_LOADED_CELLS = 1 << 28
};

typedef struct gm_header {
    const gm_problem *problem; /* NULL in judge style, whose header has no name */
    uint64_t numbers[3];       /* rows, columns, requests */
    size_t count;
} gm_header;

/* To start, zero it and open its stream. */
typedef struct gm_text_reader {
    gm_stream stream;
    const gm_problem *problem; /* the only one to accept, or NULL */
    size_t most_loaded;        /* if set, replaces GM_LOADED_CELLS */
    gm_arena *arena;           /* receives the instance's data */
    uint64_t index;            /* of the next instance, for a feed to count */
    gm_instance instance;
    gm_error error;

    gm_header header;
    uint64_t
        header_end; /* if past the stream's `at`, `header` is the plain one that starts there */
    size_t rows_done, stride;
    size_t step; /* the most rows to try at once on the bulk path */
} gm_text_reader;

/* The size of the header at `start`, with its line end, if it is exactly as gridmill writes one.
 * Otherwise 0. */
size_t gm_scan_plain_header(const char *start, size_t available, gm_header *out);
/* Whether such a plain header comes next. */
bool gm_at_plain_header(gm_text_reader *reader);
/* Consumes the instance that comes next, and fills in `instance`, which has its index and place.
 * The rows of a large grid stay in their file if they can. Those of a large light grid otherwise
 * stay in the stream, and either way a fault in them shows only when they are pulled. */
gm_status gm_read_text(gm_text_reader *reader);
/* The same for a stream of nothing but the text format: passes the blank lines and comments before
 * the instance, and returns GM_STOPPED at the end. */
gm_status gm_read_next_text(gm_text_reader *reader, gm_arena *arena);
/* Consumes the next rows of a large grid into `space`, `stride` bytes apart. */
gm_status gm_read_streamed_rows(gm_text_reader *reader, size_t count, gm_buffer *space);
/* Consumes those that nobody pulled. */
void gm_skip_streamed_rows(gm_text_reader *reader);

/* Parts that other notations share. Letters may be in either case. */

GM_PRINTF(3) gm_status gm_refuse(gm_text_reader *reader, gm_place place, const char *format, ...);
/* Refuses with the token, quoted, and then `cause`. */
gm_status gm_refuse_token(gm_text_reader *reader, gm_token token, const char *cause);
/* The problem that a header's first word names, or NULL. */
const gm_problem *gm_problem_named(gm_token token);
/* Checks that a word holds only the problem's cells, and copies the first `room` to `out`. */
gm_status gm_read_cells(gm_text_reader *reader, const gm_problem *problem, gm_token word, char *out,
                        size_t room);
/* The request that a word means, or -1. */
int gm_parse_request(gm_token word);
gm_status gm_refuse_request(gm_text_reader *reader, gm_token word);

/* ---- Writing. Each appends to `out`; check `out->failed`. ---- */

/* An instance in memory. */
void gm_write_text(gm_buffer *out, const gm_instance *instance);
/* The same in parts, for any instance: `rows` are those in `span`, and spans come in order. */
void gm_write_text_part(gm_buffer *out, const gm_instance *instance, gm_rows rows, gm_span span);
/* Both put `between`, of at most four bytes, before all but the instance's first row or request. */
void gm_write_rows(gm_buffer *out, gm_rows rows, gm_span span, size_t cols, const char *between);
void gm_write_requests(gm_buffer *out, const gm_instance *instance, const char *between);

#endif
