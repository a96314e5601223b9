#include "search/fault.h"
#include "os/width.h"
#include <string.h>

enum {
    MAX_SHOWN = 10000, /* cells and requests */
    LABEL_WIDTH = 10,
    ANSWER_WIDTH = CODE_WIDTH - LABEL_WIDTH - 8,
    PRINTED_LINES = 8,
    PRINTED_WIDTH = 160
};

/* ---- Instances ---- */

const char *describe_size(const gm_instance *instance) {
    if (!instance->problem->has_requests) return keep("%zux%zu", instance->rows, instance->cols);
    return keep("%zux%zu with %zu request%s", instance->rows, instance->cols,
                instance->request_count, plural(instance->request_count));
}

bool is_shown_whole(const gm_instance *instance) {
    return instance_cells(instance) + instance->request_count <= MAX_SHOWN;
}

/* `words` has spaces between them. */
static char *as_list(const char *words, size_t indent) {
    g_auto(GStrv) items = g_strsplit(words, " ", -1);
    if (!*items) return g_strdup("[]");
    g_autoptr(GString) list = g_string_new(NULL);
    g_string_printf(list, "%*s[", (int)indent, "");
    for (size_t i = 0; items[i]; i++) {
        g_autofree char *item = g_strdup_printf("\"%s\"%c", items[i], items[i + 1] ? ',' : ']');
        if (i == 0)
            g_string_append(list, item);
        else
            code_add_item(list, item, "", indent + 1);
    }
    return g_strdup(list->str + indent);
}

char *rows_as_list(const gm_instance *instance, size_t indent) {
    g_autofree char *words = rows_as_text(instance, " ");
    return as_list(words, indent);
}

char *requests_as_list(const gm_instance *instance, size_t indent) {
    g_autofree char *words = requests_as_text(instance, " ");
    return as_list(words, indent);
}

void show_picture(document *out, text_picture picture) {
    if (!picture.lines) return;
    document_paragraph(out, "%s", picture.caption);
    document_code(out, "%s", picture.lines);
    g_free(picture.lines);
}

/* ---- Evidence ---- */

/* Of a long answer, the part around `focus`. */
static const char *excerpt(const char *answer, size_t focus) {
    if (!*answer) return "nothing";
    const size_t length = strlen(answer);
    if (length <= ANSWER_WIDTH) return g_intern_string(answer);
    size_t start = focus - MIN(focus, ANSWER_WIDTH / 3);
    while (start > 0 && answer[start - 1] != ',') start--;
    return keep("%s%.*s%s", start > 0 ? "[...," : "", ANSWER_WIDTH, answer + start,
                start + ANSWER_WIDTH < length ? "..." : "");
}

static const char *last_lines(const char *printed) {
    g_autofree char *text = g_strchomp(printable(printed));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const size_t count = g_strv_length(lines);
    g_autoptr(GString) last = g_string_new(NULL);
    for (size_t i = count - MIN(count, PRINTED_LINES); i < count; i++) {
        const char *end = text_skip(lines[i], PRINTED_WIDTH);
        g_string_append_printf(last, "%.*s\n", (int)(end - lines[i]), lines[i]);
    }
    return g_intern_string(g_strchomp(last->str));
}

evidence evidence_of(const outcome *result) {
    evidence seen = {.expected = "", .actual = "", .printed = ""};
    if (result->printed) seen.printed = last_lines(result->printed);
    if (!result->expected) return seen;
    const char *actual = result->actual ? result->actual : "";
    size_t same = 0;
    while (actual[same] && actual[same] == result->expected[same]) same++;
    seen.expected = excerpt(result->expected, same);
    if (outcome_is_wrong(result)) seen.actual = excerpt(actual, same);
    return seen;
}

/* Adds a line for each of the text's, with the label before the first. */
static void add_labelled(GString *out, const char *label, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (size_t i = 0; lines[i]; i++)
        g_string_append_printf(out, "%-*s%s\n", LABEL_WIDTH, i == 0 ? label : "", lines[i]);
}

