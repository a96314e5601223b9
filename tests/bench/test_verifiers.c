/* The verifiers against the reference, and the checker's use of both. */
#include "check/cases.h"
#include "check/checker.h"
#include "random.h"
#include "testing.h"

static void assert_agrees(const gm_workload *workload, bool streamed) {
    gm_worker worker = {0};
    g_auto(gm_arena) arena = {0};
    g_auto(gm_buffer) words = {0};
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(uint64_t));
    gm_instance whole, given;
    gm_answer right;
    gm_error error;
    assert_int_equal(gm_generate(workload, 0, &arena, &whole), GM_OK);
    assert_int_equal(gm_generate_streamed(workload, 0, &arena, &given), GM_OK);
    assert_int_equal(gm_solve_one(&worker, whole.problem->kernels, &whole, &words, &right), GM_OK);
    assert_true(checks_of(whole.problem)->verify(streamed ? &given : &whole, found, &error));
    assert_int_equal(found->len, right.count);
    assert_memory_equal(found->data, right.words, right.count * sizeof *right.words);
    gm_worker_free(&worker);
}

static gm_workload workload_of(const char *words) {
    gm_workload workload;
    gm_error error;
    assert_int_equal(gm_workload_parse(&workload, words, &error), GM_OK);
    return workload;
}

static void they_agree_with_the_reference_on_every_family(void **state) {
    (void)state;
    gm_random random = gm_random_seed(1);
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        for (size_t family = 0; gm_family_name(*problem, family); family++)
            for (int seed = 0; seed < 60; seed++) {
                const int most = seed % 2 ? 5 : 40;
                const int rows = 1 + (int)gm_random_below(&random, most);
                const int cols = 1 + (int)gm_random_below(&random, most);
                g_autofree char *words =
                    g_strdup_printf("%s --family %s --size %dx%d --seed %d", (*problem)->name,
                                    gm_family_name(*problem, family), rows, cols, seed);
                const gm_workload workload = workload_of(words);
                assert_agrees(&workload, seed % 3 == 0);
            }
}

static void they_agree_on_few_letters_and_across_strips(void **state) {
    (void)state;
    static const char *const workloads[] = {
        "light --size 700x700", "light --size 3x300000 --mix 0:1:1", "light --mix 0:1:0",
        "forklift --size 300x200 --letters 4 --requests 40 --cranes 2",
        "forklift --size 90x90 --letters 1 --requests 30 --cranes 0"};
    for (size_t i = 0; i < GM_COUNT(workloads); i++) {
        const gm_workload workload = workload_of(workloads[i]);
        assert_agrees(&workload, true);
    }
}

static void a_sample_takes_its_part_of_the_key(void **state) {
    (void)state;
    gm_error error;
    g_autoptr(input) whole =
        input_of_workload(workload_of("forklift-mixed --count 300 --first 7"), 1);
    assert_true(checker_answer_input(whole, &error));
    uint64_t previous = 0;
    for (uint64_t draw = 0; draw < 3; draw++) {
        g_autoptr(input) part = input_sample(whole, 10, draw, &error);
        assert_in_range(part->count, 10, 299);
        assert_in_range(100 * part->cells * whole->count / part->count / whole->cells, 90, 110);
        g_autoptr(input) again = input_of_workload(workload_of(part->source.workload), 1);
        assert_true(checker_answer_input(again, &error));
        assert_int_equal(part->key.digest, again->key.digest);
        assert_int_not_equal(part->key.digest, previous);
        previous = part->key.digest;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_agree_with_the_reference_on_every_family),
        cmocka_unit_test(they_agree_on_few_letters_and_across_strips),
        cmocka_unit_test(a_sample_takes_its_part_of_the_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
