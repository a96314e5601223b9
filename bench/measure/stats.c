#include "measure/stats.h"
#include "os/program.h"
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PAIRS = STATS_MAX_SAMPLES * STATS_MAX_SAMPLES };

static int ascending(const void *a, const void *b) {
    return compare_numbers(*(const double *)a, *(const double *)b);
}

void stats_sort(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
}

double stats_median_of_sorted(const double *values, size_t count) {
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* Sorts `values` and trims as many from each end as `risk` allows. ways[k] is proportional to the
 * chance that exactly k of them lie below the truth. */
static estimate trim(double *values, size_t count, const double *ways, double risk) {
    stats_sort(values, count);
    double total = 0;
    for (size_t k = 0; k <= count; k++) total += ways[k];
    double allowed = total * risk / 2, tail = ways[0];
    size_t cut = 0;
    for (; cut + 1 < count / 2; cut++) {
        tail += ways[cut + 1];
        if (tail > allowed) break;
    }
    return (estimate){.value = stats_median_of_sorted(values, count),
                      .low = values[cut],
                      .high = values[count - 1 - cut],
                      .sure = ways[0] <= allowed};
}

estimate stats_median_interval(const double *samples, size_t count, double risk) {
    assert(count >= 1 && count <= STATS_MAX_SAMPLES);
    double values[STATS_MAX_SAMPLES], binomial[STATS_MAX_SAMPLES + 1] = {1};
    memcpy(values, samples, count * sizeof *values);
    for (size_t k = 1; k <= count; k++)
        binomial[k] = binomial[k - 1] * (double)(count - k + 1) / (double)k;
    return trim(values, count, binomial, risk);
}

double stats_median(const double *samples, size_t count) {
    return stats_median_interval(samples, count, 0).value;
}

size_t stats_samples_needed(double risk) {
    return (size_t)ceil(log2(2 / risk));
}

/* The orderings of m and n samples with k inversions are the coefficients of the Gaussian binomial,
 * the product over i = 1..m of (1 - q^(n+i)) / (1 - q^i). */
static void count_orderings(size_t m, size_t n, double *ways) {
    size_t most = m * n, half = most / 2;
    ways[0] = 1;
    for (size_t i = 1; i <= m; i++) {
        for (size_t k = half; k >= n + i; k--) ways[k] -= ways[k - n - i];
        for (size_t k = i; k <= half; k++) ways[k] += ways[k - i];
    }
    for (size_t k = 0; k <= half; k++) ways[most - k] = ways[k];
}

estimate stats_ratio(const double *above, size_t above_count, const double *below,
                     size_t below_count, double risk) {
    double value = stats_median(above, above_count) / stats_median(below, below_count);
    double ratios[MAX_PAIRS], ways[MAX_PAIRS + 1] = {0};
    size_t pairs = 0;
    for (size_t i = 0; i < above_count; i++)
        for (size_t j = 0; j < below_count; j++) ratios[pairs++] = above[i] / below[j];
    count_orderings(above_count, below_count, ways);
    estimate ratio = trim(ratios, pairs, ways, risk);
    return (estimate){.value = value,
                      .low = fmin(ratio.low, value),
                      .high = fmax(ratio.high, value),
                      .sure = ratio.sure};
}
