/* Reading large instances, and text in other encodings. */
#include "fixtures.h"
#include "input/decode.h"
#include "input/reader.h"
#include "testing.h"
#include <string.h>

static gm_instance next_of(gm_reader *reader, gm_arena *arena) {
    gm_instance instance;
    assert_true(gm_reader_feed(reader)->next(gm_reader_feed(reader), arena, &instance));
    return instance;
}

static void large_json_reads_back(void **state) {
    (void)state;
    static const char *const workloads[] = {"light --size 1x300000", "light --size 150000x1",
                                            "forklift --size 700x701 --requests 50000",
                                            "forklift --size 2x2 --requests 0"};
    gm_arena arena = {0};
    for (size_t i = 0; i < GM_COUNT(workloads); i++) {
        gm_workload workload = workload_of("%s", workloads[i]);
        gm_instance instance = instance_of(&workload, 0, &arena);
        gm_buffer text = {0};
        gm_write_json(&text, &instance);
        gm_reader *reader =
            gm_reader_open_text("input", text.data, text.size, (gm_reader_options){0});
        assert_same_instance(next_of(reader, &arena), &instance, &arena);
        gm_reader_close(reader);
        gm_buffer_free(&text);
    }
    gm_arena_free(&arena);
}

static void the_feed_goes_on_after_a_streamed_grid_fails_or_is_dropped(void **state) {
    (void)state;
    gm_arena arena = {0};
    gm_buffer text = {0};
    gm_workload workload = workload_of("light --size 2050x2050");
    gm_instance large = instance_of(&workload, 0, &arena);
    gm_write_text(&text, &large);
    text.data[text.size - 2052] = 'S'; /* joins the last two rows */
    gm_write_text(&text, &large);
    gm_buffer_printf(&text, "light 1 3\nSLR\n");

    gm_reader *reader =
        gm_reader_open_text("input", text.data, text.size, (gm_reader_options){.keep_going = true});
    gm_instance broken = next_of(reader, &arena);
    gm_error error;
    assert_true(broken.source.sequential);
    assert_int_equal(gm_instance_load(&broken, &arena, &error), GM_BAD_INPUT);
    assert_int_equal(error.place.line, 2050);
    assert_true(next_of(reader, &arena).source.sequential);
    assert_memory_equal(next_of(reader, &arena).grid.cells, "SLR", 3);
    gm_reader_close(reader);
    gm_buffer_free(&text);
    gm_arena_free(&arena);
}

static void whole_files_are_decoded(void **state) {
    (void)state;
    const struct {
        const char *bytes;
        size_t size;
        const char *text;
    } files[] = {{"", 0, ""},
                 {"#빛", 4, "#빛"},
                 {"#\xC1\xF6\xB0\xD4\xC2\xF7", 7, "#지게차"},
                 {"#caf\xE9\n", 6, "#caf\u00E9\n"},
                 {"\xFF\xFE#\0\x5B\xBE", 6, "#빛"},
                 {"\0#\xBE\x5B", 4, "#빛"},
                 {"\xFF\xFE", 2, ""},
                 {"\xFF\xFE#", 3, NULL}};
    for (size_t i = 0; i < GM_COUNT(files); i++) {
        gm_buffer text = {0};
        gm_status status = gm_decode(files[i].bytes, files[i].size, &text, &(gm_error){0});
        assert_int_equal(status, files[i].text ? GM_OK : GM_BAD_INPUT);
        if (!status) assert_string_equal(text.data, files[i].text);
        gm_buffer_free(&text);
    }
}

static void a_large_file_is_decoded_wherever_its_korean_is(void **state) {
    (void)state;
    enum { LINES = 20000 };
    const size_t korean_lines[][2] = {{0, 1}, {LINES / 2, LINES}, {LINES - 1, LINES}};
    for (size_t i = 0; i < GM_COUNT(korean_lines); i++) {
        gm_buffer saved = {0}, wanted = {0}, text = {0};
        for (size_t line = 0; line < LINES; line++) {
            const bool is_korean = line >= korean_lines[i][0] && line < korean_lines[i][1];
            gm_buffer_printf(&saved, "#%s\n", is_korean ? "\xC1\xF6\xB0\xD4\xC2\xF7" : "plain");
            gm_buffer_printf(&wanted, "#%s\n", is_korean ? "지게차" : "plain");
        }
        assert_int_equal(gm_decode(saved.data, saved.size, &text, &(gm_error){0}), GM_OK);
        assert_true(strcmp(text.data, wanted.data) == 0);
        gm_buffer_free(&saved);
        gm_buffer_free(&wanted);
        gm_buffer_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_json_reads_back),
        cmocka_unit_test(the_feed_goes_on_after_a_streamed_grid_fails_or_is_dropped),
        cmocka_unit_test(whole_files_are_decoded),
        cmocka_unit_test(a_large_file_is_decoded_wherever_its_korean_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
