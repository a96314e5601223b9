/* A large grid stays in its file. */
#include "fixtures.h"
#include "io/io.h"
#include "testing.h"
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROWS = 4100, COLS = 4099, PREAMBLE = 5 };

static gm_arena made, arena;
static gm_buffer text, space;
static gm_instance original;
static gm_text_reader reader;
static int file = -1;

static int make_warehouse(void **state) {
    (void)state;
    const gm_workload workload =
        workload_of("forklift-few --size %dx%d --requests 100 --cranes 1", ROWS, COLS);
    original = instance_of(&workload, 0, &made);
    return 0;
}

static int tidy(void **state) {
    (void)state;
    gm_stream_close(&reader.stream);
    gm_arena_free(&arena);
    gm_buffer_free(&text);
    gm_buffer_free(&space);
    close(file);
    return 0;
}

static int free_warehouse(void **state) {
    (void)state;
    gm_arena_free(&made);
    return 0;
}

/* Writes the warehouse, and returns the offset of its first cell. */
static size_t write_warehouse(const char *line_end) {
    gm_buffer_printf(&text, "# a remark%sforklift %d %d 100%s", line_end, ROWS, COLS, line_end);
    const size_t start = text.size;
    gm_write_rows(&text, original.grid, (gm_span){0, ROWS}, COLS, line_end);
    gm_buffer_printf(&text, "%s", line_end);
    gm_write_requests(&text, &original, " ");
    return start;
}

/* As with a standard input that something else has begun, the text is not at the file's start. */
static gm_status read_from_file(void) {
    file = memfd_create("warehouse", 0);
    assert_int_equal(pwrite(file, text.data, text.size, PREAMBLE), text.size);
    assert_int_equal(lseek(file, PREAMBLE, SEEK_SET), PREAMBLE);
    reader = (gm_text_reader){.most_loaded = ROWS * COLS};
    gm_stream_open_file(&reader.stream, "input", dup(file));
    return gm_read_next_text(&reader, &arena);
}

static void assert_stays_in_file(const char *line_end) {
    write_warehouse(line_end);
    assert_int_equal(read_from_file(), GM_OK);
    assert_null(reader.instance.grid.cells);
    gm_stream_close(&reader.stream); /* the instance outlives it */
    const gm_span rows = {ROWS - 70, 70}, cols = {COLS - 33, 33};
    gm_rows window;
    assert_int_equal(
        gm_instance_window(&reader.instance, rows, cols, &space, &window, &(gm_error){0}), GM_OK);
    for (size_t y = 0; y < rows.count; y++)
        assert_memory_equal(window.cells + y * window.stride,
                            original.grid.cells + (rows.first + y) * COLS + cols.first, cols.count);
    assert_same_instance(reader.instance, &original, &arena);
}

static void windows_come_from_the_file(void **state) {
    (void)state;
    assert_stays_in_file("\n");
}

static void also_with_windows_line_ends(void **state) {
    (void)state;
    assert_stays_in_file("\r\n");
}

static int open_descriptors(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++)
        count += fcntl(descriptor, F_GETFD) != -1;
    return count;
}

static void it_is_solved_from_there_and_then_closed(void **state) {
    (void)state;
    write_warehouse("\n");
    assert_int_equal(read_from_file(), GM_OK);
    gm_worker worker = {0};
    assert_int_equal(gm_solve_one(&worker, &gm_forklift.kernels[1], &original, &space,
                                  &reader.instance.expected),
                     GM_OK);
    gm_worker_free(&worker);
    gm_runner *runner = gm_runner_create(2);
    assert_kernels_agree(runner, &reader.instance, 1, 0, "a file");
    gm_runner_destroy(runner);

    const int before = open_descriptors();
    gm_arena_reset(&arena);
    assert_int_equal(open_descriptors(), before - 1);
}

