#include "cli/feed.h"
#include "os/files.h"
#include <unistd.h>

static void open_workload(cli_feed *self, const cli_args *args, const char *name,
                          const gm_problem *problem) {
    self->workload = cli_workload(args, name);
    if (args->operand_count) cli_refuse(args, "give files or --generate, not both");
    if (problem && problem != self->workload.problem)
        cli_refuse(args, "%s is not a %s workload", name, problem->name);
    self->generator = gm_feed_workload(&self->workload);
    self->feed = &self->generator.feed;
}

static bool open_files(cli_feed *self, const cli_args *args, const gm_problem *problem,
                       gm_error *error) {
    static const char *const standard_input[] = {"-"};
    cli_no_workload(args);
    const char *const *paths = args->operand_count ? args->operands : standard_input;
    const size_t count = MAX(args->operand_count, 1);
    for (size_t i = 0; i < count; i++)
        if (!file_declare_input(paths[i], error)) return false;
    if (!args->operand_count && isatty(STDIN_FILENO)) notify("paste the input, then press Ctrl-D");
    const gm_reader_options options = {.problem = problem,
                                       .keep_going = cli_given(args, "keep-going")};
    self->reader = gm_reader_open(paths, count, options);
    self->feed = gm_reader_feed(self->reader);
    return true;
}

bool cli_feed_open(cli_feed *self, const cli_args *args, gm_error *error) {
    const gm_problem *problem = cli_problem(args, cli_text(args, "problem", NULL));
    const char *workload = cli_text(args, "generate", NULL);
    if (!workload) return open_files(self, args, problem, error);
    open_workload(self, args, workload, problem);
    return true;
}

void cli_feed_close(cli_feed *self) {
    gm_reader_close(self->reader);
}
