#include "cli/timing.h"
#include "measure/file.h"
#include "report/notes.h"
#include "search/fault.h"
#include <signal.h>
#include <string.h>

#define SHRINK_SECONDS 2.0

/* ---- Options ---- */

static bool parse_thread_counts(const char *text, thread_counts *counts) {
    g_auto(GStrv) numerals = g_strsplit(text, ",", -1);
    guint64 previous = 0;
    for (char **numeral = numerals; *numeral; numeral++) {
        if (counts->count == MAX_THREAD_COUNTS || previous == GM_MAX_THREADS) return false;
        if (!g_ascii_string_to_unsigned(*numeral, 10, previous + 1, GM_MAX_THREADS, &previous,
                                        NULL))
            return false;
        counts->list[counts->count++] = (unsigned)previous;
    }
    return counts->count > 0;
}

thread_counts cli_thread_counts(const cli_args *args, thread_counts fallback) {
    const char *text = cli_text(args, "threads", NULL);
    if (!text) return fallback;
    thread_counts counts = {.count = 0};
    if (parse_thread_counts(text, &counts)) return counts;
    cli_refuse(args,
               "--threads takes up to %d rising numbers from 1 to %d, such as 1,2,4, not '%s'",
               MAX_THREAD_COUNTS, GM_MAX_THREADS, text);
}

measure_plan cli_measure_plan(const cli_args *args, double seconds) {
    return (measure_plan){.limits = cli_solver_options(args).limits,
                          .seconds = cli_real(args, "seconds", 0.001, 3600, seconds),
                          .risk = RESULTS_RISK,
                          .fresh = cli_given(args, "fresh")};
}

/* ---- Inputs ---- */

bool cli_check_inputs(const cli_args *args, size_t first) {
    const bool has_workloads = args->operand_count > first;
    const bool has_file = cli_given(args, "input"), has_suite = cli_given(args, "suite");
    const bool has_two = (has_workloads && (has_file || has_suite)) || (has_file && has_suite);
    if (has_two) cli_refuse(args, "give workloads, --input or --suite, but only one of them");
    if (has_file) cli_no_workload(args);
    return has_workloads || has_file || has_suite;
}

static bool add_workloads(const cli_args *args, const char *name, input_list *list,
                          gm_error *error) {
    gm_setting flags[CLI_MAX_OPTIONS];
    return inputs_add_workloads(list, name, flags, cli_workload_flags(args, flags), error);
}

static bool add_suite(const cli_args *args, const char *suite, input_list *list, gm_error *error) {
    for (const cli_option *flag = cli_workload_options; flag->name; flag++)
        if (cli_given(args, flag->name) && !g_str_equal(flag->name, "seed"))
            return fail(error, GM_BAD_INPUT, "--%s needs a workload, such as light or forklift",
                        flag->name);
    gm_workload seeded;
    const gm_setting seed = {.flag = "seed", .value = cli_text(args, "seed", "1")};
    if (gm_workload_make(&seeded, gm_workload_name(0), &seed, 1, error) != GM_OK) return false;
    return inputs_add_suite(list, suite, seeded.seed, error);
}

static bool add_contest_workloads(const cli_args *args, const solver *asked, input_list *list,
                                  gm_error *error) {
    cli_note_both_problems(asked);
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        if (solver_takes(asked, *problem) && !add_workloads(args, (*problem)->name, list, error))
            return false;
    return true;
}

static bool add_defaults(const cli_args *args, const GPtrArray *solvers, const char *fallback,
                         input_list *list, gm_error *error) {
    for (size_t i = 0; i < solvers->len; i++) {
        const solver *asked = g_ptr_array_index(solvers, i);
        const solver_info *about = solver_about(asked);
        /* The suite has workloads for every kernel, but a single workload may not suit one. */
        const bool has_own_default = about->role == ROLE_SOLUTION || (fallback && about->problem);
        if (has_own_default && !add_contest_workloads(args, asked, list, error)) return false;
    }
    if (list->inputs->len) return true;
    if (fallback) return add_workloads(args, fallback, list, error);
    return add_suite(args, "quick", list, error);
}

static bool add_named(const cli_args *args, size_t first, input_list *list, gm_error *error) {
    if (cli_given(args, "input")) return inputs_add_file(list, cli_text(args, "input", ""), error);
    if (cli_given(args, "suite")) return add_suite(args, cli_text(args, "suite", ""), list, error);
    for (size_t i = first; i < args->operand_count; i++)
        if (!add_workloads(args, args->operands[i], list, error)) return false;
    return true;
}

static bool takes_any(const solver *asked, const input_list *list) {
    for (size_t i = 0; i < list->inputs->len; i++) {
        const input *in = g_ptr_array_index(list->inputs, i);
        if (solver_takes(asked, in->problem)) return true;
    }
    return false;
}

