/* Result files: Google Benchmark's "context" and "benchmarks", and our own keys beside them. */
#include "measure/file.h"
#include "output/record.h"
#include <inttypes.h>
#include <string.h>

#define FAILED "FAILED: " /* in a file, starts the note of a row that failed its check */

enum { RESULTS_FORMAT = 1 };

/* ---- Columns ---- */

/* A comparison's line, in files. Each row's `solver` is the name of its side. */
typedef struct row_pair {
    result_row base, next;
} row_pair;

static const char *const kind_names[] = {"bench", "comparison", "standings", NULL};
static const char *const side_keys[SIDES] = {"base", "new"};

#define BOTH(name) .key = (name), .csv = (name)
#define ROW(kind, member) COLUMN(kind, result_row, member)
#define PAIR(kind, member) COLUMN(kind, row_pair, member)

/* clang-format off */
static const column context_columns[] = {
    {COLUMN(CHOICE, results, kind), .key = "kind", .choices = kind_names},
    {COLUMN(TEXT, results, date), .key = "date"},
    {COLUMN(TEXT, results, machine.cpu), .key = "cpu"},
    {COLUMN(TEXT, results, machine.generation), .key = "cpu_generation", .optional = true},
    {COLUMN(TEXT, results, machine.system), .key = "system"},
    {0}};

/* The rest of the context, which standings need not have. */
static const column timing_columns[] = {
    {COLUMN(COUNT, results, machine.cores), .key = "num_cpus"},
    {COLUMN(FLAG, results, complete), .key = "complete"},
    {COLUMN(TEXT, results, history), .key = "history", .optional = true},
    {COLUMN(REAL, results, threshold), .key = "threshold", .optional = true},
    {0}};

/* Scripts may count on the order of CSV's columns, so new ones go last. */
static const column row_columns[] = {
    {ROW(TEXT, workload), BOTH("workload")},
    {ROW(TEXT, sweep.flag), BOTH("sweep_flag"), .optional = true},
    {ROW(TEXT, sweep.value), BOTH("sweep_value"), .optional = true},
    {ROW(TEXT, sweep.series), .key = "sweep_series", .optional = true},
    {ROW(CHOICE, group), BOTH("group"), .choices = group_names},
    {ROW(TEXT, problem), BOTH("problem")},
    {ROW(SEED, seed), .key = "seed"},
    {ROW(COUNT, rows), BOTH("rows")},
    {ROW(COUNT, cols), BOTH("cols")},
    {ROW(COUNT, block), .key = "block"},
    {ROW(DIGEST, content_hash), .key = "input_digest", .optional = true},
    {ROW(CHOICE, role), .key = "role", .choices = role_names},
    {ROW(TEXT, solver), BOTH("solver"), .optional = true},
    {ROW(TEXT, label), .key = "kernel", .csv = "label"},
    {ROW(TEXT, chosen), BOTH("chosen")},
    {ROW(COUNT, threads), BOTH("threads")},
    {ROW(COUNT, instances), BOTH("instances")},
    {ROW(COUNT, cells), .key = "cells"},
    {ROW(COUNT, passes), .key = "passes"},
    {ROW(DIGEST, digest), .key = "digest"},
    {ROW(REAL, ns_per_cell.value), .csv = "ns_per_cell"},
    {ROW(REAL, ns_per_cell.low), .csv = "ns_per_cell_low"},
    {ROW(REAL, ns_per_cell.high), .csv = "ns_per_cell_high"},
    {ROW(REAL, cpu_ns_per_cell), .csv = "cpu_ns_per_cell"},
    {ROW(REAL, instances_per_second), .csv = "instances_per_second"},
    {ROW(COUNT, peak_bytes), BOTH("peak_bytes")},
    {ROW(REAL, share_left), .key = "share_left"},
    {ROW(REAL, latency.median_ns), BOTH("median_ns"), .optional = true},
    {ROW(REAL, latency.p99_ns), BOTH("p99_ns"), .optional = true},
    {ROW(REAL, latency.worst_ns), BOTH("worst_ns"), .optional = true},
    {ROW(TEXT, latency.slowest), BOTH("slowest"), .optional = true},
    {ROW(TEXT, checked_by), BOTH("checked_by")},
    {ROW(TEXT, reference_on), .key = "reference_on", .optional = true},
    {ROW(TEXT, status), .csv = "status"},
    {ROW(TEXT, note), BOTH("note")},
    {ROW(TEXT, build.compiler), .csv = "compiler"},
    {ROW(TEXT, build.flags), .csv = "flags"},
    {ROW(TEXT, build.instruction_set), .csv = "instruction_set"},
    {ROW(TEXT, subject), BOTH("subject"), .optional = true},
    {ROW(FLAG, paired), .key = "paired", .optional = true},
    {ROW(FLAG, never_waits), .key = "never_waits", .optional = true},
    {ROW(CHOICE, method), BOTH("timing"), .choices = method_names, .optional = true},
    {ROW(REAL, other_load), BOTH("other_load"), .shows_zero = true, .optional = true},
    {0}};

