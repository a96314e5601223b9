#include "io/stream.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

void gm_stream_fail(gm_stream *stream, gm_status status, const char *cause) {
    if (!stream->failure.status) {
        gm_fail(&stream->failure, status, "%s", cause);
        stream->failure.place = stream->at.place;
    }
    stream->ended = true;
}

static bool reserve(gm_stream *stream, gm_buffer *buffer, size_t extra) {
    if (gm_buffer_reserve(buffer, extra)) return true;
    gm_stream_fail(stream, GM_NO_MEMORY, "out of memory");
    return false;
}

static size_t read_source(gm_stream *stream, char *out, size_t room) {
    gm_error error = {.status = GM_OK};
    size_t got;
    if (stream->text) {
        got = gm_min(room, stream->size - stream->fetched);
        memcpy(out, stream->text + stream->fetched, got);
    } else if (stream->is_part) {
        got = gm_file_read_at(&stream->file, stream->fetched, out, room, &error);
    } else {
        got = gm_file_read(&stream->file, out, room, &error);
    }
    if (error.status || gm_file_check(&stream->file, &error)) {
        gm_stream_fail(stream, error.status, error.cause);
        return 0;
    }
    if (!got) stream->ended = true;
    stream->fetched += got;
    return got;
}

/* Drops what has been consumed from the window. */
static void slide_window(gm_stream *stream) {
    gm_buffer *window = &stream->window;
    const size_t spent = stream->at.offset - stream->window_offset;
    window->size -= spent;
    if (spent) memmove(window->data, window->data + spent, window->size);
    stream->window_offset = stream->at.offset;
}

void gm_stream_fill(const gm_cursor *cursor, size_t wanted) {
    gm_stream *stream = cursor->stream;
    gm_buffer *window = &stream->window, *raw = stream->transcoder ? &stream->undecoded : window;
    if (stream->ended) return;
    slide_window(stream);

    wanted += cursor->offset - stream->at.offset;
    if (wanted > GM_MAX_LOOKAHEAD)
        gm_stream_fail(stream, GM_BAD_INPUT,
                       "a line, or an instance without a header, is past the limit of 64 MiB; "
                       "the plain text format has no such limit");
    while (window->size < wanted && !stream->ended) {
        /* A pipe's writer waits during each read, so even many bytes are read in parts. */
        size_t room = gm_max(GM_READ_SIZE, gm_min(wanted - window->size, 8 * GM_READ_SIZE));
        room = gm_min(room, GM_MAX_LOOKAHEAD - window->size);
        if (!reserve(stream, raw, room)) return;
        raw->size += read_source(stream, raw->data + raw->size, room);
        if (stream->transcoder) stream->transcoder->convert(stream);
    }
}

size_t gm_stream_take(gm_stream *stream, char *out, size_t size) {
    size_t taken = 0;
    while (taken < size) {
        size_t got = gm_available(&stream->at, 0), missing = size - taken;
        if (!got && missing >= GM_READ_SIZE && !stream->transcoder && !stream->ended) {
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

void gm_stream_seek(gm_stream *stream, uint64_t offset) {
    stream->at.offset = offset;
    if (offset <= stream->window_offset + stream->window.size) return;
    stream->window_offset = offset;
    stream->window.size = 0;
    stream->fetched = offset;
    if (lseek(stream->file.descriptor, (off_t)(stream->file.origin + offset), SEEK_SET) < 0)
        gm_stream_fail(stream, GM_IO_ERROR, strerror(errno));
}

bool gm_stream_split(gm_stream *stream, size_t size, gm_buffer *text) {
    slide_window(stream);
    gm_buffer_clear(text);
    if (!gm_buffer_append(text, stream->window.data + size, stream->window.size - size))
        return false;
    const gm_buffer rest = *text;
    *text = stream->window;
    stream->window = rest;
    stream->at.offset += size;
    stream->window_offset += size;
    return true;
}

bool gm_stream_ends_within(gm_stream *stream, uint64_t size) {
    /* A pipe has no size, but a short one shows its end. */
    const size_t glimpse = gm_min(size, GM_READ_SIZE);
    const size_t held = gm_available(&stream->at, glimpse);
    if (held < glimpse) return true;
    if (size <= held) return false;
    /* Text that is decoded may come out longer than its source. */
    return !stream->transcoder && size - held > stream->size - stream->fetched;
}

static void open_at(gm_stream *stream, gm_file file, uint64_t offset, gm_place place) {
    *stream = (gm_stream){.at = {.stream = stream, .offset = offset, .place = place},
                          .window_offset = offset,
                          .file = file,
                          .fetched = offset,
                          .size = file.is_regular ? file.size : UINT64_MAX};
}

void gm_stream_open_file(gm_stream *stream, const char *name, int descriptor) {
    open_at(stream, gm_file_from(descriptor), 0, (gm_place){.file = name, .line = 1, .column = 1});
}

void gm_stream_open_text(gm_stream *stream, const char *name, const char *text, size_t size) {
    gm_stream_open_file(stream, name, -1);
    stream->text = text ? text : "";
    stream->size = size;
}

void gm_stream_open_part(gm_stream *stream, const gm_file *file, uint64_t offset, gm_place place) {
    open_at(stream, *file, offset, place);
    stream->is_part = true;
}

void gm_stream_open_held(gm_stream *stream, const gm_buffer *text, uint64_t offset,
                         gm_place place) {
    open_at(stream, gm_file_from(-1), offset, place);
    stream->window = *text;
    stream->is_held = true;
    stream->ended = true;
}

void gm_stream_transcode(gm_stream *stream, gm_transcoder *transcoder) {
    slide_window(stream);
    stream->transcoder = transcoder;
    stream->undecoded = stream->window;
    stream->window = (gm_buffer){0};
    transcoder->convert(stream);
}

void gm_stream_close(gm_stream *stream) {
    if (stream->transcoder) stream->transcoder->close(stream->transcoder);
    const bool owns_file = stream->at.stream && !stream->is_part && stream->file.descriptor >= 0;
    if (owns_file) close(stream->file.descriptor);
    gm_buffer_free(&stream->window);
    gm_buffer_free(&stream->undecoded);
    *stream = (gm_stream){0};
}
