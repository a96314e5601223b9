#include "io/stream.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_SIZE = 1 << 20 };

static void fail(gm_stream *stream, gm_status status, const char *cause) {
    if (!stream->failure.status) {
        gm_fail(&stream->failure, status, "%s", cause);
        stream->failure.place = stream->at.place;
    }
    stream->ended = true;
}

static bool reserve(gm_stream *stream, gm_buffer *buffer, size_t extra) {
    if (gm_buffer_reserve(buffer, extra)) return true;
    fail(stream, GM_NO_MEMORY, "out of memory");
    return false;
}

static size_t read_source(gm_stream *stream, char *out, size_t room) {
    ssize_t got;
    if (stream->text) {
        got = gm_min(room, stream->unread);
        memcpy(out, stream->text, got);
        stream->text += got;
    } else {
        do got = read(stream->descriptor, out, room);
        while (got < 0 && errno == EINTR);
    }
    if (got < 0) fail(stream, GM_IO_ERROR, strerror(errno));
    if (got <= 0) {
        stream->ended = true;
        return 0;
    }
    stream->unread -= gm_min(got, stream->unread);
    return got;
}

/* Moves the whole UTF-16 units from `undecoded` to the window. Characters past U+FFFF, which only
 * comments and titles hold, become two stand-ins. */
static void decode(gm_stream *stream) {
    gm_buffer *in = &stream->undecoded, *out = &stream->window;
    size_t units = in->size / 2, high = stream->encoding == GM_UTF16_LITTLE;
    if (!reserve(stream, out, 3 * units)) return;
    const uint8_t *unit = (const uint8_t *)in->data;
    for (size_t i = 0; i < units; i++, unit += 2) {
        unsigned code = unit[high] << 8 | unit[!high];
        if (code >> 11 == 0xD800 >> 11) code = 0xFFFD;
        int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : 2;
        out->data[out->size++] = "\0\xC0\xE0"[tail] | code >> 6 * tail;
        while (tail--) out->data[out->size++] = 0x80 | (code >> 6 * tail & 0x3F);
    }
    in->size %= 2;
    if (in->size) in->data[0] = *unit;
    if (in->size && stream->ended)
        fail(stream, GM_BAD_INPUT, "UTF-16 text ends in half a character");
}

void gm_stream_fill(const gm_cursor *cursor, size_t wanted) {
    gm_stream *stream = cursor->stream;
    gm_buffer *window = &stream->window, *raw = stream->encoding ? &stream->undecoded : window;
    if (stream->ended) return;
    size_t spent = stream->at.offset - stream->window_offset;
    window->size -= spent;
    if (spent) memmove(window->data, window->data + spent, window->size);
    stream->window_offset = stream->at.offset;

    wanted += cursor->offset - stream->at.offset;
    if (wanted > GM_MAX_LOOKAHEAD)
        fail(stream, GM_BAD_INPUT,
             "a line, or an instance without a header, is past the limit of 64 MiB; "
             "the plain text format has no such limit");
    while (window->size < wanted && !stream->ended) {
        size_t room = gm_min(GM_READ_SIZE, GM_MAX_LOOKAHEAD - window->size);
        if (!reserve(stream, raw, room)) return;
        raw->size += read_source(stream, raw->data + raw->size, room);
        if (stream->encoding) decode(stream);
    }
}

size_t gm_stream_take(gm_stream *stream, char *out, size_t size) {
    size_t taken = 0;
    while (taken < size) {
        size_t got = gm_available(&stream->at, 0), missing = size - taken;
        if (!got && missing >= GM_READ_SIZE && !stream->encoding && !stream->ended) {
            got = read_source(stream, out + taken, missing);
            stream->window_offset = stream->at.offset + got;
            stream->window.size = 0;
        } else {
            got = gm_min(gm_available(&stream->at, 1), missing);
            if (got) memcpy(out + taken, gm_bytes(&stream->at), got);
        }
        if (!got) break;
        stream->at.offset += got;
        taken += got;
    }
    return taken;
}

