#include "solver/outcome.h"
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void outcome_clear(outcome *result) {
    g_free(result->exception_type);
    g_free(result->detail);
    g_free(result->expected);
    g_free(result->actual);
    g_free(result->printed);
    *result = (outcome){0};
}

void outcome_move(outcome *to, outcome *from) {
    outcome_clear(to);
    *to = *from;
    *from = (outcome){0};
}

void outcome_fail(outcome *result, verdict kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(result->detail);
    result->detail = detail;
    result->verdict = kind;
}

void outcome_late(outcome *result, double seconds) {
    outcome_fail(result, VERDICT_TIME_LIMIT, "no answer after %g s", seconds);
}

void outcome_too_large(outcome *result, uint64_t memory_mib) {
    outcome_fail(result, VERDICT_MEMORY_LIMIT, "it needs more than %" PRIu64 " MiB", memory_mib);
}

/* ---- Deaths ---- */

void outcome_crash(outcome *result, int signal, int exit_code) {
    if (result->verdict) return;
    result->signal = signal;
    if (result->stack_overflow)
        outcome_fail(result, VERDICT_CRASH, "stack overflow");
    else if (signal)
        outcome_fail(result, VERDICT_CRASH, "%s (signal %d)", strsignal(signal), signal);
    else
        outcome_fail(result, VERDICT_CRASH, "it exited with status %d", exit_code);
}

bool check_not_killed(int signal, gm_error *error) {
    if (signal == SIGKILL)
        return fail(error, GM_NO_MEMORY,
                    "the system killed it, as when out of memory or past `ulimit -t`");
    if (signal == SIGXCPU || signal == SIGXFSZ)
        return fail(error, GM_IO_ERROR, "a `ulimit` ended it: %s", strsignal(signal));
    return true;
}

/* ---- Answers ---- */

size_t numbers_span(const char *text) {
    return strspn(text, "0123456789, \t\r");
}

static bool is_list_of_numbers(const char *text) {
    const size_t size = strlen(text);
    if (size < 2 || !strchr("[({", text[0]) || !strchr("])}", text[size - 1])) return false;
    return numbers_span(text + 1) == size - 2;
}

/* Drops spaces, but between two words they become `gap`, lest `1 1` pass for `11`. */
static void append_without_spaces(GString *out, const char *text, char gap) {
    for (const char *at = text; *at; at++) {
        const bool follows_word = out->len && g_ascii_isalnum(out->str[out->len - 1]);
        if (!g_ascii_isspace(*at))
            g_string_append_c(out, *at);
        else if (follows_word && g_ascii_isalnum(at[1]))
            g_string_append_c(out, gap);
    }
}

/* The answer as we would write it. */
static char *normalise(const char *answer) {
    g_autofree char *text = g_strstrip(g_strdup(answer));
    GString *out = g_string_new(NULL);
    const bool is_list = is_list_of_numbers(text);
    append_without_spaces(out, text, is_list ? ',' : ' ');
    if (is_list) {
        g_string_truncate(out, out->len - 1);
        if (out->str[out->len - 1] == ',') g_string_truncate(out, out->len - 1);
        out->str[0] = '[';
        g_string_append_c(out, ']');
    }
    return g_string_free(out, false);
}

static int compare_numerals(const void *a, const void *b) {
    return compare_numbers(g_ascii_strtod(*(char *const *)a, NULL),
                           g_ascii_strtod(*(char *const *)b, NULL));
}

static bool sorts_to(const char *list, const char *sorted_list) {
    const size_t size = strlen(list);
    if (size != strlen(sorted_list) || !is_list_of_numbers(list)) return false;
    g_autofree char *inside = g_strndup(list + 1, size - 2);
    g_auto(GStrv) numerals = g_strsplit(inside, ",", -1);
    qsort(numerals, g_strv_length(numerals), sizeof *numerals, compare_numerals);
    g_autofree char *joined = g_strjoinv(",", numerals);
    return strncmp(joined, sorted_list + 1, size - 2) == 0;
}

void outcome_check_answer(outcome *result, const gm_instance *instance, const char *answer) {
    g_autofree char *expected = answer_as_text(instance->problem, instance->expected);
    if (g_str_equal(answer, expected)) return;
    g_autofree char *actual = normalise(answer);
    if (g_str_equal(actual, expected)) return;
    result->verdict = sorts_to(actual, expected) ? VERDICT_WRONG_ORDER : VERDICT_WRONG_ANSWER;
    g_free(result->expected);
    g_free(result->actual);
    result->expected = g_steal_pointer(&expected);
    result->actual = g_steal_pointer(&actual);
}

void outcome_set_answers(outcome *result, const gm_problem *problem, gm_answer expected,
                         gm_answer got) {
    result->expected = answer_as_text(problem, expected);
    if (got.count < 2)
        result->actual = g_strdup("a malformed answer");
    else
        result->actual = answer_start_as_text(problem, got, 2 * strlen(result->expected) + 100);
}

/* ---- Verdicts ---- */

bool outcome_is_fault(const outcome *result) {
    return result->verdict != VERDICT_RIGHT && result->verdict != VERDICT_DECLINED;
}

bool outcome_is_wrong(const outcome *result) {
    return result->verdict == VERDICT_WRONG_ANSWER || result->verdict == VERDICT_WRONG_ORDER;
}

/* A runtime's helper threads add to processor time, but not to the wait for an answer. */
double cost_by_clock(double wall, double cpu, bool by_cpu) {
    return by_cpu && cpu > 0 ? MIN(wall, cpu) : wall;
}

double outcome_own_ns(const outcome *result) {
    const bool mostly_waited = result->cpu_ns < result->ns / 8;
    return cost_by_clock(result->ns, result->cpu_ns, !mostly_waited);
}

const char *verdict_name(verdict kind) {
    static const char *const names[] = {
        [VERDICT_RIGHT] = "accepted",
        [VERDICT_WRONG_ANSWER] = "wrong answer",
        [VERDICT_WRONG_ORDER] = "wrong answer: right values, wrong order",
        [VERDICT_EXCEPTION] = "exception",
        [VERDICT_CRASH] = "crash",
        [VERDICT_TIME_LIMIT] = "time limit",
        [VERDICT_MEMORY_LIMIT] = "memory limit",
        [VERDICT_OUTPUT_LIMIT] = "output limit",
        [VERDICT_COMPILE_ERROR] = "compile error",
        [VERDICT_NO_ENTRY_POINT] = "no entry point",
        [VERDICT_DECLINED] = "declined",
    };
    return names[kind];
}

const char *outcome_describe(const outcome *result) {
    g_autoptr(GString) text = g_string_new(verdict_name(result->verdict));
    if (result->line) g_string_append_printf(text, " at line %u", result->line);
    if (result->detail) g_string_append_printf(text, ": %s", result->detail);
    return g_intern_string(text->str);
}
