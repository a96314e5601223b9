#include "cli/solvers.h"
#include "input/reader.h"
#include "search/show.h"
#include "search/slowest.h"
#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { DEFAULT_SECONDS = 10, SLOWEST_SECONDS = 30, MAX_SECONDS = 1000000 };

static void check_options(const cli_args *args) {
    static const char *const exclusive[][2] = {{"seconds", "cases"}, {"input", "instance"},
                                               {"input", "first"},   {"instance", "first"},
                                               {"slowest", "first"}, {"slowest", "beyond-limits"}};
    static const char *const for_users[] = {"time-limit",  "memory-limit",  "output-limit",
                                            "stack-limit", "beyond-limits", "format"};
    for (size_t i = 0; i < GM_COUNT(exclusive); i++)
        cli_exclude(args, exclusive[i][0], exclusive[i][1]);
    for (size_t i = 0; i < GM_COUNT(for_users); i++)
        if (cli_given(args, for_users[i]) && !cli_given(args, "solver") &&
            !cli_given(args, "solution") && !cli_given(args, "command"))
            cli_refuse(args, "--%s needs --solver, --solution or --command", for_users[i]);
    if (!cli_given(args, "slowest"))
        cli_exclude(args, "input", "seed"), cli_exclude(args, "instance", "seed");
    cli_solver_options(args);
}

static stress_plan read_plan(const cli_args *args) {
    const bool bounded =
        cli_given(args, "cases") || cli_given(args, "input") || cli_given(args, "instance");
    return (stress_plan){
        .problems = {cli_problem(args, args->operand_count ? args->operands[0] : NULL)},
        .seed = cli_integer(args, "seed", 0, UINT64_MAX, gm_now_ns() % 1000000),
        .first = cli_integer(args, "first", 0, INT64_MAX, 0),
        .cases = cli_integer(args, "cases", 1, INT64_MAX, 0),
        .seconds = cli_real(args, "seconds", 0.001, MAX_SECONDS,
                            cli_given(args, "slowest") ? SLOWEST_SECONDS
                            : bounded                  ? 0
                                                       : DEFAULT_SECONDS),
        .needs_extremes = !cli_given(args, "seconds"),
        .shrink_seconds = cli_real(args, "shrink-seconds", 0, MAX_SECONDS, DEFAULT_SECONDS)};
}

/* ---- A fault ---- */

static void repeat_options(gm_buffer *out, const cli_args *args, const char *const *names) {
    for (; *names; names++) {
        if (!cli_given(args, *names)) continue;
        gm_buffer_printf(out, " --%s", *names);
        if (strcmp(*names, "beyond-limits") != 0) show_word(out, cli_text(args, *names, ""));
    }
}

/* Names the shrunk input itself if it can, and otherwise the way to it. */
static void show_replay(gm_buffer *out, const cli_args *args, const stress_plan *plan,
                        const stress_result *result, const char *saved) {
    const gm_instance *instance = &result->fault.input.instance;
    const solver_info *about = solver_about(plan->solver);
    gm_buffer_printf(out, "\nTo replay it:\n ");
    show_word(out, cli_invoked_as);
    gm_buffer_printf(out, " stress %s --solver", instance->problem->name);
    show_word(out, about->word);
    if (about->is_build && gm_buffer_printf(out, " --kernel")) show_word(out, about->kernel);
    repeat_options(out, args,
                   (const char *[]){"format", "time-limit", "memory-limit", "output-limit",
                                    "stack-limit", "beyond-limits", NULL});
    if (is_shown_whole(instance)) {
        gm_buffer_printf(out, " --shrink-seconds 0 --instance '");
        gm_write_json(out, instance);
        if (!out->failed) out->data[out->size - 1] = '\''; /* for its newline */
    } else if (saved) {
        gm_buffer_printf(out, " --shrink-seconds 0 --input");
        show_word(out, saved);
    } else if (cli_given(args, "slowest")) {
        repeat_options(out, args, (const char *[]){"input", "instance", "seconds", "cases", NULL});
        gm_buffer_printf(out, " --slowest --seed %" PRIu64 " --save failing.json", plan->seed);
    } else if (plan->input) {
        repeat_options(out, args, (const char *[]){"input", "instance", NULL});
    } else {
        gm_buffer_printf(out, " --seed %" PRIu64 " --first %" PRIu64 " --cases 1", plan->seed,
                         result->number);
    }
    gm_buffer_printf(out, "\n");
}

