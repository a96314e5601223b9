#include "cli/timing.h"
#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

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

bool cli_check_subjects(const cli_args *args, size_t first) {
    const bool named = args->operand_count > first;
    const int ways = named + cli_given(args, "input") + cli_given(args, "suite");
    if (ways > 1) cli_refuse(args, "give workloads, --input or --suite, but only one of them");
    if (cli_given(args, "input")) cli_no_workload(args);
    for (size_t i = first; i < args->operand_count; i++) cli_workload(args, args->operands[i]);
    for (const cli_option *flag = cli_workload_options; !named && flag->name; flag++)
        if (cli_given(args, flag->name) && strcmp(flag->name, "seed") != 0)
            cli_refuse(args, "--%s needs a workload, such as light or forklift", flag->name);
    cli_integer(args, "seed", 0, UINT64_MAX, 1);
    return ways;
}

gm_status cli_subjects(const cli_args *args, size_t first, unsigned threads, subjects *all,
                       gm_error *error) {
    const char *input = cli_text(args, "input", NULL);
    gm_status status = GM_OK;
    if (input)
        status = subjects_add_file(all, input, error);
    else if (args->operand_count == first)
        status = subjects_add_suite(all, cli_text(args, "suite", "quick"),
                                    cli_integer(args, "seed", 0, UINT64_MAX, 1), threads, error);
    for (size_t i = first; i < args->operand_count && status == GM_OK; i++)
        status = subjects_add_workload(all, cli_workload(args, args->operands[i]), threads, error);
    for (size_t i = 0; i < all->count && status == GM_OK; i++)
        if (all->list[i].cells < FEW_CELLS)
            complain(EXIT_DONE, "warning: %s is so small that the CPU may learn it by heart",
                     all->list[i].name);
    return status;
}

gm_status cli_check_out(const cli_args *args, gm_error *error) {
    const char *path = cli_text(args, "out", NULL);
    if (path)
        signal(SIGPIPE, SIG_IGN); /* the file is wanted even if the reader of the table leaves */
    return path ? file_check_writable(path, error) : GM_OK;
}

bool cli_prints_json(const cli_args *args) {
    return !strcmp(cli_text(args, "output", ""), "json");
}

table_style cli_table_style(const cli_args *args) {
    return strcmp(cli_text(args, "output", ""), "markdown") ? TABLE_TEXT : TABLE_MARKDOWN;
}

gm_status cli_print(gm_buffer *text, gm_error *error) {
    const gm_status status = text->failed ? gm_fail_memory(error) : GM_OK;
    progress_clear();
    if (status == GM_OK && text->size) fwrite(text->data, 1, text->size, stdout);
    fflush(stdout);
    gm_buffer_free(text);
    return status;
}

int cli_finish_results(const cli_args *args, results *all, gm_status status, const gm_error *error,
                       bool check_failed) {
    int exit_status = check_failed ? EXIT_CHECK_FAILED : EXIT_DONE;
    if (status != GM_OK) exit_status = complain_of(error);
    all->complete = status == GM_OK;
    const char *path = cli_text(args, "out", NULL);
    if (!all->count || !(path || cli_prints_json(args))) return exit_status;

    gm_buffer text = {0};
    gm_error unsaved;
    results_write(all, &text);
    if (path && !text.failed) {
        if (file_save(path, text.data, text.size, &unsaved))
            exit_status = complain_of(&unsaved);
        else if (!all->complete)
            complain(exit_status, "%s has the rows that were finished", path);
    }
    if (!cli_prints_json(args)) text.size = 0;
    return cli_print(&text, &unsaved) ? complain_of(&unsaved) : exit_status;
}
