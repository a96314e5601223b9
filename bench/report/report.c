#include "report/report.h"
#include "report/bench.h"
#include "report/changes.h"
#include "report/notes.h"
#include "report/sections.h"
#include "report/words.h"
#include <inttypes.h>

/* The run without a suite's sweeps of sizes and threads, unless it has nothing else. */
static results *main_rows(const results *run) {
    const bool is_filtered = has_group(run, GROUP_WORKLOADS);
    results *chosen = results_new(RESULTS_BENCH);
    EACH_ROW (row, rows_in(run->rows))
        if (!is_filtered || row->group == GROUP_WORKLOADS || row->failed) results_add(chosen, row);
    return chosen;
}

/* ---- The summary ---- */

/* On the most threads that any row has. */
static void summarise_threads(document *out, const results *run) {
    const uint64_t most = most_threads(run, true);
    gain_range gains = {0};
    EACH_INPUT (peers, run)
        EACH_ROW (row, peers) {
            const result_row *first = with_fewer_threads(peers, row);
            if (first && first->threads == 1 && row->threads == most)
                gain_range_add(&gains, row_speedup(row, first).value, row, first);
        }
    if (gains.count)
        document_item(out, "On %" PRIu64 " threads, a solver is %s.", most,
                      describe_gains(gains, "on one"));
}

static void summarise_bench(document *out, const results *run) {
    g_autoptr(results) chosen = main_rows(run);
    show_bench_conclusion(out, chosen);
    summarise_threads(out, chosen);
}

/* The first of the files has all their rows. */
static void summarise(document *out, const report_file *files, size_t count) {
    const results *run = files->run;
    if (run->kind == RESULTS_COMPARISON)
        show_comparison_conclusion(out, run);
    else if (*run->history)
        show_history_conclusion(out, run);
    else
        summarise_bench(out, run);
    const char *verification = describe_verification(run);
    if (*verification) document_item(out, "%s", verification);
    for (size_t i = 0; i < count; i++)
        document_item(out, "From %s, measured at %s.", files[i].name, files[i].run->date);
    document_item(out, "Machine: %s", describe_machine(run->machine));
}

static void warn(document *out, const report_part *part, const report_file *files, size_t count) {
    const GPtrArray *warnings = part->run->warnings;
    const char *where = part->name ? keep(" (%s)", part->name) : "";
    for (size_t i = 0; i < count; i++)
        if (!files[i].run->complete)
            document_warning(out, "the run in %s did not finish, so some rows are missing.",
                             files[i].name);
    for (size_t i = 0; i < warnings->len; i++)
        document_warning(out, "%s%s", (const char *)warnings->pdata[i], where);
}

/* ---- The method ---- */

/* Of all the ratios that two rows of one input could give. */
static const char *describe_clock(const results *run) {
    const bool is_old =
        g_str_equal(run->build.version, "1.0.0") || g_str_equal(run->build.version, "1.1.0");
    if (is_old && run->kind == RESULTS_COMPARISON)
        return "The file does not say which clock the ratios are by.";
    bool by_cpu = false, by_wall = false;
    EACH_INPUT (peers, run)
        EACH_ROW (one, peers)
            EACH_ROW (other, peers) {
                if (one == other || !row_is_timed(one) || !row_is_timed(other)) continue;
                if (rows_use_cpu_time(one, other))
                    by_cpu = true;
                else
                    by_wall = true;
            }
    if (by_cpu && by_wall)
        return "A ratio of two rows that ran on one thread and never waited is by processor time, "
               "which leaves out other programs' turns. Every other ratio is by the wall clock.";
    if (by_cpu) return "Ratios are by processor time, which leaves out other programs' turns.";
    return by_wall ? "Ratios are by the wall clock." : "";
}

