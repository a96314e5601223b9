/* The judge's results: ranked, for people, as CSV and JSON, and in a file. */
#include "search/standings.h"
#include "os/machine.h"
#include "output/record.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_FORMAT = 1 };

#define STANDING(kind, member) COLUMN(kind, standing, member), .key = #member
#define IN_CSV(kind, member) STANDING(kind, member), .csv = #member

/* In JSON the counterexample is an object, so it is added apart. */
static const column columns[] = {
    {IN_CSV(TEXT, problem)},
    {IN_CSV(COUNT, rank), .heading = "rank"},
    {IN_CSV(TEXT, solver), .heading = "solver"},
    {IN_CSV(TEXT, language)},
    {IN_CSV(TEXT, verdict), .heading = "verdict"},
    {IN_CSV(COUNT, passed), .heading = "passed", .shows_zero = true},
    {STANDING(COUNT, cases)},
    {IN_CSV(REAL, worst_seconds), .heading = "worst time", .unit = UNIT_SECONDS},
    {IN_CSV(COUNT, peak_bytes), .heading = "peak memory", .unit = UNIT_BYTES},
    {IN_CSV(TEXT, worst_case)},
    {IN_CSV(TEXT, failed_case)},
    {IN_CSV(TEXT, detail)},
    {COLUMN(TEXT, standing, counterexample), .csv = "counterexample"},
    {COLUMN(TEXT, standing, seen.expected), .key = "expected"},
    {COLUMN(TEXT, standing, seen.actual), .key = "actual"},
    {COLUMN(TEXT, standing, seen.printed), .key = "printed"},
    {0},
};

standing standing_new(const char *solver_word) {
    return (standing){.solver = solver_word,
                      .problem = "",
                      .language = "",
                      .verdict = verdict_name(VERDICT_RIGHT),
                      .detail = "",
                      .worst_case = "",
                      .failed_case = "",
                      .counterexample = "",
                      .seen = {.expected = "", .actual = "", .printed = ""}};
}

static standing *row_at(const GArray *standings, size_t position) {
    return &g_array_index(standings, standing, position);
}

/* ---- Ranking ---- */

static int compare_numbers(double one, double other) {
    if (one == other) return 0;
    return one < other ? -1 : 1;
}

static size_t problem_position(const standing *row) {
    size_t position = 0;
    while (gm_problems[position] && !g_str_equal(gm_problems[position]->name, row->problem))
        position++;
    return position;
}

/* Accepted solvers have the lowest exit status, and those that were not run the highest. */
static int by_rank(const void *first, const void *second) {
    const standing *one = first, *other = second;
    if (!g_str_equal(one->problem, other->problem))
        return compare_numbers((double)problem_position(one), (double)problem_position(other));
    if (one->exit_status != other->exit_status)
        return compare_numbers(one->exit_status, other->exit_status);
    if (one->exit_status == EXIT_DONE)
        return compare_numbers(one->worst_seconds, other->worst_seconds);
    return compare_numbers((double)other->passed, (double)one->passed);
}

static bool starts_problem(const GArray *standings, size_t position) {
    if (position == 0) return true;
    return !g_str_equal(row_at(standings, position)->problem,
                        row_at(standings, position - 1)->problem);
}

void standings_rank(GArray *standings) {
    g_array_sort(standings, by_rank);
    uint64_t rank = 0;
    for (size_t i = 0; i < standings->len; i++) {
        rank = starts_problem(standings, i) ? 1 : rank + 1;
        if (row_at(standings, i)->exit_status == EXIT_DONE) row_at(standings, i)->rank = rank;
    }
}

/* ---- For people ---- */

static void show_conclusion(document *out, const GArray *standings) {
    g_autoptr(GHashTable) all = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) refused = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < standings->len; i++) {
        const standing *row = row_at(standings, i);
        g_hash_table_add(all, (void *)row->solver);
        if (!row->rank) g_hash_table_add(refused, (void *)row->solver);
    }
    const unsigned count = g_hash_table_size(all);
    const unsigned accepted = count - g_hash_table_size(refused);
    const tone mood = accepted == count ? TONE_GOOD : TONE_BAD;
    if (count == 1)
        document_conclusion(out, mood, "%s is %saccepted.", row_at(standings, 0)->solver,
                            accepted ? "" : "not ");
    else
        document_conclusion(out, mood, "%u of %u solvers %s accepted.", accepted, count,
                            accepted == 1 ? "is" : "are");
}

/* `first` has the problem's best rank. */
static void introduce_problem(document *out, const standing *first) {
    if (!*first->problem)
        document_paragraph(out, "These could not be loaded:");
    else if (first->rank)
        document_paragraph(out, "%s, %" PRIu64 " cases. %s leads, and is slowest on the case %s.",
                           first->problem, first->cases, first->solver, first->worst_case);
    else
        document_paragraph(out, "%s:", first->problem);
}

static void show_tables(document *out, const GArray *standings) {
    for (size_t i = 0; i < standings->len;) {
        introduce_problem(out, row_at(standings, i));
        table *grid = table_new();
        do {
            const standing *row = row_at(standings, i++);
            table_add_row(grid);
            record_to_table(columns, row, grid);
            table_tone(grid, "verdict", row->rank ? TONE_GOOD : TONE_BAD);
        } while (i < standings->len && !starts_problem(standings, i));
        document_table(out, grid);
    }
}

