/* Single instances in memory: copies that can be edited, and their text. */
#ifndef INSTANCE_H
#define INSTANCE_H

#include "core/runner.h"
#include "gen.h"
#include "os/files.h"

/* An instance that owns its cells and requests. Its rows are contiguous. A zeroed one is empty. */
typedef struct owned_instance {
    gm_instance instance;
    char *cells;
    uint8_t *requests;
} owned_instance;

typedef enum axis { AXIS_REQUESTS, AXIS_ROWS, AXIS_COLS, AXES } axis;

size_t axis_size(const gm_instance *instance, axis along);
bool within_contest(const gm_problem *problem, size_t rows, size_t cols, size_t requests);

/* Both replace `to` by a copy of `from`, which may be its own; the first leaves out `cut`. */
void instance_cut(owned_instance *to, const gm_instance *from, axis along, gm_span cut);
void instance_copy(owned_instance *to, const gm_instance *from);
/* The same for the only instance of a feed. */
bool instance_from_feed(owned_instance *to, gm_feed *feed, gm_error *error);
/* Likewise for a workload's instance of that index. */
void instance_generate(owned_instance *to, const gm_workload *workload, uint64_t index);
/* The first instance of a workload and its flags; or if the text starts with [, the one that it
 * spells. */
bool instance_from_text(owned_instance *to, const char *text, gm_error *error);
void instance_clear(owned_instance *owned);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(owned_instance, instance_clear)

static inline size_t instance_cells(const gm_instance *instance) {
    return instance->rows * instance->cols;
}

/* Roughly what the reference needs for it. */
static inline double reference_seconds(const gm_instance *instance) {
    return instance->problem->reference_seconds(instance_cells(instance), instance->request_count);
}

static inline char cell_at(const gm_instance *instance, size_t row, size_t col) {
    return instance->grid.cells[row * instance->grid.stride + col];
}

/* What a forklift answer says, and 0 for light. */
static inline uint64_t containers_left(const gm_problem *problem, gm_answer answer) {
    return problem == &gm_forklift ? answer.words[1] : 0;
}

/* The library's writers, for the program. Each returns a string to free. The first two put
 * `between`, of at most four bytes, between rows or requests. */
char *rows_as_text(const gm_instance *instance, const char *between);
char *requests_as_text(const gm_instance *instance, const char *between);
char *instance_as_text(const gm_instance *instance);
char *instance_as_json(const gm_instance *instance); /* a line, with its `expected` if it has one */
char *answer_as_text(const gm_problem *problem, gm_answer answer);
/* The same, but a list ends in ",...]" once it has about so many bytes. */
char *answer_start_as_text(const gm_problem *problem, gm_answer answer, size_t max_bytes);

/* Reads an instance, streamed or not, a band of rows at a time. A zeroed one is ready. */
typedef struct band_reader {
    gm_buffer space;
    gm_span span;
    gm_rows rows;
} band_reader;

/* The cells of a row, until the next call; or NULL. Ask for one instance's rows, in order. */
const char *band_reader_row(band_reader *self, const gm_instance *instance, size_t row,
                            gm_error *error);
void band_reader_clear(band_reader *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(band_reader, band_reader_clear)

/* Turns instances into text a band of rows at a time, so that memory follows a grid's width and not
 * its area. Set the first three members. */
typedef struct band_writer {
    void (*write_part)(gm_buffer *out, const gm_instance *instance, gm_rows rows, gm_span span);
    bool (*take_text)(void *context, const gm_buffer *text, gm_error *error);
    void *context;
    gm_buffer text;
    band_reader band;
} band_writer;

/* Writes an instance, and flushes whenever there is enough text. */
bool band_writer_add(band_writer *self, const gm_instance *instance, gm_error *error);
/* Hands over the text so far. */
bool band_writer_flush(band_writer *self, gm_error *error);
void band_writer_clear(band_writer *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(band_writer, band_writer_clear)

/* An answer may be far longer as text than in memory. This appends it in pieces, and between two
 * calls `flush`, which takes the text away or returns false to stop. */
void write_answer_in_pieces(gm_buffer *text, const gm_result *result, bool (*flush)(void *context),
                            void *context);
/* Appends a line for each answer, on any thread. False if one failed, or if the text is so long
 * that it should be written in pieces. */
bool write_answer_lines(gm_buffer *text, const gm_result *results, size_t count);

/* Returns false to stop, having filled `error`. */
typedef bool instance_visitor(void *context, const gm_instance *instance, gm_error *error);

/* Calls `visit` on instance after instance, until that or the feed fails. A large instance may come
 * streamed, unless `load` is set. */
bool feed_visit(gm_feed *feed, bool load, instance_visitor *visit, void *context, gm_error *error);

/* A line for each answer, as `solve` prints them. */
extern const file_kind answers_file_kind;

#endif
