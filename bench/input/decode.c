#include "input/decode.h"
#include <errno.h>
#include <glib.h>
#include <string.h>
#include <uchardet.h>

enum { SAMPLE_BYTES = 32 << 10, LONGEST_CHARACTER = 4 };

static const char replacement_character[] = "\uFFFD";

/* `is_whole` is false if the bytes may end within a character. */
static bool is_utf8(const char *bytes, size_t size, bool is_whole) {
    const char *end;
    if (g_utf8_validate_len(bytes, size, &end)) return true;
    return !is_whole && bytes + size - end < LONGEST_CHARACTER;
}

/* The encoding of bytes that are not UTF-8, or NULL if memory ran out. */
static const char *detect_encoding(const char *bytes, size_t size) {
    /* uchardet knows UTF-16 only by its byte-order mark. */
    if (size >= 2 && !bytes[0] && bytes[1]) return "UTF-16BE";
    if (size >= 2 && bytes[0] && !bytes[1]) return "UTF-16LE";

    /* It needs more characters than a short comment has, so it sees them several times. */
    enum { REPEATS = 4 };
    g_autoptr(GString) repeated = g_string_new(NULL);
    for (int i = 0; i < REPEATS; i++) g_string_append_len(repeated, bytes, (gssize)size);
    errno = 0; /* uchardet has no other way to tell of every failed allocation */
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, repeated->str, repeated->len);
    uchardet_data_end(detector);
    const bool has_failed = errno == ENOMEM;
    const char *name = g_intern_string(uchardet_get_charset(detector));
    uchardet_delete(detector);
    if (has_failed) return NULL;
    return *name ? name : "UTF-8";
}

static gm_status open_converter(const char *encoding, GIConv *converter, gm_error *error) {
    if (!encoding) return gm_fail_memory(error);
    *converter = g_iconv_open("UTF-8", encoding);
    if ((intptr_t)*converter != -1) return GM_OK;
    return gm_fail(error, GM_IO_ERROR, "cannot convert from %s: %s", encoding, strerror(errno));
}

/* Appends the bytes to `text`, and returns how many are left over: a part of a character. A byte
 * that means nothing becomes U+FFFD, which is harmless in a comment and an error anywhere else. */
static size_t convert(GIConv converter, const char *bytes, size_t size, gm_buffer *text) {
    char *from = (char *)bytes;
    for (int cause = 0; size && cause != EINVAL;) {
        char part[4096], *to = part;
        size_t room = sizeof part;
        cause = g_iconv(converter, &from, &size, &to, &room) == (size_t)-1 ? errno : 0;
        gm_buffer_append(text, part, sizeof part - room);
        if (cause != EILSEQ) continue;
        gm_buffer_append(text, replacement_character, strlen(replacement_character));
        from++;
        size--;
    }
    return size;
}

static gm_status refuse_half_character(const char *encoding, gm_error *error) {
    return gm_fail(error, GM_BAD_INPUT, "this %s text ends in half a character", encoding);
}

gm_status gm_decode(const char *bytes, size_t size, gm_buffer *text, gm_error *error) {
    const char *valid_end;
    if (!size || g_utf8_validate_len(bytes, size, &valid_end))
        return gm_buffer_append(text, bytes, size) ? GM_OK : gm_fail_memory(error);
    /* Detection takes seconds for a megabyte. */
    const size_t sample = MIN(size, (size_t)(valid_end - bytes) + SAMPLE_BYTES);
    const char *encoding = detect_encoding(bytes, sample);
    GIConv converter = NULL;
    if (open_converter(encoding, &converter, error)) return error->status;
    const size_t left_over = convert(converter, bytes, size, text);
    g_iconv_close(converter);
    if (text->failed) return gm_fail_memory(error);
    return left_over ? refuse_half_character(encoding, error) : GM_OK;
}

/* ---- Streams ---- */

typedef struct stream_decoder {
    gm_transcoder transcoder;
    const char *encoding;
    GIConv converter;
} stream_decoder;

static void decode_part(gm_stream *stream) {
    const stream_decoder *self = (stream_decoder *)stream->transcoder;
    gm_buffer *in = &stream->undecoded;
    const size_t left_over = convert(self->converter, in->data, in->size, &stream->window);
    memmove(in->data, in->data + in->size - left_over, left_over);
    in->size = left_over;

    gm_error error = {.status = GM_OK};
    if (left_over && stream->ended) refuse_half_character(self->encoding, &error);
    if (stream->window.failed) gm_fail_memory(&error);
    if (error.status) gm_stream_fail(stream, error.status, error.cause);
}

static void close_decoder(gm_transcoder *transcoder) {
    stream_decoder *self = (stream_decoder *)transcoder;
    g_iconv_close(self->converter);
    g_free(self);
}

void gm_decode_stream(gm_stream *stream) {
    const size_t size = MIN(gm_available(&stream->at, SAMPLE_BYTES), SAMPLE_BYTES);
    if (stream->transcoder || !size) return;
    const char *sample = gm_bytes(&stream->at);
    if (is_utf8(sample, size, size < SAMPLE_BYTES)) return;

    stream_decoder decoder = {.transcoder = {.convert = decode_part, .close = close_decoder},
                              .encoding = detect_encoding(sample, size)};
    gm_error error;
    if (open_converter(decoder.encoding, &decoder.converter, &error))
        gm_stream_fail(stream, error.status, error.cause);
    else
        gm_stream_transcode(stream, g_memdup2(&decoder, sizeof decoder));
}
