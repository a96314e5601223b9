/* The feed: opening each file in turn, and numbering its instances. */
#include "input/notation/notation.h"
#include "os/files.h"
#include <string.h>

/* ---- Files ---- */

static const struct {
    const char *start, *cause;
} foreign_files[] = {
    {"\x1F\x8B", "this is a gzip file; pipe it through `gzip -dc`"},
    {"\xFD\x37zXZ", "this is an xz file; pipe it through `xz -dc`"},
    {"\x28\xB5\x2F\xFD", "this is a zstd file; pipe it through `zstd -dc`"},
    {"BZh91AY&", "this is a bzip2 file; pipe it through `bzip2 -dc`"},
    {"PK\3\4", "this is a zip archive or an office document; unpack it, or save it as text"},
    {"{\\rtf", "this is rich text (RTF); save it as plain text"},
};

/* Gets ready for a stream that was just opened. */
static void begin_file(gm_reader *reader) {
    enum { GLIMPSE = 64 };
    gm_text_reader *in = &reader->text.reader;
    gm_stream *stream = &in->stream;
    reader->file = (file_state){.first_index = in->index};
    in->header_end = 0;
    stream->dialect = &pasted_dialect;

    const size_t size = MIN(gm_available(&stream->at, GLIMPSE), GLIMPSE);
    if (!size) return;
    const char *bytes = gm_bytes(&stream->at);
    for (size_t i = 0; i < GM_COUNT(foreign_files); i++) {
        const char *start = foreign_files[i].start;
        if (size >= strlen(start) && !memcmp(bytes, start, strlen(start)))
            gm_stream_fail(stream, GM_BAD_INPUT, foreign_files[i].cause);
    }
    if (size >= 3 && !memcmp(bytes, "\0\0\0", 3))
        gm_stream_fail(stream, GM_BAD_INPUT, "this is a binary file, not text");
}

static void open_file(gm_reader *reader, const char *path) {
    gm_stream *stream = stream_of(reader);
    gm_error error;
    const int descriptor = file_open_input(path, &error);
    const char *name = reader->options.name ? reader->options.name : file_name_input(path);
    gm_stream_open_file(stream, name, descriptor);
    if (descriptor >= 0) {
        pipe_enlarge(descriptor);
    } else {
        stream->at.place = (gm_place){.file = name};
        gm_stream_fail(stream, error.status, error.cause);
    }
    begin_file(reader);
}

/* ---- The feed ---- */

/* Skips whatever is unread of the previous instance. False if its error ends the input. */
static bool finish_previous(gm_reader *reader) {
    gm_text_reader *in = &reader->text.reader;
    if (in->instance.source.pull) gm_skip_streamed_rows(in);
    if (!in->error.status) return true;
    if (!reader->options.keep_going || in->error.status == GM_NO_MEMORY) return false;
    if (in->stream.failure.status)
        gm_stream_close(&in->stream);
    else
        skip_bad_instance(reader);
    in->error.status = GM_OK;
    return true;
}

/* Reads an instance, or leaves an error. False at the end of the open file. */
static bool read_from_file(gm_reader *reader) {
    gm_text_reader *in = &reader->text.reader;
    in->instance = (gm_instance){.index = in->index};
    const bool found = !in->stream.failure.status && read_any_notation(reader);
    if (in->error.status && !in->error.place.file) in->error.place = in->instance.place;
    if (in->stream.failure.status) in->error = in->stream.failure;
    return found || in->error.status;
}

/* The same from this file or a later one. False after the last. */
static bool read_from_files(gm_reader *reader) {
    gm_stream *stream = stream_of(reader);
    while (!stream->at.stream || !read_from_file(reader)) {
        gm_stream_close(stream);
        if (!reader->paths_left) return false;
        open_file(reader, reader->paths[0]);
        reader->paths++;
        reader->paths_left--;
    }
    return true;
}

static bool next(gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    gm_reader *reader = (gm_reader *)feed;
    gm_text_reader *in = &reader->text.reader;
    in->arena = arena;
    reader->text.may_start = false;
    if (!finish_previous(reader) || !read_from_files(reader)) return false;
    if (in->error.status)
        in->instance = (gm_instance){.index = in->index,
                                     .place = in->error.place,
                                     .error = gm_error_keep(arena, &in->error)};
    *instance = in->instance;
    in->index++;
    if (instance->error || instance->expected.count) reader->file.answered_until = in->index;
    const bool is_finished = !instance->error && !instance->source.pull;
    reader->text.may_start = is_finished && !in_array(reader);
    return true;
}

gm_reader *gm_reader_open(const char *const *paths, size_t count, gm_reader_options options) {
    gm_reader *reader = g_new(gm_reader, 1);
    *reader = (gm_reader){.text.feed = {.next = next, .ranges = &gm_text_ranges},
                          .text.reader.problem = options.problem,
                          .options = options,
                          .paths = paths,
                          .paths_left = count,
                          .draft = draft_new()};
    return reader;
}

gm_reader *gm_reader_open_text(const char *name, const char *text, size_t size,
                               gm_reader_options options) {
    gm_reader *reader = gm_reader_open(NULL, 0, options);
    gm_stream_open_text(stream_of(reader), name, text, size);
    begin_file(reader);
    return reader;
}

gm_feed *gm_reader_feed(gm_reader *reader) {
    return &reader->text.feed;
}

void gm_reader_close(gm_reader *reader) {
    if (!reader) return;
    gm_stream_close(stream_of(reader));
    draft_free(&reader->draft);
    g_free(reader);
}
