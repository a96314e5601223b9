#include "output/figures.h"
#include <inttypes.h>
#include <math.h>

const char *figure_of_count(uint64_t n) {
    g_autoptr(GString) digits = g_string_new(NULL);
    g_string_printf(digits, "%" PRIu64, n);
    for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3) g_string_insert_c(digits, at, ',');
    return g_intern_string(digits->str);
}

const char *figure_of(double value) {
    const char *scientific = keep("%.3g", value);
    const double rounded = g_ascii_strtod(scientific, NULL);
    const bool is_moderate = rounded >= 1e-6 && rounded < 1e18;
    if (!is_moderate) return scientific;
    if (rounded >= 100) return figure_of_count((uint64_t)rounded);
    return keep("%.*f", 2 - (int)floor(log10(rounded)), rounded);
}

const char *figure_of_factor(double factor) {
    return keep("%s×", figure_of(factor));
}

/* In the first of four units, each `step` times the last, that keeps it under 1,000. */
static const char *figure_in_units(double value, double step, const char *const units[4]) {
    size_t unit = 0;
    for (; value >= 999.5 && unit < 3; unit++) value /= step;
    return keep("%s %s", figure_of(value), units[unit]);
}

const char *figure_of_time(double ns) {
    return figure_in_units(ns, 1000, (const char *[]){"ns", "µs", "ms", "s"});
}

const char *figure_of_bytes(double bytes) {
    return figure_in_units(bytes / 1024, 1024, (const char *[]){"KiB", "MiB", "GiB", "TiB"});
}

const char *span_of(const char *from, const char *to) {
    return g_str_equal(from, to) ? from : keep("%s to %s", from, to);
}
