/* Documents, tables and records in each format. */
#include "os/width.h"
#include "output/document.h"
#include "output/figures.h"
#include "output/record.h"
#include "output/writers.h"
#include "testing.h"
#include <string.h>

static void assert_written(const document *page, document_format format, const char *expected) {
    g_autoptr(GString) out = g_string_new(NULL);
    document_write(page, format, out);
    assert_string_equal(out->str, expected);
}

static void figures_have_three_digits(void **state) {
    (void)state;
    assert_string_equal(figure_of(0.085), "0.0850");
    assert_string_equal(figure_of(9.996), "10.0");
    assert_string_equal(figure_of(99.96), "100");
    assert_string_equal(figure_of(1234567), "1,230,000");
    assert_string_equal(figure_of_count(UINT64_MAX), "18,446,744,073,709,551,615");
    assert_string_equal(figure_of_bytes(3 << 19), "1.50 MiB");
    assert_string_equal(figure_of_time(999.6), "1.00 µs");
    assert_string_equal(figure_of_time(2e12), "2,000 s");
}

static table *small_table(void) {
    const char *const cells[][2] = {{"a|<b>", "1"}, {"빛의", "200"}, {"e\u0301", ""}};
    table *grid = table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        table_add_row(grid);
        table_text(grid, "name", "%s", cells[i][0]);
        table_number(grid, "empty", "%s", "");
        table_number(grid, "n", "%s", cells[i][1]);
    }
    return grid;
}

static void tables_align_by_the_width_on_screen(void **state) {
    (void)state;
    g_autoptr(document) page = document_new();
    document_table(page, small_table());
    assert_written(page, FORMAT_TEXT, "name     n\na|<b>    1\n빛의   200\ne\u0301\n");
    assert_written(
        page, FORMAT_MARKDOWN,
        "| name | n |\n|---|--:|\n| a\\|\\<b\\> | 1 |\n| 빛의 | 200 |\n| e\u0301 |  |\n");
}

static void groups_span_a_table(void **state) {
    (void)state;
    table *grid = table_new();
    for (int i = 0; i < 2; i++) {
        table_start_group(grid, i ? "the <second>" : "first");
        table_add_row(grid);
        table_text(grid, "a", "x");
        table_number(grid, "n", "%d", i);
    }
    g_autoptr(document) page = document_new();
    document_table(page, grid);
    assert_written(page, FORMAT_TEXT, "a  n\nfirst\nx  0\n\nthe <second>\nx  1\n");
    assert_written(page, FORMAT_MARKDOWN,
                   "| a | n |\n|---|--:|\n| **first** |\n| x | 0 |\n"
                   "| **the \\<second\\>** |\n| x | 1 |\n");
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, part)); at++) count++;
    return count;
}

static void long_cells_wrap_and_lose_nothing(void **state) {
    (void)state;
    const char *const pieces[] = {"Q", "Q ", "Q/", "빛", "Q\n"};
    for (size_t piece = 0; piece < G_N_ELEMENTS(pieces); piece++)
        for (size_t length = 1; length < 200; length += 7) {
            g_autoptr(GString) name = g_string_new(NULL);
            for (size_t i = 0; i < length; i++) g_string_append(name, pieces[piece]);
            table *grid = table_new();
            table_add_row(grid);
            table_text(grid, "workload", "%s", name->str);
            table_text(grid, "solver", "%s", name->str);
            table_number(grid, "time an instance", "12.3 ms");
            table_text(grid, "verdict", "too noisy to tell");
            g_autoptr(document) page = document_new();
            document_table(page, grid);
            document_warning(page, "%s", name->str);

            g_autoptr(GString) out = g_string_new(NULL);
            document_write(page, FORMAT_TEXT, out);
            g_auto(GStrv) lines = g_strsplit(out->str, "\n", -1);
            for (char **line = lines; *line; line++) assert_in_range(text_width(*line), 0, 80);
            assert_int_equal(count_of(out->str, "Q") + count_of(out->str, "빛"), 3 * length);
            assert_non_null(strstr(out->str, " 12.3 ms  too noisy to tell\n"));
        }
}

static void escapes_reach_no_format(void **state) {
    (void)state;
    const char *hostile = "a\033[2Jb\xc2\x9b\r\a\xff";
    table *grid = table_new();
    table_add_row(grid);
    table_text(grid, hostile, "%s", hostile);
    table_detail(grid, hostile, hostile);
    table_caption(grid, hostile);
    g_autoptr(GString) out = g_string_new(NULL);
    table_write_csv(grid, out);

    g_autoptr(document) page = document_new();
    document_heading(page, 1, "%s", hostile);
    document_conclusion(page, TONE_BAD, "%s", hostile);
    document_item(page, "%s", hostile);
    document_code(page, "%s", hostile);
    document_table(page, grid);
    document_write(page, FORMAT_TEXT, out);
    document_write(page, FORMAT_MARKDOWN, out);
    write_html(page, out);
    assert_true(g_utf8_validate(out->str, -1, NULL));
    assert_null(strpbrk(out->str, "\033\r\a"));
    assert_null(strstr(out->str, "\xc2\x9b"));
    assert_non_null(strstr(out->str, "a\uFFFD[2Jb"));
}