static void add_instance(GString *out, const gm_instance *instance) {
    const char *key = instance->problem->grid_key;
    if (!is_shown_whole(instance)) {
        add_labelled(out, key, keep("%s, too large to show", describe_size(instance)));
        return;
    }
    g_autofree char *rows = rows_as_list(instance, LABEL_WIDTH);
    g_string_append_printf(out, "%-*s%s\n", LABEL_WIDTH, key, rows);
    if (!instance->problem->has_requests) return;
    g_autofree char *requests = requests_as_list(instance, LABEL_WIDTH);
    g_string_append_printf(out, "%-*s%s\n", LABEL_WIDTH, "requests", requests);
}

void show_fault(document *out, const char *name, const char *description,
                const gm_instance *instance, evidence seen) {
    document_conclusion(out, TONE_BAD, "%s: %s", name, description);
    g_autoptr(GString) lines = g_string_new(NULL);
    if (instance) add_instance(lines, instance);
    add_labelled(lines, "expected", seen.expected);
    add_labelled(lines, "actual", seen.actual);
    add_labelled(lines, "printed", seen.printed);
    if (lines->len) document_code(out, "%s", g_strchomp(lines->str));
}

void show_loading_fault(document *out, const char *name, const outcome *loading) {
    const char *description = outcome_describe(loading);
    show_fault(out, name, description, NULL, evidence_of(loading));
}

/* ---- Findings ---- */

static void show_origin(document *out, const finding *fault) {
    const char *found = describe_size(&fault->found);
    const char *now = describe_size(&fault->input.instance);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "Found at %s", found);
    if (!g_str_equal(found, now))
        g_string_append_printf(text, ", and %s to %s", fault->is_kept_large ? "enlarged" : "shrunk",
                               now);
    document_paragraph(out, "%s.", text->str);
    if (fault->is_kept_large)
        document_paragraph(out, "It is not shrunk, because an input that only just fails may pass "
                                "the next time.");
    if (fault->failures < fault->repeats)
        document_paragraph(out, "It is flaky: this input failed again in only %u of %u runs.",
                           fault->failures, fault->repeats);
}

static void show_bad_request(document *out, const finding *fault) {
    gm_instance prefix = fault->input.instance;
    const bool is_last = fault->bad_request == prefix.request_count;
    prefix.request_count = fault->bad_request;
    const gm_instance last = {.requests = prefix.requests + fault->bad_request - 1,
                              .request_count = 1};
    g_autofree char *request = requests_as_text(&last, "");
    const evidence seen = evidence_of(is_last ? &fault->result : &fault->at_request);

    g_autoptr(GString) text = g_string_new(NULL);
    if (*seen.expected) g_string_append_printf(text, ", which should leave %s", seen.expected);
    if (*seen.actual) g_string_append_printf(text, ", not %s", seen.actual);
    document_paragraph(out, "It first goes wrong at request %zu, \"%s\"%s.", fault->bad_request,
                       request, text->str);
    show_picture(out, checks_of(prefix.problem)->picture_last_request(&prefix));
}

void show_finding(document *out, const char *name, const finding *fault) {
    const char *description = outcome_describe(&fault->result);
    show_fault(out, name, description, &fault->input.instance, evidence_of(&fault->result));
    show_origin(out, fault);
    if (fault->bad_request) show_bad_request(out, fault);
}

bool show_counterexample(document *out, solver *failing, const gm_instance *instance,
                         run_limits limits, double seconds, gm_error *error) {
    const bool is_in_contest =
        within_contest(instance->problem, instance->rows, instance->cols, instance->request_count);
    const subject tried = {
        .solver = failing, .limits = limits, .scope = is_in_contest ? SCOPE_CONTEST : SCOPE_BEYOND};
    const char *name = solver_about(failing)->word;
    g_auto(outcome) result = {0};
    if (!subject_try(&tried, instance, &result, error)) return false;
    if (!outcome_is_fault(&result)) {
        document_paragraph(out,
                           "%s passes that instance of %s when it is run alone, from fresh state. "
                           "So the fault is flaky, or depends on earlier instances.",
                           name, describe_size(instance));
        return true;
    }
    g_auto(finding) fault = {0};
    const bool finished = shrink(tried, instance, &result, seconds, &fault, error);
    progress_clear();
    show_finding(out, name, &fault);
    return finished;
}
