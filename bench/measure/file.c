/* Result files: Google Benchmark's "context" and "benchmarks", and our own keys beside them. */
#include "measure/results.h"
#include "solver/engine/protocol.h"
#include "os/program.h"
#include <inttypes.h>
#include <string.h>

#define FAILED "FAILED: " /* in a file, starts the note of a row that failed its check */
#define NESTED(name, kind, record, member)                                                         \
    name, FIELD_##kind, offsetof(record, member), .optional = true

static const char *const kind_names[] = {"bench", "comparison", NULL};
static const char *const role_names[] = {"baseline", "engine", "solution", "read", NULL};
static const char *const side_keys[SIDES] = {"base", "new"};
const char *const group_names[] = {"workloads", "size-sweep", "thread-sweep", NULL};
const char *const change_names[] = {"no change",         "faster",       "slower",
                                    "too noisy to tell", "wrong answer", NULL};

static const field context_fields[] = {
    {FIELD(results, kind, CHOICE), kind_names},
    {FIELD(results, date, TEXT)},
    {FIELD(results, complete, FLAG)},
    {"cpu", FIELD_TEXT, .offset = offsetof(results, machine.cpu)},
    {"num_cpus", FIELD_COUNT, .offset = offsetof(results, machine.cores)},
    {"system", FIELD_TEXT, .offset = offsetof(results, machine.system)},
    {OPTIONAL(results, history, TEXT)},
    {OPTIONAL(results, threshold, REAL)},
    {0},
};

static const field row_fields[] = {
    {FIELD(bench_row, group, CHOICE), group_names},
    {FIELD(bench_row, workload, TEXT)},
    {FIELD(bench_row, problem, TEXT)},
    {FIELD(bench_row, seed, SEED)},
    {FIELD(bench_row, rows, COUNT)},
    {FIELD(bench_row, cols, COUNT)},
    {FIELD(bench_row, block, COUNT)},
    {FIELD(bench_row, role, CHOICE), role_names},
    {"kernel", FIELD_TEXT, .offset = offsetof(bench_row, label)},
    {FIELD(bench_row, chosen, TEXT)},
    {FIELD(bench_row, threads, COUNT)},
    {FIELD(bench_row, instances, COUNT)},
    {FIELD(bench_row, cells, COUNT)},
    {FIELD(bench_row, passes, COUNT)},
    {FIELD(bench_row, digest, DIGEST)},
    {FIELD(bench_row, checked_by, TEXT)},
    {FIELD(bench_row, note, TEXT)},
    {FIELD(bench_row, peak_bytes, COUNT)},
    {FIELD(bench_row, share_left, REAL)},
    {OPTIONAL(bench_row, solver, TEXT)},
    {OPTIONAL(bench_row, subject, TEXT)},
    {OPTIONAL(bench_row, reference_on, TEXT)},
    {OPTIONAL(bench_row, paired, FLAG)},
    {OPTIONAL(bench_row, never_waits, FLAG)},
    {NESTED("median_ns", REAL, bench_row, latency.median_ns)},
    {NESTED("p99_ns", REAL, bench_row, latency.p99_ns)},
    {NESTED("worst_ns", REAL, bench_row, latency.worst_ns)},
    {NESTED("slowest", TEXT, bench_row, latency.slowest)},
    {0},
};

static const field sweep_fields[] = {
    {NESTED("sweep_flag", TEXT, input_sweep, flag)},
    {NESTED("sweep_value", TEXT, input_sweep, value)},
    {NESTED("sweep_series", TEXT, input_sweep, series)},
    {0},
};

static const field comparison_fields[] = {
    {FIELD(results, paired, FLAG)},
    {FIELD(results, threshold, REAL)},
    {0},
};

static const field side_fields[] = {{FIELD(compare_side, name, TEXT)}, {0}};

static const field change_fields[] = {
    {FIELD(compare_row, workload, TEXT)},
    {FIELD(compare_row, threads, COUNT)},
    {FIELD(compare_row, samples, COUNT)},
    {"base_kernel", FIELD_TEXT, .offset = offsetof(compare_row, chosen[BASE])},
    {"new_kernel", FIELD_TEXT, .offset = offsetof(compare_row, chosen[NEW])},
    {"base_ns_per_cell", FIELD_REAL, .offset = offsetof(compare_row, ns_per_cell[BASE])},
    {"new_ns_per_cell", FIELD_REAL, .offset = offsetof(compare_row, ns_per_cell[NEW])},
    {"ratio", FIELD_REAL, .offset = offsetof(compare_row, ratio.value)},
    {"low", FIELD_REAL, .offset = offsetof(compare_row, ratio.low)},
    {"high", FIELD_REAL, .offset = offsetof(compare_row, ratio.high)},
    {"enough_samples", FIELD_FLAG, .offset = offsetof(compare_row, ratio.sure)},
    {FIELD(compare_row, verdict, CHOICE), change_names},
    {0},
};

/* ---- Writing ---- */

