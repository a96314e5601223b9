/* A light answer: the tag, then (length, count) pairs in ascending order. */
#include "light/light.h"
#include <string.h>

static void put(gm_buffer *out, const char *text) {
    gm_buffer_append(out, text, strlen(text));
}

enum { GROUP = 4, LONGEST_IN_A_WORD = 9999, SPARE = GROUP * sizeof(uint64_t) };

/* `,length` as the bytes of a word, and how many they are. */
static uint64_t as_text(uint32_t n, size_t *size) {
    const uint32_t hundreds = n / 100, pairs = hundreds | (n - 100 * hundreds) << 16;
    const uint32_t tens = pairs * 103 >> 10 & 0x000F000F; /* each half over 10 */
    const uint32_t digits = tens | (pairs - 10 * tens) << 8;
    const size_t zeros = (size_t)__builtin_ctz(digits | 1 << 24) / 8;
    *size = 5 - zeros;
    return ',' | (uint64_t)(digits | 0x30303030) >> 8 * zeros << 8;
}

/* Appends `,length` up to `count` times, at least once and not much past `limit`, and returns how
 * many times. Most lengths are short and most runs too, and branching on either would cost more
 * than the writing. So the text is made in one word, and stored in overlapping groups. */
static uint64_t write_run(gm_buffer *out, uint64_t length, uint64_t count, size_t limit) {
    if (length > LONGEST_IN_A_WORD) {
        put(out, ",");
        gm_write_number(out, length);
        return 1;
    }
    size_t size;
    const uint64_t text = as_text((uint32_t)length, &size);
    const size_t start = out->size, room = limit - start;
    if (count * size > room) count = room / size + 1;
    if (!gm_buffer_reserve(out, count * size + SPARE)) return 0;
    /* By size: the factor that fills a word with copies, and the bytes that the whole ones take. */
    static const uint64_t factors[] = {[2] = 0x1000100010001, 0x1000001, 0x100000001, 1};
    static const uint8_t steps[] = {[2] = 8, 6, 8, 5};
    const uint64_t copies = text * factors[size];
    char *next = out->data + start, *end = next + count * size;
    do
        for (int i = 0; i < GROUP; i++, next += steps[size]) memcpy(next, &copies, sizeof copies);
    while (next < end);
    out->size = start + count * size;
    return count;
}

bool gm_light_write_answer(gm_buffer *out, gm_answer answer, gm_answer_progress *progress,
                           size_t limit) {
    const size_t start = out->size, pairs = answer.count / 2;
    gm_answer_progress done = *progress;
    while (done.pairs < pairs && out->size < limit && !out->failed) {
        const uint64_t *pair = answer.words + 1 + 2 * done.pairs;
        done.lengths += write_run(out, pair[0], pair[1] - done.lengths, limit);
        if (done.lengths == pair[1]) done = (gm_answer_progress){done.pairs + 1, 0};
    }
    if (!progress->pairs && !progress->lengths && out->size > start) out->data[start] = '[';
    *progress = done;
    const bool finished = done.pairs == pairs;
    put(out, !finished ? "" : pairs ? "]" : "[]");
    return !finished && !out->failed;
}

/* Lengths keep their order, so that a list out of order is a wrong answer, as on the judge. */
gm_status gm_light_parse_answer(gm_buffer *out, const char *text, gm_error *error) {
    uint64_t run[2] = {0}, length; /* a length and its count */
    gm_buffer_append(out, &(uint64_t){GM_LIGHT_TAG}, sizeof(uint64_t));
    bool valid = gm_take_mark(&text, '[');
    for (; valid && !gm_take_mark(&text, ']'); run[1]++) {
        valid = (!run[1] || gm_take_mark(&text, ',')) && gm_take_number(&text, &length);
        if (!valid) break;
        if (run[1] && length != run[0]) {
            gm_buffer_append(out, run, sizeof run);
            run[1] = 0;
        }
        run[0] = length;
    }
    if (!valid || *text)
        return gm_fail(error, GM_BAD_INPUT, "an answer of light must be a list, such as [4,4]");
    if (run[1]) gm_buffer_append(out, run, sizeof run);
    return out->failed ? gm_fail_memory(error) : GM_OK;
}

uint64_t gm_light_cycles(gm_answer answer) {
    uint64_t cycles = 0;
    for (size_t i = 2; i < answer.count; i += 2) cycles += answer.words[i];
    return cycles;
}

void gm_light_write_members(gm_buffer *out, gm_answer answer) {
    put(out, ",\"cycles\":");
    gm_write_number(out, gm_light_cycles(answer));
    put(out, ",\"histogram\":[");
    for (size_t i = 1; i < answer.count; i += 2) {
        put(out, i > 1 ? "],[" : "[");
        gm_write_number(out, answer.words[i]);
        put(out, ",");
        gm_write_number(out, answer.words[i + 1]);
    }
    put(out, "]]");
}

/* Each of the 4 * cells states lies on exactly one cycle. */
bool gm_light_is_possible(gm_answer answer, uint64_t cells) {
    uint64_t states = 4 * cells, previous = 0;
    for (size_t i = 1; i + 1 < answer.count; i += 2) {
        const uint64_t length = answer.words[i], count = answer.words[i + 1];
        if (length <= previous || !count || count > states / length) return false;
        states -= length * count;
        previous = length;
    }
    return answer.count % 2 && !states;
}
