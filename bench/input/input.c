#include "input/input.h"
#include "family.h"
#include "os/machine.h"
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum {
    CELLS_A_THREAD = 5000000, /* far more branches than a predictor can learn */
    SMALLEST_INSTANCE = 256,  /* what even one cell costs, in cells */
    MAX_CELLS = 1 << 29       /* unless one instance has more */
};

static input *input_new(const char *name, const gm_problem *problem) {
    input *in = g_new(input, 1);
    *in = (input){.name = g_intern_string(name),
                  .problem = problem,
                  .source = {.workload = "", .file = "", .problem = problem->name},
                  .sweep = {.flag = "", .value = "", .series = ""},
                  .key.answers = g_array_new(false, false, sizeof(gm_answer))};
    return in;
}

void input_free(input *in) {
    if (!in) return;
    g_array_unref(in->key.answers);
    if (in->positions) g_array_unref(in->positions);
    gm_arena_free(&in->key.words);
    held_file_close(in->file);
    g_free(in);
}

void input_add_answer(input *in, uint64_t index, gm_answer answer) {
    answer.words = arena_copy(&in->key.words, answer.words, answer.count * sizeof *answer.words);
    g_array_append_val(in->key.answers, answer);
    in->key.digest += gm_digest_term(index, gm_digest_answer(answer));
}

/* Counts `times` more instances of this size. */
static void count_instances(input *in, gm_size size, uint64_t times) {
    const uint64_t cells = size.rows * size.cols;
    const bool is_alike = !in->count || (in->rows == size.rows && in->cols == size.cols);
    in->rows = is_alike ? size.rows : 0;
    in->cols = is_alike ? size.cols : 0;
    in->count += times;
    in->cells += times * cells;
    in->reference_seconds += (double)times * in->problem->reference_seconds(cells, size.requests);
    if (!within_contest(in->problem, size.rows, size.cols, size.requests))
        in->beyond_contest = true;
}

/* ---- Workloads ---- */

static const char *describe_workload(const gm_workload *workload) {
    g_auto(gm_buffer) words = {0};
    gm_workload_describe(workload, &words);
    check_buffer(&words);
    return g_intern_string(words.data);
}

const char *describe_generated(gm_workload workload, uint64_t position) {
    workload.first += position;
    workload.count = 1;
    workload.count_given = false;
    return describe_workload(&workload);
}

/* The same number for each thread, and at least two, so that the threads finish together. */
static uint64_t enough_instances(const gm_workload *workload, unsigned threads) {
    const gm_size least = gm_smallest_size(workload);
    const size_t mean_rows = (least.rows + workload->rows) / 2;
    const size_t mean_cols = (least.cols + workload->cols) / 2;
    const size_t cells = mean_rows * mean_cols;
    const size_t cost = gm_max(cells + workload->requests, SMALLEST_INSTANCE);
    const size_t each = gm_max(gm_ceil_div(CELLS_A_THREAD, cost), 2);
    size_t fitting = gm_max(MAX_CELLS / cells, 1);
    if (fitting >= threads) fitting -= fitting % threads;
    return gm_min(each * threads, fitting);
}

input *input_of_workload(gm_workload workload, unsigned threads) {
    input *in = input_new(describe_workload(&workload), workload.problem);
    in->is_explicit = workload.count_given;
    in->seed = workload.seed;
    if (!workload.count_given) workload.count = enough_instances(&workload, threads);
    in->source.workload = describe_workload(&workload);
    /* inputs_add() will refuse so many, whatever their sizes. */
    const bool is_too_many = workload.count > memory_available() / sizeof(gm_instance);
    const uint64_t alike = gm_workload_is_mixed(&workload) && !is_too_many ? 1 : workload.count;
    while (in->count < workload.count)
        count_instances(in, gm_workload_size(&workload, workload.first + in->count), alike);
    return in;
}

/* ---- Files ---- */

static uint64_t hash_more(uint64_t hash, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, hash);
}

/* Reads a streamed instance's rows too, so that a bad cell is found now. */
static bool survey_instance(void *context, const gm_instance *instance, gm_error *error) {
    input *in = context;
    const size_t rows = instance->rows, cols = instance->cols;
    g_auto(band_reader) band = {0};
    for (size_t y = 0; y < rows; y++) {
        const char *cells = band_reader_row(&band, instance, y, error);
        if (!cells) return false;
        in->content_hash = hash_more(in->content_hash, cells, cols);
    }
    in->content_hash = hash_more(in->content_hash, instance->requests, instance->request_count);
    count_instances(in, (gm_size){.rows = rows, .cols = cols, .requests = instance->request_count},
                    1);
    return true;
}

input *input_of_file(held_file *file, const char *name, const gm_problem *problem,
                     gm_error *error) {
    g_autoptr(input) in = input_new(name, problem);
    in->file = file;
    in->file_name = in->name;
    in->source.file = file->path;
    in->is_explicit = true;
    if (source_visit(&in->source, false, survey_instance, in, error)) return g_steal_pointer(&in);
    error->place.file = in->file_name;
    return NULL;
}

input *input_of_text(const char *text, const char *name, const gm_problem *problem,
                     gm_error *error) {
    held_file *file = held_file_new(text, strlen(text), error);
    return file ? input_of_file(file, name, problem, error) : NULL;
}

input *input_of_instance(const gm_instance *instance, gm_error *error) {
    g_autofree char *text = instance_as_text(instance);
    input *in = input_of_text(text, "one instance", instance->problem, error);
    if (in) input_add_answer(in, 0, instance->expected);
    return in;
}

bool input_check_unchanged(const input *in, gm_error *error) {
    if (!in->file || !held_file_has_changed(in->file)) return true;
    return fail_in(error, in->file_name, GM_BAD_INPUT, "the file changed while it was in use");
}

/* ---- Instances ---- */

typedef struct keyed_visit {
    const input *in;
    uint64_t position;
    instance_visitor *visit;
    void *context;
} keyed_visit;

static bool visit_with_answer(void *context, const gm_instance *instance, gm_error *error) {
    keyed_visit *self = context;
    if (self->position == self->in->count) return input_check_unchanged(self->in, error);
    gm_instance answered = *instance;
    answered.expected = g_array_index(self->in->key.answers, gm_answer, self->position++);
    return self->visit(self->context, &answered, error);
}

bool input_visit(const input *in, instance_visitor *visit, void *context, gm_error *error) {
    keyed_visit self = {.in = in, .visit = visit, .context = context};
    if (source_visit(&in->source, true, visit_with_answer, &self, error)) return true;
    input_check_unchanged(in, error); /* which would be the real cause */
    return false;
}

bool input_instance_at(const input *in, uint64_t position, owned_instance *copy, gm_error *error) {
    const gm_span one = {.first = position, .count = 1};
    g_autoptr(source_feed) opened = source_open(&in->source, one, error);
    const bool is_read = opened && instance_from_feed(copy, source_as_feed(opened), error);
    if (!input_check_unchanged(in, error) || !is_read) return false;
    copy->instance.expected = g_array_index(in->key.answers, gm_answer, position);
    return true;
}

const char *input_name_instance(const input *in, uint64_t position) {
    gm_workload workload;
    gm_error not_generated;
    if (gm_workload_parse(&workload, in->source.workload, &not_generated) == GM_OK)
        return keep("gridmill gen %s", describe_generated(workload, position));
    if (in->positions) position = g_array_index(in->positions, uint64_t, position);
    return keep("%s instance %" PRIu64 " of the file, from 0", in->problem->name, position);
}