static void show_failure(document *out, const standing *row) {
    g_auto(owned_instance) example = {0};
    const bool has_example =
        *row->counterexample &&
        instance_from_text(&example, keep("[%s]", row->counterexample), &(gm_error){0});
    const char *description = row->detail;
    if (g_str_equal(row->verdict, NOT_RUN)) description = keep(NOT_RUN ": %s", row->detail);
    if (*row->failed_case)
        description = keep("%s (%s's case %s)", row->detail, row->problem, row->failed_case);
    show_fault(out, row->solver, description, has_example ? &example.instance : NULL, row->seen);
}

void standings_show(document *out, const GArray *standings) {
    show_conclusion(out, standings);
    show_tables(out, standings);
    for (size_t i = 0; i < standings->len; i++)
        if (!row_at(standings, i)->rank) show_failure(out, row_at(standings, i));
}

/* ---- For programs ---- */

void standings_write_csv(const GArray *standings, GString *out) {
    g_autoptr(table) grid = table_new();
    for (size_t i = 0; i < standings->len; i++) {
        table_add_row(grid);
        record_to_csv(columns, row_at(standings, i), grid);
    }
    table_write_csv(grid, out);
}

static json_t *standing_to_json(const standing *row) {
    json_t *object = record_to_json(columns, row, json_object());
    if (*row->counterexample)
        json_object_set_new(object, "counterexample", json_loads(row->counterexample, 0, NULL));
    return object;
}

/* Releases `value`. */
static void write_json(json_t *value, size_t flags, GString *out) {
    g_autofree char *text = json_dumps(value, flags);
    if (!text) out_of_memory();
    g_string_append_printf(out, "%s\n", text);
    json_decref(value);
}

void standings_write_json(const GArray *standings, GString *out) {
    for (size_t i = 0; i < standings->len; i++)
        write_json(standing_to_json(row_at(standings, i)), 0, out);
}

/* ---- The file ---- */

typedef struct file_context {
    uint64_t gridmill_format;
    const char *kind, *date, *cpu, *system;
} file_context;

#define CONTEXT(kind, member) COLUMN(kind, file_context, member), .key = #member

static const column context_columns[] = {{CONTEXT(COUNT, gridmill_format)},
                                         {CONTEXT(TEXT, kind)},
                                         {CONTEXT(TEXT, date)},
                                         {CONTEXT(TEXT, cpu)},
                                         {CONTEXT(TEXT, system)},
                                         {0}};

static bool holds_standings(const char *content, size_t size) {
    json_t *file = json_loadb(content, size, 0, NULL);
    const json_t *kind = json_object_get(json_object_get(file, "context"), "kind");
    const bool holds = g_strcmp0(json_string_value(kind), "standings") == 0;
    json_decref(file);
    return holds;
}

static const file_kind standings_kind = {.name = "a file of the judge's standings",
                                         .matches = holds_standings};

bool standings_check_output(const char *path, gm_error *error) {
    return file_check_output(path, &standings_kind, error);
}

bool standings_save(const GArray *standings, const char *path, gm_error *error) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    const machine_info machine = this_machine();
    const file_context context = {.gridmill_format = FILE_FORMAT,
                                  .kind = "standings",
                                  .date = date,
                                  .cpu = machine.cpu,
                                  .system = machine.system};
    json_t *rows = json_array();
    for (size_t i = 0; i < standings->len; i++)
        json_array_append_new(rows, standing_to_json(row_at(standings, i)));
    json_t *file =
        json_pack("{so so}", "context", record_to_json(context_columns, &context, json_object()),
                  "standings", rows);
    g_autoptr(GString) text = g_string_new(NULL);
    write_json(file, JSON_INDENT(2), text);
    return file_save(path, &standings_kind, text->str, text->len, error);
}

static bool standing_from_json(standing *row, const json_t *object, gm_error *error) {
    *row = standing_new("");
    const json_t *example = json_object_get(object, "counterexample");
    g_autofree char *text = json_dumps(example, 0);
    if (text) row->counterexample = keep("%s", text);
    return record_from_json(columns, row, object, error);
}

static bool read_file(const json_t *file, file_context *context, GArray *standings,
                      gm_error *error) {
    if (!record_from_json(context_columns, context, json_object_get(file, "context"), error))
        return false;
    if (context->gridmill_format > FILE_FORMAT)
        return fail(error, GM_BAD_INPUT, "it has format %" PRIu64 ", which needs a newer gridmill",
                    context->gridmill_format);
    const json_t *rows = json_object_get(file, "standings");
    if (!json_array_size(rows)) return fail(error, GM_BAD_INPUT, "it holds no standings");
    g_array_set_size(standings, (unsigned)json_array_size(rows));
    for (size_t i = 0; i < standings->len; i++)
        if (!standing_from_json(row_at(standings, i), json_array_get(rows, i), error)) return false;
    return true;
}

/* A pipe could be read only once, so it is left to the reader of the other result files. */
bool is_standings_file(const char *path) {
    g_autofree char *content = NULL;
    size_t size;
    if (!file_has_content(path) || !g_file_get_contents(path, &content, &size, NULL)) return false;
    return holds_standings(content, size);
}

bool standings_report(document *out, const char *path, gm_error *error) {
    g_autoptr(GString) content = file_load(path, error);
    if (!content) return false;
    json_t *file = json_loadb(content->str, content->len, 0, NULL);
    file_context context = {0};
    g_autoptr(GArray) standings = g_array_new(false, true, sizeof(standing));
    const bool was_read = read_file(file, &context, standings, error);
    json_decref(file);
    if (!was_read) return fail_in(error, path, GM_BAD_INPUT, "%s", error->cause);

    document_heading(out, 2, "Standings in %s", path);
    standings_show(out, standings);
    document_paragraph(out, "Judged at %s on %s, under %s.", context.date, context.cpu,
                       context.system);
    return true;
}
