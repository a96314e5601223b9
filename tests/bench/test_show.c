/* What people are told of rows whose times are known. */
#include "os/width.h"
#include "report/show.h"
#include "testing.h"
#include <string.h>

enum { CELLS = 1000, ROUNDS = 9 };

/* Its repetitions lie within 0.2% of `ns` a cell, which is also its microseconds an instance. With
 * 0 it has none. */
static result_row *add(results *all, const char *workload, const char *label, double ns) {
    result_row row = row_blank();
    row.workload = workload;
    row.label = label;
    row.role = strchr(label, '.') ? ROLE_SOLUTION : ROLE_ENGINE;
    if (g_str_equal(label, "reference") || g_str_equal(label, "plain")) row.role = ROLE_BASELINE;
    row.threads = row.block = row.instances = 1;
    row.cells = CELLS;
    row.checked_by = "reference+verifier+invariants";
    row.paired = true;
    row.repetitions = ns > 0 ? ROUNDS : 0;
    for (size_t i = 0; i < row.repetitions; i++)
        row.wall[i] = row.cpu[i] = ns * (0.998 + 0.0005 * (double)((i + all->rows->len) % ROUNDS));
    row_summarise(&row);
    return results_add(all, &row);
}

static result_row *add_pair(results *all, const char *workload, double ns, change_verdict finding) {
    const result_row *base = add(all, workload, "v1.c", 12);
    result_row *row = add(all, workload, "v2.c", ns);
    row->change = (row_change){.base = base, .verdict = finding, .note = ""};
    if (ns > 0) row->change.ratio = row_ratio(row, base, RESULTS_RISK);
    return row;
}

static results *new_comparison(void) {
    results *all = results_new(RESULTS_COMPARISON);
    all->sides[BASE] = (compare_side){.name = "old/v1.c", .build = row_blank().build};
    all->sides[NEW] = (compare_side){.name = "new/v2.c", .build = row_blank().build};
    all->threshold = 0.03;
    all->paired = true;
    return all;
}

typedef void view(document *out, const results *all, bool verbose);

/* The text, which must fit a small terminal unless it is verbose. */
static const char *shown(view *show, const results *all, bool verbose) {
    g_autoptr(document) page = document_new();
    show(page, all, verbose);
    g_autoptr(GString) text = g_string_new(NULL);
    document_write(page, FORMAT_TEXT, text);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line && !verbose; line++) assert_in_range(text_width(*line), 0, 80);
    if (!verbose) assert_in_range(g_strv_length(lines), 0, 40);
    return keep("%s", text->str);
}

/* A space in the pattern stands for any white space. */
static bool says(const char *text, const char *pattern) {
    g_autoptr(GString) loose = g_string_new(pattern);
    g_string_replace(loose, " ", "\\s+", 0);
    return g_regex_match_simple(loose->str, text, 0, 0);
}

#define assert_says(text, pattern)                                                                 \
    if (!says(text, pattern)) fail_msg("no \"%s\" in:\n%s", pattern, text)

static void a_suite_is_one_line_a_workload(void **state) {
    (void)state;
    const char *const workloads[] = {"light-small",  "light-contest",    "light-mixed",
                                     "light-large",  "forklift-contest", "forklift-mixed",
                                     "forklift-few", "forklift-holes"};
    g_autoptr(results) all = results_new(RESULTS_BENCH);
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
        const bool is_large = i == 3;
        result_row *rows[] = {add(all, workloads[i], "reference", is_large ? 0 : 40 * (i + 1.0)),
                              add(all, workloads[i], "plain", 10),
                              add(all, workloads[i], "auto", 2), add(all, workloads[i], "auto", 1)};
        rows[3]->threads = 2;
        if (is_large) rows[0]->note = "too slow";
        for (size_t j = 0; is_large && j < G_N_ELEMENTS(rows); j++)
            rows[j]->reference_on = "1 of them";
    }
    const char *text = shown(show_bench, all, false);
    assert_says(text, "^gridmill on one thread is 20× to 160× faster than the naive reference");
    assert_says(text, "\nlight-small 2.00 µs 500 20.[01]× (1.99|2.00)× on 2\n");
    assert_says(text, "reference was not timed on light-large: too slow");
    assert_says(text, "checked by a verifier that shares no code with the kernels");
    assert_says(text, "reference checked all of them on 7 of the 8 workloads");
    assert_false(says(text, "plain|\\*"));
    assert_says(shown(show_bench, all, true),
                "vs plain.*\\n(.*\\n)*.*the reference \\(on 1 of them");
}

static void rivals_are_ranked_and_failures_come_first(void **state) {
    (void)state;
    g_autoptr(results) all = results_new(RESULTS_BENCH);
    add(all, "w", "reference", 100);
    add(all, "w", "v1.c", 12);
    add(all, "w", "v2.c", 5)->latency =
        (latency){.median_ns = 2e3, .p99_ns = 3e4, .worst_ns = 4e5, .slowest = "gridmill gen w"};
    add(all, "w", "auto", 1);
    const char *text = shown(show_bench, all, false);
    assert_says(text, "^v2.c is 2.4× faster than v1.c.\n");
    assert_says(text, "\nv1.c 12.0 µs 83.3 12.0× 8.3.×\n.*\nauto 1.00 µs 1,000 fastest");
    assert_says(text, "v2.c 2.00 µs 30.0 µs 400 µs\n");
    assert_says(text, "\ngridmill gen w # v2.c\n");

    result_row *wrong = add(all, "w", "v3.c", 0);
    wrong->failed = true;
    wrong->note = "wrong answer";
    text = shown(show_bench, all, false);
    assert_says(text, "^v3.c FAILED");
    assert_says(text, "\nv3.c FAILED\n(.*\n)*- v3.c FAILED on w: wrong answer");
}

