/* Numbers as people read them. Each string lasts as long as the program. */
#ifndef FIGURES_H
#define FIGURES_H

#include "os/program.h"

const char *figure_of(double value);         /* three significant digits: 0.0850, 25.1, 1,230,000 */
const char *figure_of_factor(double factor); /* 2.41× */
const char *figure_of_count(uint64_t n);     /* 1,234,567 */
const char *figure_of_time(double ns);       /* 12.3 ms */
const char *figure_of_bytes(double bytes);   /* 12.3 MiB */

/* "a to b", or "a" if the two are the same. */
const char *span_of(const char *from, const char *to);

#endif
