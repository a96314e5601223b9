#include "cli/timing.h"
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

double cli_threshold(const cli_args *args) {
    return cli_real(args, "threshold", 0, 1000, 3) / 100;
}

cli_timing cli_timing_new(const cli_args *args, size_t first_workload, results_kind kind,
                          double seconds) {
    const bool has_workloads = args->operand_count > first_workload;
    const bool has_file = cli_given(args, "input"), has_suite = cli_given(args, "suite");
    const bool has_two = (has_workloads && (has_file || has_suite)) || (has_file && has_suite);
    if (has_two) cli_refuse(args, "give workloads, --input or --suite, but only one of them");
    if (has_file) cli_no_workload(args);
    measure_plan plan = {.limits = cli_solver_options(args).limits,
                         .seconds = cli_real(args, "seconds", 0.001, 3600, seconds),
                         .risk = RESULTS_RISK,
                         .fresh = cli_given(args, "fresh")};
    plan.faults = faults_new();
    return (cli_timing){.args = args,
                        .first_workload = first_workload,
                        .plan = plan,
                        .solvers = cli_solvers_new(args),
                        .inputs = input_list_new(1),
                        .all = results_new(kind),
                        .conclusion = document_new()};
}

void cli_timing_clear(cli_timing *self) {
    document_free(self->conclusion);
    results_free(self->all);
    g_ptr_array_unref(self->plan.faults);
    input_list_clear(&self->inputs);
    cli_solvers_clear(&self->solvers);
}

/* ---- Inputs ---- */

bool cli_names_inputs(const cli_timing *self) {
    const cli_args *args = self->args;
    gm_setting flags[CLI_MAX_OPTIONS];
    if (args->operand_count > self->first_workload || cli_workload_flags(args, flags)) return true;
    return cli_given(args, "input") || cli_given(args, "suite");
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
    return inputs_add_suite(list, suite, cli_text(args, "seed", "1"), error);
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
        /* The suite has workloads of both problems, but a single workload may not suit a kernel. */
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

bool cli_add_inputs(cli_timing *self, const GPtrArray *solvers, thread_counts threads,
                    const char *fallback, gm_error *error) {
    const cli_args *args = self->args;
    input_list *list = &self->inputs;
    list->threads = threads.list[threads.count - 1];
    if (!add_named(args, self->first_workload, list, error)) return false;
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

bool cli_check_out(const cli_args *args, const file_kind *kind, gm_error *error) {
    const char *path = cli_text(args, "out", NULL);
    if (!path) return true;
    signal(SIGPIPE, SIG_IGN); /* the file is wanted even if the reader of the table leaves */
    return file_check_output(path, kind, error);
}

bool cli_prints_document(const cli_args *args) {
    return !cli_chose(args, "output", "json") && !cli_chose(args, "output", "csv");
}

document_format cli_document_format(const cli_args *args) {
    return cli_chose(args, "output", "markdown") ? FORMAT_MARKDOWN : FORMAT_TEXT;
}

void cli_show_faults(document *out, const cli_timing *self) {
    const GPtrArray *faults = self->plan.faults;
    for (size_t i = 0; i < faults->len && !interrupted(); i++) {
        const fault *found = g_ptr_array_index(faults, i);
        gm_error error;
        if (!show_counterexample(out, found->solver, &found->instance.instance, self->plan.limits,
                                 SHRINK_SECONDS, &error))
            complain_of(&error);
    }
}

void cli_print_warnings(const cli_timing *self) {
    for (size_t i = 0; i < self->all->warnings->len; i++)
        notify("warning: %s", (const char *)self->all->warnings->pdata[i]);
}

bool cli_check_failed(const cli_timing *self) {
    return self->solvers.broken || results_have_failure(self->all);
}

static const char *partial_name(const char *path) {
    const char *extension = path_has_extension(path, ".json") ? strrchr(path, '.') : "";
    return keep("%.*s.partial%s", (int)(strlen(path) - strlen(extension)), path, extension);
}

/* A run that did not finish, or in which a check failed, never replaces a file: it goes beside. */
static bool save(const char *path, const results *all, bool is_sound, gm_error *error) {
    const bool goes_beside = !is_sound && file_has_content(path);
    const char *target = goes_beside ? partial_name(path) : path;
    if (!results_save(all, target, error)) return false;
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
    if (cli_chose(args, "output", "json"))
        results_write_json(all, text);
    else
        results_write_csv(all, text);
    output_write(text->str, text->len);
}

int cli_finish_results(cli_timing *self, results_view *view, const gm_error *error) {
    const cli_args *args = self->args;
    results *all = self->all;
    g_autoptr(document) shown = document_new();
    if (all->rows->len && cli_prints_document(args)) view(shown, all, cli_given(args, "verbose"));
    document_append(shown, self->solvers.verdicts);
    cli_show_faults(shown, self);
    document_append(shown, self->conclusion);
    progress_clear();

    all->complete = !error;
    const bool check_failed = cli_check_failed(self);
    int exit_status = check_failed ? EXIT_CHECK_FAILED : EXIT_DONE;
    const char *path = cli_text(args, "out", NULL);
    const bool is_sound = all->complete && !check_failed;
    gm_error unsaved;
    if (path && all->rows->len && !save(path, all, is_sound, &unsaved))
        exit_status = complain_of(&unsaved);

    if (cli_document_format(args) == FORMAT_MARKDOWN)
        print_markdown(all, shown, error);
    else if (cli_prints_document(args))
        document_print(shown, FORMAT_TEXT);
    else
        print_for_scripts(args, all, shown);
    cli_print_warnings(self);
    return error ? complain_of(error) : exit_status;
}
