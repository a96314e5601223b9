#include "invariants.h"
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void breach(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
    abort();
}

/* Linked in place of gm_worth_streaming(), so that small inputs reach the row source. */
bool __wrap_gm_worth_streaming(const gm_problem *problem, size_t rows, size_t cols);
bool __wrap_gm_worth_streaming(const gm_problem *problem, size_t rows, size_t cols) {
    return problem->banding && rows * cols % 2;
}

static void check_error(const gm_error *error, size_t size) {
    REQUIRE(error->status == GM_BAD_INPUT);
    REQUIRE(error->place.file && error->place.line && error->place.column);
    REQUIRE(error->place.line + error->place.column <= 2 * size + 2);
    REQUIRE(error->cause[0] && strlen(error->cause) < sizeof error->cause - 1);
    for (const char *c = error->cause; *c; c++) REQUIRE((uint8_t)*c >= ' ' && *c != 0x7F);
    json_t *utf8 = json_string(error->cause);
    REQUIRE(utf8);
    json_decref(utf8);
}

/* Kernels trust all of this. */
static void check_instance(const gm_instance *instance, size_t size) {
    const gm_problem *problem = instance->problem;
    REQUIRE(instance->rows && instance->cols);
    REQUIRE(instance->rows * instance->cols + instance->request_count <= size);
    for (size_t row = 0; row < instance->rows; row++)
        for (size_t col = 0; col < instance->cols; col++) {
            char cell = instance->grid.cells[row * instance->grid.stride + col];
            REQUIRE(cell && strchr(problem->alphabet, cell));
        }
    REQUIRE(problem->has_requests || !instance->request_count);
    for (size_t i = 0; i < instance->request_count; i++)
        REQUIRE((instance->requests[i] & ~GM_CRANE) < GM_LETTERS);
    gm_answer expected = instance->expected;
    if (!expected.count) return;
    REQUIRE(expected.words[0] == problem->tag);
    REQUIRE(problem == &gm_light ? expected.count % 2 : expected.count == 2);
}

static reading read_all(const void *text, size_t size, gm_reader_options options) {
    reading all = {0};
    gm_arena arena = {0};
    gm_reader *reader = gm_reader_open_text("input", text, size, options);
    gm_feed *feed = gm_reader_feed(reader);
    gm_buffer_append(&all.lines, "", 0);
    for (gm_instance instance; feed->next(feed, &arena, &instance); all.count++) {
        REQUIRE(instance.index == all.count && all.count <= size);
        REQUIRE(options.keep_going || !all.errors);
        gm_error error;
        if (!instance.error && gm_instance_load(&instance, &arena, &error)) instance.error = &error;
        if (instance.error) {
            check_error(instance.error, size);
            gm_buffer_printf(&all.lines, "error\n");
            all.errors++;
        } else {
            REQUIRE(!options.problem || instance.problem == options.problem);
            check_instance(&instance, size);
            gm_write_json(&all.lines, &instance);
        }
    }
    gm_reader_close(reader);
    gm_arena_free(&arena);
    return all;
}

void require_same(const reading *original, gm_buffer *respelt) {
    reading again = read_all(respelt->data, respelt->size, (gm_reader_options){0});
    REQUIRE(!strcmp(original->lines.data, again.lines.data));
    gm_buffer_free(&again.lines);
    gm_buffer_free(respelt);
}

reading check_reading(const void *text, size_t size) {
    reading strict = read_all(text, size, (gm_reader_options){0});
    reading lenient = read_all(text, size, (gm_reader_options){.keep_going = true});
    REQUIRE(!strncmp(strict.lines.data, lenient.lines.data, strict.lines.size));
    REQUIRE(strict.errors || strict.count == lenient.count);
    gm_buffer_free(&lenient.lines);

    reading settled = read_all(
        text, size, (gm_reader_options){.problem = gm_problems[size % 2], .keep_going = true});
    gm_buffer_free(&settled.lines);

    /* What was read and written reads back the same. */
    gm_buffer written = {0};
    gm_buffer_append(&written, strict.lines.data, strict.lines.size);
    require_same(&strict, &written);
    return strict;
}

gm_buffer with_line_ends(const uint8_t *text, size_t size, const char *line_end) {
    gm_buffer out = {0};
    for (size_t i = 0; i < size; i++)
        if (text[i] == '\n')
            gm_buffer_append(&out, line_end, strlen(line_end));
        else
            gm_buffer_append(&out, text + i, 1);
    return out;
}

bool is_simple(const uint8_t *text, size_t size) {
    /* The signatures of bzip2 and RTF are printable, and are refused only as those very bytes. */
    if (size >= 3 && (!memcmp(text, "BZh", 3) || !memcmp(text, "{\\r", 3))) return false;
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\n' && (text[i] < ' ' || text[i] > '~')) return false;
    return true;
}
