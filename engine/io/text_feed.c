/*
 * A plain header cannot be a row or a request, so it marks an instance wherever it starts a line.
 *
 * In a file, a range is any run of bytes. Its thread looks for the first header in it, and reads on
 * until the instance that crosses its end is whole. That header might lie inside something else,
 * such as a bad instance; settling finds out, as the range before then stopped somewhere else.
 *
 * A pipe has to be read in turn, so there a claim reads the bytes, and cuts them at a header.
 *
 * Bytes between a cut and its header are read twice. So cuts are aimed at where a header would be
 * if the instances stayed as large as they have lately been.
 */
#include "io/text_feed.h"
#include <string.h>

enum {
    AIMED_INSTANCES = GM_JOB_INSTANCES * 7 / 8, /* a range with too many stops short */
    MOST_PIPED_BYTES = 1 << 22, /* a larger instance is read straight to its place */
    HEADER_SLACK = 1024         /* read past the aim, to see the header there */
};

/* The size of the instance that comes next if it is written plainly, and has no crane. */
static uint64_t promised_size(const gm_text_reader *reader) {
    const uint64_t *numbers = reader->header.numbers;
    const uint64_t header = reader->header_end - reader->stream.at.offset;
    return header + numbers[0] * (numbers[1] + 1) + 2 * numbers[2];
}

/* Whether a range may hold the instance that comes next. */
static bool at_ordinary_instance(gm_text_reader *reader) {
    if (!gm_at_plain_header(reader)) return false;
    const gm_header *header = &reader->header;
    const uint64_t rows = header->numbers[0], cols = header->numbers[1];
    const bool is_small =
        rows <= GM_MAX_SIDE && cols <= GM_MAX_SIDE && rows * cols < GM_LOADED_CELLS;
    return is_small && !gm_worth_streaming(header->problem, rows, cols);
}

/* ---- Claiming ---- */

static bool start(gm_text_feed *self) {
    gm_text_reader *reader = &self->reader;
    const gm_stream *stream = &reader->stream;
    if (!self->may_start || stream->transcoder || stream->failure.status) return false;
    if (stream->at.place.column != 1 || !at_ordinary_instance(reader)) return false;
    self->started = true;
    self->file = stream->file;
    self->claimed = stream->at.offset;
    self->settled = stream->at.offset;
    self->place = stream->at.place;
    self->instance_size = promised_size(reader);
    self->stopped_short = false;
    return true;
}

/* The end of a job's worth of instances from `start`, given an earlier offset where one starts. */
static uint64_t aim(uint64_t start, uint64_t boundary, uint64_t instance_size) {
    const uint64_t worth = gm_min(GM_JOB_WORK, AIMED_INSTANCES * instance_size);
    const uint64_t least = start + gm_max(worth, instance_size / 2);
    return boundary + gm_ceil_div(least - boundary, instance_size) * instance_size;
}

static bool claim_in_file(gm_text_feed *self, size_t size, gm_range *range) {
    const uint64_t settled = self->settled, instance_size = self->instance_size;
    range->start = gm_max(self->claimed, settled);
    /* A cut just before a header costs little, and one just after it a whole instance. */
    range->end = aim(range->start, settled, instance_size) - instance_size / 64;
    if (size) range->end = range->start + size;
    return range->start < self->file.size;
}

/* The offset of the last plain header that starts a line other than the first, or 0. */
static size_t last_header(const char *text, size_t size) {
    for (const char *end = text + size; (end = memrchr(text, '\n', (size_t)(end - text)));) {
        const size_t line = (size_t)(end + 1 - text);
        if (gm_scan_plain_header(text + line, size - line, &(gm_header){0})) return line;
    }
    return 0;
}

static bool claim_in_pipe(gm_text_feed *self, size_t size, gm_range *range) {
    gm_text_reader *reader = &self->reader;
    gm_stream *stream = &reader->stream;
    if (!at_ordinary_instance(reader) || promised_size(reader) > MOST_PIPED_BYTES) return false;
    /* Carriage returns and cranes make an instance longer than its promise. */
    const uint64_t *numbers = reader->header.numbers;
    const size_t first_size = promised_size(reader) + numbers[0] + numbers[2];
    size_t wanted = aim(0, 0, gm_min(self->instance_size, MOST_PIPED_BYTES));
    wanted = gm_max(wanted, first_size) + gm_min(HEADER_SLACK, GM_PLAIN_HEADER_BYTES + wanted / 64);
    if (size) wanted = first_size + size;

    const size_t held = gm_min(gm_available(&stream->at, wanted), wanted);
    const size_t cut = last_header(gm_bytes(&stream->at), held);
    range->start = stream->at.offset;
    range->end = range->start + cut;
    return cut && gm_stream_split(stream, cut, &range->text);
}