/* ---- The run ---- */

typedef struct run_state {
    const cli_args *args;
    gm_buffer report;
    gm_buffer saved; /* a line for each solver that failed */
    held_file input; /* where several solvers must each read it */
    bool failed;
    gm_error error;
} run_state;

static gm_status save(run_state *self, gm_instance instance) {
    const char *path = cli_text(self->args, "save", NULL);
    if (!path) return GM_OK;
    tester answering = {.error = &self->error};
    instance.expected = tester_answer(&answering, &instance);
    gm_write_json(&self->saved, &instance);
    const gm_status status = tester_ok(&answering, !self->saved.failed)
                                 ? file_save(path, self->saved.data, self->saved.size, &self->error)
                                 : answering.status;
    tester_free(&answering);
    return status;
}

static gm_status conclude(run_state *self, const stress_plan *plan, const char *name,
                          const stress_result *result, gm_status status) {
    gm_buffer *out = &self->report;
    if (result->failed) {
        self->failed = true;
        if (status == GM_STOPPED) status = GM_OK;
        if (status == GM_OK) status = save(self, result->fault.input.instance);
        show_fault(out, name, result);
        show_replay(out, self->args, plan, result,
                    status ? NULL : cli_text(self->args, "save", NULL));
    } else if (result->cases && (!status || status == GM_STOPPED)) {
        show_coverage(out, plan, result);
        gm_buffer_printf(out, "No fault found in %s in %.1f s", name, result->seconds);
        if (!plan->input) gm_buffer_printf(out, " with --seed %" PRIu64, plan->seed);
        gm_buffer_printf(out, "%s.\n", status ? ", until interrupted" : "");
    } else if (!status && result->fault.result.verdict == VERDICT_DECLINED) {
        status = gm_fail(&self->error, GM_BAD_KERNEL, "nothing was checked: %s",
                         result->fault.result.detail.data);
    } else if (!status) {
        status = gm_fail(&self->error, GM_BAD_INPUT, "the input holds no instance");
    }
    return status;
}

static gm_status search(run_state *self, stress_plan plan, const char *name) {
    const char *path = cli_text(self->args, "input", NULL),
               *text = cli_text(self->args, "instance", NULL);
    const char *held = self->input.descriptor ? self->input.path : path;
    const gm_reader_options options = {.problem = plan.problems[1] ? NULL : plan.problems[0]};
    gm_reader *reader = path   ? gm_reader_open(&held, 1, options)
                        : text ? gm_reader_open_text("--instance", text, strlen(text), options)
                               : NULL;
    if (!reader && (path || text)) return gm_fail_memory(&self->error);
    if (reader)
        plan.input = gm_reader_feed(reader);
    else
        fprintf(stderr, "Stressing %s with --seed %" PRIu64 "\n", name, plan.seed);
    stress_result result = {0};
    slowest found = {0};
    gm_status status = cli_given(self->args, "slowest")
                           ? slowest_search(&plan, &found, &result, &self->error)
                           : stress_run(&plan, &result, &self->error);
    if (status && path && self->error.place.file == held) self->error.place.file = path;
    if (found.input.instance.problem) {
        show_slowest(&self->report, name, &found, &result);
        if (save(self, found.input.instance)) status = self->error.status;
    } else {
        status = conclude(self, &plan, name, &result, status);
    }
    sample_free(&found.input);
    finding_free(&result.fault);
    gm_reader_close(reader);
    return status;
}

