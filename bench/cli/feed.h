/* The instances that `solve` and `render` take: from --generate, files or standard input. */
#ifndef CLI_FEED_H
#define CLI_FEED_H

#include "cli/cli.h"
#include "input/reader.h"

typedef struct cli_feed {
    gm_feed *feed;
    gm_workload workload; /* zeroed unless they are generated */
    gm_workload_feed generator;
    gm_reader *reader;
} cli_feed;

/* Reads the operands, --generate and the workload flags, --problem and --keep-going. `self` starts
 * zeroed, and must stay where it is. */
bool cli_feed_open(cli_feed *self, const cli_args *args, gm_error *error);
void cli_feed_close(cli_feed *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_feed, cli_feed_close)

#endif
