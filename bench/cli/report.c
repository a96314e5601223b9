#include "report/report.h"
#include "cli/cli.h"
#include "measure/file.h"
#include "search/standings.h"

static void clear_file(void *file) {
    results_free(((report_file *)file)->run);
}

static bool write_report(const cli_args *args, const char *path, gm_error *error) {
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(report_file));
    g_array_set_clear_func(files, clear_file);
    g_autoptr(document) standings = document_new();
    for (size_t i = 0; i < args->operand_count; i++) {
        const char *name = args->operands[i];
        g_autoptr(results) run = results_load(name, error);
        if (!run) return false;
        if (run->kind == RESULTS_STANDINGS) {
            if (!standings_report(standings, name, run, error)) return false;
            continue;
        }
        const report_file file = {.name = name, .run = g_steal_pointer(&run)};
        g_array_append_val(files, file);
    }
    if (!file_check_output(path, document_file_kind(path), error)) return false;

    g_autoptr(document) report = document_new();
    document_heading(report, 1, "gridmill results");
    report_files(report, (const report_file *)files->data, files->len);
    document_append(report, standings);
    return document_save(report, path, error);
}

static int run(const cli_args *args) {
    const char *path = cli_text(args, "out", NULL);
    if (!path) cli_refuse(args, "name the report with --out FILE.html or --out FILE.md");
    if (path_has_extension(path, ".json"))
        cli_refuse(args, "--out names the report, not a result file such as %s", path);
    gm_error error;
    return write_report(args, path, &error) ? EXIT_DONE : complain_of(&error);
}

static const cli_option options[] = {
    {"out", "FILE", "FILE.html: one web page; FILE.md: Markdown, and SVG files beside it"},
    {0},
};

const cli_command cli_report_command = {
    .name = "report",
    .summary = "Turn result files into a page with plots",
    .usage = "FILE.json... --out FILE.html",
    .details = "Takes the files that `bench`, `compare`, `history` and `judge` write with --out.\n"
               "Plots need gnuplot.\n",
    .examples = "gridmill bench forklift --letters 4,8,26 --out sweep.json\n"
                "gridmill report sweep.json --out sweep.html\n"
                "gridmill report sweep.json --out sweep.md\n",
    .options = options,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