static const column comparison_columns[] = {
    {COLUMN(FLAG, results, paired), .key = "paired"},
    {COLUMN(REAL, results, threshold), .key = "threshold"},
    {0}};

static const column side_columns[] = {{COLUMN(TEXT, compare_side, name), .key = "name"}, {0}};

static const column pair_columns[] = {
    {PAIR(TEXT, next.workload), BOTH("workload")},
    {PAIR(TEXT, next.sweep.flag), BOTH("sweep_flag"), .optional = true},
    {PAIR(TEXT, next.sweep.value), BOTH("sweep_value"), .optional = true},
    {PAIR(TEXT, next.sweep.series), .key = "sweep_series", .optional = true},
    {PAIR(TEXT, base.solver), .csv = "base"},
    {PAIR(TEXT, next.solver), .csv = "solver"},
    {PAIR(COUNT, next.threads), BOTH("threads")},
    {PAIR(COUNT, next.change.repetitions), .key = "samples"},
    {PAIR(REAL, base.ns_per_cell.value), BOTH("base_ns_per_cell")},
    {PAIR(REAL, next.ns_per_cell.value), .key = "new_ns_per_cell", .csv = "ns_per_cell"},
    {PAIR(REAL, next.change.ratio.value), BOTH("ratio")},
    {PAIR(REAL, next.change.ratio.low), BOTH("low")},
    {PAIR(REAL, next.change.ratio.high), BOTH("high")},
    {PAIR(FLAG, next.change.ratio.sure), .key = "enough_samples"},
    {PAIR(CHOICE, next.change.verdict), BOTH("verdict"), .choices = change_names},
    {PAIR(TEXT, base.chosen), .key = "base_kernel"},
    {PAIR(TEXT, next.chosen), .key = "new_kernel"},
    {PAIR(TEXT, base.label), BOTH("base_label"), .optional = true},
    {PAIR(TEXT, next.label), .key = "new_label", .csv = "label", .optional = true},
    {PAIR(CHOICE, base.method), BOTH("base_timing"), .choices = method_names, .optional = true},
    {PAIR(CHOICE, next.method), .key = "new_timing", .csv = "timing", .choices = method_names, .optional = true},
    {PAIR(FLAG, base.never_waits), .key = "base_never_waits", .optional = true},
    {PAIR(FLAG, next.never_waits), .key = "new_never_waits", .optional = true},
    {PAIR(FLAG, base.failed), .key = "base_failed", .optional = true},
    {PAIR(FLAG, next.failed), .key = "new_failed", .optional = true},
    {PAIR(TEXT, next.change.note), BOTH("note"), .optional = true},
    {0}};
/* clang-format on */

/* ---- Writing ---- */

static row_pair pair_at(const results *all, size_t first) {
    row_pair pair = {.base = *results_row(all, first), .next = *results_row(all, first + 1)};
    pair.base.solver = all->sides[BASE].name;
    pair.next.solver = all->sides[NEW].name;
    pair.base.chosen = what_ran(all, &pair.base);
    pair.next.chosen = what_ran(all, &pair.next);
    pair.next.threads = MAX(pair.base.threads, pair.next.threads);
    return pair;
}

/* An iteration is one instance, so that times compare whatever the block's size. */
static json_t *run_as_json(const result_row *row, size_t family, double wall, double cpu) {
    const double cells = (double)row->cells / (double)row->instances;
    g_autofree char *raw = g_strdup_printf("%s/%s/%s/threads:%" PRIu64, group_names[row->group],
                                           row->workload, row->label, row->threads);
    g_autofree char *name = printable(raw);
    return json_pack("{ss ss sI si ss sI sI sI sf sf ss sf sf}", "name", name, "run_name", name,
                     "family_index", (json_int_t)family, "per_family_instance_index", 0, "run_type",
                     "iteration", "repetitions", (json_int_t)row->repetitions, "threads",
                     (json_int_t)row->threads, "iterations",
                     (json_int_t)row->passes * (json_int_t)row->instances, "real_time",
                     wall * cells, "cpu_time", cpu * cells, "time_unit", "ns", "items_per_second",
                     1e9 / (wall * cells), "ns_per_cell", wall);
}