static void one_untidy_row_brings_it_into_memory(void **state) {
    (void)state;
    const size_t start = write_warehouse("\n");
    text.data[start + 3000 * (COLS + 1) + 7] += 'a' - 'A';
    assert_int_equal(read_from_file(), GM_OK);
    assert_non_null(reader.instance.grid.cells);
    assert_same_instance(reader.instance, &original, &arena);
}

static void by_default_one_of_this_size_is_loaded(void **state) {
    (void)state;
    write_warehouse("\n");
    assert_int_equal(read_from_file(), GM_OK);
    gm_stream_close(&reader.stream);
    assert_int_equal(lseek(file, PREAMBLE, SEEK_SET), PREAMBLE);
    reader = (gm_text_reader){0};
    gm_stream_open_file(&reader.stream, "input", dup(file));
    assert_int_equal(gm_read_next_text(&reader, &arena), GM_OK);
    assert_non_null(reader.instance.grid.cells);
    assert_same_instance(reader.instance, &original, &arena);
}

static void a_bad_cell_is_placed(void **state) {
    (void)state;
    const size_t start = write_warehouse("\n");
    text.data[start + 3000 * (COLS + 1) + 7] = '?';
    assert_int_equal(read_from_file(), GM_BAD_INPUT);
    assert_int_equal(reader.error.place.line, 3003);
    assert_int_equal(reader.error.place.column, 8);
}

static void a_file_that_changes_is_noticed(void **state) {
    (void)state;
    const size_t start = write_warehouse("\n");
    assert_int_equal(read_from_file(), GM_OK);
    assert_int_equal(pwrite(file, "?", 1, PREAMBLE + start), 1);
    assert_int_equal(ftruncate(file, text.size / 2), 0);
    for (size_t row = 0; row < ROWS; row += ROWS - 1) {
        gm_error error;
        assert_int_equal(gm_instance_window(&reader.instance, (gm_span){row, 1}, (gm_span){0, 9},
                                            &space, &(gm_rows){0}, &error),
                         GM_IO_ERROR);
        assert_non_null(strstr(error.cause, "changed"));
    }
}

/* The time is set, because a write within one tick of the clock may leave it as it was. */
static void overwrite_cell(size_t offset, const char *cell) {
    assert_int_equal(pwrite(file, cell, 1, (off_t)(PREAMBLE + offset)), 1);
    const struct timespec times[2] = {{.tv_sec = 1}, {.tv_sec = 1}};
    assert_int_equal(futimens(file, times), 0);
}

static void also_if_it_is_still_a_good_warehouse(void **state) {
    (void)state;
    const size_t start = write_warehouse("\n");
    assert_int_equal(read_from_file(), GM_OK);
    overwrite_cell(start, "Z");
    gm_error error;
    assert_int_equal(gm_instance_load(&reader.instance, &arena, &error), GM_IO_ERROR);
    assert_non_null(strstr(error.cause, "changed"));
}

/* ---- Light, whose rows are not even read until they are pulled ---- */

enum { SIDE = 2050, LINE = SIDE + 1, MIDDLE = 16 + 1500 * LINE, END = 16 + SIDE * LINE };

typedef struct edit {
    size_t at, removed;
    const char *added;
} edit;

/* A grid and then a small one, with the later edit first. */
static void write_light(const edit edits[2]) {
    const gm_workload workload = workload_of("light --size %dx%d", SIDE, SIDE);
    const gm_instance grid = instance_of(&workload, 0, &arena);
    gm_write_text(&text, &grid);
    gm_buffer_printf(&text, "light 1 1\nS\n");
    for (const edit *e = edits; e < edits + 2 && e->added; e++) {
        const size_t size = strlen(e->added), end = e->at + e->removed;
        assert_true(gm_buffer_reserve(&text, size));
        memmove(text.data + e->at + size, text.data + end, text.size - end);
        memcpy(text.data + e->at, e->added, size);
        text.size += size - e->removed;
    }
}

