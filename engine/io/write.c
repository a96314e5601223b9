#include "io/io.h"
#include <endian.h>
#include <string.h>

static void put(gm_buffer *out, const char *text) {
    gm_buffer_append(out, text, strlen(text));
}

static void end_at(gm_buffer *out, char *end) {
    *end = '\0';
    out->size = end - out->data;
}

void gm_write_number(gm_buffer *out, uint64_t number) {
    char text[20], *end = text + sizeof text, *start = end;
    do *--start = '0' + number % 10;
    while (number /= 10);
    gm_buffer_append(out, start, end - start);
}

/* ---- Answers ---- */

/* Appends `,length` up to `count` times, at least once and not much past `limit`, and returns how
 * many times. Most lengths are short and most runs too, and branching on either would cost more
 * than the writing. So the text is made in one word, and stored in overlapping groups. */
static uint64_t write_run(gm_buffer *out, uint64_t length, uint64_t count, size_t limit) {
    enum { GROUP = 8 };
    if (length > 9999) {
        put(out, ",");
        gm_write_number(out, length);
        return 1;
    }
    uint32_t n = length, digits = n / 1000 | n / 100 % 10 << 8 | n / 10 % 10 << 16 | n % 10 << 24;
    size_t zeros = __builtin_ctz(digits | 1 << 24) / 8, size = 5 - zeros, room = limit - out->size;
    uint64_t text = htole64(',' | (uint64_t)(digits | 0x30303030) >> 8 * zeros << 8);
    if (count * size > room) count = room / size + 1;
    if (!gm_buffer_reserve(out, count * size + GROUP * sizeof text)) return 0;
    char *next = out->data + out->size, *end = next + count * size;
    do
        for (int i = 0; i < GROUP; i++, next += size) memcpy(next, &text, sizeof text);
    while (next < end);
    end_at(out, end);
    return count;
}

bool gm_write_answer_part(gm_buffer *out, const gm_problem *problem, gm_answer answer,
                          gm_answer_progress *progress, size_t limit) {
    if (!problem->has_histogram) {
        gm_write_number(out, answer.words[1]);
        return false;
    }
    size_t start = out->size, pairs = answer.count / 2;
    bool is_first = !progress->pairs && !progress->lengths;
    while (progress->pairs < pairs && out->size < limit && !out->failed) {
        const uint64_t *pair = answer.words + 1 + 2 * progress->pairs;
        progress->lengths += write_run(out, pair[0], pair[1] - progress->lengths, limit);
        if (progress->lengths == pair[1]) *progress = (gm_answer_progress){progress->pairs + 1, 0};
    }
    if (is_first && out->size > start) out->data[start] = '[';
    if (progress->pairs < pairs) return !out->failed;
    put(out, pairs ? "]" : "[]");
    return false;
}

void gm_write_answer(gm_buffer *out, const gm_problem *problem, gm_answer answer) {
    gm_write_answer_part(out, problem, answer, &(gm_answer_progress){0}, SIZE_MAX / 2);
}

/* ---- Instances ---- */

/* What parts one row or request from the next, padded so that it is copied as one word. */
typedef struct separator {
    char text[4];
    size_t size;
} separator;

static const separator newline = {"\n", 1}, space = {" ", 1}, comma = {{'"', ',', ' ', '"'}, 4};

/* Both put a separator before all but the instance's first row or request. */
static void write_rows(gm_buffer *out, gm_rows rows, gm_span span, size_t cols, separator between) {
    if (!gm_buffer_reserve(out, span.count * (cols + sizeof between.text) + sizeof between)) return;
    char *end = out->data + out->size;
    for (size_t row = 0; row < span.count; row++) {
        memcpy(end, between.text, sizeof between.text);
        end += span.first + row ? between.size : 0;
        end = mempcpy(end, rows.cells + row * rows.stride, cols);
    }
    end_at(out, end);
}

static void write_requests(gm_buffer *out, const gm_instance *instance, separator between) {
    if (!gm_buffer_reserve(out, instance->request_count * (2 + between.size) + sizeof between))
        return;
    char *end = out->data + out->size;
    for (size_t i = 0; i < instance->request_count; i++) {
        uint8_t request = instance->requests[i];
        memcpy(end, between.text, sizeof between.text);
        end += i ? between.size : 0;
        end[0] = end[1] = 'A' + (request & GM_LETTER_MASK);
        end += request & GM_CRANE ? 2 : 1;
    }
    end_at(out, end);
}

void gm_write_text_part(gm_buffer *out, const gm_instance *instance, gm_rows rows, gm_span span) {
    if (span.first == 0) {
        const uint64_t sizes[] = {instance->rows, instance->cols, instance->request_count};
        put(out, instance->problem->name);
        for (int i = 0; i < 2 + instance->problem->has_requests; i++) {
            put(out, " ");
            gm_write_number(out, sizes[i]);
        }
        put(out, "\n");
    }
    write_rows(out, rows, span, instance->cols, newline);
    if (span.first + span.count < instance->rows) return;
    put(out, "\n");
    write_requests(out, instance, space);
    if (instance->request_count) put(out, "\n");
}

void gm_write_json_part(gm_buffer *out, const gm_instance *instance, gm_rows rows, gm_span span) {
    if (span.first == 0) gm_buffer_printf(out, "{\"%s\": [\"", instance->problem->grid_key);
    write_rows(out, rows, span, instance->cols, comma);
    if (span.first + span.count < instance->rows) return;
    put(out, "\"]");
    if (instance->problem->has_requests) {
        put(out, instance->request_count ? ", \"requests\": [\"" : ", \"requests\": [");
        write_requests(out, instance, comma);
        put(out, instance->request_count ? "\"]" : "]");
    }
    if (instance->expected.count) {
        put(out, ", \"expected\": ");
        gm_write_answer(out, instance->problem, instance->expected);
    }
    put(out, "}\n");
}

void gm_write_text(gm_buffer *out, const gm_instance *instance) {
    gm_write_text_part(out, instance, instance->grid, (gm_span){0, instance->rows});
}

void gm_write_json(gm_buffer *out, const gm_instance *instance) {
    gm_write_json_part(out, instance, instance->grid, (gm_span){0, instance->rows});
}