static void equal_solvers_get_no_winner(void **state) {
    (void)state;
    g_autoptr(results) all = results_new(RESULTS_BENCH);
    add(all, "w", "a.c", 5);
    add(all, "w", "b.c", 5);
    assert_says(shown(show_bench, all, false), "^[ab].c is within the noise of [ab].c");
}

static void a_ratio_of_two_methods_is_marked(void **state) {
    (void)state;
    g_autoptr(results) all = results_new(RESULTS_BENCH);
    add(all, "w", "reference", 100);
    add(all, "w", "cmd:./a", 50)->method = METHOD_PROCESS;
    add(all, "w", "auto", 1);
    for (int verbose = 0; verbose <= 1; verbose++) {
        const char *text = shown(show_bench, all, verbose);
        assert_says(text, "^gridmill is 50× faster than cmd:./a \\(not timed alike\\)");
        assert_says(text, "\ncmd:./a .* 2.00×\\*");
        assert_says(text, "\nauto .* (99..|100)×[^*]");
        assert_says(text, "- reference and auto: warm.*\n- cmd:./a: as a process for each");
    }
}

static void sizes_give_an_exponent(void **state) {
    (void)state;
    g_autoptr(results) all = results_new(RESULTS_BENCH);
    add(all, "light --size 10x10", "auto", 1)->sweep = (input_sweep){"size", "10x10", "w"};
    add(all, "light --size 100x100", "auto", 10)->sweep = (input_sweep){"size", "100x100", "w"};
    add(all, "light --size 2..9x2..9", "auto", 7)->sweep = (input_sweep){"size", "2..9x2..9", "w"};
    assert_says(shown(show_bench, all, false), "exponent\nw auto 1.50\n");
}

static void a_comparison_leads_with_its_verdict(void **state) {
    (void)state;
    const struct {
        change_verdict finding;
        double ns;
        const char *conclusion;
    } cases[] = {{CHANGE_FASTER, 5, "^v2.c is 2.4× faster than v1.c.\n"},
                 {CHANGE_SLOWER, 18, "^v2.c is 1.50× slower than v1.c.\n"},
                 {CHANGE_NONE, 12, "^v2.c is as fast as v1.c, to within 3%.\n"},
                 {CHANGE_TOO_NOISY, 13, "^The times are too noisy to tell v2.c from v1.c"},
                 {CHANGE_WRONG, 0, "^v2.c FAILED"},
                 {CHANGE_NOT_COMPARABLE, 5, "^v1.c and v2.c were not measured alike"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(results) all = new_comparison();
        result_row *row =
            add_pair(all, "forklift-contest --size 2..50x2..50 --letters 26 --count 9", cases[i].ns,
                     cases[i].finding);
        row->failed = cases[i].finding == CHANGE_WRONG;
        const bool is_unlike = cases[i].finding == CHANGE_NOT_COMPARABLE;
        if (is_unlike) row->change.note = "the machines differ";
        const char *text = shown(show_comparison, all, false);
        assert_says(text, cases[i].conclusion);
        assert_non_null(strstr(text, keep("  %s\n", change_names[cases[i].finding])));
        assert_int_equal(says(text, "faster"), cases[i].finding == CHANGE_FASTER);
        assert_int_equal(says(text, "slower"), cases[i].finding == CHANGE_SLOWER);
        assert_int_equal(says(text, "the machines differ"), is_unlike);
        assert_int_equal(says(text, "new/base"), !is_unlike && !row->failed);
    }
}

static void a_regression_comes_before_a_gain(void **state) {
    (void)state;
    g_autoptr(results) all = new_comparison();
    add_pair(all, "a", 6, CHANGE_FASTER);
    add_pair(all, "b", 3, CHANGE_FASTER);
    add_pair(all, "c", 36, CHANGE_SLOWER);
    assert_says(shown(show_comparison, all, false),
                "^v2.c is 3.0× slower than v1.c in 1 of 3 rows. "
                "v2.c is 2.0× to 4.0× faster than v1.c in 2 of 3 rows");
}

static void a_history_names_its_largest_steps(void **state) {
    (void)state;
    g_autoptr(results) all = results_new(RESULTS_BENCH);
    all->history = "A..B";
    all->threshold = 0.03;
    const double times[] = {10, 10, 12, 0, 36, 9};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        add(all, "w", keep("%012zu", i), times[i])->subject =
            keep("Change %zu, of which much could be said, more than a line holds", i);
    results_find_steps(all);
    const char *text = shown(show_history, all, false);
    assert_says(text, "^0+4 is 3.0× slower than 0+2: Change 4");
    assert_says(text, "\n0+5 is 4.0× faster than 0+4: Change 5");
    assert_says(text, "\n0+3 not timed Change 3");
    assert_says(text, "\n0+4 36.0 µs 3.(59|60|61)× (2.99|3.00|3.01)× slower Change 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_suite_is_one_line_a_workload),
        cmocka_unit_test(rivals_are_ranked_and_failures_come_first),
        cmocka_unit_test(equal_solvers_get_no_winner),
        cmocka_unit_test(a_ratio_of_two_methods_is_marked),
        cmocka_unit_test(sizes_give_an_exponent),
        cmocka_unit_test(a_comparison_leads_with_its_verdict),
        cmocka_unit_test(a_regression_comes_before_a_gain),
        cmocka_unit_test(a_history_names_its_largest_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
