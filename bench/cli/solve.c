#include "cli/answers.h"
#include "cli/feed.h"
#include "forklift/forklift.h"
#include "solver/engine/engine.h"

/* If the instance has requests, counts the containers left after each. */
static gm_status trace(gm_instance *instance, gm_arena *arena, cli_answers *answers) {
    answers->trace = NULL;
    if (instance->error || !instance->problem->has_requests) return GM_OK;
    gm_error error;
    if (gm_instance_load(instance, arena, &error) != GM_OK) {
        if (!error.place.file) error.place = instance->place;
        instance->error = gm_error_keep(arena, &error); /* for the sink to report */
        return GM_OK;
    }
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

static int solve(const cli_args *args) {
    cli_answers answers = cli_answers_open(args);
    const gm_run run = {.kernel = cli_kernel(args),
                        .sink = cli_answers_print,
                        .advance = cli_answers_advance,
                        .format = cli_answers_format,
                        .write = cli_answers_write,
                        .context = &answers};
    const unsigned threads = cli_threads(args);
    const bool traced = cli_given(args, "trace");
    if (traced && answers.output == CLI_DIGEST)
        cli_refuse(args, "--trace needs --output answers or json");
    g_auto(cli_feed) given = {0};
    gm_error error;
    if (!cli_feed_open(&given, args, &error)) return complain_of(&error);

    gm_runner *runner = runner_with_threads(NULL, threads);
    gm_status status;
    if (traced)
        status = run_traced(runner, given.feed, &run);
    else
        status = gm_runner_run(runner, given.feed, &run, &(gm_totals){0});
    gm_runner_destroy(runner);
    if (!status && !answers.instances) notify("the input holds no instance");
    return cli_answers_close(&answers, status);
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