static void a_light_grid_in_a_file_reads_as_it_does_in_turn(void **state) {
    static const struct {
        edit edits[2];
        bool in_turn, good;
    } cases[] = {
        {{{0}}, .good = true},
        {{{END, 12, ""}}, .good = true},
        {{{MIDDLE, 1, "s"}}, .good = true},
        {{{MIDDLE - 1, 1, "\r"}}, .good = true},
        {{{MIDDLE, 0, "# a remark\n"}}, .in_turn = true, .good = true},
        {{{END - 1, 13, ""}}, .in_turn = true, .good = true},
        {{{MIDDLE + 7, 1, "?"}}, .good = false},
        {{{MIDDLE + 7, 1, "\n"}}, .good = false},
        {{{MIDDLE, 1, "#"}}, .good = false},
        {{{MIDDLE, 1, ""}, {100, 0, " "}}, .good = false},
        {{{END, 0, "SSS\n"}}, .in_turn = true, .good = false},
    };
    for (size_t i = 0; i < GM_COUNT(cases); i++, tidy(state)) {
        write_light(cases[i].edits);
        gm_text_reader in_turn = {0};
        gm_error expected = {0}, error = {0};
        gm_stream_open_text(&in_turn.stream, "input", text.data, text.size);
        assert_int_equal(gm_read_next_text(&in_turn, &arena), GM_OK);
        gm_instance whole = in_turn.instance;
        assert_int_equal(gm_instance_load(&whole, &arena, &expected) == GM_OK, cases[i].good);

        assert_int_equal(read_from_file(), GM_OK);
        gm_instance grid = reader.instance;
        assert_int_equal(grid.source.sequential, cases[i].in_turn);
        /* A later row may be pulled first, as by another thread. */
        if (cases[i].in_turn || !gm_instance_rows(&grid, 1400, 200, &space, &(gm_rows){0}, &error))
            gm_instance_load(&grid, &arena, &error);
        assert_int_equal(error.status, expected.status);
        assert_string_equal(error.cause, expected.cause);
        assert_int_equal(error.place.line, expected.place.line);
        assert_int_equal(error.place.column, expected.place.column);
        if (cases[i].good) {
            assert_same_instance(grid, &whole, &arena);
            assert_int_equal(gm_read_next_text(&reader, &arena),
                             gm_read_next_text(&in_turn, &arena));
            assert_int_equal(reader.instance.place.line, in_turn.instance.place.line);
        }
        gm_stream_close(&in_turn.stream);
    }
}

static void a_light_grid_that_changes_gets_no_answer(void **state) {
    (void)state;
    write_light((edit[2]){{0}});
    assert_int_equal(read_from_file(), GM_OK);
    overwrite_cell(MIDDLE, "S");
    gm_error error;
    assert_int_equal(gm_instance_load(&reader.instance, &arena, &error), GM_IO_ERROR);
    assert_non_null(strstr(error.cause, "changed"));
    assert_int_equal(gm_read_next_text(&reader, &arena), GM_IO_ERROR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(windows_come_from_the_file, tidy),
        cmocka_unit_test_teardown(also_with_windows_line_ends, tidy),
        cmocka_unit_test_teardown(it_is_solved_from_there_and_then_closed, tidy),
        cmocka_unit_test_teardown(one_untidy_row_brings_it_into_memory, tidy),
        cmocka_unit_test_teardown(by_default_one_of_this_size_is_loaded, tidy),
        cmocka_unit_test_teardown(a_bad_cell_is_placed, tidy),
        cmocka_unit_test_teardown(a_file_that_changes_is_noticed, tidy),
        cmocka_unit_test_teardown(also_if_it_is_still_a_good_warehouse, tidy),
        cmocka_unit_test_teardown(a_light_grid_that_changes_gets_no_answer, tidy),
        cmocka_unit_test(a_light_grid_in_a_file_reads_as_it_does_in_turn),
    };
    return cmocka_run_group_tests(tests, make_warehouse, free_warehouse);
}
