/* The judge's results: ranked, for people, and as CSV and JSON. */
#include "search/standings.h"
#include "output/names.h"
#include "output/record.h"
#include <inttypes.h>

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
    g_autoptr(GPtrArray) all = g_ptr_array_new(), refused = g_ptr_array_new();
    for (size_t i = 0; i < standings->len; i++) {
        const standing *row = row_at(standings, i);
        add_once(all, row->solver);
        if (!row->rank) add_once(refused, row->solver);
    }
    const unsigned count = all->len, accepted = count - refused->len;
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

json_t *standings_to_json(const GArray *standings) {
    json_t *list = json_array();
    for (size_t i = 0; i < standings->len; i++) {
        const standing *row = row_at(standings, i);
        json_t *object = record_to_json(columns, row, json_object());
        if (*row->counterexample)
            json_object_set_new(object, "counterexample", json_loads(row->counterexample, 0, NULL));
        json_array_append_new(list, object);
    }
    return list;
}

void standings_write_json(const GArray *standings, GString *out) {
    json_auto_t *list = standings_to_json(standings);
    for (size_t i = 0; i < standings->len; i++) append_json(out, json_array_get(list, i), 0);
}

/* ---- In a report ---- */

static bool add_from_json(GArray *standings, const json_t *object, gm_error *error) {
    standing row = standing_new("");
    if (!record_from_json(columns, &row, object, error)) return false;
    g_autofree char *example = json_dumps(json_object_get(object, "counterexample"), 0);
    if (example) row.counterexample = g_intern_string(example);
    g_array_append_val(standings, row);
    return true;
}

bool standings_report(document *out, const char *path, const results *saved, gm_error *error) {
    g_autoptr(GArray) standings = g_array_new(false, false, sizeof(standing));
    for (size_t i = 0; i < json_array_size(saved->standings); i++)
        if (!add_from_json(standings, json_array_get(saved->standings, i), error))
            return fail_in(error, path, GM_BAD_INPUT, "%s", error->cause);

    document_heading(out, 2, "Standings in %s", path);
    standings_show(out, standings);
    document_paragraph(out, "Judged at %s on %s, under %s.", saved->date, saved->machine.cpu,
                       saved->machine.system);
    return true;
}
