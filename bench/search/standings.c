/* The judge's results as a table and as JSON. */
#include "input/fields.h"
#include "input/reader.h"
#include "search/judge.h"
#include "search/show.h"
#include <inttypes.h>
#include <string.h>

static const char *verdict_of(const standing *row) {
    const verdict kind = row->fault.result.verdict;
    return row->not_run.status ? "not run" : verdict_name(kind);
}

static bool is_accepted(const standing *row) {
    return !row->not_run.status && !row->fault.result.verdict;
}

/* 0 for one that is not accepted. */
static size_t rank_of(const judging *self, const standing *row) {
    size_t rank = 0;
    for (const standing *other = self->standings; other <= row && is_accepted(row); other++)
        rank += other->problem == row->problem;
    return rank;
}

static void write_detail(const standing *row, gm_buffer *out) {
    gm_buffer_printf(out, "%s", row->not_run.status ? row->not_run.cause : "");
    if (!row->not_run.status && row->fault.result.verdict)
        outcome_describe(&row->fault.result, out);
}

/* As one line of JSON, or nothing if there is none or it is too large to show. */
static void write_counterexample(const standing *row, gm_buffer *out) {
    const gm_instance *instance = &row->fault.input.instance;
    gm_buffer_append(out, "", 0);
    if (!instance->problem || !is_shown_whole(instance)) return;
    gm_write_json(out, instance);
    if (!out->failed) out->data[--out->size] = '\0';
}

/* ---- Tables ---- */

static void add_csv_row(table *grid, const standing *row) {
    gm_buffer detail = {0}, example = {0};
    write_detail(row, &detail);
    write_counterexample(row, &example);
    grid->cells.failed |= detail.failed || example.failed;
    table_cell(grid, *row->worst_case ? "%.6g" : "", row->worst_ns / 1e9);
    table_cell(grid, row->peak_bytes ? "%" PRIu64 : "", row->peak_bytes);
    table_cell(grid, "%s", row->worst_case);
    table_cell(grid, "%s", row->failed_case);
    table_cell(grid, "%s", detail.failed ? "" : detail.data);
    table_cell(grid, "%s", example.failed ? "" : example.data);
    gm_buffer_free(&detail);
    gm_buffer_free(&example);
}

static void add_row(table *grid, const standing *row) {
    table_cell(grid, "%s", *row->worst_case ? figure_of_time(row->worst_ns).text : "");
    table_cell(grid, "%s", row->peak_bytes ? figure_of_bytes((double)row->peak_bytes).text : "");
    table_cell(grid, "%s", row->worst_case);
    table_cell(grid, "%s", row->failed_case);
}

/* In Markdown it is indented, which makes it a block of plain text. */
static void show_failure(const standing *row, table_style style, gm_buffer *out) {
    gm_buffer text = {0};
    if (row->not_run.status)
        gm_buffer_printf(&text, "%s: not run: %s\n", row->solver, row->not_run.cause);
    else if (row->fault.input.instance.problem)
        show_finding(&text, row->solver, &row->fault);
    else
        show_verdict(&text, row->solver, &row->fault.result);
    out->failed |= text.failed;
    gm_buffer_printf(out, "\n");
    for (char *rest = text.failed ? NULL : text.data, *line;
         (line = strsep(&rest, "\n\r")) && rest;)
        gm_buffer_printf(out, "%s%s\n", style == TABLE_MARKDOWN && *line ? "    " : "", line);
    gm_buffer_free(&text);
}

void judge_show(const judging *self, table_style style, gm_buffer *out) {
    const bool csv = style == TABLE_CSV;
    table grid = {0};
    table_text_column(&grid, "problem");
    table_number_column(&grid, "rank");
    table_text_column(&grid, "solver");
    table_text_column(&grid, "language");
    table_text_column(&grid, "verdict");
    table_number_column(&grid, "passed");
    table_number_column(&grid, csv ? "worst_seconds" : "worst time");
    table_number_column(&grid, csv ? "peak_bytes" : "peak memory");
    table_text_column(&grid, csv ? "worst_case" : "slowest case");
    table_text_column(&grid, csv ? "failed_case" : "failed case");
    if (csv) table_text_column(&grid, "detail"), table_text_column(&grid, "counterexample");
    const standing *end = self->standings + self->count;
    for (const standing *row = self->standings; row < end; row++) {
        table_cell(&grid, "%s", row->problem ? row->problem->name : "");
        table_cell(&grid, is_accepted(row) ? "%zu" : "", rank_of(self, row));
        table_cell(&grid, "%s", row->solver);
        table_cell(&grid, "%s", row->language);
        table_cell(&grid, "%s", verdict_of(row));
        table_cell(&grid, !row->cases ? "" : csv ? "%zu" : "%zu of %zu", row->passed, row->cases);
        (csv ? add_csv_row : add_row)(&grid, row);
    }
    table_finish(&grid, style, out);
    for (const standing *row = self->standings; row < end && !csv; row++)
        if (!is_accepted(row)) show_failure(row, style, out);
}

/* ---- JSON ---- */

void judge_write_json(judging *self, gm_buffer *out) {
    gm_buffer detail = {0}, example = {0};
    for (const standing *row = self->standings; row < self->standings + self->count;
         row++, detail.size = example.size = 0) {
        write_detail(row, &detail);
        write_counterexample(row, &example);
        if ((out->failed |= detail.failed || example.failed)) break;
        json_t *line = json_pack(
            "{ss ss ss ss sI sI sI sf sI ss ss ss}", "solver", text_keep(&self->texts, row->solver),
            "problem", row->problem ? row->problem->name : "", "language", row->language, "verdict",
            verdict_of(row), "rank", (json_int_t)rank_of(self, row), "passed",
            (json_int_t)row->passed, "cases", (json_int_t)row->cases, "worst_seconds",
            row->worst_ns / 1e9, "peak_bytes", (json_int_t)row->peak_bytes, "worst_case",
            row->worst_case, "failed_case", row->failed_case, "detail",
            text_keep(&self->texts, detail.data));
        if (example.size)
            line = json_with(line, "counterexample",
                             json_parse(example.data, example.size, "an instance", &(gm_error){0}));
        json_finish(line, 0, out);
    }
    gm_buffer_free(&detail);
    gm_buffer_free(&example);
}
