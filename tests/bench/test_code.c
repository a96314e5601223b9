#include "languages/code.h"
#include "os/files.h"
#include "os/pattern.h"
#include "random.h"
#include "solver/user/source.h"
#include "testing.h"
#include <string.h>

static bool has_file(const language *row, const char *name) {
    for (const language_file *file = language_files; file->name; file++)
        if (list_has(row->folders, file->folder) && g_str_equal(file->name, name)) return true;
    return false;
}

static void every_pattern_compiles_and_every_script_exists(void **state) {
    (void)state;
    for (const language *row = languages; row->name; row++) {
        const char *const patterns[] = {row->definition,
                                        row->signature,
                                        row->edits[0].pattern,
                                        row->edits[1].pattern,
                                        row->file_name,
                                        row->tests,
                                        row->error,
                                        row->not_found,
                                        row->warning,
                                        row->too_old,
                                        row->fatal_overflow.pattern};
        for (size_t i = 0; i < GM_COUNT(patterns); i++)
            assert_false(pattern_matches(patterns[i], ""));
        if (row->folders) assert_true(has_file(row, "build.sh") && has_file(row, "run.sh"));
    }
}

static void a_helper_is_told_from_a_solution(void **state) {
    (void)state;
    assert_true(source_holds_solution(TESTS_DIR "/solutions/siblings/c/main.c"));
    assert_true(source_holds_solution(TESTS_DIR "/solutions/posts/split.md"));
    assert_true(source_holds_solution(TESTS_DIR "/solutions/verdicts/syntax.py"));
    assert_false(source_holds_solution(TESTS_DIR "/solutions/siblings/c/sixteen.c"));
    assert_false(source_holds_solution(TESTS_DIR "/solutions/warm/loop.c")); /* it only calls one */
    assert_false(source_holds_solution(TESTS_DIR "/solutions/unavailable/lost.txt"));
    assert_false(source_holds_solution(TESTS_DIR "/solutions/absent.c"));
}

static GString *random_post(gm_random *random) {
    static const char pieces[] =
        "def solution(grid):|function solution(storage, requests) {|class Solution {|"
        "int[] solution(String[] grid) {|func solution(grid []string) []int {|"
        "int *solution(char *grid[], size_t n)|const solution = grid =>|package a;|@Test|"
        "import pytest|x = f(y)|```|~~~java|> |빛의 경로|}|{|)|(|\"|'|`|\"\"\"|/*|*/|//|#|\\|    "
        "|\t|"
        "1|2|3|:|=|,|else";
    g_auto(GStrv) all = g_strsplit(pieces, "|", -1);
    GString *text = g_string_new(NULL);
    for (size_t left = 1 + gm_random_below(random, 24); left--;) {
        g_string_append(text, all[gm_random_below(random, g_strv_length(all))]);
        if (!left || gm_random_below(random, 3)) g_string_append_c(text, '\n');
    }
    return text;
}

/* Whatever a post holds and wherever it fails to load, revising ends and lines keep their numbers.
 */
static void any_text_keeps_its_lines(void **state) {
    (void)state;
    gm_random random = gm_random_seed(1);
    size_t found = 0;
    for (unsigned round = 0; round < 1000; round++) {
        g_autoptr(GString) text = random_post(&random);
        const unsigned lines = line_at(text->str, text->len);
        gm_error error;
        g_autoptr(held_file) file = held_file_new(text->str, text->len, &error);
        g_auto(code) user = {0};
        if (!code_read(&user, file->path, round % 2, &error)) {
            assert_int_equal(error.status, GM_BAD_INPUT);
            continue;
        }
        found++;
        unsigned revisions = 0;
        do {
            assert_in_range(revisions++, 0, 2 * lines);
            g_autofree char *taken = code_text(&user);
            assert_int_equal(line_at(taken, strlen(taken)), lines);
            g_free(code_describe_taken(&user));
        } while (
            code_revise(&user, FAILED_TO_COMPILE, (unsigned)gm_random_below(&random, lines + 2)));
    }
    assert_true(found > 250);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_compiles_and_every_script_exists),
        cmocka_unit_test(a_helper_is_told_from_a_solution),
        cmocka_unit_test(any_text_keeps_its_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
