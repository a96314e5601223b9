/* How long single instances take. */
#include "measure/timer.h"
#include <math.h>

/* An instance counts with its best time, so that an interruption does not make it the slowest. */
enum { PASSES = 5 };

static latency summarise(double *ns, const input *in) {
    const size_t count = in->count;
    size_t slowest = 0;
    for (size_t i = 1; i < count; i++)
        if (ns[i] > ns[slowest]) slowest = i;
    stats_sort(ns, count);
    return (latency){.median_ns = stats_median_of_sorted(ns, count),
                     .p99_ns = ns[gm_ceil_div(99 * count, 100) - 1],
                     .worst_ns = ns[count - 1],
                     .slowest = input_name_instance(in, slowest)};
}

/* The slowest instance is rare, so this takes as many as the row's time allows. */
static uint64_t instances_for(const measurement *self, const row_timer *timer) {
    if (self->input->is_explicit && !timer->request.is_extra) return self->input->count;
    const double passes = fmax(self->plan->seconds / timer->pass_seconds, 1);
    return (uint64_t)(passes * (double)timer->sample_size);
}

bool measure_latency(measurement *self, row_timer *timer) {
    const timer_setup setup = {.sample_size = instances_for(self, timer), .each = true};
    if (!timer_open(self, timer, setup) || !timer_warm_up(self, timer)) return false;
    if (!timer->active) return true;
    if (!timer->last.each_ns) {
        results_warn(self->all, "%s gives no latency: it takes all the instances at once",
                     timer->row.label);
        timer_close(timer);
        return true;
    }
    g_autofree double *least = g_steal_pointer(&timer->last.each_ns);
    for (size_t pass = 1; pass < PASSES; pass++) {
        if (!timer_time(self, timer, 0)) return false;
        if (!timer->active) return true;
        for (size_t i = 0; i < timer->sample->count; i++)
            least[i] = fmin(least[i], timer->last.each_ns[i]);
    }
    timer->row.latency = summarise(least, timer->sample);
    timer_close(timer);
    return true;
}
