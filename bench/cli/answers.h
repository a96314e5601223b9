/* What `solve` prints, and how it ends. */
#ifndef CLI_ANSWERS_H
#define CLI_ANSWERS_H

#include "cli/cli.h"

typedef struct cli_answers {
    enum { CLI_ANSWERS, CLI_JSON, CLI_DIGEST } output;
    bool keep_going;
    /* output_write(), unless it is replaced. Whoever supplies it explains its failure. */
    bool (*write)(const char *bytes, size_t size);
    const uint64_t *trace; /* if set, the containers left after each request of the next result */
    size_t trace_count;

    int exit_status;
    bool to_terminal, write_failed;
    uint64_t instances, cells, digest;
    gm_buffer text;
} cli_answers;

/* Reads --output and --keep-going, where the command has them. */
cli_answers cli_answers_open(const cli_args *args);
/* A gm_run's `sink` and `advance`, with the cli_answers as context. The sink prints answers and
 * errors, checks expected answers, and sums the batch digest. */
gm_status cli_answers_print(void *context, const gm_result *results, size_t count);
gm_status cli_answers_advance(void *context, uint64_t cells);
/* Its `format` and `write`, which take the results that need only be printed. */
bool cli_answers_format(const void *context, const gm_result *results, size_t count,
                        gm_buffer *text);
gm_status cli_answers_write(void *context, const gm_buffer *text, const gm_totals *totals);
/* Takes what the run returned, prints the digest if it is due, and returns the exit status. */
int cli_answers_close(cli_answers *answers, gm_status status);

#endif