static void markdown_keeps_text_as_text(void **state) {
    (void)state;
    g_autoptr(document) page = document_new();
    document_paragraph(page, "- a\n# b");
    document_paragraph(page, "12. *c*");
    document_paragraph(page, "1.5 times");
    document_item(page, "+ d");
    document_item(page, "<e>");
    document_code(page, "```\n*f*\n");
    assert_written(page, FORMAT_MARKDOWN,
                   "\\- a \\# b\n\n12\\. \\*c\\*\n\n1.5 times\n\n- \\+ d\n- \\<e\\>\n\n"
                   "````\n```\n*f*\n````\n");
}

static void csv_guards_against_formulas(void **state) {
    (void)state;
    g_autoptr(table) grid = table_new();
    const char *const texts[] = {"=1+1", "@a", " -2", "\t+b", "say \"c\", d", "e\nf"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        table_add_row(grid);
        table_text(grid, "text", "%s", texts[i]);
        table_number(grid, "n", "%s", i ? "" : "-1");
    }
    g_autoptr(GString) out = g_string_new(NULL);
    table_write_csv(grid, out);
    assert_string_equal(out->str, "text,n\n'=1+1,-1\n'@a,\n' -2,\n\"'\t+b\",\n"
                                  "\"say \"\"c\"\", d\",\n\"e\nf\",\n");
}

typedef struct example {
    const char *name;
    uint64_t seed, digest, bytes;
    double s;
    unsigned side;
} example;

static const char *const side_names[] = {"left", "right", NULL};
static const column example_columns[] = {
    {COLUMN(TEXT, example, name), .key = "name", .csv = "label", .heading = "who"},
    {COLUMN(SEED, example, seed), .key = "seed"},
    {COLUMN(DIGEST, example, digest), .key = "digest"},
    {COLUMN(COUNT, example, bytes), .key = "bytes", .csv = "bytes", .optional = true},
    {COLUMN(REAL, example, s), .key = "s", .csv = "s", .heading = "time", .unit = UNIT_SECONDS},
    {COLUMN(CHOICE, example, side), .key = "side", .choices = side_names},
    {0}};

static void one_list_of_columns_feeds_every_format(void **state) {
    (void)state;
    const example given = {.name = "a", .seed = UINT64_MAX, .digest = 255, .s = 0.125, .side = 1};
    json_t *object = record_to_json(example_columns, &given, json_object());
    g_autofree char *text = json_dumps(object, JSON_COMPACT);
    assert_string_equal(text, "{\"name\":\"a\",\"seed\":\"18446744073709551615\",\"digest\":"
                              "\"00000000000000ff\",\"bytes\":0,\"s\":0.125,\"side\":\"right\"}");

    gm_error error;
    example read = {.bytes = 7};
    json_object_del(object, "bytes");
    assert_true(record_from_json(example_columns, &read, object, &error));
    assert_true(read.seed == UINT64_MAX && read.digest == 255 && read.bytes == 7 && read.side == 1);
    json_object_set_new(object, "seed", json_string("-1"));
    assert_false(record_from_json(example_columns, &read, object, &error));
    assert_string_equal(error.cause, "\"seed\" is missing or has a bad value");
    json_decref(object);

    g_autoptr(table) sheet = table_new();
    g_autoptr(GString) csv = g_string_new(NULL);
    table_add_row(sheet);
    record_to_csv(example_columns, &given, sheet);
    table_write_csv(sheet, csv);
    assert_string_equal(csv->str, "label,bytes,s\na,,0.125\n");

    g_autoptr(document) page = document_new();
    table *grid = table_new();
    table_add_row(grid);
    record_to_table(example_columns, &given, grid);
    document_table(page, grid);
    assert_written(page, FORMAT_TEXT, "who    time\na    125 ms\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_have_three_digits),
        cmocka_unit_test(tables_align_by_the_width_on_screen),
        cmocka_unit_test(groups_span_a_table),
        cmocka_unit_test(long_cells_wrap_and_lose_nothing),
        cmocka_unit_test(escapes_reach_no_format),
        cmocka_unit_test(markdown_keeps_text_as_text),
        cmocka_unit_test(csv_guards_against_formulas),
        cmocka_unit_test(one_list_of_columns_feeds_every_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
