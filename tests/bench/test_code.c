#include "languages/code.h"
#include "os/machine.h"
#include "random.h"
#include "testing.h"
#include <string.h>

static void every_pattern_compiles_and_every_stub_exists(void **state) {
    (void)state;
    for (const language *row = languages; row->name; row++) {
        const char *const patterns[] = {row->mark,    row->only_if,          row->scaffolding,
                                        row->too_old, row->edits[0].pattern, row->edits[1].pattern};
        for (size_t i = 0; i < GM_COUNT(patterns); i++)
            assert_false(pattern_find(patterns[i], "", 0, NULL));
        assert_false(patterns_failed());
        size_t named = 0;
        for (const stub *file = stubs; row->run && file->name; file++)
            named += language_uses(row, file) ? strlen(file->name) + 1 : 0;
        assert_int_equal(named, row->run ? strlen(row->stubs) + 1 : 0);
    }
}

static size_t count_lines(const gm_buffer *text) {
    return scan_line_number(text->data, text->size);
}

/* Whatever the file holds and wherever it fails to load, narrowing ends and lines keep their
 * numbers.
 */
static void any_text_keeps_its_lines(void **state) {
    (void)state;
    static const char *const pieces[] = {"def solution(grid):",
                                         "function solution(storage, requests) {",
                                         "class Solution {",
                                         "int[] solution(String[] grid) {",
                                         "func solution(grid []string) []int {",
                                         "int *solution(char *grid[], size_t n)",
                                         "const solution = grid =>",
                                         "package a;",
                                         "public class A",
                                         "export ",
                                         "@Test",
                                         "import pytest",
                                         "x = f(y)",
                                         "```",
                                         "~~~java",
                                         "빛의 경로",
                                         "}",
                                         "{",
                                         ")",
                                         "(",
                                         "\"",
                                         "'",
                                         "`",
                                         "\"\"\"",
                                         "/*",
                                         "*/",
                                         "//",
                                         "#",
                                         "\\",
                                         "    ",
                                         "\t",
                                         "1",
                                         "2",
                                         "3",
                                         ":",
                                         "=",
                                         ",",
                                         "else"};
    gm_random random = gm_random_seed(1);
    held_file file = {0};
    size_t found = 0;
    for (int round = 0; round < 400; round++) {
        gm_buffer text = {0}, out = {0};
        for (size_t left = 1 + gm_random_below(&random, 24); left--;)
            gm_buffer_printf(&text, "%s%s", pieces[gm_random_below(&random, GM_COUNT(pieces))],
                             gm_random_below(&random, 3) ? "\n" : "");
        gm_error error;
        assert_int_equal(held_file_write(&file, &text, &error), GM_OK);
        code user = {0};
        const gm_status status = code_read(&user, file.path, round % 2, &error);
        assert_true(status == GM_OK || status == GM_BAD_INPUT);
        found += status == GM_OK;
        outcome failure = {.verdict = VERDICT_COMPILE_ERROR};
        for (size_t steps = 0; status == GM_OK; steps++) {
            assert_in_range(steps, 0, 30);
            gm_buffer_clear(&out);
            code_write(&user, steps % 2, &out);
            assert_int_equal(count_lines(&out), count_lines(&text) + 1);
            code_describe(&user, &out);
            failure.line = (unsigned)gm_random_below(&random, count_lines(&text) + 2);
            if (!code_narrow(&user, &failure)) break;
        }
        code_free(&user);
        gm_buffer_free(&text);
        gm_buffer_free(&out);
    }
    held_file_close(&file);
    assert_false(patterns_failed());
    assert_true(found > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_compiles_and_every_stub_exists),
        cmocka_unit_test(any_text_keeps_its_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