static const char *describe_rounds(const results *run) {
    const char *const together =
        "A workload's rows took short turns in shuffled rounds, each of which gave a repetition. A "
        "ratio is the median of the rounds' ratios, with the sign test's interval.";
    const char *const unpaired_ratio = "is that of two medians, and its Mann-Whitney interval "
                                       "leaves out any drift of the machine.";
    bool any_paired = false;
    g_autoptr(GPtrArray) apart = g_ptr_array_new();
    EACH_ROW (row, rows_in(run->rows)) {
        if (!row_is_timed(row)) continue;
        if (row->paired)
            any_paired = true;
        else
            add_once(apart, name_of_row(row));
    }
    if (!apart->len) return together;
    if (!any_paired) return keep("The rows ran one after another. A ratio %s", unpaired_ratio);
    return keep("%s Some rows ran apart from the rounds (%s). A ratio with such a row %s", together,
                join_names(apart), unpaired_ratio);
}

static void report_method(const report_part *part) {
    const results *run = part->run;
    const bool is_comparison = run->kind == RESULTS_COMPARISON;
    report_section(part, "Machine and method");
    if (is_comparison)
        show_sides(part->out, run, true);
    else
        show_origin(part->out, run);
    document_paragraph(
        part->out,
        "Instances are made before the clock starts. A time is the median of a row's "
        "repetitions, by the wall clock. %s",
        describe_clock(run));
    document_paragraph(part->out, "%s",
                       is_comparison ? describe_pairing(run) : describe_rounds(run));
    document_paragraph(part->out,
                       "A figure in brackets, or a bar in a plot, is a 95%% interval. It "
                       "is left out where the repetitions are too few for one.");
}

/* ---- The sections ---- */

static void report_bench(const report_part *part) {
    g_autoptr(results) chosen = main_rows(part->run);
    if (!chosen->rows->len) return;
    report_section(part, "Overview");
    show_overview(part->out, chosen);
    show_notes(part->out, part->run);
    show_methods(part->out, part->run);
    report_solvers(part);
    report_speedups(part);
    report_sweeps(part);
    report_threads(part);
    report_latency(part);
    report_reading(part);
    report_method(part);
    report_section(part, "Every row");
    document_paragraph(part->out,
                       "A column \"vs X\" says how many times as fast as X a row is. Memory is the "
                       "peak beyond the input. \"Timed on\" counts the instances of a row that was "
                       "too slow for them all.");
    show_every_row(part->out, part->run);
}

static void report_run(const report_part *part) {
    if (part->run->kind == RESULTS_COMPARISON) {
        report_comparison(part);
        report_sweeps(part);
        report_method(part);
    } else if (*part->run->history) {
        report_history(part);
        report_method(part);
    } else {
        report_bench(part);
    }
}

/* ---- Several files ---- */

static bool is_plain_bench(const results *run) {
    return run->kind == RESULTS_BENCH && !*run->history;
}

static bool continues_run(const results *run, const results *next) {
    if (!is_plain_bench(run) || !is_plain_bench(next)) return false;
    if (differing_machines(run->machine, next->machine)) return false;
    if (!g_str_equal(describe_build(run->build), describe_build(next->build))) return false;
    EACH_ROW (row, rows_in(run->rows))
        EACH_ROW (other, rows_in(next->rows))
            if (row->group == other->group && g_str_equal(row->workload, other->workload))
                return false;
    return true;
}

/* Gives the first file the rows of those that continue it. Returns how many files that makes. */
static size_t join_files(const report_file *files, size_t count) {
    size_t joined = 1;
    for (; joined < count && continues_run(files->run, files[joined].run); joined++) {
        const results *next = files[joined].run;
        EACH_ROW (row, rows_in(next->rows)) results_add(files->run, row);
        results_take_warnings(files->run, next);
    }
    return joined;
}

void report_files(document *out, const report_file *files, size_t count) {
    g_autoptr(document) warnings = document_new();
    g_autoptr(document) sections = document_new();
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    size_t joined = 0;
    for (size_t first = 0; first < count; first += joined) {
        joined = join_files(files + first, count - first);
        summarise(out, files + first, joined);
        report_part part = {.out = sections, .run = files[first].run, .headings = headings};
        if (joined < count)
            part.name = keep("%s%s", files[first].name, joined > 1 ? " and more" : "");
        warn(warnings, &part, files + first, joined);
        report_run(&part);
    }
    document_append(out, warnings);
    document_append(out, sections);
}
