#include "cli/answers.h"
#include "input/instance.h"
#include "search/fault.h"
#include <inttypes.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 << 10 };

cli_answers cli_answers_open(const cli_args *args) {
    cli_answers answers = {.output = CLI_ANSWERS,
                           .keep_going = cli_given(args, "keep-going"),
                           .write = output_write,
                           .to_terminal = isatty(STDOUT_FILENO)};
    if (cli_chose(args, "output", "json")) answers.output = CLI_JSON;
    if (cli_chose(args, "output", "digest")) answers.output = CLI_DIGEST;
    return answers;
}

static void note_status(cli_answers *answers, int exit_status) {
    answers->exit_status = MAX(answers->exit_status, exit_status);
}

static void put(gm_buffer *out, const char *text) {
    gm_buffer_append(out, text, strlen(text));
}

static void write_text(cli_answers *answers, const gm_buffer *text) {
    if (!text->size || answers->write_failed) return;
    if (answers->to_terminal) progress_clear();
    answers->write_failed = !answers->write(text->data, text->size);
}

/* False once writing has failed. */
static bool flush(void *context) {
    cli_answers *answers = context;
    check_buffer(&answers->text);
    write_text(answers, &answers->text);
    answers->text.size = 0;
    return !answers->write_failed;
}

static void flush_if_full(cli_answers *answers) {
    if (answers->text.size >= CHUNK_BYTES) flush(answers);
}

/* ---- One result ---- */

static void put_trace(cli_answers *answers) {
    put(&answers->text, "[");
    for (size_t i = 0; i < answers->trace_count; i++) {
        if (i) put(&answers->text, ",");
        gm_write_number(&answers->text, answers->trace[i]);
        flush_if_full(answers);
    }
    put(&answers->text, "]");
}

static void put_field(gm_buffer *out, const char *lead, uint64_t number) {
    put(out, lead);
    gm_write_number(out, number);
}

/* All but the closing brace. A JSON library would take far longer over a line than solving it. */
static void start_json(gm_buffer *out, const gm_result *result) {
    put_field(out, "{\"index\":", result->index);
    gm_buffer_printf(out, ",\"problem\":\"%s\"", result->problem->name);
    put_field(out, ",\"rows\":", result->rows);
    put_field(out, ",\"cols\":", result->cols);
    result->problem->write_members(out, result->answer);
    gm_buffer_printf(out, ",\"digest\":\"%016" PRIx64 "\"", result->digest);
    if (result->expected.count) {
        put(out, ",\"as_expected\":");
        put(out, gm_answers_equal(result->answer, result->expected) ? "true" : "false");
    }
}

static void put_json(cli_answers *answers, const gm_result *result) {
    start_json(&answers->text, result);
    if (answers->trace) {
        put(&answers->text, ",\"trace\":");
        put_trace(answers);
    }
    put(&answers->text, "}");
}

/* Stands where a bad instance's answer would, so that line n still belongs to instance n. */
static void put_failure(cli_answers *answers, const gm_result *result) {
    if (answers->output == CLI_ANSWERS) put(&answers->text, "error\n");
    if (answers->output != CLI_JSON) return;
    put_field(&answers->text, "{\"index\":", result->index);
    put_field(&answers->text, ",\"line\":", result->error->place.line);
    put_field(&answers->text, ",\"column\":", result->error->place.column);
    g_autofree char *cause = printable(result->error->cause);
    json_auto_t *string = json_string(cause);
    g_autofree char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    gm_buffer_printf(&answers->text, ",\"error\":%s}\n", quoted);
}

static void complain_of_mismatch(cli_answers *answers, const gm_result *result) {
    g_auto(outcome) wrong = {.verdict = VERDICT_WRONG_ANSWER};
    outcome_set_answers(&wrong, result->problem, result->expected, result->answer);
    const evidence seen = evidence_of(&wrong);
    flush(answers);
    g_autofree char *place = describe_place(result->place);
    notify("%sexpected %s, but the answer is %s", place, seen.expected, seen.actual);
    note_status(answers, EXIT_CHECK_FAILED);
}

static void print_solved(cli_answers *answers, const gm_result *result) {
    answers->digest += gm_digest_term(result->index, result->digest);
    if (answers->output != CLI_DIGEST) {
        if (answers->output == CLI_JSON)
            put_json(answers, result);
        else if (answers->trace)
            put_trace(answers);
        else
            write_answer_in_pieces(&answers->text, result, flush, answers);
        put(&answers->text, "\n");
        flush_if_full(answers);
    }
    if (result->expected.count && !gm_answers_equal(result->answer, result->expected))
        complain_of_mismatch(answers, result);
}

static void print_failed(cli_answers *answers, const gm_result *result) {
    if (answers->keep_going) put_failure(answers, result);
    flush(answers);
    note_status(answers, complain_of(result->error));
}

/* ---- The run ---- */

static bool must_stop(const cli_answers *answers) {
    if (answers->exit_status == EXIT_BAD_INPUT) return !answers->keep_going;
    return answers->exit_status == EXIT_SYSTEM;
}

gm_status cli_answers_print(void *context, const gm_result *results, size_t count) {
    cli_answers *answers = context;
    for (size_t i = 0; i < count && !must_stop(answers); i++) {
        answers->instances++;
        if (results[i].error)
            print_failed(answers, &results[i]);
        else
            print_solved(answers, &results[i]);
    }
    flush(answers);
    if (answers->write_failed || must_stop(answers)) return GM_STOPPED;
    return GM_OK;
}

bool cli_answers_format(const void *context, const gm_result *results, size_t count,
                        gm_buffer *text) {
    const cli_answers *answers = context;
    for (size_t i = 0; i < count; i++)
        if (results[i].error || results[i].expected.count || answers->trace) return false;
    if (answers->output == CLI_ANSWERS) return write_answer_lines(text, results, count);
    for (size_t i = 0; i < count && answers->output == CLI_JSON; i++) {
        start_json(text, &results[i]);
        put(text, "}\n");
    }
    return !text->failed;
}

gm_status cli_answers_write(void *context, const gm_buffer *text, const gm_totals *totals) {
    cli_answers *answers = context;
    answers->instances += totals->solved;
    answers->digest += totals->digest;
    write_text(answers, text);
    return answers->write_failed ? GM_STOPPED : GM_OK;
}

gm_status cli_answers_advance(void *context, uint64_t cells) {
    cli_answers *answers = context;
    answers->cells += cells;
    progress_show("%" PRIu64 " solved, %" PRIu64 " million cells", answers->instances,
                  answers->cells / 1000000);
    return GM_OK;
}

int cli_answers_close(cli_answers *answers, gm_status status) {
    progress_clear();
    const bool is_whole = status == GM_OK && !must_stop(answers);
    /* The digest of part of a batch must not pass for the whole's. */
    if (answers->output == CLI_DIGEST && is_whole)
        gm_buffer_printf(&answers->text, "%016" PRIx64 "\n", answers->digest);
    flush(answers);
    if (status == GM_NO_MEMORY) out_of_memory();
    gm_buffer_free(&answers->text);
    return answers->exit_status;
}