static void add_runs(json_t *runs, const result_row *row, size_t family) {
    for (size_t i = 0; i < row->repetitions; i++) {
        json_t *run = run_as_json(row, family, row->wall[i], row->cpu[i]);
        json_object_set_new(run, "repetition_index", json_integer((json_int_t)i));
        json_array_append_new(runs, run);
    }
    json_t *median = run_as_json(row, family, row->ns_per_cell.value, row->cpu_ns_per_cell);
    const char *name = json_string_value(json_object_get(median, "run_name"));
    json_object_set_new(median, "name", json_sprintf("%s_median", name));
    json_object_set_new(median, "run_type", json_string("aggregate"));
    json_object_set_new(median, "aggregate_name", json_string("median"));
    json_array_append_new(runs, median);
}

static void add_bench(json_t *file, const results *all) {
    json_t *rows = json_array(), *runs = json_array();
    for (size_t i = 0; i < all->rows->len; i++) {
        result_row row = *results_row(all, i);
        if (row.failed) row.note = keep(FAILED "%s", row.note);
        json_t *object = record_to_json(row_columns, &row, json_object());
        json_object_set_new(object, "build",
                            record_to_json(build_columns, &row.build, json_object()));
        json_array_append_new(rows, object);
        if (row.repetitions) add_runs(runs, &row, i);
    }
    json_object_set_new(file, "rows", rows);
    json_object_set_new(file, "benchmarks", runs);
}

static void add_comparison(json_t *file, const results *all) {
    for (size_t i = 0; i < SIDES; i++) {
        json_t *side = record_to_json(side_columns, &all->sides[i], json_object());
        record_to_json(build_columns, &all->sides[i].build, side);
        json_object_set_new(file, side_keys[i], side);
    }
    record_to_json(comparison_columns, all, file);
    json_t *rows = json_array();
    for (size_t i = 0; i < all->rows->len; i += SIDES) {
        const row_pair pair = pair_at(all, i);
        json_array_append_new(rows, record_to_json(pair_columns, &pair, json_object()));
    }
    json_object_set_new(file, "rows", rows);
}