/* One entry of "benchmarks": a repetition, or after the last one their median. An iteration is one
 * instance, so that times compare whatever the block's size. */
static json_t *write_run(const bench_row *row, size_t family, size_t repetition) {
    bool median = repetition == row->samples;
    double real = median ? row_ns_per_cell(row) : row->ns_per_cell[repetition];
    double cpu = median ? stats_median(row->cpu_ns_per_cell, row->samples)
                        : row->cpu_ns_per_cell[repetition];
    double cells = (double)row->cells / (double)row->instances;
    uint64_t iterations = row->passes * row->instances;
    json_t *name = json_sprintf("%s/%s/%s/threads:%" PRIu64, group_names[row->group], row->workload,
                                row->label, row->threads);
    if (!name) return NULL;
    json_t *run =
        json_pack("{ss+ so sI si ss sI sI}", "name", json_string_value(name),
                  median ? "_median" : "", "run_name", name, "family_index", (json_int_t)family,
                  "per_family_instance_index", 0, "run_type", median ? "aggregate" : "iteration",
                  "repetitions", (json_int_t)row->samples, "threads", (json_int_t)row->threads);
    if (median)
        run = json_with(run, "aggregate_name", json_string("median"));
    else
        run = json_with(run, "repetition_index", json_integer((json_int_t)repetition));
    run = json_with(run, "iterations", json_integer((json_int_t)iterations));
    run = json_with(run, "real_time", json_real(real * cells));
    run = json_with(run, "cpu_time", json_real(cpu * cells));
    run = json_with(run, "time_unit", json_string("ns"));
    run = json_with(run, "items_per_second", json_real(1e9 / (real * cells)));
    return json_with(run, "ns_per_cell", json_real(real));
}

static json_t *write_row(const bench_row *row) {
    json_t *object =
        fields_write(fields_write(json_object(), row_fields, row), sweep_fields, &row->sweep);
    if (row->failed) object = json_with(object, "note", json_sprintf(FAILED "%s", row->note));
    return json_with(object, "build", fields_write(json_object(), build_fields, &row->build));
}

static json_t *write_bench(const results *all, json_t *file) {
    json_t *rows = json_array(), *runs = json_array();
    for (size_t i = 0; i < all->count; i++) {
        const bench_row *row = &all->rows[i];
        rows = json_then(rows, write_row(row));
        for (size_t repetition = 0; row->samples && repetition <= row->samples; repetition++)
            runs = json_then(runs, write_run(row, i, repetition));
    }
    return json_with(json_with(file, "rows", rows), "benchmarks", runs);
}

static json_t *write_comparison(const results *all, json_t *file) {
    for (size_t i = 0; i < SIDES; i++) {
        json_t *side = fields_write(json_object(), side_fields, &all->sides[i]);
        file =
            json_with(file, side_keys[i], fields_write(side, build_fields, &all->sides[i].build));
    }
    json_t *rows = json_array();
    for (const compare_row *change = all->changes; change < all->changes + all->count; change++)
        rows = json_then(rows, fields_write(fields_write(json_object(), change_fields, change),
                                            sweep_fields, &change->sweep));
    return json_with(fields_write(file, comparison_fields, all), "rows", rows);
}

void results_write(const results *all, gm_buffer *out) {
    json_t *context = json_pack("{si}", "gridmill_format", RESULTS_FORMAT);
    context = fields_write(fields_write(context, context_fields, all), build_fields, &all->build);
    json_t *warnings = json_array();
    for (const char *line = all->warnings, *end; (end = strchr(line, '\n')); line = end + 1)
        warnings = json_then(warnings, json_stringn(line, (size_t)(end - line)));
    json_t *file = json_with(json_with(json_object(), "context", context), "warnings", warnings);
    file = all->kind == RESULTS_BENCH ? write_bench(all, file) : write_comparison(all, file);
    json_finish(file, JSON_INDENT(1), out);
    out->failed |= all->out_of_memory;
}

/* ---- Reading ---- */

static bool plausible(double number) {
    return number > 1e-12 && number < 1e24;
}

static gm_status read_run(results *all, const json_t *run, gm_error *error) {
    /* Not json_unpack(), which allocates, and fails alike for lack of memory and of a key. */
    const json_t *index = json_object_get(run, "family_index");
    const json_t *real_time = json_object_get(run, "real_time");
    const json_t *cpu_time = json_object_get(run, "cpu_time");
    const char *type = json_string_value(json_object_get(run, "run_type"));
    const uint64_t family = (uint64_t)json_integer_value(index);
    const double real = json_number_value(real_time), cpu = json_number_value(cpu_time);
    if (!json_is_integer(index) || family >= all->count || !type || !json_is_number(real_time) ||
        !json_is_number(cpu_time))
        return gm_fail(error, GM_BAD_INPUT, "it lacks its times or its row");
    if (strcmp(type, "iteration") != 0) return GM_OK;
    bench_row *row = &all->rows[family];
    if (!row->cells || !row->instances || !row->threads || !plausible(real) || cpu < 0)
        return gm_fail(error, GM_BAD_INPUT, "its time or its row's counts are out of range");
    if (row->samples == STATS_MAX_SAMPLES)
        return gm_fail(error, GM_BAD_INPUT, "a row has at most %d repetitions", STATS_MAX_SAMPLES);
    double cells = (double)row->cells / (double)row->instances;
    row->ns_per_cell[row->samples] = real / cells;
    row->cpu_ns_per_cell[row->samples++] = cpu / cells;
    return GM_OK;
}

