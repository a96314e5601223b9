/* What the command lines of `bench`, `compare`, `history` and `profile` share. */
#ifndef CLI_TIMING_H
#define CLI_TIMING_H

#include "cli/solvers.h"
#include "measure/measure.h"

/* clang-format off */
#define CLI_FRESH_OPTION \
    {"fresh", NULL, "time each call of a solution from fresh state, as the judge would"}
#define CLI_TIMING_OPTIONS \
    {"input", "FILE", "time the instances in a file; - is standard input"}, \
    {"suite", "quick|full|sizes", "time a set of workloads"}, \
    {"output", "table|markdown|csv|json", "what to print (default table)"}, \
    {"out", "FILE", "also save the results, as JSON"}, \
    {"verbose", NULL, "print every column, and who checked each row"}, \
    CLI_FRESH_OPTION
/* clang-format on */

/* --threads as a list, or the fallback. */
thread_counts cli_thread_counts(const cli_args *args, thread_counts fallback);
/* Refuses an unclear choice among workloads, which are the operands from `first` on, --input and
 * --suite. Returns whether any of them was given. */
bool cli_check_inputs(const cli_args *args, size_t first);
/* Adds what they name. If they name nothing, a solution gets the contest workload of each problem
 * that it may solve. Without a solution it is the workload `fallback`, or with NULL the quick
 * suite. */
bool cli_inputs(const cli_args *args, size_t first, const GPtrArray *solvers, const char *fallback,
                input_list *list, gm_error *error);

/* What the options say of measuring. `seconds` is the default of --seconds. */
measure_plan cli_measure_plan(const cli_args *args, double seconds);

/* Refuses an --out that could not take these results, before the long work. */
bool cli_check_out(const cli_args *args, const results *all, gm_error *error);
/* Whether --output is for people. */
bool cli_prints_document(const cli_args *args);
/* Shrinks and shows what the solvers failed on. */
void cli_show_faults(document *out, const GPtrArray *faults, run_limits limits);
/* Prints `shown` and the warnings, or JSON or CSV, and saves --out, even after a failure. `error`
 * is NULL if there was none. Beside JSON or CSV, `shown` goes to standard error. Returns the exit
 * status. */
int cli_finish_results(const cli_args *args, results *all, document *shown, const gm_error *error,
                       bool has_broken_solver);

#endif
