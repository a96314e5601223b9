/* Workloads from command-line words, for the generator's tests. */
#ifndef MAKING_H
#define MAKING_H

#include "gen.h"
#include "testing.h"
#include <stdio.h>
#include <string.h>

/* `words` is a name and flags, such as "light --size 3x4". */
static inline gm_status try_workload(gm_workload *workload, const char *words, gm_error *error) {
    char text[256];
    gm_setting settings[16];
    size_t count = 0;
    snprintf(text, sizeof text, "%s", words);
    char *rest = text, *name = strsep(&rest, " ");
    for (; rest; count++) {
        settings[count].flag = strsep(&rest, " ") + strlen("--");
        settings[count].value = strsep(&rest, " ");
    }
    return gm_workload_make(workload, name, settings, count, error);
}

GM_PRINTF(1) static inline gm_workload workload_of(const char *format, ...) {
    char words[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    gm_workload workload;
    gm_error error;
    if (try_workload(&workload, words, &error)) fail_msg("%s: %s", words, error.cause);
    return workload;
}

/* The workload's first instance. */
static inline gm_instance instance_of(gm_workload workload, gm_arena *arena) {
    gm_instance instance;
    assert_int_equal(gm_generate(&workload, workload.first, arena, &instance), GM_OK);
    return instance;
}

/* Its answer, which lives in `out`. */
static inline gm_answer answer_of(gm_workload workload, gm_buffer *out) {
    gm_arena arena = {0};
    gm_worker worker = {0};
    gm_answer answer;
    gm_instance instance = instance_of(workload, &arena);
    const gm_kernel *kernel = gm_kernel_for(&instance, NULL, &worker.error);
    assert_int_equal(gm_solve_one(&worker, kernel, &instance, out, &answer), GM_OK);
    gm_worker_free(&worker);
    gm_arena_free(&arena);
    return answer;
}

#endif
