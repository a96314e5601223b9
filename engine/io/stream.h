/* The bytes of one input, as UTF-8, through a window that slides over them. */
#ifndef GM_STREAM_H
#define GM_STREAM_H

#include "io/file.h"

/* Bytes in an instance that has no header, and in a line off the bulk path. */
#define GM_MAX_LOOKAHEAD ((size_t)64 << 20)

/* One read: enough to hide the system call, yet little of a large grid gets copied twice. */
#ifndef GM_READ_SIZE
#define GM_READ_SIZE (32 << 10)
#endif

typedef struct gm_stream gm_stream;

/* A position at or after the stream's `at`. To look ahead, move a copy; to consume what it passed,
 * assign it to `at`. */
typedef struct gm_cursor {
    gm_stream *stream;
    uint64_t offset;
    gm_place place;
} gm_cursor;

/* Turns a source that is not UTF-8 into it. Embed it as the first member of its state. */
typedef struct gm_transcoder {
    void (*convert)(gm_stream *stream); /* moves what it can from `undecoded` to the window */
    void (*close)(struct gm_transcoder *transcoder);
} gm_transcoder;

struct gm_stream {
    gm_cursor at;
    gm_error failure; /* once set, the input seems to end */

    gm_buffer window;
    uint64_t window_offset;
    gm_file file;     /* the source, unless its descriptor is -1, and then it is */
    const char *text; /* this */
    uint64_t fetched; /* bytes of the source */
    uint64_t size;    /* of the source, or UINT64_MAX if that is unknown */
    bool is_part;     /* of a regular file that is another's */
    bool is_held;     /* all of it is in a window that outlives the stream, and never moves */
    bool ended;

    const struct gm_dialect *dialect; /* optional; see scan.h */
    gm_transcoder *transcoder;        /* optional */
    gm_buffer undecoded;
};

/* Opens `size` bytes of borrowed text. `stream` is zeroed or closed. */
void gm_stream_open_text(gm_stream *stream, const char *name, const char *text, size_t size);
/* The same for a file, which is now the stream's to close. */
void gm_stream_open_file(gm_stream *stream, const char *name, int descriptor);
/* The same for a borrowed regular file, from `offset` on. Its descriptor is not moved. */
void gm_stream_open_part(gm_stream *stream, const gm_file *file, uint64_t offset, gm_place place);
/* The same for borrowed text that gm_stream_split() gave, from `offset`. Do not close it. */
void gm_stream_open_held(gm_stream *stream, const gm_buffer *text, uint64_t offset, gm_place place);
/* Has the transcoder, which is now the stream's to close, convert all from `at` on. */
void gm_stream_transcode(gm_stream *stream, gm_transcoder *transcoder);
void gm_stream_close(gm_stream *stream);
void gm_stream_fail(gm_stream *stream, gm_status status, const char *cause);
void gm_stream_fill(const gm_cursor *cursor, size_t wanted);

/* The bytes in the window from `cursor` on. They move when it is next filled. */
static inline const char *gm_bytes(const gm_cursor *cursor) {
    return cursor->stream->window.data + (cursor->offset - cursor->stream->window_offset);
}

/* How many those are: at least `wanted`, unless the input ends first. */
static inline size_t gm_available(const gm_cursor *cursor, size_t wanted) {
    const gm_stream *stream = cursor->stream;
    if (GM_UNLIKELY(stream->window_offset + stream->window.size < cursor->offset + wanted))
        gm_stream_fill(cursor, wanted);
    return stream->window_offset + stream->window.size - cursor->offset;
}

/* Moves past ASCII characters within a line. */
static inline void gm_advance(gm_cursor *cursor, size_t characters) {
    cursor->offset += characters;
    cursor->place.column += characters;
}

/* Moves past whole lines of `bytes` in all. */
static inline void gm_advance_lines(gm_cursor *cursor, size_t lines, size_t bytes) {
    cursor->offset += bytes;
    cursor->place.line += lines;
    cursor->place.column = 1;
}

/* Consumes up to `size` bytes into `out`, without a copy where they are many, and returns how many.
 * The caller either gives them back or counts their lines. */
size_t gm_stream_take(gm_stream *stream, char *out, size_t size);
void gm_stream_give_back(gm_stream *stream, const char *bytes, size_t size);
/* Moves on to a later offset of a regular file without reading. The caller counts the lines. */
void gm_stream_seek(gm_stream *stream, uint64_t offset);
/* Consumes `size` bytes of the window by trading it for `text`, which then starts with them and
 * ends as the window did. The caller counts the lines. False if out of memory. */
bool gm_stream_split(gm_stream *stream, size_t size, gm_buffer *text);
/* Whether the input is known to end within `size` bytes. */
bool gm_stream_ends_within(gm_stream *stream, uint64_t size);

#endif
