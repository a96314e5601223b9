/* Estimates from noisy timings. They use ranks only, so a few wild samples do no harm. */
#ifndef STATS_H
#define STATS_H

#include <stdbool.h>
#include <stddef.h>

enum { STATS_MAX_SAMPLES = 64 }; /* every function takes from 1 to this many */

typedef struct estimate {
    double value, low, high;
    bool sure; /* false if the samples are too few for the confidence asked: the bounds are then
                  their whole range */
} estimate;

double stats_median(const double *samples, size_t count);
/* The median, with the sign test's interval, which misses with probability at most `risk`. */
estimate stats_median_interval(const double *samples, size_t count, double risk);
/* The fewest samples for which that interval is sure. */
size_t stats_samples_needed(double risk);
/* These two take any number of values. */
void stats_sort(double *values, size_t count);
double stats_median_of_sorted(const double *values, size_t count);
/* The ratio of the medians of unpaired positive samples, with the exact Mann-Whitney interval. */
estimate stats_ratio(const double *above, size_t above_count, const double *below,
                     size_t below_count, double risk);

#endif
