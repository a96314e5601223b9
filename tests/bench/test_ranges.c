/* Input that is read in ranges gives what one reader gives, wherever the ranges are cut. */
#include "fixtures.h"
#include "input/reader.h"
#include "random.h"
#include "testing.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef enum medium { IN_FILE, IN_PIPE } medium;

typedef struct reading {
    medium medium;
    bool keep_going;
    unsigned threads;
    bool in_ranges;
    size_t range_size;
} reading;

static const gm_ranges *real_ranges;
static size_t read_in_ranges; /* instances */

static void settle_and_count(gm_feed *feed, gm_range *range) {
    real_ranges->settle(feed, range);
    read_in_ranges += range->count;
}

static gm_status transcribe(void *context, const gm_result *results, size_t count) {
    gm_buffer *out = context;
    for (const gm_result *result = results; result < results + count; result++) {
        const gm_place place = result->error ? result->error->place : result->place;
        gm_buffer_printf(out, "%" PRIu64 " at %" PRIu64 ":%" PRIu64, result->index, place.line,
                         place.column);
        if (result->error)
            gm_buffer_printf(out, " %s\n", result->error->cause);
        else
            gm_buffer_printf(out, " %" PRIx64 " %zu\n", result->digest, result->expected.count);
    }
    return GM_OK;
}

/* A pipe must be able to hold all the text. */
static int descriptor_of(const gm_buffer *text, medium where) {
    int ends[2] = {-1, -1};
    if (where == IN_PIPE) {
        assert_int_equal(pipe(ends), 0);
    } else {
        ends[0] = memfd_create("input", 0);
        ends[1] = dup(ends[0]);
    }
    assert_int_equal(write(ends[1], text->data, text->size), text->size);
    close(ends[1]);
    return ends[0];
}

/* Reads the text twice over, as two files. */
static gm_buffer solve(const gm_buffer *text, gm_runner *runner, reading how) {
    int descriptors[2];
    char paths[2][32];
    for (size_t i = 0; i < 2; i++) {
        descriptors[i] = descriptor_of(text, how.medium);
        snprintf(paths[i], sizeof paths[i], "/proc/self/fd/%d", descriptors[i]);
    }
    const char *const names[] = {paths[0], paths[1]};
    gm_reader *reader = gm_reader_open(names, 2, (gm_reader_options){.keep_going = how.keep_going});
    gm_feed *feed = gm_reader_feed(reader);
    real_ranges = feed->ranges;
    gm_ranges counted = *real_ranges;
    counted.settle = settle_and_count;
    feed->ranges = how.in_ranges ? &counted : NULL;

    gm_buffer out = {0};
    gm_totals totals;
    const gm_run run = {.sink = transcribe, .context = &out, .range_size = how.range_size};
    assert_int_equal(gm_runner_run(runner, feed, &run, &totals), GM_OK);
    gm_buffer_printf(&out, "%" PRIx64, totals.digest);
    gm_reader_close(reader);
    close(descriptors[0]);
    close(descriptors[1]);
    return out;
}

/* Tries each size of range from `least` to `most`, and returns how many instances ranges read. */
static size_t assert_cuts_agree(const gm_buffer *text, reading how, size_t least, size_t most) {
    gm_runner *one = gm_runner_create(1), *many = gm_runner_create(how.threads);
    gm_buffer expected = solve(text, one, how);
    read_in_ranges = 0;
    how.in_ranges = true;
    for (how.range_size = least; how.range_size <= most; how.range_size++) {
        gm_buffer got = solve(text, many, how);
        if (strcmp(got.data, expected.data) != 0)
            fail_msg("in ranges of %zu,\n%.2000s\ngives\n%.2000s\nand not\n%.2000s", how.range_size,
                     text->data, got.data, expected.data);
        gm_buffer_free(&got);
    }
    gm_buffer_free(&expected);
    gm_runner_destroy(one);
    gm_runner_destroy(many);
    return read_in_ranges;
}