static bool claim(gm_feed *feed, size_t size, gm_range *range) {
    gm_text_feed *self = (gm_text_feed *)feed;
    if (!self->started && !start(self)) return false;
    if (self->stopped_short) return false;
    if (self->file.is_regular && !claim_in_file(self, size, range)) return false;
    if (!self->file.is_regular && !claim_in_pipe(self, size, range)) return false;
    self->claimed = range->end;
    return true;
}

/* ---- Reading ---- */

/* Consumes the rest of a line, but gives up at the offset `end`. */
static bool skip_line(gm_cursor *at, uint64_t end) {
    for (size_t held; at->offset < end && (held = gm_available(at, 1));) {
        const char *line_end = memchr(gm_bytes(at), '\n', held);
        at->offset += line_end ? (size_t)(line_end + 1 - gm_bytes(at)) : held;
        if (line_end) return at->offset < end;
    }
    return false;
}

/* Starts one byte before the range, to see whether it starts a line. */
static bool find_first_header(gm_text_reader *reader, uint64_t end) {
    while (skip_line(&reader->stream.at, end))
        if (gm_at_plain_header(reader)) return true;
    return false;
}

/* Any other line after an instance might belong to it, in a notation that the feed knows. */
static bool is_complete(gm_text_reader *reader) {
    gm_stream *stream = &reader->stream;
    const bool at_boundary = gm_at_plain_header(reader) || !gm_available(&stream->at, 1);
    return at_boundary && !stream->failure.status;
}

static void read_instances(gm_text_reader *reader, gm_range *range, gm_instance *instances) {
    gm_cursor *at = &reader->stream.at;
    range->first = at->offset;
    range->stop = at->offset;
    while (at->offset < range->end && range->count < GM_JOB_INSTANCES) {
        if (!at_ordinary_instance(reader)) return;
        reader->instance = (gm_instance){.index = range->count, .place = at->place};
        if (gm_read_text(reader) || reader->instance.source.pull || !is_complete(reader)) return;
        instances[range->count++] = reader->instance;
        range->stop = at->offset;
        range->lines = at->place.line;
    }
}

static void read_range(const gm_feed *feed, gm_range *range, gm_arena *arena,
                       gm_instance *instances) {
    const gm_text_feed *self = (const gm_text_feed *)feed;
    const gm_place place = {.file = self->place.file, .line = 0, .column = 1};
    gm_text_reader reader = {.problem = self->reader.problem, .arena = arena};
    range->count = 0;
    range->first = 0;
    range->stop = 0;
    range->lines = 0;
    if (!self->file.is_regular) {
        gm_stream_open_held(&reader.stream, &range->text, range->start, place);
        read_instances(&reader, range, instances);
        return;
    }
    gm_stream_open_part(&reader.stream, &self->file, range->start - 1, place);
    reader.stream.window = range->text; /* for its memory */
    gm_buffer_clear(&reader.stream.window);
    if (find_first_header(&reader, range->end)) read_instances(&reader, range, instances);
    range->text = reader.stream.window;
}

/* ---- Settling ---- */

static void accept(gm_text_feed *self, gm_range *range) {
    range->index = self->reader.index;
    range->line = self->place.line;
    self->reader.index += range->count;
    self->place.line += range->lines;
    self->instance_size = (range->stop - range->first) / range->count;
    self->settled = range->stop;
}

static void settle(gm_feed *feed, gm_range *range) {
    gm_text_feed *self = (gm_text_feed *)feed;
    if (self->stopped_short || range->first != self->settled) range->count = 0;
    if (range->count) accept(self, range);
    if (self->settled >= range->end) return;
    self->stopped_short = true;
    if (self->file.is_regular) return;
    const size_t used = gm_max(self->settled, range->start) - range->start;
    gm_buffer_append(&self->unused, range->text.data + used, range->end - range->start - used);
}

static void resume(gm_feed *feed) {
    gm_text_feed *self = (gm_text_feed *)feed;
    gm_stream *stream = &self->reader.stream;
    if (!self->started) return;
    self->started = false;
    self->reader.header_end = 0;
    stream->at.place = self->place;
    if (stream->failure.status) stream->failure.place = self->place;
    if (self->file.is_regular)
        gm_stream_seek(stream, self->settled);
    else if (self->unused.failed)
        gm_stream_fail(stream, GM_NO_MEMORY, "out of memory");
    else
        gm_stream_give_back(stream, self->unused.data, self->unused.size);
    gm_buffer_free(&self->unused);
}

const gm_ranges gm_text_ranges = {
    .claim = claim, .read = read_range, .settle = settle, .resume = resume};
