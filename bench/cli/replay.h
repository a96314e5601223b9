/* The commands that `stress` offers for pasting into a shell. */
#ifndef CLI_REPLAY_H
#define CLI_REPLAY_H

#include "cli/cli.h"
#include "search/stress.h"

/* One that shows the fault again. `is_saved` says that the file of --save holds its input. */
void show_replay(document *out, const cli_args *args, const stress_plan *plan,
                 const stress_result *result, bool is_saved);
/* One that makes the slowest family's instance. `workload` is its name and flags. */
void show_gen_command(document *out, const char *workload);

#endif