static gm_status stress_solver(run_state *self, stress_plan plan, solver *tried) {
    const solver_info *about = solver_about(tried);
    const gm_problem *named = plan.problems[0];
    if (named && !solver_takes(tried, named))
        return gm_fail(&self->error, GM_BAD_INPUT, "%s solves %s, not %s", about->word,
                       about->problem->name, named->name);
    for (size_t i = 0, count = 0; gm_problems[i] && !named; i++)
        if (solver_takes(tried, gm_problems[i])) plan.problems[count++] = gm_problems[i];
    if (plan.problems[1] && cli_given(self->args, "slowest"))
        return gm_fail(&self->error, GM_BAD_INPUT,
                       "%s may solve any problem: name one, as in 'stress %s --slowest'",
                       about->word, plan.problems[0]->name);
    if (!named && !cli_given(self->args, "input") && !cli_given(self->args, "instance"))
        cli_note_both_problems(tried);
    plan.solver = tried;
    plan.contest = !about->kernel && !cli_given(self->args, "beyond-limits");
    if (*about->language && about->problem)
        fprintf(stderr, "%s solves %s in %s\n", about->word, about->problem->name, about->language);
    if (self->report.size) gm_buffer_printf(&self->report, "\n");
    return search(self, plan, strcmp(about->word, "kernel:all") ? about->word : "the kernels");
}

static gm_status stress_all(run_state *self, stress_plan plan, cli_solvers *solvers) {
    const cli_args *args = self->args;
    const char *path = cli_text(args, "input", NULL), *saved = cli_text(args, "save", NULL);
    gm_error *error = &self->error;
    if ((saved && file_check_writable(saved, error)) || (path && file_declare_input(path, error)) ||
        cli_open_solvers(args, false, solvers, error) ||
        (!args->solver_count &&
         cli_add_solver(solvers, cli_given(args, "slowest") ? "kernel:auto" : "kernel:all",
                        cli_solver_options(args), error)) ||
        (path && solvers->count > 1 && held_file_open(&self->input, path, error)))
        return error->status;
    self->failed = solvers->broken;
    gm_buffer_append(&self->report, solvers->report.data, solvers->report.size);
    for (size_t i = 0; i < solvers->count; i++)
        if (stress_solver(self, plan, solvers->list[i])) return error->status;
    return GM_OK;
}

static int run(const cli_args *args) {
    check_options(args);
    run_state self = {.args = args};
    cli_solvers solvers = {0};
    const gm_status status = stress_all(&self, read_plan(args), &solvers);
    int exit_status = status && status != GM_STOPPED ? complain_of(&self.error) : self.failed;
    cli_close_solvers(&solvers); /* before printing, for a closed pipe may end us */
    output_write(self.report.data, self.report.size);
    if (self.report.failed) exit_status = complain_of_memory();
    gm_buffer_free(&self.report);
    gm_buffer_free(&self.saved);
    held_file_close(&self.input);
    return exit_status;
}

const cli_command cli_stress_command = {
    .name = "stress",
    .summary = "Find a small input that breaks the kernels, or your solution",
    .usage = "[PROBLEM] [--solver SOLVER]... [OPTION...]",
    .details =
        "Without a solver, it tries every kernel. Your solver runs with all your rights: this is\n"
        "not a sandbox. The exit status is 1 if a fault is found.\n",
    .examples = "gridmill stress\n"
                "gridmill stress --solver solution.py --save failing.json\n"
                "gridmill stress --solver v1.c --slowest --seconds 5\n"
                "gridmill stress forklift --solver 'cmd:gridmill solve' --cases 100\n",
    .options =
        (const cli_option[]){
            CLI_SOLVER_OPTIONS,
            {"kernel", "NAME", "the same as --solver kernel:NAME"},
            {"slowest", NULL, "seek the input on which it takes longest instead"},
            {"seconds", "S", "how long to search (default 10, or 30 for --slowest)"},
            {"cases", "N", "or how many cases to run"},
            {"seed", "N", "picks the cases (default a new one)"},
            {"first", "I", "start at case I"},
            {"input", "FILE", "run the instances in this file instead"},
            {"instance", "TEXT", "run this instance instead"},
            {"save", "FILE", "write the failing or slowest input as a JSON line"},
            {"shrink-seconds", "S", "the longest to spend shrinking it (default 10)"},
            CLI_LIMIT_OPTIONS,
            {"beyond-limits", NULL, "also use inputs outside the contest's limits"},
            {0}},
    .takes_solvers = true,
    .max_operands = 1,
    .run = run,
};
