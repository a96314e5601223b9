/* What the command lines of `bench`, `compare`, `history` and `profile` share. */
#ifndef CLI_TIMING_H
#define CLI_TIMING_H

#include "cli/solvers.h"
#include "measure/file.h"
#include "measure/measure.h"

/* clang-format off */
#define CLI_FRESH_OPTION \
    {"fresh", NULL, "time each call of a solution from fresh state, as the judge would"}
#define CLI_OUTPUT_OPTION {"output", "table|markdown|csv|json", "what to print (default table)"}
#define CLI_TIMING_OPTIONS \
    {"input", "FILE", "time the instances in a file; - is standard input"}, \
    {"suite", "quick|full|sizes", "time a set of workloads"}, \
    CLI_OUTPUT_OPTION, \
    {"out", "FILE", "also save the results, as JSON"}, \
    {"verbose", NULL, "print every column, and who checked each row"}, \
    CLI_FRESH_OPTION
/* clang-format on */

/* --threads as a list, or the fallback. */
thread_counts cli_thread_counts(const cli_args *args, thread_counts fallback);
/* --threshold as a fraction. */
double cli_threshold(const cli_args *args);

/* What such a command holds while it runs. */
typedef struct cli_timing {
    const cli_args *args;
    size_t first_workload; /* among the operands */
    measure_plan plan;     /* as the options have it, with a list for faults */
    cli_solvers solvers;
    input_list inputs;
    results *all;
    document *conclusion; /* shown last */
} cli_timing;

/* Refuses bad values, and an unclear choice among workloads, --input and --suite. `seconds` is the
 * default of --seconds. */
cli_timing cli_timing_new(const cli_args *args, size_t first_workload, results_kind kind,
                          double seconds);
void cli_timing_clear(cli_timing *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_timing, cli_timing_clear)

/* Whether a workload, a workload flag, --input or --suite was given. */
bool cli_names_inputs(const cli_timing *self);
/* Adds the inputs that are named, each with enough instances for the most threads. If none is, a
 * solution among `solvers` gets the contest workload of each problem that it may solve. Without a
 * solution it is the workload `fallback`, or with NULL the quick suite. */
bool cli_add_inputs(cli_timing *self, const GPtrArray *solvers, thread_counts threads,
                    const char *fallback, gm_error *error);

/* Refuses, before the long work, an --out that could not take a file of this kind. */
bool cli_check_out(const cli_args *args, const file_kind *kind, gm_error *error);
/* Whether --output is for people, and then in which format. */
bool cli_prints_document(const cli_args *args);
document_format cli_document_format(const cli_args *args);
/* Shrinks and shows what the solvers failed on. */
void cli_show_faults(document *out, const cli_timing *self);
/* On standard error. */
void cli_print_warnings(const cli_timing *self);
bool cli_check_failed(const cli_timing *self);

typedef void results_view(document *out, const results *all, bool verbose);

/* Prints the view, the faults and the warnings, or JSON or CSV, and saves --out, even after a
 * failure. `error` is NULL if there was none. Returns the exit status. */
int cli_finish_results(cli_timing *self, results_view *view, const gm_error *error);

#endif
