#include "search/show.h"
#include "forklift/forklift.h"
#include "output/table.h"
#include "solver/engine/run_modes.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SHOWN = 10000, ANSWER_WIDTH = 160, PRINTED_LINES = 8, MAX_PICTURE_SIDE = 66 };

static void label(gm_buffer *out, const char *name) {
    gm_buffer_printf(out, "  %-9s ", name);
}

/* A solution's text must not drive the terminal. */
static void append_harmless(gm_buffer *out, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        gm_buffer_append(out, iscntrl((unsigned char)text[i]) ? " " : text + i, 1);
}

void show_word(gm_buffer *out, const char *word) {
    bool plain = *word;
    for (const char *at = word; *at; at++)
        plain &= isalnum((unsigned char)*at) || strchr("+,-./:@_", *at);
    gm_buffer_printf(out, plain ? " " : " '");
    for (; *word; word++)
        gm_buffer_append(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    if (!plain) gm_buffer_printf(out, "'");
}

/* ---- Coverage ---- */

static void show_problem(gm_buffer *out, const stress_plan *plan, const gm_problem *problem,
                         const coverage *covered) {
    gm_buffer_printf(out, "%s: %" PRIu64 " case%s", problem->name, covered->cases,
                     plural(covered->cases));
    static const char *const names[AXES] = {"request", "row", "column"};
    for (int i = AXIS_ROWS; i < AXES + problem->has_requests; i++) {
        size_t least = covered->least[i % AXES], most = covered->most[i % AXES];
        gm_buffer_printf(out, ", %zu", least);
        if (most > least) gm_buffer_printf(out, " to %zu", most);
        gm_buffer_printf(out, " %s%s", names[i % AXES], plural(most));
    }
    const char *separator = "\n  families  ";
    for (size_t i = 0; gm_family_name(problem, i); i++) {
        if (!(covered->families >> i & 1)) continue;
        gm_buffer_printf(out, "%s%s", separator, gm_family_name(problem, i));
        separator = ", ";
    }
    const char *kernel = solver_about(plan->solver)->kernel;
    if (kernel) gm_buffer_printf(out, "\n  kernels   ");
    const bool every = kernel && !strcmp(kernel, "all");
    for (const gm_kernel *row = problem->kernels; every && row->name; row++)
        gm_buffer_printf(out, "%s%s, ", row->name,
                         gm_kernel_runs_here(row) ? "" : " (skipped on this CPU)");
    if (kernel) gm_buffer_printf(out, "%s", every ? "auto" : kernel);
    if (covered->declined)
        gm_buffer_printf(out, "\n  declined  %" PRIu64 " more case%s", covered->declined,
                         plural(covered->declined));
    if (!plan->input && covered->extremes < CASES_EXTREME)
        gm_buffer_printf(out,
                         "\n  not run   %" PRIu64
                         " of the %d extreme cases, which catch faults of time and depth",
                         CASES_EXTREME - covered->extremes, CASES_EXTREME);
    if (!plan->input && !covered->reached_largest) {
        const gm_limits most = problem->contest;
        gm_buffer_printf(out, "\n  not run   the contest's largest size, ");
        show_size(out, &(gm_instance){problem, .rows = most.max_side, .cols = most.max_side,
                                      .request_count = most.max_requests});
    }
    if (covered->past_reference)
        gm_buffer_printf(out, "\n  giants    %" PRIu64 ", by the checks that need no reference",
                         covered->past_reference);
    gm_buffer_printf(out, "\n");
}

void show_coverage(gm_buffer *out, const stress_plan *plan, const stress_result *result) {
    for (size_t i = 0; plan->problems[i]; i++)
        if (result->covered[i].cases || result->covered[i].declined)
            show_problem(out, plan, plan->problems[i], &result->covered[i]);
    if (solver_about(plan->solver)->is_own)
        gm_buffer_printf(
            out, "Kernels ran alone, in batches, streamed and in bands, on 1 to %d threads.\n",
            WAYS_MAX_THREADS);
}

/* ---- Faults ---- */

static void show_prints(gm_buffer *out, const gm_buffer *printed) {
    const char *end = printed->data + printed->size, *start = end;
    for (size_t lines = 0; start > printed->data; start--)
        if (start[-1] == '\n' && start < end && ++lines == PRINTED_LINES) break;
    for (const char *name = "printed"; start < end; name = "") {
        const char *newline = memchr(start, '\n', (size_t)(end - start));
        size_t length = (size_t)((newline ? newline : end) - start);
        label(out, name);
        append_harmless(out, start, gm_min(length, ANSWER_WIDTH));
        gm_buffer_printf(out, "\n");
        start += length + 1;
    }
}

static void show_title(gm_buffer *out, const char *name, const outcome *result) {
    gm_buffer title = {0};
    gm_buffer_printf(&title, "%s: ", name);
    outcome_describe(result, &title);
    append_harmless(out, title.data, title.size);
    gm_buffer_printf(out, "\n");
    out->failed |= title.failed;
    gm_buffer_free(&title);
}

void show_verdict(gm_buffer *out, const char *name, const outcome *result) {
    show_title(out, name, result);
    show_prints(out, &result->printed);
}

/* Of a long answer, the part around `focus`. */
static void show_answer(gm_buffer *out, const char *name, const gm_buffer *text, size_t focus) {
    size_t start = focus > ANSWER_WIDTH / 2 ? focus - ANSWER_WIDTH / 2 : 0;
    if (text->size <= ANSWER_WIDTH) start = 0;
    while (start && text->data[start - 1] != ',') start--;
    size_t size = gm_min(text->size - start, ANSWER_WIDTH);
    label(out, name);
    gm_buffer_printf(out, "%s", start ? "[...," : text->size ? "" : "nothing");
    append_harmless(out, text->data + start, size);
    gm_buffer_printf(out, "%s\n", start + size < text->size ? "..." : "");
}

static void show_answers(gm_buffer *out, const outcome *result) {
    const gm_buffer *expected = &result->expected, *actual = &result->actual;
    size_t same = 0;
    while (same < gm_min(expected->size, actual->size) &&
           expected->data[same] == actual->data[same])
        same++;
    if (!expected->size) return;
    show_answer(out, "expected", expected, same);
    if (result->verdict <= VERDICT_WRONG_ORDER) show_answer(out, "actual", actual, same);
}

bool is_shown_whole(const gm_instance *instance) {
    return instance->rows * instance->cols + instance->request_count <= MAX_SHOWN;
}

static void show_input(gm_buffer *out, const gm_instance *instance) {
    label(out, instance->problem->grid_key);
    if (!is_shown_whole(instance)) {
        gm_buffer_printf(out, "[\"%.*s... (too large to show; --save FILE writes it)\n",
                         (int)gm_min(instance->cols, 40), instance->grid.cells);
        return;
    }
    gm_buffer_printf(out, "[\"");
    write_rows(out, instance, "\", \"");
    gm_buffer_printf(out, "\"]\n");
    if (!instance->problem->has_requests) return;
    const char *quote = instance->request_count ? "\"" : "";
    label(out, "requests");
    gm_buffer_printf(out, "[%s", quote);
    write_requests(out, instance, "\", \"");
    gm_buffer_printf(out, "%s]\n", quote);
}

typedef struct warehouse {
    uint32_t removed[MAX_PICTURE_SIDE * MAX_PICTURE_SIDE];
    bool sealed[MAX_PICTURE_SIDE * MAX_PICTURE_SIDE];
} warehouse;

static void draw_row(gm_buffer *out, const gm_instance *instance, const warehouse *state,
                     size_t row) {
    gm_buffer_printf(out, "    ");
    for (size_t col = 0, at = row * instance->cols; col < instance->cols; col++, at++) {
        int empty = state->sealed[at] ? '*' : '.';
        gm_buffer_printf(out, "%c", state->removed[at] ? empty : cell_at(instance, row, col));
    }
}

/* The warehouse before the last request of `prefix`, and as it should be after it. */
static void show_request(gm_buffer *out, gm_instance prefix, const outcome *result) {
    warehouse before, after;
    gm_instance earlier = prefix, last = prefix;
    earlier.request_count--;
    last.requests += earlier.request_count;
    last.request_count = 1;
    out->failed |= gm_forklift_trace(&earlier, NULL, before.removed, before.sealed) ||
                   gm_forklift_trace(&prefix, NULL, after.removed, after.sealed);
    if (out->failed) return;
    gm_buffer_printf(out, "\nIt first goes wrong at request %zu, \"", prefix.request_count);
    write_requests(out, &last, "");
    gm_buffer_printf(out, "\", which should leave %.*s", (int)result->expected.size,
                     result->expected.data);
    if (result->verdict == VERDICT_WRONG_ANSWER && result->actual.size) {
        gm_buffer_printf(out, ", not ");
        append_harmless(out, result->actual.data, gm_min(result->actual.size, 20));
    }
    gm_buffer_printf(
        out, ".\nBefore and after it, as it should be (. is outside, * a sealed hole):\n\n");
    for (size_t row = 0; row < prefix.rows; row++) {
        draw_row(out, &prefix, &before, row);
        gm_buffer_printf(out, row == prefix.rows / 2 ? "    ->" : "      ");
        draw_row(out, &prefix, &after, row);
        gm_buffer_printf(out, "\n");
    }
}

void show_picture(gm_buffer *out, const gm_instance *instance) {
    enum { MOST_ROWS = 50 };
    const bool traced = instance->problem == &gm_forklift &&
                        gm_max(instance->rows, instance->cols) <= MAX_PICTURE_SIDE;
    warehouse end;
    out->failed |= traced && gm_forklift_trace(instance, NULL, end.removed, end.sealed);
    if (traced)
        gm_buffer_printf(
            out, "At the start and at the end, with . for outside and * for a sealed hole:\n\n");
    if (!traced && (instance->rows > MOST_ROWS / 2 || instance->cols > MAX_PICTURE_SIDE))
        gm_buffer_printf(out, "Its top left corner:\n\n");
    for (size_t row = 0;
         row < gm_min(instance->rows, traced ? MOST_ROWS : MOST_ROWS / 2) && !out->failed; row++) {
        gm_buffer_printf(out, "    %.*s", (int)gm_min(instance->cols, MAX_PICTURE_SIDE),
                         instance->grid.cells + row * instance->grid.stride);
        if (traced) draw_row(out, instance, &end, row);
        gm_buffer_printf(out, "\n");
    }
    if (!instance->request_count) return;
    gm_buffer_printf(out, "\n    ");
    write_requests(out, instance, " ");
    gm_buffer_printf(out, "\n");
}

void show_size(gm_buffer *out, const gm_instance *instance) {
    gm_buffer_printf(out, "%zux%zu", instance->rows, instance->cols);
    if (instance->problem->has_requests)
        gm_buffer_printf(out, " with %zu request%s", instance->request_count,
                         plural(instance->request_count));
}

void show_finding(gm_buffer *out, const char *name, const finding *fault) {
    show_title(out, name, &fault->result);
    gm_buffer_printf(out, "\n");
    show_input(out, &fault->input.instance);
    if (is_shown_whole(&fault->input.instance) || fault->result.actual.size)
        show_answers(out, &fault->result);
    show_prints(out, &fault->result.printed);
}

void show_fault(gm_buffer *out, const char *name, const stress_result *result) {
    const finding *fault = &result->fault;
    gm_instance instance = fault->input.instance;
    show_finding(out, name, fault);
    const size_t size[AXES] = {instance.request_count, instance.rows, instance.cols},
                 *found = fault->found;
    gm_buffer_printf(out, "\nFound after %.1f s at ", result->seconds);
    show_size(out, &(gm_instance){instance.problem, .rows = found[AXIS_ROWS],
                                  .cols = found[AXIS_COLS], .request_count = found[AXIS_REQUESTS]});
    if (memcmp(size, found, sizeof size) != 0) {
        gm_buffer_printf(out, ", and %s to ", fault->is_kept_large ? "enlarged" : "shrunk");
        show_size(out, &instance);
    }
    gm_buffer_printf(out, ".\n");
    if (fault->is_kept_large)
        gm_buffer_printf(
            out,
            "It is not shrunk, because an input that only just fails may pass the next time.\n");
    if (fault->failures < fault->repeats)
        gm_buffer_printf(out, "It is flaky: this input failed again in only %u of %u runs.\n",
                         fault->failures, fault->repeats);

    bool is_last = fault->bad_request == instance.request_count;
    instance.request_count = fault->bad_request;
    if (fault->bad_request && gm_max(instance.rows, instance.cols) <= MAX_PICTURE_SIDE)
        show_request(out, instance, is_last ? &fault->result : &fault->at_request);
}
