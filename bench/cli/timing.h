/* What the command lines of `bench`, `compare`, `history` and `profile` share. */
#ifndef CLI_TIMING_H
#define CLI_TIMING_H

#include "cli/solvers.h"
#include "measure/bench.h"

/* clang-format off */
#define CLI_TIMING_OPTIONS \
    {"input", "FILE", "time the instances in a file; - is standard input"}, \
    {"suite", "quick|full|sizes", "time a set of workloads"}, \
    {"output", "table|markdown|csv|json", "what to print (default table)"}, \
    {"out", "FILE", "also save the results, as JSON"}
/* clang-format on */

/* --threads as a list, or the fallback. */
thread_counts cli_thread_counts(const cli_args *args, thread_counts fallback);
/* Refuses an unclear choice among workloads, which are the operands from `first` on, --input and
 * --suite. Returns whether any of them was given. */
bool cli_check_inputs(const cli_args *args, size_t first);
/* Adds what they name. If they name nothing, a solver of one problem gets that problem's contest
 * workload, and a command gets each problem's. Otherwise it is the workload or suite `fallback`. */
gm_status cli_inputs(const cli_args *args, size_t first, solver *const *solvers, size_t count,
                     const char *fallback, inputs *all, gm_error *error);

/* Refuses an --out that could not be written, before the long work. */
gm_status cli_check_out(const cli_args *args, gm_error *error);
/* Whether --output is a table for people, and in which style. */
bool cli_prints_tables(const cli_args *args);
table_style cli_table_style(const cli_args *args);
/* Prints and frees `text`. */
gm_status cli_print(gm_buffer *text, gm_error *error);
/* Prints the warnings, prints JSON or CSV and saves --out as asked, even after a failure; then
 * gives the exit status. */
int cli_finish_results(const cli_args *args, results *all, gm_status status, const gm_error *error,
                       bool check_failed);

#endif
