#include "cli/answers.h"
#include "forklift/forklift.h"
#include "input/reader.h"
#include "os/files.h"
#include "solver/engine/engine.h"
#include <unistd.h>

/* If the instance has requests, counts the containers left after each. */
static gm_status trace(gm_instance *instance, gm_arena *arena, cli_answers *answers) {
    answers->trace = NULL;
    if (instance->error || !instance->problem->has_requests) return GM_OK;
    gm_status status = gm_instance_load(instance, arena, &(gm_error){0});
    if (status) return status;
    uint64_t *left = gm_arena_take(arena, (instance->request_count + 1) * sizeof *left);
    if (!left) return GM_NO_MEMORY;
    answers->trace = left;
    answers->trace_count = instance->request_count;
    return gm_forklift_trace(instance, left, NULL, NULL);
}

/* The runner's results do not include their instances, so tracing runs them one at a time. Bad ones
 * go to the runner too, where feed_visit() would stop. */
static gm_status run_traced(gm_runner *runner, gm_feed *feed, const gm_run *run) {
    g_auto(gm_arena) arena = {0};
    gm_status status = GM_OK;
    while (!status) {
        gm_arena_reset(&arena);
        gm_instance instance = {0};
        if (!feed->next(feed, &arena, &instance)) break;
        gm_feed_complete(feed, &arena, &instance);
        gm_array_feed one = gm_feed_array(&instance, 1);
        status = trace(&instance, &arena, run->context);
        if (!status) status = gm_runner_run(runner, &one.feed, run, &(gm_totals){0});
    }
    return status;
}

typedef struct solving {
    const gm_problem *problem;
    const char *kernel;
    unsigned threads;
    bool traced;
    cli_answers answers;
} solving;

static int solve_feed(solving *self, gm_feed *feed) {
    const gm_run run = {.kernel = self->kernel,
                        .sink = cli_answers_print,
                        .advance = cli_answers_advance,
                        .format = cli_answers_format,
                        .write = cli_answers_write,
                        .context = &self->answers};
    gm_runner *runner = runner_with_threads(NULL, self->threads);
    gm_status status;
    if (self->traced)
        status = run_traced(runner, feed, &run);
    else
        status = gm_runner_run(runner, feed, &run, &(gm_totals){0});
    gm_runner_destroy(runner);
    if (!status && !self->answers.instances) notify("the input holds no instance");
    return cli_answers_close(&self->answers, status);
}

static int solve_workload(const cli_args *args, solving *self, const char *name) {
    const gm_workload workload = cli_workload(args, name);
    if (args->operand_count) cli_refuse(args, "give files or --generate, not both");
    if (self->problem && self->problem != workload.problem)
        cli_refuse(args, "%s is not a %s workload", name, self->problem->name);
    gm_workload_feed generator = gm_feed_workload(&workload);
    return solve_feed(self, &generator.feed);
}

static int solve_files(solving *self, const char *const *paths, size_t count) {
    gm_error error;
    for (size_t i = 0; i < count; i++)
        if (!file_declare_input(paths[i], &error)) return complain_of(&error);
    const gm_reader_options reading = {.problem = self->problem,
                                       .keep_going = self->answers.keep_going};
    g_autoptr(gm_reader) reader = gm_reader_open(paths, count, reading);
    return solve_feed(self, gm_reader_feed(reader));
}

static int solve(const cli_args *args) {
    solving self = {.problem = cli_problem(args, cli_text(args, "problem", NULL)),
                    .kernel = cli_kernel(args),
                    .threads = cli_threads(args),
                    .traced = cli_given(args, "trace"),
                    .answers = cli_answers_open(args)};
    if (self.traced && self.answers.output == CLI_DIGEST)
        cli_refuse(args, "--trace needs --output answers or json");
    const char *workload = cli_text(args, "generate", NULL);
    if (workload) return solve_workload(args, &self, workload);

    cli_no_workload(args);
    if (args->operand_count) return solve_files(&self, args->operands, args->operand_count);
    if (isatty(STDIN_FILENO)) notify("paste the input, then press Ctrl-D");
    return solve_files(&self, (const char *[]){"-"}, 1);
}

static const cli_option options[] = {
    {"generate", "WORKLOAD", "solve generated instances instead of files"},
    {"output", "answers|json|digest", "what to print (default answers)"},
    {"kernel", "NAME", "auto (the default), reference, or one that `kernels` lists"},
    {"threads", "N", "threads to use (default: every available core)"},
    {"problem", "light|forklift", "settle input that could be either problem"},
    {"keep-going", NULL, "report a bad instance in its place, and go on"},
    {"trace", NULL, "forklift: print the containers left after each request"},
    {0},
};

const cli_command cli_solve_command = {
    .name = "solve",
    .summary = "Solve instances from files, standard input or the generator",
    .usage = "[FILE... | --generate WORKLOAD] [OPTION...]",
    .details = "Reads standard input where no file, or -, is named. The input may be the text\n"
               "format, JSON, lists pasted from code or from a problem page, or bare rows.\n"
               "An expected answer in the input is checked, and a wrong one exits 1.\n",
    .examples = "echo '[\"SL\",\"LR\"]' | gridmill solve\n"
                "gridmill gen forklift --count 5 --format json > cases.jsonl\n"
                "gridmill solve cases.jsonl --keep-going --output json\n"
                "gridmill solve --generate light-contest --count 1000 --output digest\n",
    .options = options,
    .takes_workload = true,
    .max_operands = SIZE_MAX,
    .run = solve,
};