static gm_status read_row(results *all, const json_t *object, gm_error *error) {
    bench_row row = {.build = {"", "", "", "", ""}};
    const json_t *build = json_object_get(object, "build");
    if (fields_read(object, row_fields, &row, &all->texts, error) ||
        fields_read(object, sweep_fields, &row.sweep, &all->texts, error) ||
        (build && fields_read(build, build_fields, &row.build, &all->texts, error)))
        return error->status;
    if (!build && row.role != ROLE_SOLUTION) row.build = all->build;
    if (!*row.solver) row.solver = row.label;
    row.failed = !strncmp(row.note, FAILED, strlen(FAILED));
    if (row.failed) row.note += strlen(FAILED);
    results_add_row(all, &row);
    return GM_OK;
}

static gm_status read_change(results *all, const json_t *object, gm_error *error) {
    compare_row change = {0};
    if (fields_read(object, change_fields, &change, &all->texts, error) ||
        fields_read(object, sweep_fields, &change.sweep, &all->texts, error))
        return error->status;
    if (change.verdict != CHANGE_WRONG &&
        !(plausible(change.ratio.value) && plausible(change.ratio.low) &&
          plausible(change.ratio.high)))
        return gm_fail(error, GM_BAD_INPUT, "its ratio is out of range");
    results_add_change(all, &change);
    return GM_OK;
}

static gm_status read_warning(results *all, const json_t *text, gm_error *error) {
    if (!json_is_string(text)) return gm_fail(error, GM_BAD_INPUT, "it is not a string");
    results_warn(all, "%s", json_string_value(text));
    return GM_OK;
}

static gm_status read_list(results *all, const json_t *file, const char *key,
                           gm_status (*read_item)(results *, const json_t *, gm_error *),
                           gm_error *error) {
    const json_t *list = json_object_get(file, key);
    if (!json_is_array(list)) return gm_fail(error, GM_BAD_INPUT, "\"%s\" is not a list", key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        gm_error cause;
        gm_status status = read_item(all, json_array_get(list, i), &cause);
        if (all->out_of_memory) return gm_fail_memory(error);
        if (status != GM_OK) return gm_fail(error, status, "%s[%zu]: %s", key, i, cause.cause);
    }
    return GM_OK;
}

static gm_status read_comparison(results *all, const json_t *file, gm_error *error) {
    gm_status status = fields_read(file, comparison_fields, all, &all->texts, error);
    for (size_t i = 0; i < SIDES && status == GM_OK; i++) {
        const json_t *side = json_object_get(file, side_keys[i]);
        status = fields_read(side, side_fields, &all->sides[i], &all->texts, error);
        if (status == GM_OK)
            status = fields_read(side, build_fields, &all->sides[i].build, &all->texts, error);
    }
    return status == GM_OK ? read_list(all, file, "rows", read_change, error) : status;
}

static gm_status read_file(results *all, const json_t *file, gm_error *error) {
    const json_t *context = json_object_get(file, "context");
    json_int_t format = json_integer_value(json_object_get(context, "gridmill_format"));
    if (format < 1)
        return gm_fail(
            error, GM_BAD_INPUT,
            "not a result file of gridmill; `bench --out` and `compare --out` write them");
    if (format > RESULTS_FORMAT)
        return gm_fail(error, GM_BAD_INPUT, "its format, %lld, needs a newer gridmill",
                       (long long)format);
    gm_status status = fields_read(context, context_fields, all, &all->texts, error);
    if (status == GM_OK)
        status = fields_read(context, build_fields, &all->build, &all->texts, error);
    if (status == GM_OK && json_object_get(file, "warnings"))
        status = read_list(all, file, "warnings", read_warning, error);
    if (status != GM_OK) return status;
    if (all->kind == RESULTS_COMPARISON) return read_comparison(all, file, error);
    status = read_list(all, file, "rows", read_row, error);
    return status == GM_OK ? read_list(all, file, "benchmarks", read_run, error) : status;
}

gm_status results_load(results *all, const char *path, gm_error *error) {
    *all = (results){.warnings = ""};
    gm_buffer text = {0};
    gm_status status = file_load(path, &text, error);
    if (status == GM_OK) {
        json_t *file = json_parse(text.data, text.size, "a result file", error);
        status = file ? read_file(all, file, error) : error->status;
        if (status != GM_OK) error->place.file = path;
        json_decref(file);
    }
    gm_buffer_free(&text);
    return status;
}
