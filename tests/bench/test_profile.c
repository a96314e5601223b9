/* Profiles from stacks that the test makes up, so that perf is not needed. */
#include "os/counters.h"
#include "profile/stacks.h"
#include "testing.h"
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SOME_PROCESS = 1 };

/* Adds a sample. Each word is "symbol object", and the innermost comes first. */
static void add(samples *to, const char *const *words) {
    g_autoptr(symbolizer) symbols = symbolizer_new();
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(frame));
    for (; *words; words++) {
        const char *space = strrchr(*words, ' ');
        g_autofree char *symbol = g_strndup(*words, (size_t)(space - *words));
        symbolizer_add_frames(
            symbols, (code_address){.offset = stack->len, .symbol = symbol, .object = space + 1},
            stack);
    }
    samples_add(to, SOME_PROCESS, stack);
}

#define ADD(to, ...) add(to, (const char *const[]){__VA_ARGS__, NULL})

static void test_a_function_without_a_frame_still_counts_for_the_solution(void **state) {
    (void)state;
    g_autoptr(samples) taken =
        samples_new((sampled_code){.is_called = true, .is_named_by_runtime = true});
    const char *entry = "JS:^gridmillEnter /tmp/gridmill-1-a-abcdef/serve.cjs:1:1 /tmp/perf-1.map";
    const char *loop = "JS:*callGroup /tmp/gridmill-1-a-abcdef/serve.cjs:9:1 /tmp/perf-1.map";
    ADD(taken, "Builtins_StringIndexOf /usr/bin/node", entry, loop);
    ADD(taken, "JS:*solution /a.js:1:1 /tmp/perf-1.map", entry, loop);
    ADD(taken, "Builtins_CloneFastJSArray /usr/bin/node", loop);
    ADD(taken, entry, loop);
    assert_int_equal(tally_count(taken->stacks, "solution"), 2);
    assert_int_equal(taken->left_out, 2);
}

static void test_only_what_a_solution_calls_is_its_own(void **state) {
    (void)state;
    g_autoptr(samples) taken = samples_new((sampled_code){.is_called = true, .object = "/s.so"});
    ADD(taken, "malloc /usr/lib/libc.so", "fill.part.0 /s.so", "fill /s.so", "solution /s.so",
        "gridmill_call /s.so", "main /serve");
    ADD(taken, "malloc /usr/lib/libc.so", "gridmill_prepare /s.so", "main /serve");
    ADD(taken, "main /serve");
    assert_int_equal(taken->count, 1);
    assert_int_equal(taken->left_out, 2);
    assert_int_equal(tally_count(taken->stacks, "solution;fill;malloc"), 1);
}

static void test_each_runtime_s_names_are_read(void **state) {
    (void)state;
    const sampled_code code = {
        .is_called = true, .is_named_by_runtime = true, .has_runtime_threads = true};
    g_autoptr(samples) taken = samples_new(code);
    ADD(taken, "PyNumber_Add /opt/python", "py::solution.<locals>.walk:/a/b.py /tmp/perf-1.map");
    ADD(taken, "JS:*walk /a/b.cjs:4:18 /tmp/perf-1.map", "JS:~ /a/b.cjs:9:1 /tmp/perf-1.map",
        "JS:*call /tmp/gridmill-1-00abcd-XyZ123/serve.cjs:3:1 /tmp/perf-1.map");
    ADD(taken, "int[] Solution.walk(java.lang.String[], int) /tmp/perf-1.map",
        "Interpreter /tmp/perf-1.map");
    ADD(taken, "boolean java.util.Arrays.equals(int[], int[]) /tmp/perf-1.map",
        "void gridmill.Serve.serve() /tmp/perf-1.map");
    ADD(taken, "G1ConcurrentMark::mark /opt/libjvm.so");
    assert_int_equal(tally_count(taken->stacks, "walk"), 1);
    assert_int_equal(tally_count(taken->stacks, "(anonymous);walk"), 1);
    assert_int_equal(tally_count(taken->stacks, "Solution.walk"), 1);
    assert_int_equal(tally_count(taken->stacks, "[runtime]"), 1);
    assert_int_equal(taken->left_out, 1);
}

