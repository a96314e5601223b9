#include "cli/timing.h"
#include "report/show.h"
#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

thread_counts cli_thread_counts(const cli_args *args, thread_counts fallback) {
    const char *text = cli_text(args, "threads", NULL);
    if (!text) return fallback;
    thread_counts counts = {0};
    for (char *end = NULL; !end || *end;) {
        const char *start = end ? end + 1 : text;
        unsigned long count = strtoul(start, &end, 10);
        if (!isdigit((unsigned char)*start) || (*end && *end != ',') || count > GM_MAX_THREADS ||
            count <= (counts.count ? counts.list[counts.count - 1] : 0) ||
            counts.count == MAX_THREAD_COUNTS)
            cli_refuse(args,
                       "--threads takes up to %d rising numbers from 1 to %d, such as 1,2,4, "
                       "not '%s'",
                       MAX_THREAD_COUNTS, GM_MAX_THREADS, text);
        counts.list[counts.count++] = (unsigned)count;
    }
    return counts;
}

bool cli_check_inputs(const cli_args *args, size_t first) {
    const int ways =
        (args->operand_count > first) + cli_given(args, "input") + cli_given(args, "suite");
    if (ways > 1) cli_refuse(args, "give workloads, --input or --suite, but only one of them");
    if (cli_given(args, "input")) cli_no_workload(args);
    return ways;
}

static gm_status add_workloads(const cli_args *args, const char *name, inputs *all,
                               gm_error *error) {
    gm_setting flags[CLI_MAX_OPTIONS];
    return inputs_add_workloads(all, name, flags, cli_workload_flags(args, flags), error);
}

static gm_status add_suite(const cli_args *args, const char *suite, inputs *all, gm_error *error) {
    for (const cli_option *flag = cli_workload_options; flag->name; flag++)
        if (cli_given(args, flag->name) && strcmp(flag->name, "seed") != 0)
            return gm_fail(error, GM_BAD_INPUT, "--%s needs a workload, such as light or forklift",
                           flag->name);
    gm_workload seeded;
    const gm_setting seed = {"seed", cli_text(args, "seed", "1")};
    if (gm_workload_make(&seeded, gm_workload_name(0), &seed, 1, error)) return error->status;
    return inputs_add_suite(all, suite, seeded.seed, error);
}

static gm_status add_defaults(const cli_args *args, solver *const *solvers, size_t count,
                              const char *fallback, inputs *all, gm_error *error) {
    for (size_t i = 0; i < count; i++) {
        const solver_info *about = solver_about(solvers[i]);
        /* Our own kernels run on the suite, which has workloads for each. */
        if (about->kernel && (!about->problem || !all->stream)) continue;
        cli_note_both_problems(solvers[i]);
        for (const gm_problem *const *problem = gm_problems; *problem; problem++)
            if (solver_takes(solvers[i], *problem) &&
                add_workloads(args, (*problem)->name, all, error))
                return error->status;
    }
    if (all->count) return GM_OK;
    return (strcmp(fallback, "quick") ? add_workloads : add_suite)(args, fallback, all, error);
}

gm_status cli_inputs(const cli_args *args, size_t first, solver *const *solvers, size_t count,
                     const char *fallback, inputs *all, gm_error *error) {
    gm_status status = GM_OK;
    if (cli_given(args, "input"))
        status = inputs_add_file(all, cli_text(args, "input", ""), error);
    else if (cli_given(args, "suite"))
        status = add_suite(args, cli_text(args, "suite", ""), all, error);
    else if (args->operand_count == first)
        status = add_defaults(args, solvers, count, fallback, all, error);
    for (size_t i = first; i < args->operand_count && status == GM_OK; i++)
        status = add_workloads(args, args->operands[i], all, error);
    for (size_t i = 0; i < count && status == GM_OK; i++) {
        const solver_info *about = solver_about(solvers[i]);
        bool used = about->kernel;
        for (size_t k = 0; k < all->count; k++)
            used |= solver_takes(solvers[i], all->list[k].problem);
        if (!used)
            status = gm_fail(error, GM_BAD_INPUT,
                             "%s solves %s, but the instances are of another problem", about->word,
                             about->problem->name);
    }
    return status;
}

gm_status cli_check_out(const cli_args *args, gm_error *error) {
    const char *path = cli_text(args, "out", NULL);
    if (path)
        signal(SIGPIPE, SIG_IGN); /* the file is wanted even if the reader of the table leaves */
    return path ? file_check_writable(path, error) : GM_OK;
}

static bool prints(const cli_args *args, const char *output) {
    return !strcmp(cli_text(args, "output", ""), output);
}

bool cli_prints_tables(const cli_args *args) {
    return !prints(args, "json") && !prints(args, "csv");
}

table_style cli_table_style(const cli_args *args) {
    return prints(args, "csv") ? TABLE_CSV : prints(args, "markdown") ? TABLE_MARKDOWN : TABLE_TEXT;
}

gm_status cli_print(gm_buffer *text, gm_error *error) {
    const gm_status status = text->failed ? gm_fail_memory(error) : GM_OK;
    progress_clear();
    if (status == GM_OK) output_write(text->data, text->size);
    gm_buffer_free(text);
    return status;
}

/* The rows of a run that did not finish never replace a file: they go beside it. */
static int save(const char *path, const results *all, const gm_buffer *text, int exit_status) {
    gm_buffer beside = {0};
    struct stat existing;
    if (!all->complete && !stat(path, &existing) && S_ISREG(existing.st_mode) && existing.st_size) {
        const char *dot = strrchr(path, '.');
        const size_t stem = dot && !strcmp(dot, ".json") ? (size_t)(dot - path) : strlen(path);
        if (!gm_buffer_printf(&beside, "%.*s.partial%s", (int)stem, path, path + stem))
            return complain_of_memory();
        path = beside.data;
    }
    gm_error error;
    if (file_save(path, text->data, text->size, &error))
        exit_status = complain_of(&error);
    else if (!all->complete)
        complain(exit_status, "%s has the rows that were finished", path);
    gm_buffer_free(&beside);
    return exit_status;
}

int cli_finish_results(const cli_args *args, results *all, gm_status status, const gm_error *error,
                       bool check_failed) {
    for (const char *line = all->warnings, *end; (end = strchr(line, '\n')); line = end + 1)
        complain(EXIT_DONE, "warning: %.*s", (int)(end - line), line);
    int exit_status = check_failed ? EXIT_CHECK_FAILED : EXIT_DONE;
    if (status != GM_OK) exit_status = complain_of(error);
    all->complete = status == GM_OK;
    const char *path = cli_text(args, "out", NULL);
    if (!all->count || (!path && cli_prints_tables(args))) return exit_status;

    gm_buffer text = {0};
    results_write(all, &text);
    if (path && !text.failed) exit_status = save(path, all, &text, exit_status);
    if (!prints(args, "json")) text.size = 0;
    if (prints(args, "csv")) show_csv(all, &text);
    gm_error unprinted;
    return cli_print(&text, &unprinted) ? complain_of(&unprinted) : exit_status;
}
