#include "io/io.h"
#include <string.h>

enum { NUMBER_SIZE = 21 }; /* 2^64 has 20 digits, and a NUL follows */

static void put(gm_buffer *out, const char *text) {
    gm_buffer_append(out, text, strlen(text));
}

/* Returns the end of the digits. */
static char *format_number(char *out, uint64_t number) {
    char *end = out + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) end++;
    for (char *digit = end; digit > out; number /= 10) *--digit = '0' + number % 10;
    return end;
}

static void end_at(gm_buffer *out, char *end) {
    *end = '\0';
    out->size = end - out->data;
}

void gm_write_number(gm_buffer *out, uint64_t number) {
    if (gm_buffer_reserve(out, NUMBER_SIZE))
        end_at(out, format_number(out->data + out->size, number));
}

/* ---- Answers ---- */

/* Repeats the last `size` bytes. What is there doubles, so a long run goes at memory speed. */
static void repeat(gm_buffer *out, size_t size, size_t times) {
    size_t total = size * (times + 1);
    if (!gm_buffer_reserve(out, total)) return;
    char *run = out->data + out->size - size;
    for (size_t done = size; done < total; done *= 2)
        memcpy(run + done, run, gm_min(done, total - done));
    end_at(out, run + total);
}

bool gm_write_answer_part(gm_buffer *out, const gm_problem *problem, gm_answer answer,
                          gm_answer_progress *progress, size_t limit) {
    if (!problem->has_histogram) {
        gm_write_number(out, answer.words[1]);
        return false;
    }
    while (progress->pairs < answer.count / 2 && gm_buffer_reserve(out, 1 + NUMBER_SIZE)) {
        size_t start = out->size;
        if (start >= limit) return true;
        const uint64_t *pair = answer.words + 1 + 2 * progress->pairs;
        bool is_first = !progress->pairs && !progress->lengths;
        out->data[start] = is_first ? '[' : ',';
        end_at(out, format_number(out->data + start + 1, pair[0]));
        if (++progress->lengths < pair[1] && !is_first) {
            size_t size = out->size - start;
            size_t times = gm_min(pair[1] - progress->lengths, (limit - start) / size);
            repeat(out, size, times);
            progress->lengths += times;
        }
        if (progress->lengths == pair[1]) *progress = (gm_answer_progress){progress->pairs + 1, 0};
    }
    put(out, answer.count > 1 ? "]" : "[]");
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