void results_write_json(const results *all, GString *out) {
    json_t *context = json_pack("{si}", "gridmill_format", RESULTS_FORMAT);
    record_to_json(context_columns, all, context);
    record_to_json(timing_columns, all, context);
    record_to_json(build_columns, &all->build, context);
    json_t *warnings = json_array();
    for (size_t i = 0; i < all->warnings->len; i++)
        json_array_append_new(warnings, json_string(g_ptr_array_index(all->warnings, i)));
    json_auto_t *file = json_pack("{so so}", "context", context, "warnings", warnings);
    if (all->kind == RESULTS_BENCH) add_bench(file, all);
    if (all->kind == RESULTS_COMPARISON) add_comparison(file, all);
    if (all->kind == RESULTS_STANDINGS) json_object_set(file, "standings", all->standings);
    append_json(out, file, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
}

bool results_save(const results *all, const char *path, gm_error *error) {
    g_autoptr(GString) text = g_string_new(NULL);
    results_write_json(all, text);
    return file_save(path, results_file_kind(all), text->str, text->len, error);
}

/* Bounds that are no 95% interval are left empty. */
static void hide_unsure_bounds(estimate *figure) {
    if (figure->sure) return;
    figure->low = 0;
    figure->high = 0;
}

void results_write_csv(const results *all, GString *out) {
    g_autoptr(table) grid = table_new();
    const size_t step = all->kind == RESULTS_BENCH ? 1 : SIDES;
    for (size_t i = 0; i < all->rows->len; i += step) {
        table_add_row(grid);
        if (all->kind == RESULTS_BENCH) {
            result_row row = *results_row(all, i);
            hide_unsure_bounds(&row.ns_per_cell);
            record_to_csv(row_columns, &row, grid);
        } else {
            row_pair pair = pair_at(all, i);
            hide_unsure_bounds(&pair.next.change.ratio);
            record_to_csv(pair_columns, &pair, grid);
        }
    }
    table_write_csv(grid, out);
}

/* ---- Reading ---- */

static bool is_plausible(double number) {
    return number > 1e-12 && number < 1e24;
}

static bool read_run(results *all, json_t *run, gm_error *error) {
    json_int_t family;
    const char *type;
    double real, cpu;
    const bool has_keys = json_unpack(run, "{sI ss sF sF}", "family_index", &family, "run_type",
                                      &type, "real_time", &real, "cpu_time", &cpu) == 0;
    if (!has_keys || family < 0 || family >= all->rows->len)
        return fail(error, GM_BAD_INPUT, "it lacks its times or its row");
    if (!g_str_equal(type, "iteration")) return true;
    result_row *row = results_row(all, (size_t)family);
    const bool has_counts = row->cells && row->instances && row->threads;
    if (!has_counts || !is_plausible(real) || cpu < 0)
        return fail(error, GM_BAD_INPUT, "its time or its row's counts are out of range");
    if (row->repetitions == STATS_MAX_SAMPLES)
        return fail(error, GM_BAD_INPUT, "a row has at most %d repetitions", STATS_MAX_SAMPLES);
    const double cells = (double)row->cells / (double)row->instances;
    row->wall[row->repetitions] = real / cells;
    row->cpu[row->repetitions] = cpu / cells;
    row->repetitions++;
    return true;
}

/* What files from before 1.2.0 leave unsaid. They timed every solution from fresh state. */
static void fill_absent_keys(result_row *row, const json_t *object, const results *all) {
    const bool is_solution = row->role == ROLE_SOLUTION;
    if (!json_object_get(object, "solver")) row->solver = row->label;
    if (!json_object_get(object, "build") && !is_solution) row->build = all->build;
    if (!json_object_get(object, "timing") && is_solution)
        row->method = *row->chosen ? METHOD_FRESH : METHOD_PROCESS;
}

static bool read_row(results *all, json_t *object, gm_error *error) {
    result_row row = row_blank();
    const json_t *build = json_object_get(object, "build");
    if (!record_from_json(row_columns, &row, object, error)) return false;
    if (build && !record_from_json(build_columns, &row.build, build, error)) return false;
    fill_absent_keys(&row, object, all);
    row.failed = g_str_has_prefix(row.note, FAILED);
    if (row.failed) row.note += strlen(FAILED);
    results_add(all, &row);
    return true;
}

static bool read_pair(results *all, json_t *object, gm_error *error) {
    row_pair pair = {.base = row_blank(), .next = row_blank()};
    if (!record_from_json(pair_columns, &pair, object, error)) return false;
    const row_change change = pair.next.change;
    const bool has_ratio = is_plausible(change.ratio.value) && is_plausible(change.ratio.low) &&
                           is_plausible(change.ratio.high);
    if (change.verdict != CHANGE_WRONG && !has_ratio)
        return fail(error, GM_BAD_INPUT, "its ratio is out of range");
    pair.base.workload = pair.next.workload;
    pair.base.sweep = pair.next.sweep;
    pair.base.threads = pair.next.threads;
    result_row *const sides[SIDES] = {&pair.base, &pair.next};
    for (size_t i = 0; i < SIDES; i++) {
        sides[i]->solver = all->sides[i].name;
        sides[i]->build = all->sides[i].build;
        if (!*sides[i]->label) sides[i]->label = all->sides[i].name;
    }
    pair.next.change.base = results_add(all, &pair.base);
    results_add(all, &pair.next);
    return true;
}

static bool read_warning(results *all, json_t *text, gm_error *error) {
    if (!json_is_string(text)) return fail(error, GM_BAD_INPUT, "it is not a string");
    results_warn(all, "%s", json_string_value(text));
    return true;
}

static bool read_list(results *all, const json_t *file, const char *key,
                      bool (*read_item)(results *, json_t *, gm_error *), gm_error *error) {
    const json_t *list = json_object_get(file, key);
    if (!json_is_array(list)) return fail(error, GM_BAD_INPUT, "\"%s\" is not a list", key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_item(all, json_array_get(list, i), error))
            return fail(error, GM_BAD_INPUT, "%s[%zu]: %s", key, i, error->cause);
    return true;
}

static bool read_bench(results *all, const json_t *file, gm_error *error) {
    if (!read_list(all, file, "rows", read_row, error)) return false;
    if (!read_list(all, file, "benchmarks", read_run, error)) return false;
    for (size_t i = 0; i < all->rows->len; i++) row_summarise(results_row(all, i));
    if (*all->history) results_find_steps(all);
    return true;
}

static bool read_comparison(results *all, const json_t *file, gm_error *error) {
    if (!record_from_json(comparison_columns, all, file, error)) return false;
    for (size_t i = 0; i < SIDES; i++) {
        const json_t *side = json_object_get(file, side_keys[i]);
        if (!record_from_json(side_columns, &all->sides[i], side, error)) return false;
        if (!record_from_json(build_columns, &all->sides[i].build, side, error)) return false;
    }
    return read_list(all, file, "rows", read_pair, error);
}

static bool read_context(results *all, const json_t *file, gm_error *error) {
    const json_t *context = json_object_get(file, "context");
    const json_int_t format = json_integer_value(json_object_get(context, "gridmill_format"));
    if (format < 1)
        return fail(error, GM_BAD_INPUT,
                    "not a result file of gridmill; `bench --out` and `compare --out` write them");
    if (format > RESULTS_FORMAT)
        return fail(error, GM_BAD_INPUT, "its format, %lld, needs a newer gridmill",
                    (long long)format);
    all->machine.generation = "";
    all->build = unknown_build;
    if (!record_from_json(context_columns, all, context, error)) return false;
    if (all->kind == RESULTS_STANDINGS) return true;
    return record_from_json(timing_columns, all, context, error) &&
           record_from_json(build_columns, &all->build, context, error);
}

static bool read_text(results *all, const char *text, size_t size, gm_error *error) {
    json_error_t flaw;
    json_auto_t *file = json_loadb(text, size, JSON_REJECT_DUPLICATES, &flaw);
    if (!file) {
        fail(error, GM_BAD_INPUT, "not a result file: %s", flaw.text);
        error->place.line = (uint64_t)MAX(flaw.line, 0);
        error->place.column = (uint64_t)MAX(flaw.column, 0);
        return false;
    }
    if (!read_context(all, file, error)) return false;
    const bool has_warnings = json_object_get(file, "warnings") != NULL;
    if (has_warnings && !read_list(all, file, "warnings", read_warning, error)) return false;
    if (all->kind == RESULTS_BENCH) return read_bench(all, file, error);
    if (all->kind == RESULTS_COMPARISON) return read_comparison(all, file, error);
    all->standings = json_incref(json_object_get(file, "standings"));
    if (json_array_size(all->standings)) return true;
    return fail(error, GM_BAD_INPUT, "it holds no standings");
}

results *results_load(const char *path, gm_error *error) {
    g_autoptr(GString) text = file_load(path, error);
    if (!text) return NULL;
    g_autoptr(results) all = results_new(RESULTS_BENCH);
    if (read_text(all, text->str, text->len, error)) return g_steal_pointer(&all);
    error->place.file = path;
    return NULL;
}

/* ---- Kinds of file ---- */

static const file_kind *kind_of_text(const char *text, size_t size) {
    g_autoptr(results) all = results_new(RESULTS_BENCH);
    gm_error ignored;
    return read_text(all, text, size, &ignored) ? results_file_kind(all) : NULL;
}

static const file_kind bench_file, history_file, comparison_file, standings_file;

static bool is_bench(const char *text, size_t size) {
    return kind_of_text(text, size) == &bench_file;
}

static bool is_history(const char *text, size_t size) {
    return kind_of_text(text, size) == &history_file;
}

static bool is_comparison(const char *text, size_t size) {
    return kind_of_text(text, size) == &comparison_file;
}

static bool is_standings(const char *text, size_t size) {
    return kind_of_text(text, size) == &standings_file;
}

static const file_kind bench_file = {.name = "a result file of `bench`", .matches = is_bench};
static const file_kind history_file = {.name = "a result file of `history`", .matches = is_history};
static const file_kind comparison_file = {.name = "a result file of `compare`",
                                          .matches = is_comparison};
static const file_kind standings_file = {.name = "a file of the judge's standings",
                                         .matches = is_standings};

const file_kind *results_file_kind(const results *all) {
    if (all->kind == RESULTS_COMPARISON) return &comparison_file;
    if (all->kind == RESULTS_STANDINGS) return &standings_file;
    return *all->history ? &history_file : &bench_file;
}
