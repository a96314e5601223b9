#include "report/report.h"
#include "cli/cli.h"
#include "os/process.h"
#include <stdlib.h>
#include <string.h>

static gm_status write_report(const cli_args *args, results *files, const char **names,
                              const char *path, gm_error *error) {
    for (size_t i = 0; i < args->operand_count; i++) {
        if (results_load(&files[i], args->operands[i], error)) return error->status;
        names[i] = results_keep(&files[i], args->operands[i]);
        if (files[i].out_of_memory) return gm_fail_memory(error);
    }
    if (file_check_writable(path, error)) return error->status;
    if (!process_can_start("gnuplot"))
        return gm_fail(error, GM_IO_ERROR,
                       "gnuplot draws the plots, and it is not in $PATH; on Debian or Ubuntu, "
                       "install gnuplot-nox");
    page report = {.path = path};
    report_files(&report, files, names, args->operand_count);
    return page_save(&report, error);
}

static int run(const cli_args *args) {
    const char *path = cli_text(args, "out", NULL);
    if (!path) cli_refuse(args, "name the report with --out FILE.html or --out FILE.md");
    const char *extension = strrchr(path, '.'); /* `--out *.json` would overwrite a result */
    if (extension && !strcmp(extension, ".json"))
        cli_refuse(args, "--out names the report, not a result file such as %s", path);
    results *files = calloc(args->operand_count, sizeof *files);
    const char **names = calloc(args->operand_count, sizeof *names);
    gm_error error;
    gm_status status =
        files && names ? write_report(args, files, names, path, &error) : gm_fail_memory(&error);
    for (size_t i = 0; files && i < args->operand_count; i++) results_free(&files[i]);
    free(files);
    free(names);
    return status ? complain_of(&error) : EXIT_DONE;
}

static const cli_option options[] = {
    {"out", "FILE", "FILE.html: one web page; FILE.md: Markdown, and SVG files beside it"},
    {0},
};

const cli_command cli_report_command = {
    .name = "report",
    .summary = "Turn result files into a page with plots",
    .usage = "FILE.json... --out FILE.html",
    .details = "Takes the files that `bench`, `compare` and `history` write with --out. Needs\n"
               "gnuplot.\n",
    .examples = "gridmill bench forklift --letters 4,8,26 --out sweep.json\n"
                "gridmill report sweep.json --out sweep.html\n"
                "gridmill report sweep.json --out sweep.md\n",
    .options = options,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
