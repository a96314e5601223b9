/* What a stress run tells its user. Each appends to `out`. */
#ifndef STRESS_SHOW_H
#define STRESS_SHOW_H

#include "search/stress.h"

void show_coverage(gm_buffer *out, const stress_plan *plan, const stress_result *result);
/* The verdict, and the end of what was printed. */
void show_verdict(gm_buffer *out, const char *name, const outcome *result);
/* The verdict, the input and both answers. */
void show_finding(gm_buffer *out, const char *name, const finding *fault);
/* The same, with how it was found and a picture of what went wrong. */
void show_fault(gm_buffer *out, const char *name, const stress_result *result);
/* An instance as rows of text, with what becomes of it beside them, cropped if it is large. */
void show_picture(gm_buffer *out, const gm_instance *instance);
/* Such as "4x3 with 2 requests". */
void show_size(gm_buffer *out, const gm_instance *instance);
/* Whether an instance of this size is shown whole. */
bool is_shown_whole(const gm_instance *instance);
/* A space, and then the word as a POSIX shell would need it. */
void show_word(gm_buffer *out, const char *word);

#endif