static void test_templates_lose_their_arguments_and_operators_keep_their_names(void **state) {
    (void)state;
    g_autoptr(samples) taken = samples_new((sampled_code){0});
    ADD(taken, "std::map<int, std::pair<int, int> >::operator[] /a", "operator<< /a",
        "cell::operator< /a", "[unknown] /b/stripped");
    const char *stack = "[stripped];cell::operator<;operator<<;std::map::operator[]";
    assert_int_equal(tally_count(taken->stacks, stack), 1);
}

static profile side_of(const result_row *row, double ns) {
    return (profile){.row = row,
                     .instances = 10,
                     .timed = {.outcome = {.cpu_ns = 10 * ns}},
                     .samples = samples_new((sampled_code){0})};
}

static void test_changes_are_in_time_and_not_in_shares(void **state) {
    (void)state;
    result_row row = row_blank();
    row.workload = "w";
    profile_pair pair = {.sides = {side_of(&row, 1000), side_of(&row, 300)}, .count = SIDES};
    for (int i = 0; i < 4; i++) ADD(pair.sides[BASE].samples, "gone /a", "same /a");
    ADD(pair.sides[BASE].samples, "same /a");
    for (int i = 0; i < 2; i++) ADD(pair.sides[NEW].samples, "same /a");
    ADD(pair.sides[NEW].samples, "new /a", "same /a");

    g_autoptr(GArray) changes = profile_changes(&pair);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < changes->len; i++) {
        const function_change *change = &g_array_index(changes, function_change, i);
        g_string_append_printf(text, "%s %+.0f\n", change->function, change_ns(change));
    }
    assert_string_equal(text->str, "gone -800\nnew +100\nsame +0\n");
    write_folded_stacks(&pair, g_string_truncate(text, 0));
    assert_string_equal(text->str, "w;same;gone 800 0\nw;same 200 200\nw;same;new 0 100\n");
    assert_true(folded_stacks_kind.matches(text->str, text->len));
    profile_pair_clear(&pair);
}

static void test_names_stay_text(void **state) {
    (void)state;
    result_row row = row_blank();
    row.label = "<b>";
    row.workload = "&\xff";
    profile_pair pair = {.sides = {side_of(&row, 1)}, .count = 1};
    ADD(pair.sides[BASE].samples, "</text> <script>;\033[2J /a");

    g_autofree char *svg = flame_graph(&pair, 1);
    static const GMarkupParser no_handlers;
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&no_handlers, 0, NULL, NULL);
    assert_true(g_markup_parse_context_parse(parser, svg, -1, NULL));
    assert_true(g_markup_parse_context_end_parse(parser, NULL));
    assert_non_null(strstr(svg, "&lt;/text&gt;"));
    g_autoptr(GString) folded = g_string_new(NULL);
    write_folded_stacks(&pair, folded);
    assert_string_equal(folded->str, "&\uFFFD;</text> <script>:\uFFFD[2J 1\n");
    profile_pair_clear(&pair);
}

static void fault_in(size_t pages) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *memory =
        mmap(NULL, pages * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)memory, pages * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < pages; i++) memory[i * page] = 1;
    munmap((void *)memory, pages * page);
}

/* Page faults stand in for the hardware's events, which a virtual machine may lack. */
static void test_a_counter_counts_children_and_not_us(void **state) {
    (void)state;
    enum { THEIRS = 2000, OURS = 8000 };
    counter meter = counter_open(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
    if (meter.failure == EACCES || meter.failure == EPERM || meter.failure == ENOSYS) skip();
    const pid_t child = fork();
    if (child == 0) {
        fault_in(THEIRS);
        _exit(0);
    }
    fault_in(OURS);
    waitpid(child, NULL, 0);
    assert_in_range((uint64_t)counter_read(&meter), THEIRS, OURS - 1);
    counter_close(&meter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_function_without_a_frame_still_counts_for_the_solution),
        cmocka_unit_test(test_only_what_a_solution_calls_is_its_own),
        cmocka_unit_test(test_each_runtime_s_names_are_read),
        cmocka_unit_test(test_templates_lose_their_arguments_and_operators_keep_their_names),
        cmocka_unit_test(test_changes_are_in_time_and_not_in_shares),
        cmocka_unit_test(test_names_stay_text),
        cmocka_unit_test(test_a_counter_counts_children_and_not_us),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