bool cli_inputs(const cli_args *args, size_t first, const GPtrArray *solvers, const char *fallback,
                input_list *list, gm_error *error) {
    if (!add_named(args, first, list, error)) return false;
    if (!list->inputs->len && !add_defaults(args, solvers, fallback, list, error)) return false;
    for (size_t i = 0; i < solvers->len; i++) {
        const solver *asked = g_ptr_array_index(solvers, i);
        const solver_info *about = solver_about(asked);
        if (about->role == ROLE_SOLUTION && !takes_any(asked, list))
            return fail(error, GM_BAD_INPUT,
                        "%s solves %s, but the instances are of another problem", about->word,
                        about->problem->name);
    }
    return true;
}

/* ---- Output ---- */

bool cli_check_out(const cli_args *args, const results *all, gm_error *error) {
    const char *path = cli_text(args, "out", NULL);
    if (!path) return true;
    signal(SIGPIPE, SIG_IGN); /* the file is wanted even if the reader of the table leaves */
    return file_check_output(path, results_file_kind(all), error);
}

static bool prints(const cli_args *args, const char *output) {
    return g_str_equal(cli_text(args, "output", ""), output);
}

bool cli_prints_document(const cli_args *args) {
    return !prints(args, "json") && !prints(args, "csv");
}

void cli_show_faults(document *out, const GPtrArray *faults, run_limits limits) {
    for (size_t i = 0; i < faults->len && !interrupted(); i++) {
        const fault *found = g_ptr_array_index(faults, i);
        gm_error error;
        if (!show_counterexample(out, found->solver, &found->instance.instance, limits,
                                 SHRINK_SECONDS, &error))
            complain_of(&error);
    }
}

static const char *partial_name(const char *path) {
    const char *extension = g_str_has_suffix(path, ".json") ? ".json" : "";
    return keep("%.*s.partial%s", (int)(strlen(path) - strlen(extension)), path, extension);
}

/* A run that did not finish, or in which a check failed, never replaces a file: it goes beside. */
static bool save(const char *path, const results *all, bool is_sound, gm_error *error) {
    const bool goes_beside = !is_sound && file_has_content(path);
    const char *target = goes_beside ? partial_name(path) : path;
    g_autoptr(GString) text = g_string_new(NULL);
    results_write_json(all, text);
    if (!file_save(target, results_file_kind(all), text->str, text->len, error)) return false;
    if (goes_beside)
        notify("%s is kept, and this run's rows are in %s", path, target);
    else if (!all->complete)
        notify("%s has the rows that were finished", path);
    return true;
}

/* Markdown is for posting, so it holds all that standard error is told. */
static void print_markdown(const results *all, document *shown, const gm_error *error) {
    if (error) document_conclusion(shown, TONE_BAD, "gridmill stopped: %s", describe_error(error));
    for (size_t i = 0; i < all->warnings->len; i++)
        document_warning(shown, "%s", (const char *)g_ptr_array_index(all->warnings, i));
    document_print(shown, FORMAT_MARKDOWN);
}

/* What people must know of these figures goes to standard error. */
static void print_for_scripts(const cli_args *args, const results *all, document *faults) {
    g_autoptr(GString) text = g_string_new(NULL);
    show_methods(faults, all);
    document_write(faults, FORMAT_TEXT, text);
    if (text->len) notify("%s", g_strchomp(text->str));
    if (!all->rows->len) return;
    g_string_truncate(text, 0);
    if (prints(args, "json"))
        results_write_json(all, text);
    else
        results_write_csv(all, text);
    output_write(text->str, text->len);
}

int cli_finish_results(const cli_args *args, results *all, document *shown, const gm_error *error,
                       bool has_broken_solver) {
    progress_clear();
    all->complete = !error;
    const bool check_failed = has_broken_solver || results_have_failure(all);
    int exit_status = check_failed ? EXIT_CHECK_FAILED : EXIT_DONE;
    const char *path = cli_text(args, "out", NULL);
    const bool is_sound = all->complete && !check_failed;
    gm_error unsaved;
    if (path && all->rows->len && !save(path, all, is_sound, &unsaved))
        exit_status = complain_of(&unsaved);

    if (prints(args, "markdown"))
        print_markdown(all, shown, error);
    else if (cli_prints_document(args))
        document_print(shown, FORMAT_TEXT);
    else
        print_for_scripts(args, all, shown);
    for (size_t i = 0; i < all->warnings->len; i++)
        notify("warning: %s", (const char *)g_ptr_array_index(all->warnings, i));
    return error ? complain_of(error) : exit_status;
}
