/* Every kernel, the references too, against answers that other people's solutions gave. */
#include "fixtures.h"
#include "io/io.h"
#include "testing.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CASES = 120 };

static void check_file(const char *inputs, const char *answers_path) {
    gm_text_reader reader = {0};
    gm_stream_open_file(&reader.stream, inputs, open(inputs, O_RDONLY));
    FILE *answers = fopen(answers_path, "r");
    assert_non_null(answers);
    gm_runner *runner = gm_runner_create(1);
    gm_arena arena = {0};
    gm_buffer printed = {0};
    char *line = NULL;
    size_t count = 0, capacity = 0;
    for (; getline(&line, &capacity, answers) > 0; count++, gm_arena_reset(&arena)) {
        assert_int_equal(gm_read_next_text(&reader, &arena), GM_OK);
        gm_instance instance = reader.instance;
        expect_reference(&instance, 1, &arena);
        gm_buffer_clear(&printed);
        gm_write_answer(&printed, instance.problem, instance.expected);
        assert_true(gm_buffer_append(&printed, "\n", 1));
        assert_string_equal(printed.data, line);
        assert_kernels_agree(runner, &instance, 1, 0, inputs);
    }
    assert_int_equal(count, CASES);
    free(line);
    gm_buffer_free(&printed);
    gm_arena_free(&arena);
    gm_runner_destroy(runner);
    fclose(answers);
    gm_stream_close(&reader.stream);
}

static void published_answers(void **state) {
    (void)state;
    check_file(TESTS_DIR "/cases/light.txt", TESTS_DIR "/cases/light.answers");
    check_file(TESTS_DIR "/cases/forklift.txt", TESTS_DIR "/cases/forklift.answers");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(published_answers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