static const char *const good_parts[] = {
    "light 2 2\nSL\nLR\n",
    "light 1 3\nRRS\n",
    "forklift 2 3 3\nOCJ\nSAD\nS JJ A\n",
    "forklift 1 1 0\nA\n",
    "forklift 2 2 2\r\nAB\r\nBA\r\nA BB\r\n",
    "light 2 1\r\nL\r\nR\r\n",
    "light 2 2\n\ns l # a remark\nLR\n\n",
    "forklift 1 5 2\nlight\nl\n\ntt\n",
    "light 1 1\nS\n# light 1 1\n",
};

static const char *const odd_parts[] = {
    "light 1 1\rS\r",
    " LIGHT 1 2 # typed\nSL\n",
    "1 2\nSL\n1\nS\n",
    "{\"grid\": [\"SL\"], \"expected\": [4]}\n",
    "[\"AB\"], [\"A\"]\n",
    "Example 2\n",
    "```\n",
    "expected: 3\n",
    "light 1 2\nSX\n",
    "light 3 1\nS\n",
    "light 1 1\nS\nS\n",
    "light 0 1\n",
    "light 99999 99999\n",
    "forklift 1 1 2\nA\nA\n",
    "forklift 1 1 1\nA\nA ",
    "{\"grid\": [\"S\"], \"note\": [\nlight 1 1\nS\n]}\n",
    "[{\"grid\": [\"S\"]},\n",
    "light 1",
};

static void files_cut_at_every_offset_give_one_reader_s_results(void **state) {
    (void)state;
    gm_random random = gm_random_seed(19);
    for (size_t trial = 0; trial < 2 * GM_COUNT(odd_parts); trial++) {
        gm_buffer text = {0};
        for (size_t part = 0; part < 10; part++) {
            const char *next = good_parts[gm_random_below(&random, GM_COUNT(good_parts))];
            if (part == 4) next = odd_parts[trial / 2];
            if (part == 7) next = odd_parts[gm_random_below(&random, GM_COUNT(odd_parts))];
            gm_buffer_printf(&text, "%s", next);
        }
        text.size -= gm_random_below(&random, 3); /* perhaps cut short */
        const reading how = {.medium = trial % 2 ? IN_PIPE : IN_FILE,
                             .keep_going = trial % 5 != 0,
                             .threads = 1 + trial % 3};
        assert_true(assert_cuts_agree(&text, how, 1, text.size) > 0);
        gm_buffer_free(&text);
    }
}

static void write_workload(gm_buffer *text, const char *words) {
    const gm_workload workload = workload_of("%s", words);
    gm_arena arena = {0};
    for (uint64_t i = 0; i < workload.count; i++) {
        const gm_instance instance = instance_of(&workload, i, &arena);
        gm_write_text(text, &instance);
    }
    gm_arena_free(&arena);
}

static void ranges_read_nearly_all_of_a_plain_file(void **state) {
    (void)state;
    static const char *const workloads[] = {"light-small --count 4000", "light-mixed --count 60",
                                            "forklift-mixed --count 2000",
                                            "forklift --size 400x400 --count 12"};
    for (size_t i = 0; i < GM_COUNT(workloads); i++) {
        gm_buffer text = {0};
        write_workload(&text, workloads[i]);
        const size_t count = 2 * workload_of("%s", workloads[i]).count;
        assert_in_range(assert_cuts_agree(&text, (reading){.threads = 3}, 0, 0), count * 4 / 5,
                        count);
        gm_buffer_free(&text);
    }
}

/* A range overflows where the instances grow small, and stops at one that is streamed. */
static void sizes_may_change_abruptly(void **state) {
    (void)state;
    gm_buffer text = {0};
    write_workload(&text, "light --size 300x300 --count 5");
    write_workload(&text, "light --size 1x1 --count 3000");
    write_workload(&text, "light --size 2048x2048");
    write_workload(&text, "forklift --size 2x2 --count 600");
    write_workload(&text, "forklift --size 900x900 --count 2");
    write_workload(&text, "forklift --size 2x2 --count 600");
    assert_true(assert_cuts_agree(&text, (reading){.threads = 3}, 0, 0) > 0);
    gm_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_cut_at_every_offset_give_one_reader_s_results),
        cmocka_unit_test(ranges_read_nearly_all_of_a_plain_file),
        cmocka_unit_test(sizes_may_change_abruptly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