void gm_stream_give_back(gm_stream *stream, const char *bytes, size_t size) {
    gm_buffer *window = &stream->window;
    uint64_t offset = stream->at.offset - size;
    if (offset < stream->window_offset) {
        size_t lost = stream->window_offset - offset;
        if (!reserve(stream, window, lost)) return;
        memmove(window->data + lost, window->data, window->size);
        memcpy(window->data, bytes, lost);
        window->size += lost;
        stream->window_offset = offset;
    }
    stream->at.offset = offset;
}

bool gm_stream_ends_within(gm_stream *stream, uint64_t size) {
    /* A pipe has no size, but a short one shows its end. */
    size_t held = gm_available(&stream->at, gm_min(size, GM_READ_SIZE));
    if (size <= held) return false;
    return stream->ended || size - held > stream->unread;
}

/* ---- Opening ---- */

static const struct {
    const char *start;
    size_t size;
    const char *cause;
} foreign_files[] = {
    {"\x1F\x8B", 2, "this is a gzip file; pipe it through `gzip -dc`"},
    {"\xFD\x37zXZ", 5, "this is an xz file; pipe it through `xz -dc`"},
    {"\x28\xB5\x2F\xFD", 4, "this is a zstd file; pipe it through `zstd -dc`"},
    {"BZh91AY&", 8, "this is a bzip2 file; pipe it through `bzip2 -dc`"},
    {"PK\3\4", 4, "this is a zip archive or an office document; unpack it, or save it as text"},
    {"{\\rtf", 5, "this is rich text (RTF); save it as plain text"},
    {"\xFF\xFE\0\0", 4, "this is UTF-32 text; save it as UTF-8"},
    {"\0\0\xFE\xFF", 4, "this is UTF-32 text; save it as UTF-8"},
};

static void detect_encoding(gm_stream *stream) {
    size_t size = gm_available(&stream->at, 8);
    if (size < 2) return;
    const char *start = gm_bytes(&stream->at);
    for (size_t i = 0; i < GM_COUNT(foreign_files); i++)
        if (size >= foreign_files[i].size &&
            !memcmp(start, foreign_files[i].start, foreign_files[i].size))
            fail(stream, GM_BAD_INPUT, foreign_files[i].cause);
    if (!start[0] && !start[1]) fail(stream, GM_BAD_INPUT, "this is a binary file, not text");
    if (!memcmp(start, "\xFF\xFE", 2) || !start[1]) stream->encoding = GM_UTF16_LITTLE;
    if (!memcmp(start, "\xFE\xFF", 2) || !start[0]) stream->encoding = GM_UTF16_BIG;
    if (stream->failure.status) {
        stream->window.size = 0;
    } else if (stream->encoding) {
        stream->undecoded = stream->window;
        stream->window = (gm_buffer){0};
        if (reserve(stream, &stream->window, 1)) decode(stream);
    }
}

static void open_file(gm_stream *stream, const char *path) {
    bool is_stdin = !strcmp(path, "-");
    if (is_stdin) stream->at.place.file = "<stdin>";
    stream->descriptor =
        is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    if (stream->descriptor < 0 || fstat(stream->descriptor, &about)) {
        fail(stream, errno == ENOMEM ? GM_NO_MEMORY : GM_BAD_INPUT, strerror(errno));
    } else if (S_ISDIR(about.st_mode)) {
        fail(stream, GM_BAD_INPUT, "this is a folder; name the files in it");
    } else if (S_ISREG(about.st_mode) && about.st_size) {
        stream->unread = about.st_size;
    } else if (S_ISFIFO(about.st_mode)) {
        fcntl(stream->descriptor, F_SETPIPE_SZ, PIPE_SIZE); /* fewer wake-ups, if it is allowed */
    }
}

void gm_stream_open(gm_stream *stream, const char *name, const char *text, size_t size) {
    *stream = (gm_stream){.at = {stream, 0, {name, 0, 0}},
                          .descriptor = -1,
                          .text = text,
                          .unread = text ? size : UINT64_MAX};
    if (!text) open_file(stream, name);
    stream->at.place.line = stream->at.place.column = !stream->ended;
    detect_encoding(stream);
}

void gm_stream_close(gm_stream *stream) {
    if (stream->at.stream && stream->descriptor >= 0) close(stream->descriptor);
    gm_buffer_free(&stream->window);
    gm_buffer_free(&stream->undecoded);
    *stream = (gm_stream){0};
}
