/*
 * The expected values are from SciPy 1.10.1. A median's bounds are the order statistics that
 * stats.binom.ppf(risk / 2, n, 0.5) names. A ratio's are the ends of the range of factors that
 * stats.mannwhitneyu(above / factor, below, method="exact") does not reject.
 */

#include "measure/measure.h"
#include "testing.h"
#include <math.h>

static void assert_estimate(estimate found, double value, double low, double high) {
    assert_true(found.sure);
    assert_true(fabs(found.value - value) < 1e-9);
    assert_true(fabs(found.low - low) < 1e-9);
    assert_true(fabs(found.high - high) < 1e-9);
}

static const double rounds[] = {1.031, 0.987, 1.104, 1.012, 0.995, 1.058, 1.021,
                                0.969, 1.043, 1.009, 1.377, 1.026, 1.001, 1.049,
                                0.978, 1.017, 1.036, 0.991, 1.064, 1.005};

static void median_intervals_match_scipy(void **state) {
    (void)state;
    assert_estimate(stats_median_interval(rounds, 6, 0.05), 1.0215, 0.987, 1.104);
    assert_estimate(stats_median_interval(rounds, 9, 0.05), 1.021, 0.987, 1.058);
    assert_estimate(stats_median_interval(rounds, 9, 0.05 / 6), 1.021, 0.969, 1.104);
    assert_estimate(stats_median_interval(rounds, 20, 0.05), 1.019, 1.001, 1.043);
    assert_estimate(stats_median_interval(rounds, 20, 0.05 / 6), 1.019, 0.991, 1.058);
}

static void samples_needed_are_just_enough(void **state) {
    (void)state;
    for (int rows = 1; rows <= 64 * MAX_THREAD_COUNTS; rows++) {
        const double risk = RESULTS_RISK / rows;
        const size_t needed = stats_samples_needed(risk);
        assert_true(stats_median_interval(rounds, needed, risk).sure);
        assert_false(stats_median_interval(rounds, needed - 1, risk).sure);
    }
}

static void ratio_intervals_match_scipy(void **state) {
    (void)state;
    const double a[] = {10.4, 11.9, 10.1, 10.8, 14.2, 10.6, 11.1, 10.3, 10.9, 11.4};
    const double b[] = {9.71, 10.23, 9.52, 9.94, 10.02, 9.66, 12.5};
    assert_estimate(stats_ratio(a, 10, b, 7, 0.05), 1.0915492958, 1.0279441118, 1.1659663866);
    assert_estimate(stats_ratio(a, 10, b, 7, 0.05 / 6), 1.0915492958, 0.952, 1.2255406797);
    assert_estimate(stats_ratio(a, 3, b, 5, 0.05), 1.0462776660, 0.9872922776, 1.25);
    assert_false(stats_ratio(a, 3, b, 3, 0.05).sure);

    double above[STATS_MAX_SAMPLES], below[STATS_MAX_SAMPLES];
    for (int i = 0; i < STATS_MAX_SAMPLES; i++) {
        above[i] = 100 + i * 37 % 64 * 0.731 + i * i * 1e-3;
        below[i] = 90 + i * 23 % 64 * 0.517 + i * i * 1e-3;
    }
    assert_estimate(stats_ratio(above, 64, below, 64, 0.05), 1.1585164758, 1.1113523994,
                    1.2002061542);
}

static void a_verdict_needs_the_interval_and_the_threshold(void **state) {
    (void)state;
    const struct {
        estimate ratio;
        change_verdict verdict;
    } cases[] = {
        {{1.05, 1.01, 1.09, true}, CHANGE_SLOWER},    {{0.95, 0.91, 0.99, true}, CHANGE_FASTER},
        {{1.05, 0.99, 1.09, true}, CHANGE_TOO_NOISY}, {{0.95, 0.91, 1.01, true}, CHANGE_TOO_NOISY},
        {{1.02, 1.01, 1.025, true}, CHANGE_NONE},     {{1.00, 0.99, 1.01, true}, CHANGE_NONE},
        {{1.02, 1.01, 1.06, true}, CHANGE_TOO_NOISY}, {{2.00, 1.90, 2.10, false}, CHANGE_TOO_NOISY},
    };
    for (size_t i = 0; i < GM_COUNT(cases); i++)
        assert_int_equal(change_of(cases[i].ratio, 0.03), cases[i].verdict);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(median_intervals_match_scipy),
        cmocka_unit_test(samples_needed_are_just_enough),
        cmocka_unit_test(ratio_intervals_match_scipy),
        cmocka_unit_test(a_verdict_needs_the_interval_and_the_threshold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
